"""The regions, with their sizes and typical documents."""

from PySide6.QtCore import QPoint
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem

from somviewer.drawing import scheme
from somviewer.drawing.writing import Align, write
from somviewer.explore.excerpts import captions_of_each
from somviewer.gui.actions.commands import Commands
from somviewer.gui.state.state import State
from somviewer.gui.state.view import ViewState
from somviewer.gui.widgets.basic import Card, on_context_menu
from somviewer.gui.widgets.lazy_table import LazyTable, ModelIndex

_Typical = tuple[object, list[list[str]]]  # a division, and some captions of each of its regions


class _TwoLines(QStyledItemDelegate):
    """The name above the typical documents."""

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: ModelIndex) -> None:
        name, _, typical = index.data().partition("\n")
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(option.rect, scheme.colour("selected"))
        box = option.rect.adjusted(3, 2, 0, -3)
        painter.setFont(scheme.font())
        write(painter, box, name, "ink", Align.AlignTop)
        painter.setFont(scheme.font(0.88))
        write(painter, box, typical.replace("\n", " · "), "muted", Align.AlignBottom)


class RegionsPanel(Card):
    def __init__(self, state: State, commands: Commands) -> None:
        super().__init__("Regions")
        self._state, self._commands = state, commands
        self._typical: _Typical = None, []
        self.table = LazyTable("Regions")
        self.table.follows_keys = False
        self.table.horizontalHeader().hide()
        self.table.lines = 2
        self.table.setItemDelegateForColumn(0, _TwoLines(self.table))
        self.count = commands.regions.slider()
        self.header.addWidget(self.count, 2)
        self.body.addWidget(self.table)
        self.table.chosen.connect(self._select)
        on_context_menu(self.table, self._offer)
        state.watch_part(self, self._refresh, lambda view: (view.naming, not view.draft))
        state.supply(
            self, self.appeared, lambda view: view.model and view.dividing, _typical, self._describe
        )
        self._refresh()

    def _describe(self, typical: _Typical | None) -> None:
        self._typical = typical or (None, [])
        self._refresh()

    def _refresh(self) -> None:
        view, (described, typical) = self._state.view, self._typical
        annotated, rows = view.shown, []
        for region in annotated.regions if annotated else []:
            own = typical[region.number] if described == view.dividing else []
            rows.append(("\n".join([region.title, *own]), f"{region.passages:,}"))
        self.table.present(["Name", "Size"], len(rows), rows.__getitem__)
        self.table.setToolTip(f"With the {annotated.model.unit}s in each" if annotated else "")
        self.show_hint(
            "" if annotated else "Once the maps are ready, click a cell to see what it holds."
        )

    def _select(self, row: int) -> None:
        if annotated := self._state.view.shown:
            self._state.selection.select_regions([annotated.regions[row].number])

    def _offer(self, point: QPoint) -> None:
        if (row := self.table.indexAt(point).row()) >= 0:
            self._select(row)
            self._commands.regions.offer()


def _typical(view: ViewState) -> _Typical:
    assert view.annotated
    rows = [region.typical_rows for region in view.annotated.numbered_regions]
    return view.dividing, captions_of_each(view.annotated.model, rows)
