"""Naming a region, and moving documents to another."""

from PySide6.QtWidgets import QComboBox, QLineEdit, QWidget

from somviewer.explore.annotated import AnnotatedModel
from somviewer.gui.dialogs.base import FormDialog
from somviewer.gui.state.state import State
from somviewer.gui.widgets.basic import Line
from somviewer.util.arrays import Ints
from somviewer.util.strings import counted
from somviewer.work.region_edits import Editor
from somviewer.work.work import Work

_NOISE = "noise"


class RegionDialog(FormDialog):
    def __init__(self, state: State, seen: AnnotatedModel, region: int, parent: QWidget) -> None:
        super().__init__("Name of the region", state, parent)
        self._region, self._seen = region, seen
        self.name = _name_box(seen.numbered_regions[region].phrases, seen.names[region])
        self.name.setCurrentText(seen.own_names.get(region, ""))
        self.hidden_words = QLineEdit(
            " ".join(sorted(seen.work.hidden_from_names)),
            placeholderText="Words, separated by spaces",
        )
        self.form.addRow("&Name", self.name)
        self.form.addRow("&Hide from all names", self.hidden_words)
        self.add_buttons("Apply", self._apply)

    def _apply(self) -> None:
        name, region = self.name.currentText(), self._region
        wanted = set(self.hidden_words.text().lower().replace(",", " ").split())

        def change(editor: Editor) -> Work:
            work = editor.changed([region], name=name)
            for word in wanted ^ work.hidden_from_names:
                work = work.hiding(word, word in wanted)
            return work

        self.accept()
        self._state.editing.edit("renaming", change, self._seen)


class MoveDialog(FormDialog):
    def __init__(self, state: State, seen: AnnotatedModel, rows: Ints, parent: QWidget) -> None:
        super().__init__(f"Move {counted(len(rows), seen.model.unit)}", state, parent)
        self._seen, self._rows = seen, rows
        self.name = _name_box([region.name for region in seen.regions], "A new region")
        self.form.addRow(f"&{self.windowTitle()} to", self.name)
        self.form.addRow(Line("Choose a region, or name a new one.", "muted"))
        self.noise = self.add_link("Set them aside as noise", self._set_aside)
        self.add_buttons("Move", self._apply)

    def _apply(self) -> None:
        name, names = self.name.currentText().strip(), self._seen.names
        self._move(names.index(name) if name in names else None, name=name)

    def _set_aside(self) -> None:
        aside = (own.number for own in self._seen.regions if own.noise and own.name == _NOISE)
        self._move(next(aside, None), name=_NOISE, noise=True)

    def _move(self, region: int | None, **looks: object) -> None:
        rows = self._rows
        self.accept()
        self._state.editing.edit("moving", lambda own: own.moved(rows, region, **looks), self._seen)


def _name_box(names: list[str], placeholder: str) -> QComboBox:
    box = QComboBox(editable=True)
    box.setMinimumWidth(300)
    box.addItems(names)
    box.setCurrentText("")
    box.setCompleter(None)  # type: ignore[arg-type]  # it would change the capitals that are typed
    if line := box.lineEdit():
        line.setPlaceholderText(placeholder)
    return box
