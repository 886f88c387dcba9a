"""The File menu's commands and dialogs."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QFileDialog, QMenu, QMessageBox, QWidget

from somviewer.corpus import SUFFIXES, generated, nltk_reuters
from somviewer.export import FORMATS
from somviewer.gui.dialogs.copies import CopiesDialog
from somviewer.gui.dialogs.export import REPORT, ExportDialog, Shown, request_for, write
from somviewer.gui.dialogs.imported import ImportDialog
from somviewer.gui.state import recovery
from somviewer.gui.state.session import is_map
from somviewer.gui.state.state import State
from somviewer.gui.widgets.basic import action, message
from somviewer.settings import MAP_SUFFIX

Button, Role = QMessageBox.StandardButton, QMessageBox.ButtonRole


class FileActions(QObject):
    def __init__(self, state: State, window: QWidget) -> None:
        super().__init__(window)
        self._state, self._session, self._window = state, state.session, window
        self.figures: Shown = {}
        mapper, key = state.mapper, QKeySequence.StandardKey
        self.open_files = action(
            window, "&Open files or a map…", lambda: self._choose_files("Open", self.open), key.Open
        )
        self.open_folder = action(window, "Open a &folder…", self._choose_folder, "Ctrl+Shift+O")
        self.sample = action(window, "SciPy &reference", lambda: self.open([]))
        self.reuters = action(
            window,
            "Reuters &news (downloads 6 MB through NLTK)",
            lambda: self.on_leaving(lambda: mapper.read(nltk_reuters.read, is_sample=True)),
        )
        self.tables = [
            action(window, text, partial(self.on_leaving, partial(mapper.read, read, True)))
            for text, read in (
                ("&Colours: three numbers", generated.colours),
                ("Ring and &blobs: two numbers", generated.ring_and_blobs),
            )
        ]
        self.add = action(
            window,
            "A&dd documents to this map…",
            lambda: self._choose_files("Add documents", mapper.add),
        )
        self.refresh = action(
            window,
            "Refres&h from the sources",
            mapper.refresh,
            "Ctrl+R",
            "Take in what is new, changed or moved in the files that this map was made from",
        )
        self.report = action(
            window, "&Columns and import report…", lambda: ImportDialog(state, window).open()
        )
        self.save = action(window, "&Save", self._save, key.Save)
        self.save_as = action(window, "Save &as…", self._save_as, "Ctrl+Shift+S")
        self.export = action(
            window,
            "&Export…",
            lambda: ExportDialog(state, self.ask_where, self.figures, window).open(),
            "Ctrl+E",
        )
        self.themes_report = action(
            window,
            "Write a re&port…",
            partial(self._export_themes, REPORT),
            tip="The map, the themes, their quotations and the method, for Word",
        )
        self.themes_table = action(
            window,
            "Export the themes &table…",
            partial(self._export_themes, ".xlsx"),
            tip="For Excel",
        )
        self.copies = action(window, "Revie&w the copies…", self._review_copies)
        self.queries = action(
            window,
            "Open &judged queries…",
            self._choose_queries,
            tip="A test collection's queries, and which documents answer them",
        )
        self.close_queries = action(
            window, "C&lose the judged queries", lambda: state.update(external=None)
        )
        self.recent = QMenu("Open &recent", window)
        self.recent.aboutToShow.connect(self._list_recent)
        state.watch(self, self._enable, "model", "collection", "external")
        self._enable()

    def start(self, paths: Sequence[Path]) -> None:
        """With these, or else where the user left off, or else with the sample."""
        self._state.update(recoverable=recovery.unclaimed())
        bookmark = None if paths else self._state.memory.bookmark()
        if bookmark and (
            not recovery.is_inside(bookmark.path) or bookmark.path in self._state.view.recoverable
        ):
            self._session.open(bookmark.path, bookmark.asked)
        else:
            self.open(paths)

    def open(self, paths: Sequence[Path]) -> None:
        def proceed() -> None:
            if len(paths) == 1 and not is_map(paths):
                self._state.memory.remember(paths[0])
            self._state.open(paths)

        self.on_leaving(proceed)

    def dropped(self, paths: Sequence[Path]) -> None:
        view = self._state.view
        if is_map(paths) or not view.annotated or view.is_sample:
            self.open(paths)
            return
        box = self._question("Add these documents to the open map, or make a new map of them?")
        box.addButton("&Add to this map", Role.AcceptRole).clicked.connect(
            lambda: self._state.mapper.add(paths)
        )
        box.addButton("&New map", Role.AcceptRole).clicked.connect(lambda: self.open(paths))
        box.open()

    def on_leaving(self, proceed: Callable[[], object]) -> None:
        """Go on at once if the map has a file, and otherwise as the user decides."""

        def discard() -> None:
            self._session.discard()
            proceed()

        if not self._state.view.needs_a_file:
            proceed()
            return
        box = self._question("This map has no file yet. Save it?")
        box.addButton(Button.Save).clicked.connect(lambda: self._save_as(proceed))
        box.addButton(Button.Discard).clicked.connect(discard)
        box.button(Button.Discard).setText("&Discard")
        if self._state.view.kept_in:
            box.addButton("&Keep for later", Role.ActionRole).clicked.connect(lambda: proceed())
        box.open()

    def discard(self, path: Path) -> None:
        """A map in the recovery folder."""

        def confirmed() -> None:
            if path == self._state.view.kept_in:
                self._session.discard()
                self._state.open([])
            elif (slot := recovery.Slot(path)).claim():
                slot.discard()
                self._state.update(recoverable=recovery.unclaimed())

        box = self._question(
            f"Delete the map of {recovery.name_of(path)}, with its tags and notes?"
        )
        box.addButton("&Delete", Role.DestructiveRole).clicked.connect(confirmed)
        box.open()

    def _question(self, text: str) -> QMessageBox:
        box = message(self._window, text, QMessageBox.Icon.Question)
        box.addButton(Button.Cancel)
        return box

    def _enable(self) -> None:
        view = self._state.view
        exports = self.export, self.themes_report, self.themes_table
        for each in (self.save, self.save_as, self.add, self.refresh, self.queries, *exports):
            each.setEnabled(bool(view.model))
        self.copies.setEnabled(bool(view.model and view.model.index.found_copies))
        self.close_queries.setEnabled(bool(view.external))
        self.report.setEnabled(bool(view.collection))

    def _export_themes(self, suffix: str) -> None:
        view = self._state.view
        request = request_for(view, suffix, "regions")
        request = replace(request, by=view.themes_by, themes=view.themes_of)
        self.ask_where(suffix, partial(write, self._state, request), "themes")

    def export_tagged(self, tag: str) -> None:
        ExportDialog(self._state, self.ask_where, self.figures, self._window, tag).open()

    def _review_copies(self) -> None:
        if model := self._state.view.model:
            CopiesDialog(self._state, model, self._window).open()

    def _choose_files(self, title: str, chosen: Callable[[list[Path]], None]) -> None:
        patterns = " ".join(f"*{suffix}" for suffix in [MAP_SUFFIX, *SUFFIXES])
        dialog = self._dialog(title, f"Documents and maps ({patterns});;All files (*)", chosen)
        dialog.setOption(QFileDialog.Option.HideNameFilterDetails)
        dialog.setFileMode(QFileDialog.FileMode.ExistingFiles)
        dialog.open()

    def _choose_queries(self) -> None:
        def ask(title: str, chosen: Callable[[list[Path]], None]) -> QFileDialog:
            dialog = self._dialog(title, "All files (*)", chosen)
            dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
            dialog.open()
            return dialog

        def judged_by(queries: list[Path]) -> None:
            read = partial(self._state.search.open_queries, queries[0])
            title = "Their relevance judgements (Cancel: judge by the queries' labels)"
            dialog = ask(title, lambda judgements: read(judgements[0]))
            dialog.setDirectory(str(queries[0].parent))
            dialog.rejected.connect(lambda: read(None))

        ask("The queries", judged_by)

    def _choose_folder(self) -> None:
        dialog = self._dialog("Open a folder", "", self.open)
        dialog.setFileMode(QFileDialog.FileMode.Directory)
        dialog.open()

    def _save(self) -> None:
        if path := self._state.view.path:
            self._session.save_as(path)
        else:
            self._save_as()

    def _save_as(self, then: Callable[[], object] = lambda: None) -> None:
        self.ask_where(MAP_SUFFIX, lambda path: self._session.save_as(path, then))

    def ask_where(self, suffix: str, then: Callable[[Path], None], kind: str = "mapped") -> None:
        def chosen(paths: list[Path]) -> None:
            path = paths[0]
            lacks_suffix = path.suffix.lower() not in ([suffix] if saving else FORMATS)  # 'v1.2'
            if lacks_suffix and (path := path.with_name(path.name + suffix)).exists():
                self._state.failed.emit(
                    f"{path.name} exists. To replace it, choose it by its full name."
                )
            else:
                then(path)

        saving = suffix == MAP_SUFFIX
        formats = f"{'Maps' if saving else FORMATS[suffix].name} (*{suffix})"
        dialog = self._dialog("Save the map" if saving else "Export", formats, chosen)
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setDefaultSuffix(suffix)
        assert self._session.project
        source = Path(self._session.project.whole.collection.name)
        name = source.stem if source.suffix[1:2].isalpha() else source.name
        dialog.selectFile(name + ("" if saving else f" {kind}") + suffix)
        dialog.open()

    def _dialog(self, title: str, kinds: str, chosen: Callable[[list[Path]], None]) -> QFileDialog:
        recent = self._state.memory.recent
        dialog = QFileDialog(self._window, title, str(recent[0].parent) if recent else "", kinds)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.filesSelected.connect(lambda names: chosen(list(map(Path, names))))
        return dialog

    def _list_recent(self) -> None:
        self.recent.clear()
        paths = self._state.memory.recent
        entries = [
            (f"{recovery.name_of(path)} (no file yet)", path) for path in recovery.unclaimed()
        ]
        for text, path in [*entries, *((str(path), path) for path in paths)]:
            self.recent.addAction(text.replace("&", "&&"), partial(self.open, [path]))
        self.recent.addSeparator()
        self.recent.addAction("Clear this list", self._state.memory.forget).setEnabled(bool(paths))
