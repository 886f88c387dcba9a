"""What the user is looking at: the selected cells, the query and the open document.

Panels read and change this, never each other.
"""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

import numpy as np
from PySide6.QtCore import QObject, Signal

from somviewer import corpus
from somviewer.arrays import Floats, Ints, sums_by
from somviewer.atlas import Atlas
from somviewer.gui.session import Session
from somviewer.search import Answer
from somviewer.text.snippets import Marker

Side = Literal["documents", "words"]

_HITS = 30


@dataclass(frozen=True)
class Selection:
    side: Side = "documents"
    cells: frozenset[int] = frozenset()


@dataclass(frozen=True)
class Listing:
    """What some selected cells hold."""

    selection: Selection
    items: Ints  # documents or words, the most typical first
    echo: Floats  # how strongly each cell of the other map is involved
    keywords: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Reply:
    answer: Answer
    snippets: list[list[tuple[str, bool]]]
    marker: Marker
    word_cells: Floats  # how much of the query falls in each


class Focus(QObject):
    selection_changed = Signal()
    query_set = Signal(str)  # by something other than typing
    reply_changed = Signal()
    marks_changed = Signal()
    document_changed = Signal()
    explained = Signal(str, object)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.session = session
        self.selection = Selection()
        self.listing: Listing | None = None
        self.query = ""
        self.reply: Reply | None = None
        self.marked: frozenset[int] = frozenset()  # the hits that the user calls relevant
        self.document: int | None = None
        self._listings, self._queries, self._explanations = (session.new_lane() for _ in range(3))
        session.atlas_changed.connect(self._start_over)

    def select(self, side: Side, cells: frozenset[int]) -> None:
        atlas = self.session.shown
        self.selection = selection = Selection(side, cells if atlas else frozenset())
        if atlas and cells:
            self._listings.run(lambda _: _list(atlas, selection), self._listed)
            self.selection_changed.emit()
        else:
            self._listings.cancel()
            self._listed(None)

    def ask(self, text: str) -> None:
        self.query, atlas = text, self.session.atlas
        if atlas and text.strip():
            self._queries.run(lambda _: _reply(atlas, text), self._replied)
        else:
            self._queries.cancel()
            self._replied(None)
        if self.marked and not text.strip():
            self.mark(frozenset())

    def set_query(self, text: str) -> None:
        self.mark(frozenset())
        self.query_set.emit(text)
        self.ask(text)

    def ask_file(self, path: Path) -> None:
        self._queries.run(lambda _: corpus.read_text(path), self.set_query)

    def explain(self, text: str) -> None:
        if atlas := self.session.atlas:
            self._explanations.run(
                lambda _: atlas.explain(text), lambda way: self.explained.emit(text, way)
            )

    def mark(self, positions: frozenset[int]) -> None:
        self.marked = positions
        self.marks_changed.emit()

    def read(self, position: int | None) -> None:
        self.document = position
        self.document_changed.emit()

    def _listed(self, listing: Listing | None) -> None:
        self.listing = listing
        self.selection_changed.emit()

    def _replied(self, reply: Reply | None) -> None:
        self.reply = reply
        self.reply_changed.emit()

    def _start_over(self) -> None:
        self._explanations.cancel()
        self.listing = self.reply = None
        if not self.session.earlier:
            self.document, self.marked, self.query = None, frozenset(), ""
            self.query_set.emit("")
        self.select("documents", frozenset())
        self._replied(None)
        self.read(self.document)
        self.ask(self.query)


def _list(atlas: Atlas, selection: Selection) -> Listing:
    if selection.side == "words":
        words = atlas.word_map.members(*selection.cells)
        return Listing(selection, words, atlas.document_cell_use(words))
    documents = atlas.document_map.members(*selection.cells)
    return Listing(selection, documents, atlas.word_cell_use(documents), atlas.keywords(documents))


def _reply(atlas: Atlas, text: str) -> Reply:
    answer, model = atlas.answer(text, _HITS), atlas.model
    query = answer.query
    _, asked, mapped = np.intersect1d(query.terms, model.mapped_terms, return_indices=True)
    weights = query.uses[asked] * atlas.index.rarity[query.terms[asked]]
    return Reply(
        answer,
        [hit.marker.runs(hit.snippet) for hit in answer.hits],
        Marker(
            model.vectors.vocabulary.analyser,
            frozenset(t for hit in answer.hits for t in hit.marker.terms),
        ),
        sums_by(atlas.word_map.cells[mapped], weights, atlas.word_map.lattice.cells),
    )
