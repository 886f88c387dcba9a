"""Tagging documents and naming regions."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QFormLayout, QLineEdit, QWidget

from somviewer.errors import SomviewerError
from somviewer.gui.state.state import State
from somviewer.gui.widgets.basic import Dialog, button
from somviewer.util.strings import counted
from somviewer.work import region_names


class TagDialog(Dialog):
    def __init__(self, state: State, keys: Sequence[int], parent: QWidget) -> None:
        super().__init__(f"Tag {counted(len(keys), 'document')}", parent)
        self._state, self._keys = state, keys
        self.name = QComboBox(editable=True)
        self.name.addItems(sorted(state.view.work.tags))
        self.name.setCurrentText("")
        self.name.setMinimumWidth(260)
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
            self._state.session.edit(
                "tagging", self._state.view.work.tagged(self._keys, tag, present)
            )
            self.accept()


class RegionDialog(Dialog):
    def __init__(self, state: State, region: int, parent: QWidget) -> None:
        super().__init__("Name of the region", parent)
        assert state.view.annotated
        self._state, self._region, self._seen = state, region, state.view.annotated
        self.name = QLineEdit(
            self._seen.own_names.get(region, ""), placeholderText=self._seen.names[region]
        )
        self.name.setMinimumWidth(300)
        self.hidden_words = QLineEdit(
            " ".join(sorted(self._seen.work.hidden_from_names)),
            placeholderText="Words, separated by spaces",
        )
        form = QFormLayout()
        form.addRow("&Name", self.name)
        form.addRow("&Hide from all names", self.hidden_words)
        self.column.addLayout(form)
        self.add_buttons("Apply", self._apply)
        state.watch(self, self.reject, "opened")

    def _apply(self) -> None:
        """The name is for the documents that the user saw, even if the map has changed since."""
        seen, work = self._seen, self._state.view.work
        wanted = set(self.hidden_words.text().lower().replace(",", " ").split())
        for word in wanted ^ seen.work.hidden_from_names:
            work = work.hiding(word, word in wanted)
        self.accept()
        try:
            work = region_names.renamed(
                seen.model, work, seen.finer, self._region, self.name.text()
            )
        except SomviewerError as error:
            self._state.report(error)
        self._state.session.edit("renaming", work)
