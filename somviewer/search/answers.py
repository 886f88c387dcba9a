"""A query's hits, and why they are hits."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from somviewer.documents import Document
from somviewer.search.blend import copies
from somviewer.search.index import Index, Query
from somviewer.search.ranking import RANKERS
from somviewer.search.snippets import Highlighter
from somviewer.som import TrainedMap
from somviewer.util.arrays import Floats, Ints, largest, squared_norms

_REASONS = 6


@dataclass(frozen=True)
class Hit:
    id: str
    title: str
    score: float  # 1 for the query's best hit, 0 for the least like it of all documents
    cell: int
    position: int  # in the collection
    words: tuple[str, ...]  # that earned its place, the most telling first
    highlighter: Highlighter = field(repr=False)  # finds them in a text
    document: Document = field(repr=False)

    @cached_property
    def snippet(self) -> str:
        return self.highlighter.snippet(self.document.text)


@dataclass(frozen=True)
class Answer:
    query: Query
    hits: list[Hit]
    scores: Floats  # of every document
    cell: int | None  # where the query itself falls


def answer(index: Index, trained: TrainedMap, query: Query, count: int) -> Answer:
    vectors, vocabulary = index.vectors, index.vectors.vocabulary
    scores = RANKERS[vectors.settings.ranking](index, trained, query)
    floor = scores.min()
    eligible = np.where(trained.cells >= 0, scores, -np.inf)
    eligible[list(query.disliked)] = -np.inf
    best = largest(eligible, count)
    best = best[np.isfinite(eligible[best])]
    related = vectors.topics[best] @ query.topic > 1e-3
    if vectors.settings.ranking == "neurons":
        related[:] = query.point.any()
    best = best[related | (index.word_cosines(query, best) > 0)]

    def hit(position: int) -> Hit:
        reasons, document = _reasons(index, query, position), vectors.collection.documents[position]
        return Hit(
            id=document.id,
            title=document.heading,
            score=float((scores[position] - floor + 1e-9) / (scores[best[0]] - floor + 1e-9)),
            cell=int(trained.cells[position]),
            position=position,
            words=tuple(vocabulary.words[term] for term in reasons),
            highlighter=Highlighter(
                vocabulary.analyser, frozenset(vocabulary.terms[t] for t in reasons)
            ),
            document=document,
        )

    cell = None
    if copies(index, query, best[:1])[0].size:
        cell = int(trained.cells[best[0]])
    elif query.point.any():
        cell = int(squared_norms(trained.codebook - query.point).argmin())
    return Answer(query, list(map(hit, best.tolist())), scores, cell)


def _reasons(index: Index, query: Query, position: int) -> Ints:
    """The terms shared with the query or, failing those, the ones that share its topics."""
    counts, latent = index.vectors.counts.every, index.vectors.latent
    row = slice(counts.indptr[position], counts.indptr[position + 1])
    terms, uses = counts.indices[row], counts.data[row]
    shared, asked, used = np.intersect1d(query.terms, terms, True, True)
    if shared.size:
        return shared[
            largest(index.rarity[shared] * np.sqrt(query.uses[asked] * uses[used]), _REASONS)
        ]
    places = np.searchsorted(latent.terms, terms) % len(latent.terms)
    pulls = latent.axes[places] @ query.topic[: latent.axes.shape[1]] * latent.weights[places]
    return terms[largest(pulls * np.log1p(uses) * (latent.terms[places] == terms), _REASONS // 2)]
