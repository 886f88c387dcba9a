"""A table whose rows are made only when they scroll into view."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from PySide6.QtCore import (
    QAbstractTableModel,
    QEvent,
    QModelIndex,
    QPersistentModelIndex,
    Qt,
    Signal,
)
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QHeaderView, QTableView

from somviewer.drawing import scheme
from somviewer.gui.widgets.basic import ADDING, plain_table, tooltip
from somviewer.util.arrays import ascending, ranges

ModelIndex = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole


class _Rows(QAbstractTableModel):
    def __init__(self) -> None:
        super().__init__()
        self.count = 0
        self.names: Sequence[str] = ()
        self.row: Callable[[int], Sequence[str]] = lambda _: ()

    def rowCount(self, _: ModelIndex | None = None) -> int:
        return self.count

    def columnCount(self, _: ModelIndex | None = None) -> int:
        return len(self.names)

    def headerData(
        self, section: int, direction: Qt.Orientation, role: int = Role.DisplayRole
    ) -> Any:
        wanted = role == Role.DisplayRole and direction == Qt.Orientation.Horizontal
        return self.names[section] if wanted and section < len(self.names) else None

    def data(self, index: ModelIndex, role: int = Role.DisplayRole) -> Any:
        if role == Role.DisplayRole:
            return self.row(index.row())[index.column()]
        if role == Role.ToolTipRole:
            return tooltip(self.row(index.row())[index.column()])
        return scheme.colour("muted") if role == Role.ForegroundRole and index.column() else None


class LazyTable(QTableView):
    chosen = Signal(int)  # a row, by mouse or keyboard
    follows_keys = True  # otherwise a row is chosen with Return
    lines = 1  # of text in a row

    def __init__(self, name: str) -> None:
        super().__init__()
        self._rows = _Rows()
        plain_table(self).setModel(self._rows)
        self.setAccessibleName(name)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.horizontalHeader().setMinimumSectionSize(20)

    def present(
        self, names: Sequence[str], count: int, row: Callable[[int], Sequence[str]]
    ) -> None:
        self._fit_rows()
        self._rows.beginResetModel()
        self._rows.names, self._rows.count, self._rows.row = names, count, row
        self._rows.endResetModel()
        header, some = self.horizontalHeader(), [names, *map(row, range(min(count, 30)))]
        if names:
            header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        for column in range(1, len(names)):
            widest = max(self.fontMetrics().horizontalAdvance(cells[column]) for cells in some)
            self.setColumnWidth(column, min(widest + 20, 90))

    @property
    def selected_rows(self) -> list[int]:
        return selected_rows(self)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange:
            self._fit_rows()

    def _fit_rows(self) -> None:
        self.verticalHeader().setDefaultSectionSize(self.lines * self.fontMetrics().height() + 7)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        if event.button() != Qt.MouseButton.LeftButton or event.modifiers() & ADDING:
            return
        if (index := self.indexAt(event.position().toPoint())).isValid():
            self.chosen.emit(index.row())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        before = self.currentIndex().row()
        super().keyPressEvent(event)
        row = self.currentIndex().row()
        confirms = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Space)
        if row >= 0 and (
            confirms or (row != before and self.follows_keys and len(self.selected_rows) == 1)
        ):
            self.chosen.emit(row)


def selected_rows(table: QTableView) -> list[int]:
    parts = table.selectionModel().selection().toList()
    spans = np.array([(part.top(), part.bottom() + 1) for part in parts], int).reshape(-1, 2)
    rows: list[int] = ascending(ranges(*spans.T)).tolist()
    return rows
