"""The regions, with their sizes and typical documents."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem

from somviewer.drawing import theme
from somviewer.gui.state import State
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
        self.session, self.selection = state.session, state.selection
        self.table = LazyTable("Regions")
        self.table.follows_keys = False
        self.table.horizontalHeader().hide()
        self.table.verticalHeader().setDefaultSectionSize(2 * self.fontMetrics().height() + 6)
        self.table.setItemDelegateForColumn(0, _TwoLines(self.table))
        self.body.addWidget(self.table)
        self.table.chosen.connect(self._select)
        for signal in (
            self.session.atlas_changed,
            self.session.annotations_changed,
            self.session.drafts_changed,
        ):
            signal.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        atlas = self.session.shown
        rows = [
            (
                "\n".join(
                    [
                        region.name,
                        *dict.fromkeys(atlas.documents[at].heading for at in region.typical),
                    ]
                ),
                f"{region.size:,}",
            )
            for region in (atlas.regions if atlas else [])
            if atlas
        ]
        self.table.present(["Name", "Size"], len(rows), rows.__getitem__)
        self.caption.setText("Click one, or a cell of either map" if atlas else "")
        self.show_hint(
            "" if atlas else "Once the maps are ready, click a cell to see what it holds."
        )

    def _select(self, row: int) -> None:
        if atlas := self.session.shown:
            self.selection.select("documents", frozenset(atlas.regions[row].cells.tolist()))
