"""Filtering by a field, and how the selection is spread over its groups."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QScrollArea

from somviewer.explore.fields import MOST_GROUPS, Field
from somviewer.gui.state import State
from somviewer.gui.widgets.basic import Card, choice, refill
from somviewer.gui.widgets.group_chart import GroupChart
from somviewer.util.arrays import Ints


class FilterPanel(Card):
    def __init__(self, state: State) -> None:
        super().__init__("Filter")
        self.session, self.selection = state.session, state.selection
        self.field, self.bars = choice({}, "small"), GroupChart()
        self.field.setAccessibleName("Field")
        self.bars.setAccessibleName("Groups")
        self.header.addWidget(self.field)
        area = QScrollArea(widgetResizable=True)
        area.setFrameShape(QFrame.Shape.NoFrame)
        area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        area.setWidget(self.bars)
        self.body.addWidget(area)
        self._lane = self.session.new_lane()
        self.field.activated.connect(self._count)
        self.bars.picked.connect(
            lambda groups: self.selection.filter(self.field.currentData(), groups)
        )
        self.selection.changed.connect(self._offer)
        self.session.documents_added.connect(lambda: self.field.setCurrentText("Added"))
        self.session.documents_added.connect(self._count)
        self.hide()

    def _offer(self) -> None:
        names = self.session.atlas.field_names if self.session.atlas else []
        refill(self.field, {name: name for name in names})
        self.setVisible(bool(names))
        self._count()

    def _count(self) -> None:
        atlas = self.session.atlas
        name = self.field.currentData()
        documents = self.selection.documents
        if atlas and name:
            self._lane.run(lambda _: _selected_in(atlas.field(name), documents), self._counted)
        else:
            self._lane.cancel()

    def _counted(self, result: tuple[Field, list[int]]) -> None:
        field, selected = result
        names, ordered = list(field.groups)[: len(selected)], field.kind != "categories"
        chosen = self.selection.choice.filters.get(field.name, ())
        self.bars.present(
            names, [len(field.groups[name]) for name in names], selected, chosen, ordered
        )
        self.caption.setText("click or drag" if ordered else "click a bar")


def _selected_in(field: Field, documents: Ints | None) -> tuple[Field, list[int]]:
    selected = np.zeros(field.documents, bool)
    selected[[] if documents is None else documents] = True
    groups = list(field.groups.values())[: MOST_GROUPS if field.kind == "categories" else None]
    return field, [int(selected[members].sum()) for members in groups]
