"""What the selection holds: its words, or its documents and what lies in them."""

from functools import lru_cache, partial

import numpy as np
from PySide6.QtCore import QSignalBlocker, QStringListModel, Qt
from PySide6.QtWidgets import QListView, QTableView

from somviewer.explore.annotated import AnnotatedModel
from somviewer.gui.actions.commands import Commands
from somviewer.gui.state.parts import Listing
from somviewer.gui.state.selection import COLUMNS
from somviewer.gui.state.state import State
from somviewer.gui.widgets.basic import (
    Card,
    Line,
    button,
    button_for,
    on_context_menu,
    pop_up,
    tool_row,
    tooltip,
)
from somviewer.gui.widgets.excerpt_rows import ExcerptRows, plain_line
from somviewer.gui.widgets.lazy_table import LazyTable
from somviewer.search.excerpts import Excerpt
from somviewer.util.arrays import Ints, distinct, every_nth
from somviewer.util.strings import counted
from somviewer.work import tags

_PAGE = 32  # lines that are read at a time
_ASCENDING, _DESCENDING = Qt.SortOrder.AscendingOrder, Qt.SortOrder.DescendingOrder


class ListingPanel(Card):
    def __init__(self, state: State, commands: Commands) -> None:
        super().__init__("Selection")
        self._state, self._commands = state, commands
        self._shown: Listing | None = None
        self._columns: list[str] = []
        self.keywords, self.table = Line("", "keywords"), LazyTable("The selection")
        self._painter = ExcerptRows(self.table)
        self.table.setItemDelegate(self._painter)
        self.table.setSelectionMode(QTableView.SelectionMode.ExtendedSelection)
        self.words, self._words = QListView(), QStringListModel()
        self.words.setModel(self._words)
        self.words.setAccessibleName("Words")
        self.words.setWrapping(True)
        self.words.setResizeMode(QListView.ResizeMode.Adjust)
        self.words.setLayoutMode(QListView.LayoutMode.Batched)
        self.words.setEditTriggers(QListView.EditTrigger.NoEditTriggers)
        for signal in (self.words.clicked, self.words.activated):
            signal.connect(lambda index: self._open(index.row()))
        self.clear = button_for(commands.clear, "Clear", "link")
        self.header.addWidget(self.clear)
        self.tag = button("Tag…", lambda: commands.tag_documents(self._meant()), "link")
        self.zoom = button("Map these", self._map, "link", commands.map_selection.toolTip())
        self.export = button_for(commands.files.export, style="link")
        self.remove = button(
            "Remove",
            lambda: commands.remove_documents(self._meant()),
            "link",
            commands.remove.toolTip(),
        )
        self.rename = button_for(commands.regions.rename, style="link")
        self.move_to = button("Move…", self._move, "link", commands.regions.move.toolTip())
        self.tools = tool_row(
            self.tag, self.zoom, self.export, self.rename, self.move_to, self.remove
        )
        for part in (self.keywords, self.table, self.words, self.tools):
            self.body.addWidget(part)

        header = self.table.horizontalHeader()
        header.setSortIndicator(-1, _ASCENDING)
        header.setSortIndicatorShown(True)
        header.setSortIndicatorClearable(True)
        header.sortIndicatorChanged.connect(self._sort)
        self.table.chosen.connect(self._open)
        self.table.verticalScrollBar().valueChanged.connect(self._ask_for_more)
        self.table.selectionModel().selectionChanged.connect(self._name_the_tools)
        on_context_menu(self.table, self._offer)
        commands.tagging_in(self.table, self.tag.click)
        state.watch(self, self._redraw, "listing", "tagging", "naming")
        state.watch(self, self._name_the_tools, "choice")

    def _redraw(self) -> None:
        view, before = self._state.view, self._shown
        annotated, listing = view.annotated, view.listing
        self._shown = listing
        if not annotated or not listing:
            self.table.present([], 0, lambda _: ())
            return
        items, choice, words = listing.items, listing.choice, listing.side == "words"
        parts, is_region = list[str](), len(choice.regions) == 1 and not choice.narrows
        if choice.regions and choice == view.choice:
            parts += (annotated.names[region] for region in sorted(choice.regions))
        elif choice.cells:
            parts.append(counted(len(choice.cells), "cell"))
        if not words:
            parts += [choice.words.strip(), *map(", ".join, choice.filters.values())]
        if not words and (off := np.count_nonzero(annotated.document_map.cells[items] < 0)):
            parts.append(f"{off:,} not on the map")
        self.heading.setText(_size_of(listing, annotated.model.unit))
        self.caption.setText(" · ".join(filter(None, parts)))
        is_plain = listing.read_as in ("", choice.words.strip()) and " " not in listing.read_as
        line = listing.keywords if is_plain else f"Read as: {listing.read_as}"
        self.keywords.setText(line)
        self.keywords.setToolTip(tooltip(line))
        for widget in (self.keywords, self.tools, self.table):
            widget.setVisible(not words)
        self.words.setVisible(words)
        self.rename.setVisible(is_region)
        self.move_to.setVisible(not is_region)
        bar = self.table.verticalScrollBar()
        is_same = before and before.choice == choice
        scrolled, current = (bar.value(), self.table.currentIndex().row()) if is_same else (0, -1)
        self._painter.show(listing.lines.opened, listing.lines.kind, tags.colours(view.work))
        if words:
            model = annotated.model
            counts = model.index.rows.postings.frequencies[model.mapped_terms[items]].tolist()
            self._words.setStringList(
                [
                    f"{model.words[at]} ({count:,})    "
                    for at, count in zip(items, counts, strict=True)
                ]
            )
            self.words.setToolTip(f"With the number of {model.unit}s that use each")
            self.table.present([], 0, lambda _: ())
        else:
            self._list_documents(annotated, listing)
        if before and 0 <= current < len(listing.lines) and np.array_equal(before.items, items):
            self.table.selectRow(current)
        bar.setValue(scrolled)
        self._name_the_tools()
        if len(items):
            self.show_hint("")
        elif choice.narrows:
            self.show_hint(listing.problem or f"No document matches. {line[:400]}")
        else:
            self.show_hint("This cell is empty. Try a fuller one.")

    def _list_documents(self, annotated: AnnotatedModel, listing: Listing) -> None:
        lines, items = listing.lines, listing.items

        def cells(positions: Ints) -> list[dict[str, str]]:
            some = annotated.documents.take(positions)
            own_tags = map(annotated.tags_of, positions.tolist())
            return [
                {name: cell(document, own) for name, cell in COLUMNS.items()}
                for document, own in zip(some.previews(), own_tags, strict=True)
            ]

        @lru_cache(8)
        def page(first: int) -> list[list[str]]:
            entries = [lines[line] for line in range(first, min(first + _PAGE, len(lines)))]
            documents = iter(cells(np.array([e for e in entries if isinstance(e, int)], int)))
            return [
                [plain_line(entry, lines.kind), *[""] * (len(columns) - 1)]
                if isinstance(entry, Excerpt)
                else list(map(next(documents).__getitem__, columns))
                for entry in entries
            ]

        sample = cells(items[every_nth(len(items), 20 if lines.kind else 100)])
        spare = max(1, (self.width() - 200) // 85)  # the title keeps room to be read
        filled = [name for name in list(COLUMNS)[1:] if any(row[name] for row in sample)]
        columns = self._columns = ["Title", *filled[:spare]]
        self.table.present(columns, len(lines), lambda row: page(row - row % _PAGE)[row % _PAGE])
        choice, header = self._state.view.choice, self.table.horizontalHeader()
        with QSignalBlocker(header):
            column = columns.index(choice.sort_by) if choice.sort_by in columns else -1
            header.setSortIndicator(column, _DESCENDING if choice.descending else _ASCENDING)

    def _ask_for_more(self) -> None:
        if (listing := self._shown) and not listing.lines.is_complete:
            reached = self.table.verticalScrollBar().value() + 2 * _PAGE
            if reached > len(listing.lines.opened) >= self._state.view.listed:
                self._state.update(listed=2 * reached)

    def _picked(self) -> Ints:
        lines = self._shown.lines if self._shown and self._shown.side == "documents" else None
        return distinct(lines.positions(self.table.selected_rows)) if lines else np.zeros(0, int)

    def _meant(self) -> Ints | None:
        """The documents of several selected lines, or else all."""
        return self._picked() if len(self.table.selected_rows) > 1 else self._state.view.selected

    def _name_the_tools(self) -> None:
        for tool in (self.tag, self.zoom, self.move_to, self.remove):
            tool.setEnabled(self._state.view.selected is not None)
        several = len(self.table.selected_rows) > 1
        self.tag.setText(f"Tag {len(self._picked()):,}…" if several else "Tag…")

    def _map(self) -> None:
        if (meant := self._meant()) is not None:
            self._commands.map_documents(meant)

    def _move(self) -> None:
        if (meant := self._meant()) is not None:
            self._commands.move_documents(meant)

    def _offer(self, _: object) -> None:
        if self._shown and len(picked := self._picked()):
            offered = self._commands.offered_for(picked)
            entry = self._shown.lines[self.table.selected_rows[0]]
            if isinstance(entry, Excerpt) and entry.tag:
                offered = {
                    "&Edit the quotation…": partial(self._commands.edit_quotation, entry)
                } | offered
            pop_up(self, offered)

    def _sort(self, column: int, order: Qt.SortOrder) -> None:
        name = self._columns[column] if 0 <= column < len(self._columns) else ""
        self._state.selection.update(sort_by=name, descending=order == _DESCENDING)

    def _open(self, row: int) -> None:
        if (annotated := self._state.view.annotated) and (listing := self._shown):
            if listing.side == "words":
                self._state.search.ask(annotated.words[listing.items[row]])
                return
            lines, entry = listing.lines, listing.lines[row]
            if isinstance(entry, int) and row + 1 < len(lines.opened):
                entry = lines[row + 1] if lines.position(row + 1) == entry else entry
            start, end = (0, 0) if isinstance(entry, int) else (max(0, entry.start), entry.end)
            end = end if lines.kind == "match" else start
            self._state.search.open_document(lines.position(row), start, end)


def _size_of(listing: Listing, unit: str) -> str:
    if listing.side == "words":
        return counted(len(listing.items), "word")
    lines, documents = listing.lines, counted(len(listing.items), "document")
    if (
        lines.kind in ("match", "quotation")
        and lines.is_complete
        and len(lines) > len(listing.items)
    ):
        return f"{counted(len(lines) - len(listing.items), lines.kind)} in {documents}"
    if unit == "passage" and len(listing.rows):
        return f"{counted(len(listing.rows), unit)} in {documents}"
    return documents
