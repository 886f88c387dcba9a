"""The File menu's actions and dialogs. Nothing unsaved is dropped without asking."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QSettings, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QFileDialog, QMenu, QMessageBox, QWidget

from somviewer.corpus import READERS, nltk_reuters
from somviewer.export import FORMATS
from somviewer.gui.dialogs.export import ExportDialog
from somviewer.gui.session import MAP_SUFFIX, Writing, is_map
from somviewer.gui.state import State
from somviewer.gui.widgets.basic import action, message

Button = QMessageBox.StandardButton

_RECENT = 8


class FileActions(QObject):
    def __init__(self, state: State, memory: QSettings, window: QWidget) -> None:
        super().__init__(window)
        session = state.session
        self._session, self._memory, self._window = session, memory, window
        key = QKeySequence.StandardKey
        self.open_files = action(
            window, "&Open files or a map…", lambda: self._choose_files("Open", self.open), key.Open
        )
        self.add = action(
            window,
            "A&dd documents to this map…",
            lambda: self._choose_files("Add documents", session.add),
        )
        self.open_folder = action(window, "Open a &folder…", self._choose_folder, "Ctrl+Shift+O")
        self.sample = action(window, "SciPy &reference", lambda: self.open([]))
        self.reuters = action(
            window,
            "Reuters &news (downloads 6 MB through NLTK)",
            lambda: self.after_saving(lambda: session.open_sample(nltk_reuters.read)),
        )
        self.save = action(window, "&Save", self._save, key.Save)
        self.save_as = action(window, "Save &as…", self._save_as, "Ctrl+Shift+S")
        self.export = action(
            window,
            "&Export…",
            lambda: ExportDialog(state, self._ask_where, window).open(),
            "Ctrl+E",
        )
        self.recent = QMenu("Open &recent", window)
        self.recent.aboutToShow.connect(self._list_recent)
        session.job_changed.connect(self._refresh)
        session.saved.connect(self._remember)
        self._refresh()

    def open(self, paths: Sequence[Path]) -> None:
        def proceed() -> None:
            self._remember(paths[0] if len(paths) == 1 else None)
            self._session.open(paths)

        self.after_saving(proceed)

    def dropped(self, paths: Sequence[Path]) -> None:
        work = self._session.work
        if is_map(paths) or not work or not work.atlas or work.is_sample or self._session.works[1:]:
            self.open(paths)
            return
        box = message(
            self._window,
            "Add these documents to the open map, or make a new map of them?",
            QMessageBox.Icon.Question,
        )
        role = QMessageBox.ButtonRole.AcceptRole
        box.addButton("&Add to this map", role).clicked.connect(lambda: self._session.add(paths))
        box.addButton("&New map", role).clicked.connect(lambda: self.open(paths))
        box.addButton(Button.Cancel)
        box.open()

    def after_saving(self, proceed: Callable[[], object]) -> None:
        """Go on at once if nothing is unsaved, and otherwise as the user decides."""
        if isinstance(self._session.progress, Writing):
            self._session.noted.emit("A file is still being written. Try again when it is done.")
            return
        if not self._session.unsaved:
            proceed()
            return
        box = message(
            self._window, "This map is not saved. Save it first?", QMessageBox.Icon.Question
        )
        box.setStandardButtons(Button.Save | Button.Discard | Button.Cancel)
        box.button(Button.Save).clicked.connect(
            lambda: self._save(lambda: self.after_saving(proceed))
        )
        box.button(Button.Discard).clicked.connect(lambda: proceed())
        box.open()

    def _refresh(self) -> None:
        ready = bool(self._session.atlas) and not self._session.progress
        for each in (self.save, self.save_as, self.export):
            each.setEnabled(ready)
        self.add.setEnabled(ready and not self._session.works[1:])

    def _choose_files(self, title: str, chosen: Callable[[list[Path]], None]) -> None:
        patterns = " ".join(f"*{suffix}" for suffix in [MAP_SUFFIX, *READERS])
        dialog = self._dialog(title, f"Documents and maps ({patterns});;All files (*)", chosen)
        dialog.setOption(QFileDialog.Option.HideNameFilterDetails)
        dialog.setFileMode(QFileDialog.FileMode.ExistingFiles)
        dialog.open()

    def _choose_folder(self) -> None:
        dialog = self._dialog("Open a folder", "", self.open)
        dialog.setFileMode(QFileDialog.FileMode.Directory)
        dialog.open()

    def _save(self, then: Callable[[], object] = lambda: None) -> None:
        if path := self._session.works[0].own_path:
            self._session.save(path, then)
        else:
            self._save_as(then)

    def _save_as(self, then: Callable[[], object] = lambda: None) -> None:
        self._ask_where(MAP_SUFFIX, lambda path: self._session.save(path, then))

    def _ask_where(self, suffix: str, write: Callable[[Path], None]) -> None:
        saving = suffix == MAP_SUFFIX
        formats = f"{'Maps' if saving else FORMATS[suffix].name} (*{suffix})"
        dialog = self._dialog(
            "Save the map" if saving else "Export", formats, lambda paths: write(paths[0])
        )
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setDefaultSuffix(suffix)
        whole = self._session.works[0]
        kind = " groups" if whole.latest and whole.latest.collection.grouped else ""
        dialog.selectFile(
            Path(whole.collection.name).stem + kind + ("" if saving else " mapped") + suffix
        )
        dialog.open()

    def _dialog(self, title: str, kinds: str, chosen: Callable[[list[Path]], None]) -> QFileDialog:
        recent = self._recent_paths()
        dialog = QFileDialog(
            self._window, title, str(Path(recent[0]).parent) if recent else "", kinds
        )
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.filesSelected.connect(lambda names: chosen(list(map(Path, names))))
        return dialog

    def _recent_paths(self) -> list[str]:
        stored = self._memory.value("recent", [], list)
        return list(map(str, stored)) if isinstance(stored, list) else []

    def _remember(self, path: Path | None) -> None:
        if path:
            paths = dict.fromkeys([str(path.resolve()), *self._recent_paths()])
            self._memory.setValue("recent", list(paths)[:_RECENT])

    def _list_recent(self) -> None:
        self.recent.clear()
        paths = self._recent_paths()
        for path in paths:
            self.recent.addAction(path.replace("&", "&&"), partial(self.open, [Path(path)]))
        self.recent.addSeparator()
        forget: QAction = self.recent.addAction(
            "Clear this list", lambda: self._memory.remove("recent")
        )
        forget.setEnabled(bool(paths))
