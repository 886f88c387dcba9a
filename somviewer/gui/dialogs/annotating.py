"""Tagging documents and quotations, and naming tags and regions."""

from collections.abc import Sequence

from PySide6.QtWidgets import QComboBox, QLineEdit, QWidget

from somviewer.gui.dialogs.base import FormDialog
from somviewer.gui.state.state import State
from somviewer.gui.widgets.basic import Line
from somviewer.util.strings import counted, one_line, storable
from somviewer.work import tags
from somviewer.work.work import Quotation, Work


class TagDialog(FormDialog):
    def __init__(
        self, state: State, keys: Sequence[int], twins: Sequence[int], parent: QWidget
    ) -> None:
        """`twins` are the same with their copies, which share their tags."""
        super().__init__(f"Tag {counted(len(keys), 'document')}", state, parent)
        self._keys, self._twins = keys, twins
        self.name = _tag_box(state, "")
        self.form.addRow(f"&{self.windowTitle()} as", self.name)
        self.remove = self.add_link("Take this tag off them", lambda: self._apply(False))
        self.remove.setVisible(self.name.count() > 0)
        self.add_buttons("Add", lambda: self._apply(True))

    def _apply(self, present: bool) -> None:
        if tag := self.name.currentText().strip():
            keys = self._keys if present else self._twins
            self._state.session.edit("tagging", self._state.view.work.tagged(keys, tag, present))
            self.accept()


class QuotationDialog(FormDialog):
    def __init__(self, state: State, quotation: Quotation, tag: str, parent: QWidget) -> None:
        """With a tag, it is one that the user has made already."""
        super().__init__("Quotation", state, parent)
        self._quotation, self._tag = quotation, tag
        self.name = _tag_box(state, tag)
        self.note = QLineEdit(placeholderText="Optional")
        self.note.setMaxLength(2**30)
        self.note.setText(quotation.note)
        words = Line(f"“{one_line(quotation.text[:300])}”", "muted")
        words.setMaximumWidth(440)
        self.form.addRow(words)
        self.form.addRow("&Tag", self.name)
        self.form.addRow("&Note", self.note)
        self.remove = self.add_link("Delete this quotation", lambda: self._keep(self._without()))
        self.remove.setVisible(bool(tag))
        self.add_buttons("Apply" if tag else "Add", self._apply)

    def _without(self) -> Work:
        return self._state.view.work.changed("quotations", self._tag, gone=[self._quotation])

    def _apply(self) -> None:
        if tag := self.name.currentText().strip():
            noted = self._quotation._replace(note=storable(self.note.text()).strip())
            self._keep(self._without().quoting(noted, tag))

    def _keep(self, work: Work) -> None:
        self._state.session.edit("the quotation", work)
        self.accept()


class TagNameDialog(FormDialog):
    def __init__(self, state: State, chosen: Sequence[str], parent: QWidget) -> None:
        super().__init__("Rename the tag" if len(chosen) == 1 else "Merge the tags", state, parent)
        self._chosen = chosen
        self.name = _tag_box(state, chosen[0])
        self.form.addRow("&Name", self.name)
        self.form.addRow(Line("Another tag's name merges the two.", "muted"))
        self.add_buttons("Apply", self._apply)
        state.watch(self, self.reject, "work.tag_names")

    def _apply(self) -> None:
        if name := self.name.currentText().strip():
            work = self._state.view.work
            for tag in self._chosen:
                work = tags.renamed(work, tag, name)
            self.accept()
            self._state.session.edit("renaming the tag", work)


def _tag_box(state: State, tag: str) -> QComboBox:
    box = QComboBox(editable=True)
    box.addItems(state.view.work.tag_names)
    box.setCurrentText(tag)
    box.setMinimumWidth(260)
    return box
