"""What the selection holds: its documents or its words."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QWidget

from somviewer.gui.dialogs.annotating import RegionDialog, TagDialog
from somviewer.gui.selection import COLUMNS, Listing
from somviewer.gui.state import State
from somviewer.gui.widgets.basic import Card, Line, button, tooltip
from somviewer.gui.widgets.lazy_table import LazyTable
from somviewer.util.arrays import every_nth
from somviewer.util.strings import counted


class ListingPanel(Card):
    def __init__(self, state: State, export: Callable[[], object]) -> None:
        super().__init__("Selection")
        self.state, self.session, self.selection = state, state.session, state.selection
        self._shown: Listing | None = None
        self._columns: list[str] = []
        self.keywords, self.table = Line("", "keywords"), LazyTable("The selection")
        self.clear = button("Clear", self.selection.clear, "link", "Back to the list of regions")
        self.header.addWidget(self.clear)
        self.tag = button("Tag…", self._tag, "link", "Tag these documents (Ctrl+T)")
        self.zoom = button("Map these", self._map, "link", "Open a finer map of these documents")
        self.export = button("Export…", export, "link")
        self.rename = button("Rename…", self._rename, "link", "Rename this region")
        self.tools = QWidget()
        row = QHBoxLayout(self.tools)
        row.setContentsMargins(0, 0, 0, 0)
        for widget in (self.tag, self.zoom, self.export, self.rename):
            row.addWidget(widget)
        row.addStretch()
        for part in (self.keywords, self.table, self.tools):
            self.body.addWidget(part)

        header = self.table.horizontalHeader()
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        header.setSortIndicatorShown(True)
        header.setSortIndicatorClearable(True)
        header.sortIndicatorChanged.connect(self._sort)
        self.table.chosen.connect(self._open)
        self.selection.changed.connect(self._refresh)

    def _refresh(self) -> None:
        atlas, listing, before = self.session.atlas, self.selection.listing, self._shown
        self._shown = listing
        if not atlas or not listing:
            self.table.present([], 0, lambda _: ())
            return
        if listing is before:
            return
        items, choice, words = listing.items, listing.choice, listing.side == "words"
        some = (
            []
            if words
            else [atlas.documents[at] for at in items[every_nth(len(items), 100)].tolist()]
        )
        filled = [
            name
            for name in ("Tags", "Label", "Date")
            if any(COLUMNS[name](atlas, document) for document in some)
        ]
        spare = max(1, (self.width() - 200) // 85)  # the title keeps room to be read
        self._columns = ["Title", *filled[:spare]]

        def row(number: int) -> list[str]:
            item = int(items[number])
            return (
                [atlas.words[item]]
                if words
                else [COLUMNS[name](atlas, atlas.documents[item]) for name in self._columns]
            )

        region, cells = self._region(), len(choice.cells)
        where = (
            atlas.view.names[region] if region is not None else counted(cells, "cell") * bool(cells)
        )
        conditions = (
            []
            if words
            else [choice.words.strip(), *(", ".join(groups) for groups in choice.filters.values())]
        )
        self.heading.setText(counted(len(items), "word" if words else "document"))
        self.caption.setText(" · ".join(filter(None, [where, *conditions])))
        self.keywords.setText(listing.keywords)
        self.keywords.setToolTip(tooltip(listing.keywords))
        for widget in (self.keywords, self.tools, self.table.horizontalHeader()):
            widget.setVisible(not words)
        self.rename.setVisible(region is not None)
        scrolled = (
            self.table.verticalScrollBar().value() if before and before.choice == choice else 0
        )
        self.table.present(self._columns, len(items), row)
        self.table.verticalScrollBar().setValue(scrolled)
        empty = (
            "No document matches. Every word must be there, and words such as 'the' only "
            "count in a quoted phrase."
            if choice.narrows
            else "This cell is empty. Try a fuller one."
        )
        self.show_hint("" if len(items) else empty)

    def _region(self) -> int | None:
        """The region whose cells are exactly the selected ones."""
        atlas, choice = self.session.atlas, self.selection.choice
        regions = atlas.regions if atlas and choice.side == "documents" else []
        return next(
            (
                r.number
                for r in regions
                if len(r.cells) == len(choice.cells) and choice.cells.issuperset(r.cells.tolist())
            ),
            None,
        )

    def _sort(self, column: int, order: Qt.SortOrder) -> None:
        name = self._columns[column] if 0 <= column < len(self._columns) else ""
        self.selection.update(sort_by=name, descending=order == Qt.SortOrder.DescendingOrder)

    def _open(self, row: int) -> None:
        if (atlas := self.session.atlas) and (listing := self._shown):
            if listing.side == "words":
                self.state.focus.set_query(atlas.words[listing.items[row]])
            else:
                self.state.focus.read(int(listing.items[row]))

    def _tag(self) -> None:
        if (documents := self.selection.documents) is not None:
            TagDialog(self.session, documents.tolist(), self.window()).open()

    def _map(self) -> None:
        if (documents := self.selection.documents) is not None and not self.session.progress:
            self.session.map_selection(documents)

    def _rename(self) -> None:
        if (region := self._region()) is not None:
            RegionDialog(self.session, region, self.window()).open()
