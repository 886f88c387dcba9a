"""The main window: where the panels stand, the menus, and drag and drop."""

from functools import partial

from PySide6.QtCore import QByteArray, QSettings, Qt
from PySide6.QtGui import (
    QActionGroup,
    QCloseEvent,
    QDragEnterEvent,
    QDropEvent,
    QGuiApplication,
    QIcon,
    QKeySequence,
)
from PySide6.QtWidgets import QMainWindow, QMessageBox, QSplitter

from somviewer import __version__
from somviewer.explanation import Explanation
from somviewer.gui import theme
from somviewer.gui.dialogs.study import StudyDialog
from somviewer.gui.dialogs.vector import VectorDialog
from somviewer.gui.file_actions import FileActions
from somviewer.gui.focus import Focus
from somviewer.gui.panels.cell import CellPanel
from somviewer.gui.panels.error_plot import ErrorPlot
from somviewer.gui.panels.maps import DocumentMapPanel, WordMapPanel
from somviewer.gui.panels.query import QueryPanel
from somviewer.gui.panels.reader import ReaderPanel
from somviewer.gui.panels.recall_plot import RecallPlot
from somviewer.gui.session import Session
from somviewer.gui.status import Status
from somviewer.gui.toolbar import Toolbar
from somviewer.gui.widgets import GAP, action, local_paths, message, split

ACROSS, DOWN = Qt.Orientation.Horizontal, Qt.Orientation.Vertical

_THEMES = {"system": "Follow the &system", "light": "&Light", "dark": "&Dark"}
_HELP = """Each hexagon is a cell. Similar documents share a cell or lie close together, and so do \
words that are used together. The grey shows how full a cell is.

Click a cell to list what it holds; Shift-click adds cells, and Ctrl+A takes all.
The arrow keys move the selection, and Esc clears it.
Scroll or press + and − to zoom, drag to pan, and press 0 to see the whole map.
Ctrl+F goes to the query box. Orange dots show where its hits lie."""


class Window(QMainWindow):
    def __init__(self, memory: QSettings) -> None:
        super().__init__()
        self._memory, self._may_close = memory, False
        self._apply_theme()
        self.session = session = Session(self)
        self.focus = focus = Focus(session)
        self.files = FileActions(session, memory, self)
        self.toolbar, self.status = Toolbar(session, self.files, self._show_study), Status(session)
        self.documents, self.words = DocumentMapPanel(focus), WordMapPanel(focus)
        self.cell, self.query, self.reader = CellPanel(focus), QueryPanel(focus), ReaderPanel(focus)
        self.errors, self.recall = ErrorPlot(session), RecallPlot(focus)

        beside = split(DOWN, (self.words, 58), (self.cell, 42))
        maps = split(ACROSS, (self.documents, 64), (beside, 36))
        plots = split(ACROSS, (self.errors, 50), (self.recall, 50))
        left = split(DOWN, (maps, 77), (plots, 23))
        whole = split(ACROSS, (left, 74), (split(DOWN, (self.query, 60), (self.reader, 40)), 26))
        whole.setContentsMargins(GAP, GAP, GAP, 0)
        self._splitters = [whole, *whole.findChildren(QSplitter)]
        self._default_layout = [splitter.saveState() for splitter in self._splitters]
        self.setCentralWidget(whole)
        self.addToolBar(self.toolbar)
        self.setStatusBar(self.status)
        self._add_menus()
        self.setAcceptDrops(True)
        self.setWindowIcon(QIcon(str(theme.resource("icon.svg"))))
        self._restore_layout()
        self.query.box.setFocus()

        focus.explained.connect(self._show_vector)
        session.job_changed.connect(self._retitle)
        session.failed.connect(lambda text: message(self, text, QMessageBox.Icon.Warning).open())
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._apply_theme)
        self._retitle()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if local_paths(event.mimeData()):
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        event.setDropAction(Qt.DropAction.CopyAction)
        self.files.open(local_paths(event.mimeData()))

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.session.unsaved and not self._may_close:
            event.ignore()
            self.files.after_saving(self._close_anyway)
            return
        self._memory.setValue("geometry", self.saveGeometry())
        for number, splitter in enumerate(self._splitters):
            self._memory.setValue(f"splitter{number}", splitter.saveState())
        self.hide()
        self.session.close()

    def _close_anyway(self) -> None:
        self._may_close = True
        self.close()

    def _add_menus(self) -> None:
        files, toolbar, key = self.files, self.toolbar, QKeySequence.StandardKey
        menu = self.menuBar().addMenu("&File")
        menu.addActions([files.open_files, files.open_folder, files.recent.menuAction()])
        menu.addMenu("Sa&mples").addActions([files.sample, files.reuters])
        menu.addSeparator()
        menu.addActions([files.save, files.save_as, files.export])
        menu.addSeparator()
        menu.addAction(action(self, "&Quit", self.close, "Ctrl+Q"))

        self.menuBar().addMenu("&Map").addActions(
            [
                action(self, "&Train", toolbar.train.click, "F5"),
                action(self, "&Cancel", self.session.cancel, "Ctrl+."),
                action(self, "Training &settings…", toolbar.more.click, "Ctrl+,"),
                action(self, "&Evaluate and compare…", toolbar.compare.click, "Ctrl+K"),
                action(self, "&Find similar", self.query.box.setFocus, key.Find),
            ]
        )

        menu, themes = self.menuBar().addMenu("&View"), QActionGroup(self)
        for name, text in _THEMES.items():
            item = themes.addAction(action(self, text, partial(self._choose_theme, name)))
            item.setCheckable(True)
            item.setChecked(name == self._memory.value("theme", "system"))
        menu.addMenu("&Theme").addActions(themes.actions())
        menu.addAction(action(self, "&Reset the layout", self._reset_layout))

        about = f"somviewer {__version__}\nExplore documents on self-organising maps."
        self.menuBar().addMenu("&Help").addActions(
            [
                action(self, "&Reading the maps", partial(self._tell, _HELP), "F1"),
                action(self, "&About somviewer", partial(self._tell, about)),
            ]
        )

    def _show_study(self) -> None:
        (self.findChild(StudyDialog) or StudyDialog(self.session, self)).show()

    def _show_vector(self, text: str, explanation: Explanation) -> None:
        if self.session.atlas:
            VectorDialog(self.session.atlas, text, explanation, self).show()

    def _tell(self, text: str) -> None:
        message(self, text, QMessageBox.Icon.NoIcon).open()

    def _retitle(self) -> None:
        path, collection = self.session.path, self.session.collection
        name = path.name if path else collection.name if collection else ""
        self.setWindowTitle(f"{name}[*] – somviewer" if name else "somviewer[*]")
        self.setWindowModified(self.session.unsaved)

    def _choose_theme(self, name: str) -> None:
        self._memory.setValue("theme", name)
        self._apply_theme()

    def _apply_theme(self) -> None:
        name = self._memory.value("theme", "system")
        system_is_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
        dark = name == "dark" or (name == "system" and system_is_dark)
        theme.apply(theme.DARK if dark else theme.LIGHT, self)

    def _restore_layout(self) -> None:
        room = self.screen().availableSize()
        self.resize(min(1440, room.width()), min(900, room.height() - 30))
        if isinstance(geometry := self._memory.value("geometry"), QByteArray):
            self.restoreGeometry(geometry)
        for number, splitter in enumerate(self._splitters):
            if isinstance(state := self._memory.value(f"splitter{number}"), QByteArray):
                splitter.restoreState(state)

    def _reset_layout(self) -> None:
        for splitter, state in zip(self._splitters, self._default_layout, strict=True):
            splitter.restoreState(state)
