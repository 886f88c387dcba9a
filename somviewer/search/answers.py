"""A query's hits, and why they are hits."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from somviewer.arrays import Floats, largest, squared_norms
from somviewer.documents import Document
from somviewer.search.index import Index, Query
from somviewer.search.ranking import RANKERS
from somviewer.som import TrainedMap
from somviewer.text.snippets import Marker

_REASONS = 6


@dataclass(frozen=True)
class Hit:
    id: str
    title: str
    score: float  # between 0 and 1; comparable within one query
    cell: int
    position: int  # in the collection
    words: tuple[str, ...]  # shared with the query, the most telling first
    marker: Marker = field(repr=False)  # finds them in a text
    document: Document = field(repr=False)

    @cached_property
    def snippet(self) -> str:
        return self.marker.snippet(self.document.text)


@dataclass(frozen=True)
class Answer:
    query: Query
    hits: list[Hit]
    scores: Floats  # of every document
    cell: int | None  # where the query itself falls


def answer(index: Index, trained: TrainedMap, query: Query, count: int) -> Answer:
    vectors = index.vectors
    scores = RANKERS[vectors.settings.ranking](index, trained, query)
    counts, vocabulary = vectors.counts.every, vectors.vocabulary

    def hit(position: int) -> Hit:
        row = slice(counts.indptr[position], counts.indptr[position + 1])
        shared, asked, used = np.intersect1d(query.terms, counts.indices[row], True, True)
        weights = index.rarity[shared] * np.sqrt(query.uses[asked] * counts.data[row][used])
        reasons = shared[largest(weights, _REASONS)]
        document = vectors.collection.documents[position]
        return Hit(
            id=document.id,
            title=document.heading,
            score=float(scores[position]),
            cell=int(trained.cells[position]),
            position=position,
            words=tuple(vocabulary.words[term] for term in reasons),
            marker=Marker(vocabulary.analyser, frozenset(vocabulary.terms[t] for t in reasons)),
            document=document,
        )

    best = largest(scores, min(count, int(np.count_nonzero(scores))))
    cell = (
        int(squared_norms(trained.codebook - query.point).argmin()) if query.point.any() else None
    )
    return Answer(query, list(map(hit, best.tolist())), scores, cell)
