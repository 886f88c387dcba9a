"""What the user's choice comes to."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from somviewer.documents import Document
from somviewer.explore import links
from somviewer.explore.annotated import TAG
from somviewer.gui.state.store import Store
from somviewer.gui.state.view import Listing, Side, ViewState
from somviewer.progress import Progress
from somviewer.util.arrays import sizes_of

# The list's columns, from a document and its tags.
COLUMNS: dict[str, Callable[[Document, list[str]], str]] = {
    "Title": lambda document, _: document.heading,
    "Tags": lambda _, tags: ", ".join(tags),
    "Label": lambda document, _: ", ".join(document.labels),
    "Date": lambda document, _: document.date,
}


class Selection:
    def __init__(self, store: Store) -> None:
        self._store = store
        store.derive("listing", _needs, _listing)

    def update(self, **changes: Any) -> None:
        self._store.update(choice=replace(self._store.view.choice, **changes))

    def select(self, side: Side, cells: frozenset[int]) -> None:
        if self._store.view.shown:
            self.update(side=side, cells=cells)

    def filter(self, name: str, groups: tuple[str, ...]) -> None:
        self.update(filters={**self._store.view.choice.filters, name: groups})

    def clear(self) -> None:
        self.update(cells=frozenset(), words="", filters={})


def _needs(view: ViewState) -> object:
    choice = view.choice
    if not view.model or not (choice.cells or choice.narrows):
        return None
    goes_by_tags = TAG in choice.filters or choice.sort_by == "Tags"
    return view.model, choice, view.difference, view.work.tags if goes_by_tags else None


def _listing(view: ViewState, progress: Progress) -> Listing:
    assert view.annotated
    annotated, choice = view.annotated, view.choice
    model, trained = annotated.model, annotated.document_map
    if choice.side == "words" and choice.cells:
        words = annotated.word_map.members(*choice.cells)
        return Listing(choice, "words", words, links.document_cells_of_words(model, words))
    items, found = trained.members(*choice.cells), None
    if choice.narrows:
        matching = annotated.find(choice.words, choice.filters, progress)
        found = sizes_of(trained.cells[matching], trained.lattice.cells) * 1.0
        items = items[np.isin(items, matching)] if choice.cells else matching
    keywords = " · ".join(annotated.keywords(items))
    if view.difference and choice.cells:
        items, keywords = view.difference.behind(items)
    if choice.sort_by:
        listed, cells = annotated.documents.take(items), []
        for key, document in zip(listed.keys.tolist(), listed.previews(), strict=True):
            progress.check()
            cells.append(COLUMNS[choice.sort_by](document, view.work.tags_of(key)).casefold())
        items = items[sorted(range(len(cells)), key=cells.__getitem__, reverse=choice.descending)]
    linked = links.word_cells_of_documents(model, items)
    return Listing(choice, "documents", items, linked, found, keywords)
