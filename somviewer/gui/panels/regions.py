"""The regions, with their sizes and typical documents."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem

from somviewer.drawing import theme
from somviewer.explore.excerpts import region_captions
from somviewer.gui.state.state import State
from somviewer.gui.widgets.basic import Card
from somviewer.gui.widgets.lazy_table import LazyTable, ModelIndex


class _TwoLines(QStyledItemDelegate):
    """The name above the typical documents."""

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: ModelIndex) -> None:
        name, _, typical = index.data().partition("\n")
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(option.rect, theme.colour("selected"))
        box, lines = option.rect.adjusted(3, 2, 0, -3), Qt.AlignmentFlag
        for text, size, colour, side in (
            (name, 1, "ink", lines.AlignTop),
            (typical.replace("\n", " · "), 0.88, "muted", lines.AlignBottom),
        ):
            painter.setFont(theme.font(size))
            painter.setPen(theme.colour(colour))
            painter.drawText(
                box,
                side,
                painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, box.width()),
            )


class RegionsPanel(Card):
    def __init__(self, state: State) -> None:
        super().__init__("Regions")
        self._state = state
        self._runner = state.new_runner(delay=0.08)
        self._typical: tuple[object, list[list[str]]] = None, []  # with the model that they are of
        self.table = LazyTable("Regions")
        self.table.follows_keys = False
        self.table.horizontalHeader().hide()
        self.table.lines = 2
        self.table.setItemDelegateForColumn(0, _TwoLines(self.table))
        self.body.addWidget(self.table)
        self.table.chosen.connect(self._select)
        state.watch_part(self, self._refresh, lambda view: (view.naming, not view.draft))
        state.watch(self, self._describe, "model")
        self._refresh()

    def _describe(self) -> None:
        def described(captions: list[list[str]]) -> None:
            self._typical = model, captions
            self._refresh()

        self._typical = None, []
        self._runner.cancel()
        if model := self._state.view.model:
            self._runner.run(lambda _: region_captions(model), described)

    def _refresh(self) -> None:
        annotated, (described, typical) = self._state.view.shown, self._typical
        rows = []
        for region in annotated.regions if annotated else []:
            own = typical[region.number] if annotated and described is annotated.model else []
            rows.append(("\n".join([region.name, *own]), f"{region.passages:,}"))
        self.table.present(["Name", "Size"], len(rows), rows.__getitem__)
        self.caption.setText(f"{annotated.model.unit}s in each" if annotated else "")
        self.show_hint(
            "" if annotated else "Once the maps are ready, click a cell to see what it holds."
        )

    def _select(self, row: int) -> None:
        if annotated := self._state.view.shown:
            self._state.selection.select(
                "documents", frozenset(annotated.regions[row].cells.tolist())
            )
