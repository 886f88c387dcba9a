"""What the selection holds: its documents or its words."""

from functools import lru_cache

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QWidget

from somviewer.explore.annotated import AnnotatedModel
from somviewer.gui.actions.commands import Commands
from somviewer.gui.dialogs.annotating import RegionDialog
from somviewer.gui.state.selection import COLUMNS
from somviewer.gui.state.state import State
from somviewer.gui.state.view import Listing
from somviewer.gui.widgets.basic import Card, Line, button, button_for, tooltip
from somviewer.gui.widgets.lazy_table import LazyTable
from somviewer.util.arrays import Ints, every_nth
from somviewer.util.strings import counted


class ListingPanel(Card):
    def __init__(self, state: State, commands: Commands) -> None:
        super().__init__("Selection")
        self._state = state
        self._shown: Listing | None = None
        self._columns: list[str] = []
        self.keywords, self.table = Line("", "keywords"), LazyTable("The selection")
        self.clear = button_for(commands.clear, "Clear", "link")
        self.header.addWidget(self.clear)
        self.tag = button_for(commands.tag, style="link")
        self.zoom = button_for(commands.map_selection, "Map these", "link")
        self.export = button_for(commands.files.export, style="link")
        self.remove = button_for(commands.remove, "Remove", "link")
        self.rename = button("Rename…", self._rename, "link", "Rename this region")
        self.tools = QWidget()
        row = QHBoxLayout(self.tools)
        row.setContentsMargins(0, 0, 0, 0)
        row.setSpacing(0)
        for widget in (self.tag, self.zoom, self.export, self.rename, self.remove):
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
        state.watch(self, self._redraw, "listing", "work.tags", "naming")

    def _redraw(self) -> None:
        annotated, listing, before = (
            self._state.view.annotated,
            self._state.view.listing,
            self._shown,
        )
        self._shown = listing
        if not annotated or not listing:
            self.table.present([], 0, lambda _: ())
            return
        items, choice, words = listing.items, listing.choice, listing.side == "words"
        region, parts = self._region(), []
        if region is not None:
            parts.append(annotated.names[region])
        elif choice.cells:
            parts.append(counted(len(choice.cells), "cell"))
        if not words:
            parts += [choice.words.strip(), *map(", ".join, choice.filters.values())]
        self.heading.setText(counted(len(items), "word" if words else "document"))
        self.caption.setText(" · ".join(filter(None, parts)))
        self.keywords.setText(listing.keywords)
        self.keywords.setToolTip(tooltip(listing.keywords))
        for widget in (self.keywords, self.tools, self.table.horizontalHeader()):
            widget.setVisible(not words)
        self.rename.setVisible(region is not None)
        scrolled = (
            self.table.verticalScrollBar().value() if before and before.choice == choice else 0
        )
        if words:
            self.table.present(["Word"], len(items), lambda row: [annotated.words[items[row]]])
        else:
            self._list_documents(annotated, items)
        self.table.verticalScrollBar().setValue(scrolled)
        if len(items):
            self.show_hint("")
        elif choice.narrows:
            self.show_hint(
                "No document matches. Every word must be there, and words such as 'the' only "
                "count in a quoted phrase."
            )
        else:
            self.show_hint("This cell is empty. Try a fuller one.")

    def _list_documents(self, annotated: AnnotatedModel, items: Ints) -> None:
        def cells(positions: Ints) -> list[dict[str, str]]:
            some = annotated.documents.take(positions)
            tags = map(annotated.work.tags_of, some.keys.tolist())
            return [
                {name: cell(document, own) for name, cell in COLUMNS.items()}
                for document, own in zip(some.previews(), tags, strict=True)
            ]

        page = lru_cache(8)(lambda number: cells(items[number * 32 : number * 32 + 32]))
        sample = cells(items[every_nth(len(items), 100)])
        spare = max(1, (self.width() - 200) // 85)  # the title keeps room to be read
        filled = [name for name in list(COLUMNS)[1:] if any(row[name] for row in sample)]
        columns = self._columns = ["Title", *filled[:spare]]
        self.table.present(
            columns, len(items), lambda row: [page(row // 32)[row % 32][name] for name in columns]
        )

    def _region(self) -> int | None:
        """The region whose cells are exactly the selected ones."""
        model, choice = self._state.view.model, self._state.view.choice
        if not model or choice.side != "documents" or not choice.cells:
            return None
        regions = model.regions.of_cell[list(choice.cells)]
        is_whole = (model.regions.of_cell == regions[0]).sum() == len(regions)
        return int(regions[0]) if is_whole and (regions == regions[0]).all() else None

    def _sort(self, column: int, order: Qt.SortOrder) -> None:
        name = self._columns[column] if 0 <= column < len(self._columns) else ""
        self._state.selection.update(sort_by=name, descending=order == Qt.SortOrder.DescendingOrder)

    def _open(self, row: int) -> None:
        if (annotated := self._state.view.annotated) and (listing := self._shown):
            if listing.side == "words":
                self._state.search.ask(annotated.words[listing.items[row]])
            else:
                self._state.search.open_document(int(listing.items[row]))

    def _rename(self) -> None:
        if (region := self._region()) is not None:
            RegionDialog(self._state, region, self.window()).open()
