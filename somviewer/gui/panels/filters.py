"""Filtering by a field, and how the selection is spread over its groups."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QScrollArea

from somviewer.explore.field import Field
from somviewer.explore.fields import MOST_GROUPS
from somviewer.gui.state.state import State
from somviewer.gui.widgets.basic import Card, combo, refill
from somviewer.gui.widgets.group_chart import GroupChart
from somviewer.util.arrays import Ints


class FilterPanel(Card):
    def __init__(self, state: State) -> None:
        super().__init__("Filter")
        self._state, self._filters = state, state.view.choice.filters
        self.field, self.bars = combo({}, "small"), GroupChart()
        self.field.setAccessibleName("Field")
        self.bars.setAccessibleName("Groups")
        self.header.addWidget(self.field)
        area = QScrollArea(widgetResizable=True)
        area.setFrameShape(QFrame.Shape.NoFrame)
        area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        area.setWidget(self.bars)
        self.body.addWidget(area)
        self._runner = state.new_runner(delay=0.08)
        self.field.activated.connect(self._count)
        self._drawn: Field | None = None  # the bars follow a change a moment later
        self.bars.picked.connect(self._pick)
        state.watch(self, self._forget, "model")
        state.watch(self, self._offer, "model", "tagging", "listing", "choice.filters")

    def _offer(self) -> None:
        view = self._state.view
        refill(self.field, {name: name for name in view.field_names})
        if (
            view.choice.filters != self._filters
            and self.field.currentData() not in view.choice.filters
        ):
            for name in view.choice.filters:
                self.field.setCurrentText(name)
        self._filters = view.choice.filters
        self._count()

    def _pick(self, groups: tuple[str, ...]) -> None:
        if self._drawn and self._drawn.name == self.field.currentData():
            self._state.selection.filter(self._drawn.name, groups)

    def _forget(self) -> None:
        self._drawn = None

    def _count(self) -> None:
        view, name = self._state.view, self.field.currentData()
        if (annotated := view.annotated) and name:
            self._runner.run(
                lambda _: _selected_in(annotated.field(name), view.selected), self._counted
            )
        else:
            self._runner.cancel()

    def _counted(self, result: tuple[Field, list[int]]) -> None:
        field, selected = result
        names, ordered = list(field.groups)[: len(selected)], field.is_even
        chosen = self._state.view.choice.filters.get(field.name, ())
        self._drawn = field
        self.bars.present(
            names, [len(field.groups[name]) for name in names], selected, chosen, ordered
        )
        self.caption.setText("click or drag" if ordered else "click a bar")


def _selected_in(field: Field, documents: Ints | None) -> tuple[Field, list[int]]:
    selected = np.zeros(field.documents, bool)
    selected[[] if documents is None else documents] = True
    groups = list(field.groups.values())[: MOST_GROUPS if field.kind == "categories" else None]
    return field, [int(selected[members].sum()) for members in groups]
