"""What the user has picked out: cells, words to find, and groups of fields. All must hold."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal

import numpy as np
from PySide6.QtCore import QObject, Signal

from somviewer.atlas import Atlas
from somviewer.documents import Document
from somviewer.explore import links
from somviewer.explore.difference import Difference
from somviewer.gui.colouring import Colouring
from somviewer.gui.session import Session
from somviewer.progress import Progress
from somviewer.util.arrays import Floats, Ints, sizes_of

Side = Literal["documents", "words"]

COLUMNS: dict[str, Callable[[Atlas, Document], str]] = {
    "Title": lambda _, document: document.heading,
    "Label": lambda _, document: ", ".join(document.labels),
    "Date": lambda _, document: document.date,
    "Tags": lambda atlas, document: ", ".join(atlas.annotations.tags_of(document.id)),
}


@dataclass(frozen=True)
class Choice:
    side: Side = "documents"
    cells: frozenset[int] = frozenset()
    words: str = ""
    filters: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    sort_by: str = ""  # one of COLUMNS; otherwise the most typical come first
    descending: bool = False

    @property
    def narrows(self) -> bool:
        return bool(self.words.strip() or self.filters)


@dataclass(frozen=True)
class Listing:
    """What a choice comes to."""

    choice: Choice
    side: Side
    items: Ints  # documents or words
    echo: Floats  # how strongly each cell of the other map is involved
    found: Floats | None = None  # in each document cell, by words and filters alone
    keywords: str = ""


class Selection(QObject):
    changed = Signal()

    def __init__(self, session: Session, colouring: Colouring) -> None:
        super().__init__(session)
        self.session, self._colouring = session, colouring
        self.choice = Choice()
        self.listing: Listing | None = None
        self._lane = session.new_lane()
        session.collection_changed.connect(self._forget)
        session.atlas_changed.connect(self._start_over)
        session.annotations_changed.connect(self.update)
        session.documents_added.connect(self._show_new)
        colouring.changed.connect(self.update)

    @property
    def documents(self) -> Ints | None:
        listing = self.listing
        return (
            listing.items
            if listing and listing.side == "documents" and len(listing.items)
            else None
        )

    def select(self, side: Side, cells: frozenset[int]) -> None:
        if self.session.shown:
            self.update(side=side, cells=cells)

    def filter(self, name: str, groups: tuple[str, ...]) -> None:
        self.update(filters={**self.choice.filters, name: groups})

    def clear(self) -> None:
        self.update(cells=frozenset(), words="", filters={})

    def update(self, **changes: Any) -> None:
        atlas = self.session.atlas
        choice = replace(self.choice, **changes)
        difference = self._colouring.difference
        if atlas and choice.filters:
            choice = replace(choice, filters=_still_there(atlas, choice.filters))
        self.choice = choice
        if atlas and (choice.cells or choice.narrows):
            self._lane.run(
                lambda progress: _list(atlas, choice, difference, progress), self._listed
            )
            self.changed.emit()
        else:
            self._lane.cancel()
            self._listed(None)

    def _listed(self, listing: Listing | None) -> None:
        self.listing = listing
        self.changed.emit()

    def _forget(self) -> None:
        self.choice, self.listing = Choice(), None

    def _start_over(self) -> None:
        self.listing = None
        self.update(cells=frozenset(), filters={})

    def _show_new(self) -> None:
        if (atlas := self.session.atlas) and len(atlas.model.added):
            new, placed = atlas.field("Added").groups
            self.update(words="", filters={"Added": (new if len(atlas.model.novel) else placed,)})


def _still_there(
    atlas: Atlas, filters: Mapping[str, tuple[str, ...]]
) -> dict[str, tuple[str, ...]]:
    """An undo can take away the tag that is filtered by."""
    kept = {
        name: tuple(group for group in groups if name != "Tag" or group in atlas.annotations.tags)
        for name, groups in filters.items()
    }
    return {name: groups for name, groups in kept.items() if groups}


def _list(
    atlas: Atlas, choice: Choice, difference: Difference | None, progress: Progress
) -> Listing:
    model, trained = atlas.model, atlas.document_map
    if choice.side == "words" and choice.cells:
        words = atlas.word_map.members(*choice.cells)
        return Listing(
            choice, "words", words, links.document_cells_of_words(model, atlas.index, words)
        )
    items, found = trained.members(*choice.cells), None
    if choice.narrows:
        matching = atlas.find(choice.words, choice.filters, progress)
        found = sizes_of(trained.cells[matching], trained.lattice.cells) * 1.0
        items = items[np.isin(items, matching)] if choice.cells else matching
    keywords = " · ".join(atlas.keywords(items))
    if difference and difference.model is model and choice.cells:
        items, keywords = difference.behind(items)
    if choice.sort_by:
        keys = [
            COLUMNS[choice.sort_by](atlas, atlas.documents[at]).casefold() for at in items.tolist()
        ]
        items = items[sorted(range(len(keys)), key=keys.__getitem__, reverse=choice.descending)]
    return Listing(
        choice, "documents", items, links.word_cells_of_documents(model, items), found, keywords
    )
