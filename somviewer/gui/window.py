"""The main window: where the panels stand, the menus, and drag and drop."""

from functools import partial

from PySide6.QtCore import QByteArray, QSettings, Qt, QUrl
from PySide6.QtGui import (
    QActionGroup,
    QCloseEvent,
    QDesktopServices,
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
    QVBoxLayout,
    QWidget,
)

from somviewer import __version__
from somviewer.drawing import theme
from somviewer.gui.actions.commands import Commands
from somviewer.gui.panels.error_plot import ErrorPlot
from somviewer.gui.panels.filters import FilterPanel
from somviewer.gui.panels.listing import ListingPanel
from somviewer.gui.panels.maps.documents import DocumentMapPanel
from somviewer.gui.panels.maps.words import WordMapPanel
from somviewer.gui.panels.notices import Notices
from somviewer.gui.panels.query import QueryPanel
from somviewer.gui.panels.reader import ReaderPanel
from somviewer.gui.panels.recall_plot import RecallPlot
from somviewer.gui.panels.regions import RegionsPanel
from somviewer.gui.panels.status import StatusBar
from somviewer.gui.panels.toolbar import Toolbar
from somviewer.gui.state.state import State
from somviewer.gui.widgets.basic import ACROSS, DOWN, GAP, action, local_paths, message, split
from somviewer.util import log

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
        self.state = state = State(self, memory)
        self.commands = commands = Commands(state, self)
        self.session, self.files = state.session, commands.files
        self.toolbar, self.status = Toolbar(state, commands), StatusBar(state, commands)
        self.notices = Notices(state, commands)
        self.documents, self.words = DocumentMapPanel(state), WordMapPanel(state)
        self.regions, self.listing = RegionsPanel(state), ListingPanel(state, commands)
        self.query, self.reader = QueryPanel(state, commands), ReaderPanel(state, commands)
        self.filters, self.errors, self.recall = (
            FilterPanel(state),
            ErrorPlot(state),
            RecallPlot(state),
        )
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
        self.setCentralWidget(centre := QWidget())
        column = QVBoxLayout(centre)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        column.addWidget(self.notices)
        column.addWidget(whole, 1)
        self.addToolBar(self.toolbar)
        self.setStatusBar(self.status)
        self._add_menus()
        self.setAcceptDrops(True)
        self.setWindowIcon(QIcon(str(theme.resource("icon.svg"))))
        self._restore_layout()
        self.query.box.setFocus()

        state.watch(self, self._arrange, "listing", "draft", "model", "work.tags")
        state.watch(self, self._retitle, "path", "collection", "needs_a_file")
        state.failed.connect(lambda text: message(self, text, QMessageBox.Icon.Warning).open())
        self._arrange()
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
        if self.state.view.needs_a_file and not self._may_close:
            event.ignore()
            self.files.on_leaving(self._close_anyway)
            return
        self._memory.setValue("geometry", self.saveGeometry())
        for number, splitter in enumerate(self._splitters):
            self._memory.setValue(f"splitter{number}", splitter.saveState())
        self.hide()
        self.session.close()
        self.state.memory.close()

    def _close_anyway(self) -> None:
        self._may_close = True
        self.close()

    def _add_menus(self) -> None:
        files, commands = self.files, self.commands
        menu = self.menuBar().addMenu("&File")
        menu.addActions([files.open_files, files.open_folder, files.recent.menuAction()])
        menu.addMenu("Sa&mples").addActions([files.sample, files.reuters])
        menu.addSeparator()
        menu.addActions([files.add, files.refresh, files.report])
        menu.addSeparator()
        menu.addActions([files.save, files.save_as, files.export])
        menu.addSeparator()
        menu.addAction(action(self, "&Quit", self.close, "Ctrl+Q"))

        find = QKeySequence.StandardKey.Find
        menu = self.menuBar().addMenu("&Edit")
        menu.addActions([commands.undo, commands.redo])
        menu.addSeparator()
        menu.addAction(
            action(self, "&Find words", partial(_start_typing, self.documents.search), find)
        )
        menu.addAction(
            action(self, "Find &similar", partial(_start_typing, self.query.box), "Ctrl+L")
        )
        menu.addSeparator()
        menu.addActions([commands.tag, commands.remove, commands.clear])

        menu = self.menuBar().addMenu("&Map")
        menu.addActions([commands.train, commands.cancel, commands.settings, commands.compare])
        menu.addSeparator()
        menu.addActions([commands.map_selection, commands.back])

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
                action(self, "Show the &log", _show_log),
                action(self, "&About somviewer", partial(self._tell, about)),
            ]
        )

    def _arrange(self) -> None:
        view = self.state.view
        self._lists.setCurrentWidget(self.listing if view.shown and view.listing else self.regions)
        self.filters.setVisible(bool(view.annotated and view.annotated.field_names))

    def _tell(self, text: str) -> None:
        message(self, text, QMessageBox.Icon.NoIcon).open()

    def _retitle(self) -> None:
        view = self.state.view
        named = view.path or view.collection
        self.setWindowTitle(f"{named.name}[*] – somviewer" if named else "somviewer[*]")
        self.setWindowModified(view.needs_a_file)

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


def _show_log() -> None:
    log.path().touch()
    QDesktopServices.openUrl(QUrl.fromLocalFile(log.path().parent))
