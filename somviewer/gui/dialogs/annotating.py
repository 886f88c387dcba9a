"""Tagging documents and naming regions."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QFormLayout, QLineEdit, QWidget

from somviewer.atlas import Atlas
from somviewer.gui.session import Session
from somviewer.gui.widgets.basic import Dialog, button
from somviewer.util.strings import counted


class TagDialog(Dialog):
    def __init__(self, session: Session, positions: Sequence[int], parent: QWidget) -> None:
        super().__init__(f"Tag {counted(len(positions), 'document')}", parent)
        assert session.atlas
        self._session, self._positions = session, positions
        self.name = QComboBox(editable=True)
        self.name.addItems(list(session.atlas.annotations.tags))
        self.name.setCurrentText("")
        self.name.setMinimumWidth(260)
        self.remove = button("Take this tag off them", lambda: self._apply(False), "link")
        self.remove.setVisible(self.name.count() > 0)
        form = QFormLayout()
        form.addRow(f"&{self.windowTitle()} as", self.name)
        self.column.addLayout(form)
        self.column.addWidget(self.remove, 0, Qt.AlignmentFlag.AlignRight)
        self.add_buttons("Add", lambda: self._apply(True))
        session.atlas_changed.connect(self.reject)

    def _apply(self, present: bool) -> None:
        if tag := self.name.currentText().strip():
            self._session.annotate(lambda atlas: atlas.tag(self._positions, tag, present))
            self.accept()


class RegionDialog(Dialog):
    def __init__(self, session: Session, region: int, parent: QWidget) -> None:
        super().__init__("Name of the region", parent)
        assert session.atlas
        self._session, self._region, annotations = session, region, session.atlas.annotations
        self.name = QLineEdit(
            annotations.names.get(region, ""), placeholderText=session.atlas.view.names[region]
        )
        self.name.setMinimumWidth(300)
        self.hidden_words = QLineEdit(
            " ".join(sorted(annotations.hidden_words)), placeholderText="Words, separated by spaces"
        )
        form = QFormLayout()
        form.addRow("&Name", self.name)
        form.addRow("&Hide from all names", self.hidden_words)
        self.column.addLayout(form)
        self.add_buttons("Apply", self._apply)
        session.atlas_changed.connect(self.reject)

    def _apply(self) -> None:
        def change(atlas: Atlas) -> None:
            atlas.rename_region(self._region, self.name.text())
            wanted = set(self.hidden_words.text().lower().replace(",", " ").split())
            for word in wanted ^ atlas.annotations.hidden_words:
                atlas.hide_word(word, word in wanted)

        self._session.annotate(change)
        self.accept()
