"""A themes table on the screen."""

from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QItemSelection, QItemSelectionModel, Qt, Signal
from PySide6.QtGui import QIcon, QKeyEvent, QPixmap
from PySide6.QtWidgets import QTableView

from somviewer.drawing import scheme
from somviewer.drawing.writing import RIGHT
from somviewer.explore.themes import ThemeTable
from somviewer.gui.widgets.basic import plain_table, tooltip
from somviewer.gui.widgets.lazy_table import ModelIndex, Role, selected_rows
from somviewer.util.strings import counted
from somviewer.work.tags import COLOURS

_VERDICTS = "", "\nMore than chance explains", "\nLess than chance explains"


class _Cells(QAbstractTableModel):
    def __init__(self, table: ThemeTable) -> None:
        super().__init__()
        self.table, self.themes = table, [*table.themes, *table.noise]
        self.header = ["Theme", "Documents", "Share", *(f"Mean\n{name}" for name in table.means)]
        self.first_group, self._means = len(self.header), list(table.means.values())
        if crosstab := table.crosstab:
            sizes = zip(crosstab.groups, crosstab.totals, strict=True)
            self.header += (f"{group}\nn = {size:,}" for group, size in sizes)
            self._shares = crosstab.shares
            self._hottest = max(np.nan_to_num(self._shares).max(initial=0), 1e-9)

    def rowCount(self, _: ModelIndex | None = None) -> int:
        return len(self.themes)

    def columnCount(self, _: ModelIndex | None = None) -> int:
        return len(self.header)

    def headerData(
        self, section: int, direction: Qt.Orientation, role: int = Role.DisplayRole
    ) -> Any:
        if direction != Qt.Orientation.Horizontal:
            return None
        answers: dict[int, Any] = {
            Role.DisplayRole: "\n".join(map(_brief, self.header[section].split("\n"))),
            Role.ToolTipRole: tooltip(self.header[section]),
            Role.TextAlignmentRole: RIGHT if section else Qt.AlignmentFlag.AlignVCenter,
        }
        return answers.get(role)

    def data(self, index: ModelIndex, role: int = Role.DisplayRole) -> Any:
        row, column, own = index.row(), index.column(), self.themes[index.row()]
        if role == Role.TextAlignmentRole:
            return RIGHT if column else None
        if role == Role.ForegroundRole:
            return scheme.colour("muted") if own.noise else None
        if role == Role.DecorationRole and not column:
            return _swatch("faint" if own.noise else scheme.CLASSES[COLOURS.index(own.colour)])
        if role not in (Role.DisplayRole, Role.ToolTipRole, Role.BackgroundRole, Role.FontRole):
            return None
        text, tip, heat, leaning = self._cell(row, column)
        if role == Role.BackgroundRole:
            return scheme.translucent(scheme.current().structure, 0.6 * heat) if heat else None
        if role == Role.FontRole:
            return scheme.font(bold=True) if leaning else None
        return text if role == Role.DisplayRole else tooltip(tip)

    def _cell(self, row: int, column: int) -> tuple[str, str, float, int]:
        table, own = self.table, self.themes[row]
        if not column:
            return own.name, own.name, 0, 0
        if own.noise:
            return "set aside" * (column == 1), "", 0, 0
        if column < 3:
            text = f"{table.counts[row]:,}" if column == 1 else f"{table.shares[row]:.1%}"
            return text, f"{table.counts[row]:,} of {counted(table.total, 'document')}", 0, 0
        if column < self.first_group:
            mean = self._means[column - 3][row]
            return "–" if np.isnan(mean) else f"{mean:,.2f}", "", 0, 0
        assert table.crosstab
        crosstab, group = table.crosstab, column - self.first_group
        if np.isnan(share := self._shares[row, group]):
            return "–", "", 0, 0
        leaning = int(crosstab.leanings[row, group])
        tip = (
            f"{crosstab.counts[row, group]:,} of {counted(crosstab.totals[group], 'document')} "
            f"in {crosstab.groups[group]}{_VERDICTS[leaning]}"
        )
        return f"{('', '▲ ', '▼ ')[leaning]}{share:.0%}", tip, share / self._hottest, leaning


def _swatch(colour: str) -> QIcon:
    """The same in a selected row, which would tint it."""
    icon, square = QIcon(), QPixmap(12, 12)
    square.fill(scheme.colour(colour))
    for mode in (QIcon.Mode.Normal, QIcon.Mode.Selected):
        icon.addPixmap(square, mode)
    return icon


def _brief(line: str) -> str:
    return line if len(line) <= 16 else f"{line[:6]}…{line[-10:]}"


class HeatTable(QTableView):
    keyed = Signal()  # the selection has been moved by keyboard

    def __init__(self) -> None:
        super().__init__()
        plain_table(self).setAccessibleName("Themes")
        self.setSelectionMode(QTableView.SelectionMode.ExtendedSelection)
        self.setObjectName("heat")
        self.horizontalHeader().setSectionsClickable(False)
        self.cells: _Cells | None = None

    def present(self, table: ThemeTable) -> None:
        cells, advance = _Cells(table), self.fontMetrics().horizontalAdvance
        earlier = self.selectionModel()
        self.setModel(cells)
        if earlier:
            earlier.deleteLater()
        self.cells = cells
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 8)
        self.setColumnWidth(0, min(max([80, *(advance(t.name) for t in cells.themes)]) + 44, 270))
        for column, name in enumerate(cells.header[1:], 1):
            widest = max(map(advance, [*map(_brief, name.split("\n")), "▲ 100%"]))
            self.setColumnWidth(column, widest + 10)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        before = self.selected_rows
        super().keyPressEvent(event)
        if self.selected_rows != before:
            self.keyed.emit()

    @property
    def selected_rows(self) -> list[int]:
        return selected_rows(self) if self.cells else []

    def select_rows(self, rows: list[int]) -> None:
        if self.cells and rows != self.selected_rows:
            selection, flags = QItemSelection(), QItemSelectionModel.SelectionFlag
            for row in rows:
                selection.select(self.cells.index(row, 0), self.cells.index(row, 0))
            self.selectionModel().select(selection, flags.ClearAndSelect | flags.Rows)
