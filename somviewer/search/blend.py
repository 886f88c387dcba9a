"""The default ranking: shared words, shared topics, feedback, neighbours and the map.

A query's breadth sets their weights. A few words over short records is a search for those
words; an article among articles is a search for its subject.
"""

import math
from collections.abc import Collection

import numpy as np

from somviewer.search.index import Index, Query
from somviewer.som import TrainedMap
from somviewer.util.arrays import Floats, Ints, largest, squared_norms

# Each part's weight beside BM25's 1, for the narrowest query and for the broadest.
WEIGHTS = {
    "topics": (0.3, 1.0),
    "feedback": (0.2, 1.5),
    "neighbours": (0.2, 0.7),
    "map": (0.0, 0.4),
}
_BROAD = 40  # distinct terms, in the query and in a typical document
_FEEDBACK_HITS = 10
_SPREADING_STEPS = 2
_COPY = 0.95  # the cosine over words from which a document is the query itself
_CLOSE_LOOK = 15_000  # in a far larger collection, the rest are scored by their coarse cells


def blend(
    index: Index, trained: TrainedMap, query: Query, parts: Collection[str] = WEIGHTS
) -> Floats:
    vectors, words = index.vectors, index.bm25(query.terms, query.uses)
    breadth = _breadth(index, query)
    weight = {
        part: (part in parts) * (low + breadth * (high - low))
        for part, (low, high) in WEIGHTS.items()
    }
    close = None
    if len(words) > 4 * _CLOSE_LOOK:
        close = np.union1d(
            vectors.neighbours.around(query.topic, _CLOSE_LOOK), largest(words, 2000)
        )
    topics = vectors.topics if close is None else vectors.topics[close]

    def likeness(vector: Floats) -> Floats:
        if close is None:
            return _standardised(topics @ vector)
        cosines = (vectors.neighbours.centres @ vector)[vectors.neighbours.buckets]
        cosines[close] = topics @ vector
        return _standardised(cosines)

    own = _standardised(_standardised(words) + weight["topics"] * likeness(query.topic))
    own += weight["feedback"] * likeness(_mean_of_best(vectors.topics, own))
    if query.liked or query.disliked:
        marked = vectors.topics[list(query.liked)].sum(0) / max(1, len(query.liked))
        marked -= vectors.topics[list(query.disliked)].sum(0) / max(1, len(query.disliked)) / 2
        own += 1.5 * likeness(marked)

    rows = slice(None) if close is None else close
    spreading, scores = index.spreading_all if close is None else index.spreading(close), own.copy()
    for _ in range(_SPREADING_STEPS):
        scores[rows] = own[rows] + weight["neighbours"] * (spreading @ scores - own[rows])

    best_cells = trained.cells[largest(scores, _FEEDBACK_HITS)]
    target = query.point + trained.codebook[best_cells].mean(0)
    nearness = trained.codebook @ target / np.sqrt(squared_norms(trained.codebook) + 1e-9)
    scores += weight["map"] * _standardised(nearness[trained.cells])

    tied = np.flatnonzero(words >= max(words[largest(words, 20)[-1]], 1e-9))[:_CLOSE_LOOK]
    found, cosines = copies(index, query, tied)
    scores[found] = scores.max() + 1 + 10 * (cosines - _COPY)
    return scores


def copies(index: Index, query: Query, among: Ints) -> tuple[Ints, Floats]:
    cosines = index.word_cosines(query, among)
    return among[cosines >= _COPY], cosines[cosines >= _COPY]


def _breadth(index: Index, query: Query) -> float:
    if not query.topic.any():
        return 0
    of_query = math.log(min(max(len(query.terms), 1), _BROAD), _BROAD) ** 2
    return of_query * min(1, index.typical_terms / _BROAD)


def _mean_of_best(topics: Floats, scores: Floats) -> Floats:
    best = largest(scores, _FEEDBACK_HITS)
    mean: Floats = np.maximum(scores[best], 0) ** 2 @ topics[best]
    return mean


def _standardised(scores: Floats) -> Floats:
    spread = scores.std()
    standard: Floats = (scores - scores.mean()) / (spread if spread > 1e-7 else np.inf)
    return standard
