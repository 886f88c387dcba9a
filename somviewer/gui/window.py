"""The main window: its panels, the menus, and drag and drop."""

from functools import cached_property, partial

from PySide6.QtCore import QByteArray, QSettings, Qt
from PySide6.QtGui import (
    QCloseEvent,
    QDragEnterEvent,
    QDropEvent,
    QIcon,
    QKeySequence,
)
from PySide6.QtWidgets import (
    QLineEdit,
    QMainWindow,
    QMessageBox,
    QPlainTextEdit,
    QStackedWidget,
    QVBoxLayout,
    QWidget,
)

from somviewer.drawing import scheme
from somviewer.explore.layers import REGIONS
from somviewer.gui.actions.appearance import Appearance
from somviewer.gui.actions.commands import Commands
from somviewer.gui.actions.help import help_actions
from somviewer.gui.layouts import Layouts
from somviewer.gui.panels.comparison.panel import ComparisonPanel
from somviewer.gui.panels.filters import FilterPanel
from somviewer.gui.panels.listing import ListingPanel
from somviewer.gui.panels.maps.documents import DocumentMapPanel
from somviewer.gui.panels.maps.layer_picker import DIFFERENCE
from somviewer.gui.panels.maps.words import WordMapPanel
from somviewer.gui.panels.notices import Notices
from somviewer.gui.panels.planes import PlanesPanel
from somviewer.gui.panels.plots.errors import ErrorPlot
from somviewer.gui.panels.plots.net import NetPanel
from somviewer.gui.panels.plots.outliers import OutliersPanel
from somviewer.gui.panels.plots.profile import ProfilePanel
from somviewer.gui.panels.plots.recall import RecallPlot
from somviewer.gui.panels.query import QueryPanel
from somviewer.gui.panels.reader.panel import ReaderPanel
from somviewer.gui.panels.regions import RegionsPanel
from somviewer.gui.panels.screening.course import CoursePanel, FlowPanel
from somviewer.gui.panels.screening.deciding import DecidingPanel
from somviewer.gui.panels.status import StatusBar
from somviewer.gui.panels.tags import TagsPanel
from somviewer.gui.panels.themes.about import AboutPanel
from somviewer.gui.panels.themes.table import ThemesPanel
from somviewer.gui.panels.themes.trend import DATE, TrendPanel
from somviewer.gui.panels.toolbar import Toolbar
from somviewer.gui.panels.training import TrainingPanel
from somviewer.gui.panels.transport import TransportPanel
from somviewer.gui.state.state import State
from somviewer.gui.widgets.basic import Deferred, action, local_paths, message, packed

_ABOUT_WORDS, _ABOUT_NUMBERS = {"words", "query", "recall"}, {"planes", "profile"}


class Window(QMainWindow):
    def __init__(self, preferences: QSettings) -> None:
        super().__init__()
        self._preferences, self._may_close = preferences, False
        self._coloured_for = 0, False  # a collection, and whether in the Themes layout
        self._appearance = Appearance(self, preferences)
        self.state = state = State(self, preferences)
        self.commands = commands = Commands(state, self)
        self.session, self.files = state.session, commands.files
        self.tags = TagsPanel(state)
        self.training = TrainingPanel(state, commands)
        self.planes, self.transport = PlanesPanel(state), TransportPanel(state)
        self.notices = Notices(state, commands)
        self.documents, self.words = DocumentMapPanel(state), WordMapPanel(state)
        self.regions, self.listing = RegionsPanel(state, commands), ListingPanel(state, commands)
        self.query, self.reader = QueryPanel(state, commands), ReaderPanel(state, commands)
        self.filters = FilterPanel(state)
        self.errors, self.recall = ErrorPlot(state), RecallPlot(state)
        self.themes, self.about = ThemesPanel(state, commands), AboutPanel(state)
        self.deciding = DecidingPanel(state, self.reader.shown_row)
        self.flow = FlowPanel(state, commands)
        self._lists = QStackedWidget()
        self._lists.addWidget(self.regions)
        self._lists.addWidget(self.listing)

        panels = {
            "documents": self.documents,
            "words": self.words,
            "list": self._lists,
            "query": self.query,
            "reader": self.reader,
            "tags": self.tags,
            "filters": self.filters,
            "errors": self.errors,
            "recall": self.recall,
            "deciding": self.deciding,
            "course": Deferred(lambda: self.course),
            "flow": self.flow,
            "themes": self.themes,
            "about": self.about,
            "trend": Deferred(lambda: self.trend),
            "planes": self.planes,
            "profile": Deferred(lambda: self.profile),
            "net": Deferred(lambda: self.net),
            "outliers": Deferred(lambda: self.outliers),
            "transport": self.transport,
            "training": self.training,
            "comparison": Deferred(lambda: self.comparison),
        }
        self.files.figures |= {
            "documents": self.documents.figure,
            "words": self.words.figure,
            "errors": self.errors.figure,
            "recall": self.recall.figure,
            "Component planes": self.planes.figure,
        }
        self.layouts = Layouts(panels, preferences)
        self.status = StatusBar(state, commands, self.layouts.ways_back)
        self.toolbar = Toolbar(state, commands, self.layouts.choices.actions())
        self.setCentralWidget(centre := QWidget())
        column = packed(QVBoxLayout(centre), self.notices)
        column.setSpacing(0)
        column.addWidget(self.layouts, 1)
        self.addToolBar(self.toolbar)
        self.setStatusBar(self.status)
        self._add_menus()
        self.setAcceptDrops(True)
        self.setWindowIcon(QIcon(str(scheme.resource("icon.svg"))))
        self._restore_size()
        self.query.box.setFocus()

        state.watch(self, self._arrange, "listing", "draft", "model", "tagging")
        state.watch(self, lambda: self.layouts.turn_to("list"), "choice")
        state.watch(self, lambda: self.layouts.turn_to("query"), "query")
        state.watch(self, lambda: self.layouts.turn_to("about"), "choice.regions")
        state.watch(self, lambda: self.layouts.turn_to("reader"), "landing")
        state.watch(self, lambda: self.layouts.turn_to("course"), "work.decisions")
        self.layouts.chosen.connect(self._arrange)
        state.wanted.connect(self._reveal)
        state.watch(self, self._retitle, "path", "collection", "needs_a_file")
        state.failed.connect(lambda text: message(self, text, QMessageBox.Icon.Warning).open())
        self._arrange()
        self._retitle()

    @cached_property
    def comparison(self) -> ComparisonPanel:
        return ComparisonPanel(self.state, self.files)

    @cached_property
    def profile(self) -> ProfilePanel:
        self.files.figures["Profile"] = (panel := ProfilePanel(self.state)).figure
        return panel

    @cached_property
    def net(self) -> NetPanel:
        self.files.figures["Net"] = (panel := NetPanel(self.state)).figure
        return panel

    @cached_property
    def outliers(self) -> OutliersPanel:
        self.files.figures["Outliers"] = (panel := OutliersPanel(self.state)).figure
        return panel

    @cached_property
    def course(self) -> CoursePanel:
        return CoursePanel(self.state)

    @cached_property
    def trend(self) -> TrendPanel:
        return TrendPanel(self.state)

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
        self._preferences.setValue("geometry", self.saveGeometry())
        self.layouts.remember()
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
        menu.addMenu("Sa&mples").addActions([files.sample, files.reuters, *files.tables])
        menu.addSeparator()
        menu.addActions([files.add, files.refresh, files.report, files.copies])
        menu.addActions([files.queries, files.close_queries])
        menu.addSeparator()
        menu.addActions(
            [files.save, files.save_as, files.export, files.themes_report, files.themes_table]
        )
        menu.addSeparator()
        menu.addAction(action(self, "&Quit", self.close, "Ctrl+Q"))

        find_words = partial(self._type_in, "list", self.toolbar.search)
        find_similar = partial(self._type_in, "query", self.query.box)
        menu = self.menuBar().addMenu("&Edit")
        menu.addActions([commands.undo, commands.redo])
        menu.addSeparator()
        menu.addAction(action(self, "&Find words", find_words, QKeySequence.StandardKey.Find))
        menu.addAction(action(self, "Find &similar", find_similar, "Ctrl+L"))
        menu.addActions([self.reader.to_next, self.reader.to_previous])
        menu.addSeparator()
        menu.addActions([commands.tag, commands.remove, commands.clear])

        menu = self.menuBar().addMenu("&Map")
        menu.addActions([commands.train, commands.cancel, commands.settings, commands.compare])
        menu.addSeparator()
        menu.addActions([commands.compare_groups, commands.map_selection, commands.back])

        menu = self.menuBar().addMenu("Re&gions")
        menu.addActions(commands.regions.of_selected)
        menu.addSeparator()
        menu.addActions([commands.regions.move, commands.regions.reset_all])

        menu = self.menuBar().addMenu("&View")
        menu.addActions(self.layouts.choices.actions())
        menu.addSeparator()
        menu.addMenu(self.layouts.menu)
        filling = "&Fill the window with this panel"
        menu.addAction(action(self, filling, self.layouts.fill_with_focus, "Ctrl+Shift+F"))
        menu.addAction(action(self, "&Reset the layout", self.layouts.reset))
        menu.addSeparator()
        menu.addMenu("&Colours").addActions(self._appearance.schemes.actions())
        menu.addMenu("Text &size").addActions(self._appearance.text_sizes)

        self.menuBar().addMenu("&Help").addActions(help_actions(self))

    def _arrange(self) -> None:
        view = self.state.view
        self._lists.setCurrentWidget(self.listing if view.shown and view.listing else self.regions)
        fields = view.field_names
        idle = _ABOUT_WORDS if view.measurements else _ABOUT_NUMBERS
        lacking = {"filters": not fields, "trend": DATE not in fields}
        self.layouts.set_idle(idle | {name for name in lacking if lacking[name]})
        self.toolbar.layouts["Screen"].setEnabled(not view.measurements)
        if view.measurements and self.layouts.name == "Screen":
            self.layouts.choose("Explore")
        self._colour_for_layout()
        if self.layouts.name != "Screen":
            self.state.update(sought="")
        elif view.model and not view.sought:
            self.state.screener.seek()

    def _colour_for_layout(self) -> None:
        """Unless the user has chosen other colours, Themes shows those of the regions."""
        view, is_themes = self.state.view, self.layouts.name == "Themes"
        if view.model and self._coloured_for != (view.opened, is_themes):
            was_themes, self._coloured_for = self._coloured_for[1], (view.opened, is_themes)
            if is_themes and view.colour_by == "density":
                self.documents.layers.choose(REGIONS)
            elif was_themes and not is_themes and view.colour_by == REGIONS:
                self.documents.layers.choose("density")

    def _reveal(self, name: str) -> None:
        if name == "groups":
            self.layouts.choose("Explore")
        if layer := {"groups": DIFFERENCE, "colours": REGIONS}.get(name):
            self.documents.layers.choose(layer)
        self.layouts.reveal("documents" if layer else name)

    def _type_in(self, panel: str, box: QLineEdit | QPlainTextEdit) -> None:
        self.layouts.reveal(panel)
        box.setFocus()
        box.selectAll()

    def _retitle(self) -> None:
        view = self.state.view
        named = view.path or view.collection
        self.setWindowTitle(f"{named.name}[*] – somviewer" if named else "somviewer[*]")
        self.setWindowModified(view.needs_a_file)

    def _restore_size(self) -> None:
        room = self.screen().availableSize()
        self.resize(min(1440, room.width()), min(900, room.height() - 30))
        if isinstance(geometry := self._preferences.value("geometry"), QByteArray):
            self.restoreGeometry(geometry)
