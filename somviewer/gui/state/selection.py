"""What the user's choice comes to."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

import numpy as np

from somviewer.documents import Document
from somviewer.errors import SomviewerError
from somviewer.explore import excerpts, links
from somviewer.explore.annotated import TAG
from somviewer.gui.state.lines import Lines
from somviewer.gui.state.parts import Listing, Side
from somviewer.gui.state.store import Store
from somviewer.gui.state.view import ViewState
from somviewer.progress import Progress
from somviewer.search.excerpts import Excerpt
from somviewer.search.snippets import Highlighter
from somviewer.util.arrays import Ints, distinct, sizes_of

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
            self.update(side=side, cells=cells, regions=frozenset())

    def select_regions(self, regions: Iterable[int], **more: Any) -> None:
        if annotated := self._store.view.shown:
            chosen = frozenset(regions)
            cells = frozenset(annotated.division.cells(*chosen).tolist())
            self.update(side="documents", cells=cells, regions=chosen, **more)

    def filter(self, name: str, groups: tuple[str, ...]) -> None:
        self.update(filters={**self._store.view.choice.filters, name: groups})

    def clear(self) -> None:
        self.update(cells=frozenset(), regions=frozenset(), words="", filters={})


def _needs(view: ViewState) -> object:
    choice = view.choice
    if not view.model or not (choice.has_place or choice.narrows):
        return None
    tagging, naming = (
        choice.sort_by == "Tags" and view.tagging,
        bool(choice.regions) and view.naming,
    )
    return view.model, choice, view.listed, view.difference, view.narrowing, tagging, naming


def _listing(view: ViewState, progress: Progress) -> Listing:
    try:
        return _listed(view, progress)
    except SomviewerError as problem:  # such as a search that is still being typed
        assert view.model
        nothing, unlit = np.zeros(0, int), np.zeros(view.model.word_map.lattice.cells)
        lines = Lines([], nothing)
        return Listing(
            view.choice, "documents", nothing, unlit, lines, nothing, problem=str(problem)
        )


def _listed(view: ViewState, progress: Progress) -> Listing:
    assert view.annotated
    annotated, choice = view.annotated, view.choice
    model, trained = annotated.model, annotated.passage_map
    if choice.side == "words" and choice.cells:
        words = annotated.word_map.members(*choice.cells)
        uses = model.index.rows.postings.frequencies[model.mapped_terms[words]]
        words = words[np.argsort(-uses, kind="stable")]
        linked = links.document_cells_of_words(model, words)
        return Listing(choice, "words", words, linked, Lines([], words), words[:0])
    if choice.regions:
        rows = np.concatenate([annotated.division.members[at] for at in sorted(choice.regions)])
        rows = rows[np.argsort(trained.distances[rows], kind="stable")]
    else:
        rows = trained.members(*choice.cells)
    found = None
    if choice.narrows:
        documents = annotated.find(choice.words, choice.filters, progress, copies=False)
        tags = choice.filters.get(TAG, ())
        matching = annotated.rows_found(documents, choice.words, tags, progress)
        found = sizes_of(trained.cells[matching], trained.lattice.cells) * 1.0
        rows = rows[np.isin(rows, matching)] if choice.has_place else matching
    keywords = " · ".join(model.index.keywords(np.sort(rows), 5))
    if view.difference and choice.has_place:
        rows, keywords = view.difference.behind(rows)
    items = rows if model.unit == "document" else distinct(model.documents_of(rows))
    if choice.narrows and not choice.has_place:
        items = documents  # with those whose match is in the title
    if choice.sort_by:
        listed, cells = annotated.documents.take(items), []
        for at, document in zip(items.tolist(), listed.previews(), strict=True):
            progress.check()
            cells.append(COLUMNS[choice.sort_by](document, annotated.tags_of(at)).casefold())
        items = items[sorted(range(len(cells)), key=cells.__getitem__, reverse=choice.descending)]
    search = annotated.read_search(choice.words)
    linked = links.word_cells_of_rows(model, rows)
    lines = _lines(view, search.highlighter if search else None, items, rows, progress)
    read_as = str(search or "")
    return Listing(choice, "documents", items, linked, lines, rows, found, keywords, read_as)


def _lines(
    view: ViewState,
    highlighter: Highlighter | None,
    documents: Ints,
    rows: Ints,
    progress: Progress,
) -> Lines:
    """Under each document: its matches, or else its quotations, or else its passages."""
    assert view.annotated
    model, choice, passages = view.annotated.model, view.choice, view.annotated.model.passages
    tags = choice.filters.get(TAG, ())
    is_listed = np.zeros(len(passages), bool)
    is_listed[rows] = True

    def own_rows(number: int) -> Ints:
        every = passages.rows_of(documents[number : number + 1])
        return every[is_listed[every]]

    def matches(number: int) -> Iterable[Excerpt]:
        assert highlighter
        return excerpts.matches(model, highlighter, own_rows(number))

    def quotations(number: int) -> Iterable[Excerpt]:
        found = excerpts.quotations(model, view.work, documents[number : number + 1], tags)
        return (each for each in found if each.row < 0 or is_listed[each.row])

    def own_passages(number: int) -> Iterable[Excerpt]:
        is_cut = passages.are_cut(documents[number : number + 1])[0]
        return excerpts.passages(model, own_rows(number)) if is_cut else ()

    if highlighter:
        return Lines.of(documents, "match", matches, view.listed, progress)
    if any(tag in view.work.quotations for tag in tags):
        return Lines.of(documents, "quotation", quotations, view.listed, progress)
    if model.unit == "passage" and choice.has_place:
        return Lines.of(documents, "passage", own_passages, view.listed, progress)
    return Lines([], documents)
