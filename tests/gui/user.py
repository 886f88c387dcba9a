"""Real input events, in the words of someone at the window."""

from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import (
    QContextMenuEvent,
    QDragEnterEvent,
    QDragMoveEvent,
    QDropEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import (
    QApplication,
    QDialog,
    QFileDialog,
    QLineEdit,
    QMenu,
    QMessageBox,
    QPushButton,
)

from somviewer import Atlas
from somviewer.gui.dialogs.export import ExportDialog

LEFT, PLAIN = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
CONTROL, SHIFT = Qt.KeyboardModifier.ControlModifier, Qt.KeyboardModifier.ShiftModifier


def curves(panel):
    return {series.name: list(series.y) for series in panel.chart.series}


class User:
    def __init__(self, qtbot, window):
        self.qtbot, self.window, self.session = qtbot, window, window.session
        self.errors = []
        self.state = window.state
        self.state.failed.connect(self.errors.append)

    @property
    def view(self):
        return self.state.view

    def set(self, **settings):
        self.state.update(settings=self.view.settings.changed(**settings))

    def train(self, **settings):
        self.set(**settings)
        self.state.mapper.train()
        self.wait()
        return self.view.annotated

    def train_slowly(self):
        self.click(self.window.toolbar.more)
        self.type(self.window.training.epochs, "9000")
        self.click(self.window.training.train)
        self.click(self.window.toolbar.layouts["Explore"])
        self.until(lambda: self.view.draft)

    def listed(self):
        """The titles in the list."""
        rows, lines = self.window.listing.table.model(), self.view.listing.lines
        own = (row for row in range(rows.rowCount()) if isinstance(lines[row], int))
        return [rows.index(row, 0).data() for row in own]

    def export(self, path, **chosen):
        """From the export dialog, with those items chosen in its lists."""
        dialog = self.dialog(ExportDialog)
        for name, key in {"format": path.suffix, **chosen}.items():
            self.choose(getattr(dialog, name), key)
        self.click(dialog.confirm)
        self.name_file(path)
        self.wait()
        return path

    def answer(self, text):
        """Press that button of the message on the screen."""
        buttons = self.dialog(QMessageBox).buttons()
        self.click(next(each for each in buttons if text in each.text().replace("&", "")))

    def pick(self, text):
        """That item of the menu that is open."""
        (menu,) = (each for each in self.window.findChildren(QMenu) if each.isVisible())
        item = next(each for each in menu.actions() if text in each.text().replace("&", ""))
        self.click(menu, menu.actionGeometry(item).center())
        self.wait()

    def right_click(self, viewport, point):
        self.qtbot.mouseClick(viewport, Qt.MouseButton.RightButton, PLAIN, point)
        QApplication.sendEvent(
            viewport, QContextMenuEvent(QContextMenuEvent.Reason.Mouse, point, point)
        )

    def turn_to(self, layout):
        self.click(self.window.toolbar.layouts[layout])
        self.wait()

    def tag(self, name):
        self.click(self.window.listing.tag)
        self.until(self.dialog().focusWidget)
        assert self.dialog().focusWidget() is self.dialog().name
        self.type(self.dialog().name.lineEdit(), name)
        self.click(self.dialog().confirm)

    def find(self, words):
        self.type(self.window.toolbar.search, words)
        self.wait()

    def leave(self):
        if self.window.isVisible():
            self.window._close_anyway()
        self.window.deleteLater()

    def wait(self):
        self.until(lambda: self.session.idle)
        QApplication.processEvents()

    def until(self, condition):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=40_000)

    def click(self, widget, point=None, modifier=PLAIN):
        assert widget.isVisible() and widget.isEnabled()
        self.qtbot.mouseClick(
            widget, LEFT, modifier, widget.rect().center() if point is None else point
        )

    def click_cell(self, panel, cell):
        self.click(panel.map, panel.map.centre_of(int(cell)))
        self.wait()

    def click_row(self, view, row, x=60, modifier=PLAIN):
        view.scrollTo(view.model().index(row, 0))
        box = view.visualRect(view.model().index(row, 0))
        self.click(view.viewport(), QPoint(x, box.center().y()), modifier)
        self.wait()

    def press(self, widget, key, modifier=PLAIN):
        self.qtbot.keyClick(widget, key, modifier)

    def shortcut(self, key, modifier=CONTROL):
        self.window.activateWindow()
        self.until(self.window.isActiveWindow)
        self.press(self.window, key, modifier)

    def choose(self, box, key):
        """Pick an item by its data, or else by its text, with the arrow keys."""
        wanted = max(box.findData(key), box.findText(key))
        assert wanted >= 0 and box.isVisible() and box.isEnabled()
        for _ in range(abs(wanted - box.currentIndex())):
            self.press(box, Qt.Key.Key_Down if wanted > box.currentIndex() else Qt.Key.Key_Up)

    def type(self, widget, text):
        self.press(widget, Qt.Key.Key_A, CONTROL)
        self.press(widget, Qt.Key.Key_Delete)
        self.qtbot.keyClicks(widget, text)

    def ask(self, text):
        QApplication.clipboard().setText(text)
        self.press(self.window.query.box, Qt.Key.Key_A, CONTROL)
        self.press(self.window.query.box, Qt.Key.Key_V, CONTROL)
        self.wait()

    def scroll(self, widget, point, notches):
        at, angle = QPointF(point), QPoint(0, 120 * notches)
        event = QWheelEvent(
            at,
            at,
            QPoint(),
            angle,
            Qt.MouseButton.NoButton,
            PLAIN,
            Qt.ScrollPhase.NoScrollPhase,
            False,
        )
        QApplication.sendEvent(widget, event)

    def drag(self, widget, *points):
        self.qtbot.mousePress(widget, LEFT, PLAIN, points[0])
        for point in points[1:]:
            self.qtbot.mouseMove(widget, point)
        self.qtbot.mouseRelease(widget, LEFT, PLAIN, points[-1])

    def drop(self, path, widget=None):
        data = QMimeData()
        data.setUrls([QUrl.fromLocalFile(str(path))])
        for kind in (QDragEnterEvent, QDragMoveEvent, QDropEvent):
            event = kind(QPoint(9, 9), Qt.DropAction.CopyAction, data, LEFT, PLAIN)
            QApplication.sendEvent(widget or self.window, event)

    def open(self, path):
        self.drop(path)
        self.wait()
        return self.view.annotated

    def open_map_of(self, documents, folder, **options):
        Atlas.build(documents, **options).save(folder / "made.somv")
        return self.open(folder / "made.somv")

    def dialog(self, kind=QDialog):
        def shown():
            return [each for each in self.window.findChildren(kind) if each.isVisible()]

        self.until(shown)
        return shown()[-1]

    def name_file(self, path):
        dialog = self.dialog(QFileDialog)
        field = dialog.findChild(QLineEdit, "fileNameEdit")
        dialog.setDirectory(str(path.parent))
        field.setText(path.name)  # typing would be hijacked by the dialog's completer
        (selected,) = dialog.selectedFiles()
        assert selected.startswith(path.as_posix())
        self.click(next(each for each in dialog.findChildren(QPushButton) if each.isDefault()))
