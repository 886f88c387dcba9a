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
from PySide6.QtWidgets import (
    QLineEdit,
    QMainWindow,
    QMessageBox,
    QPlainTextEdit,
    QSplitter,
    QStackedWidget,
)

from somviewer import __version__
from somviewer.atlas import Atlas
from somviewer.drawing import theme
from somviewer.explore.explanation import Explanation
from somviewer.gui.dialogs.evaluation.dialog import EvaluationDialog
from somviewer.gui.dialogs.vector import VectorDialog
from somviewer.gui.file_actions import FileActions
from somviewer.gui.panels.error_plot import ErrorPlot
from somviewer.gui.panels.filters import FilterPanel
from somviewer.gui.panels.listing import ListingPanel
from somviewer.gui.panels.maps import DocumentMapPanel, WordMapPanel
from somviewer.gui.panels.query import QueryPanel
from somviewer.gui.panels.reader import ReaderPanel
from somviewer.gui.panels.recall_plot import RecallPlot
from somviewer.gui.panels.regions import RegionsPanel
from somviewer.gui.panels.status import Status
from somviewer.gui.panels.toolbar import Toolbar
from somviewer.gui.session import Writing
from somviewer.gui.state import State
from somviewer.gui.widgets.basic import ACROSS, DOWN, GAP, action, local_paths, message, split

_THEMES = {"system": "Follow the &system", "light": "&Light", "dark": "&Dark"}
_HELP = """Each hexagon is a cell. Similar documents share a cell or lie close together, and so do \
words that are used together. The grey shows how full a cell is.

Click a cell to list what it holds. Drag to draw a lasso, and hold Shift to add cells.
The arrow keys move the selection, Ctrl+A takes every cell, and Esc none.
Scroll or press + and − to zoom: the names get finer, down to titles. Then drag to pan, and \
press 0 to see the whole map.
Ctrl+F finds exact words. Ctrl+L finds texts like yours; orange dots show where they lie."""


class Window(QMainWindow):
    def __init__(self, memory: QSettings) -> None:
        super().__init__()
        self._memory, self._may_close = memory, False
        self._apply_theme()
        self.state = state = State(self)
        self.session, self.focus = session, focus = state.session, state.focus
        self.files = FileActions(state, memory, self)
        self.toolbar, self.status = Toolbar(session, self.files, self._show_study), Status(session)
        self.documents, self.words = DocumentMapPanel(state), WordMapPanel(state)
        self.regions = RegionsPanel(state)
        self.listing = ListingPanel(state, self.files.export.trigger)
        self.query, self.reader = QueryPanel(focus), ReaderPanel(state)
        self.filters = FilterPanel(state)
        self.errors = ErrorPlot(session)
        self.recall = RecallPlot(focus)
        self._lists = QStackedWidget()
        self._lists.addWidget(self.regions)
        self._lists.addWidget(self.listing)

        beside = split(DOWN, (self.words, 50), (self._lists, 50))
        maps = split(ACROSS, (self.documents, 62), (beside, 38))
        plots = split(ACROSS, (self.filters, 32), (self.errors, 31), (self.recall, 37))
        left = split(DOWN, (maps, 77), (plots, 23))
        whole = split(ACROSS, (left, 74), (split(DOWN, (self.query, 56), (self.reader, 44)), 26))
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
        for signal in (state.selection.changed, session.drafts_changed):
            signal.connect(self._choose_list)
        session.annotations_changed.connect(self._retitle)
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
        self.files.dropped(local_paths(event.mimeData()))

    def closeEvent(self, event: QCloseEvent) -> None:
        if (
            self.session.unsaved or isinstance(self.session.progress, Writing)
        ) and not self._may_close:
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
        menu.addActions([files.open_files, files.open_folder, files.recent.menuAction(), files.add])
        menu.addMenu("Sa&mples").addActions([files.sample, files.reuters])
        menu.addSeparator()
        menu.addActions([files.save, files.save_as, files.export])
        menu.addSeparator()
        menu.addAction(action(self, "&Quit", self.close, "Ctrl+Q"))

        self.undo = action(self, "&Undo", lambda: self.session.annotate(Atlas.undo), key.Undo)
        self.redo = action(self, "&Redo", lambda: self.session.annotate(Atlas.redo), key.Redo)
        self.menuBar().addMenu("&Edit").addActions(
            [
                self.undo,
                self.redo,
                action(
                    self, "&Find words", partial(_start_typing, self.documents.search), key.Find
                ),
                action(self, "Find &similar", partial(_start_typing, self.query.box), "Ctrl+L"),
                action(self, "&Tag the selection…", self.listing.tag.click, "Ctrl+T"),
                action(self, "&Clear the selection", self.state.selection.clear, "Ctrl+D"),
            ]
        )

        self.menuBar().addMenu("&Map").addActions(
            [
                action(self, "&Train", toolbar.train.click, "F5"),
                action(self, "&Cancel", self.session.cancel, "Ctrl+."),
                action(self, "Training &settings…", toolbar.more.click, "Ctrl+,"),
                action(self, "&Evaluate and compare…", toolbar.compare.click, "Ctrl+K"),
                action(self, "&Map the selection", self.listing.zoom.click, "Ctrl+Return"),
                action(self, "&Back to the whole map", self.session.go_back, "Alt+Left"),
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

    def _choose_list(self) -> None:
        listed = self.session.shown and self.state.selection.listing
        self._lists.setCurrentWidget(self.listing if listed else self.regions)

    def _show_study(self) -> None:
        (self.findChild(EvaluationDialog) or EvaluationDialog(self.session, self)).show()

    def _show_vector(self, text: str, explanation: Explanation) -> None:
        if self.session.atlas:
            VectorDialog(self.session.atlas, text, explanation, self).show()

    def _tell(self, text: str) -> None:
        message(self, text, QMessageBox.Icon.NoIcon).open()

    def _retitle(self) -> None:
        work, atlas = self.session.work, self.session.atlas
        name = (work.path or work.collection).name if work else ""
        self.undo.setEnabled(bool(atlas and atlas.history.can_step(-1)))
        self.redo.setEnabled(bool(atlas and atlas.history.can_step(1)))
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


def _start_typing(box: QLineEdit | QPlainTextEdit) -> None:
    box.setFocus()
    box.selectAll()
