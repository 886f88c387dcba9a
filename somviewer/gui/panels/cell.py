"""What the selected cells hold: their documents or their words."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QHeaderView, QTableView

from somviewer.errors import counted
from somviewer.gui import theme
from somviewer.gui.focus import Focus
from somviewer.gui.widgets import Card, Line, plain_table, tooltip

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole


class _Rows(QAbstractTableModel):
    """Rows of a name and a remark, made only when they scroll into view."""

    def __init__(self) -> None:
        super().__init__()
        self._count = 0
        self._row: Callable[[int], tuple[str, str]] = lambda _: ("", "")

    def show(self, count: int, row: Callable[[int], tuple[str, str]]) -> None:
        self.beginResetModel()
        self._count, self._row = count, row
        self.endResetModel()

    def rowCount(self, _: Index | None = None) -> int:
        return self._count

    def columnCount(self, _: Index | None = None) -> int:
        return 2

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if role == Role.DisplayRole:
            return self._row(index.row())[index.column()]
        if role == Role.ToolTipRole:
            return tooltip(self._row(index.row())[index.column()])
        if index.column() == 1 and role == Role.ForegroundRole:
            return QColor(theme.current().muted)
        if index.column() == 1 and role == Role.TextAlignmentRole:
            return Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        return None


class CellPanel(Card):
    def __init__(self, focus: Focus) -> None:
        super().__init__("Selected cell")
        self.focus, self.session = focus, focus.session
        self.keywords, self.rows = Line("", "keywords"), _Rows()
        self.table = table = plain_table(QTableView())
        table.setModel(self.rows)
        table.setAccessibleName("Contents of the selected cell")
        table.horizontalHeader().hide()
        table.horizontalHeader().setMinimumSectionSize(0)
        table.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        table.selectionModel().selectionChanged.connect(self._open)
        table.clicked.connect(self._open)
        self.body.addWidget(self.keywords)
        self.body.addWidget(table)
        focus.selection_changed.connect(self._refresh)
        self.session.drafts_changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        atlas, listing = self.session.shown, self.focus.listing
        if not atlas or not listing:
            self.heading.setText("Selected cell")
            self.caption.clear()
            self.rows.show(0, lambda _: ("", ""))
            self.show_hint(
                "Click a cell in either map to see what it holds."
                if atlas
                else "Once the maps are ready, click a cell to see what it holds."
            )
            return
        items, cells = listing.items, len(listing.selection.cells)
        words = listing.selection.side == "words"

        def row(number: int) -> tuple[str, str]:
            if words:
                return atlas.words[items[number]], ""
            document = atlas.documents[items[number]]
            return document.heading, ", ".join(document.labels)

        self.heading.setText("Selected cell" if cells == 1 else f"{cells:,} cells")
        self.caption.setText(counted(len(items), "word" if words else "document"))
        self.keywords.setText(" · ".join(listing.keywords))
        self.keywords.setVisible(not words)
        self.rows.show(len(items), row)
        remarks = (row(number)[1] for number in range(min(len(items), 50)))
        widest = max(map(self.fontMetrics().horizontalAdvance, remarks), default=0)
        self.table.setColumnWidth(1, min(widest + 14, self.width() // 3) if widest else 0)
        self.table.scrollToTop()
        self.show_hint("" if len(items) else "This cell is empty. Darker cells hold more.")

    def _open(self) -> None:
        atlas, listing = self.session.shown, self.focus.listing
        rows = self.table.selectionModel().selectedIndexes()
        if atlas and listing and rows:
            item = int(listing.items[rows[0].row()])
            if listing.selection.side == "words":
                self.focus.set_query(atlas.words[item])
            else:
                self.focus.read(item)
