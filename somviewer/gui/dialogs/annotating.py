"""Tagging documents and quotations, and naming tags and regions."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QFormLayout, QLineEdit, QWidget

from somviewer.gui.state.state import State
from somviewer.gui.widgets.basic import Dialog, Line, button
from somviewer.util.strings import counted, one_line, storable
from somviewer.work import tags
from somviewer.work.work import Quotation, Work


class TagDialog(Dialog):
    def __init__(
        self, state: State, keys: Sequence[int], twins: Sequence[int], parent: QWidget
    ) -> None:
        """`twins` are the same with their copies, which share their tags."""
        super().__init__(f"Tag {counted(len(keys), 'document')}", parent)
        self._state, self._keys, self._twins = state, keys, twins
        self.name = _tag_box(state, "")
        self.remove = button("Take this tag off them", lambda: self._apply(False), "link")
        self.remove.setVisible(self.name.count() > 0)
        form = QFormLayout()
        form.addRow(f"&{self.windowTitle()} as", self.name)
        self.column.addLayout(form)
        self.column.addWidget(self.remove, 0, Qt.AlignmentFlag.AlignRight)
        self.add_buttons("Add", lambda: self._apply(True))
        state.watch(self, self.reject, "opened")

    def _apply(self, present: bool) -> None:
        if tag := self.name.currentText().strip():
            keys = self._keys if present else self._twins
            self._state.session.edit("tagging", self._state.view.work.tagged(keys, tag, present))
            self.accept()


class QuotationDialog(Dialog):
    def __init__(self, state: State, quotation: Quotation, tag: str, parent: QWidget) -> None:
        """With a tag, it is one that the user has made already."""
        super().__init__("Quotation", parent)
        self._state, self._quotation, self._tag = state, quotation, tag
        self.name = _tag_box(state, tag)
        self.note = QLineEdit(placeholderText="Optional")
        self.note.setMaxLength(2**30)
        self.note.setText(quotation.note)
        self.remove = button("Delete this quotation", lambda: self._keep(self._without()), "link")
        self.remove.setVisible(bool(tag))
        words = Line(f"“{one_line(quotation.text[:300])}”", "muted")
        words.setMaximumWidth(440)
        form = QFormLayout()
        form.addRow(words)
        form.addRow("&Tag", self.name)
        form.addRow("&Note", self.note)
        self.column.addLayout(form)
        self.column.addWidget(self.remove, 0, Qt.AlignmentFlag.AlignRight)
        self.add_buttons("Apply" if tag else "Add", self._apply)
        state.watch(self, self.reject, "opened")

    def _without(self) -> Work:
        return self._state.view.work.changed("quotations", self._tag, gone=[self._quotation])

    def _apply(self) -> None:
        if tag := self.name.currentText().strip():
            noted = self._quotation._replace(note=storable(self.note.text()).strip())
            self._keep(self._without().quoting(noted, tag))

    def _keep(self, work: Work) -> None:
        self._state.session.edit("the quotation", work)
        self.accept()


class TagNameDialog(Dialog):
    def __init__(self, state: State, chosen: Sequence[str], parent: QWidget) -> None:
        super().__init__("Rename the tag" if len(chosen) == 1 else "Merge the tags", parent)
        self._state, self._chosen = state, chosen
        self.name = _tag_box(state, chosen[0])
        form = QFormLayout()
        form.addRow("&Name", self.name)
        form.addRow(Line("Another tag's name merges the two.", "muted"))
        self.column.addLayout(form)
        self.add_buttons("Apply", self._apply)
        state.watch(self, self.reject, "opened", "work.tag_names")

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
