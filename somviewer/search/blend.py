"""The default ranking: shared words, shared topics, feedback, neighbours and the map.

A query's breadth sets their weights. A few words over short records is a search for those
words; an article among articles is a search for its subject.
"""

import math
from collections.abc import Sequence

import numpy as np

from somviewer.model.index import COPY, Index, Query
from somviewer.som import TrainedMap
from somviewer.util.arrays import Flags, Floats, largest, squared_norms

# Each part's weight beside BM25's 1, for the narrowest query and for the broadest. These and the
# constants below were chosen on the collections of the `retrieval` benchmark.
WEIGHTS = {
    "topics": (0.2, 1.0),
    "feedback": (0.15, 1.5),
    "neighbours": (0.1, 0.7),
    "map": (0.0, 0.4),
}
_BROAD = 40  # distinct terms, in the query and in a typical row
_DOUBT, _TRUSTED = 0.7, 30  # a row of few terms is near to much, which misleads a narrow query
_FEEDBACK_HITS = 10
_SPREADING_STEPS = 2
_CONTEXT, _MOST_CONTEXT, _CONTEXT_STEPS = 0.8, 0.45, 3  # from the `passages` benchmark
_MARKED_WEIGHT = 1.5  # the user's feedback counts as much as the most that the best hits' does
_COPY_CANDIDATES = 20  # BM25's best, which a copy of the query is sure to be among
# In a far larger collection, only these get exact cosines. The rest take their coarse cell's.
_CLOSE_LOOK, _CLOSE_BY_WORDS = 15_000, 2000


def blend(index: Index, trained: TrainedMap, query: Query) -> Floats:
    rows, words = index.rows, index.bm25(query.terms, query.uses)
    breadth = _breadth(index, query)
    weight = {part: low + breadth * (high - low) for part, (low, high) in WEIGHTS.items()}
    close = None
    if len(words) > 4 * _CLOSE_LOOK:
        is_close = np.zeros(len(words), bool)
        is_close[largest(words, _CLOSE_BY_WORDS)] = True
        is_close[rows.neighbours.around(query.embedding, _CLOSE_LOOK)] = True
        close = np.flatnonzero(is_close)
    chosen = slice(None) if close is None else close
    embeddings, terms = rows.embeddings[chosen], rows.distinct_terms.astype(np.float32)
    trust = (terms / (terms + _TRUSTED)) ** np.float32(_DOUBT * (1 - breadth))

    def likeness(vector: Floats) -> Floats:
        if close is None:
            return _standardised(trust * (embeddings @ vector))
        cosines = (rows.neighbours.centres @ vector).take(rows.neighbours.buckets)
        cosines[close] = embeddings @ vector
        return _standardised(trust * cosines)

    def mean_of(documents: Sequence[int], scores: Floats) -> Floats:
        own = rows.embeddings[rows.passages.best_rows(scores, np.array(documents, int))]
        return np.asarray(own.sum(0) / max(1, len(own)), np.float32)

    own = _standardised(_standardised(words) + weight["topics"] * likeness(query.embedding))
    best = largest(own, _FEEDBACK_HITS)
    own += weight["feedback"] * likeness(np.maximum(own[best], 0) ** 2 @ rows.embeddings[best])
    if query.liked or query.disliked:
        own += _MARKED_WEIGHT * likeness(
            mean_of(query.liked, own) - mean_of(query.disliked, own) / 2
        )

    spreading = index.spreading_all if close is None else index.spreading(close)
    scores = own.copy()
    for _ in range(_SPREADING_STEPS):
        scores[chosen] = own[chosen] + weight["neighbours"] * (spreading @ scores - own[chosen])

    best_cells = trained.cells[largest(scores, _FEEDBACK_HITS)]
    target = query.point + trained.codebook[best_cells].mean(0)
    nearness = trained.codebook @ target / np.sqrt(squared_norms(trained.codebook) + 1e-9)
    scores += weight["map"] * _standardised(nearness.take(trained.cells))
    if not rows.passages.are_documents:
        _lend_context(scores, rows.passages.run_on, min(_CONTEXT * index.flow, _MOST_CONTEXT))

    bar = max(words[largest(words, _COPY_CANDIDATES)[-1]], 1e-9)
    candidates = np.flatnonzero(words >= bar)[:_CLOSE_LOOK]
    cosines = index.word_cosines(query, candidates)
    copies = cosines >= COPY  # they go above all others, the most exact first
    scores[candidates[copies]] = scores.max() + 1 + 10 * (cosines[copies] - COPY)
    return scores


def _lend_context(scores: Floats, run_on: Flags, weight: float) -> None:
    """Each passage takes on some of the score of those beside it.

    The passages keep their mean and spread, so that whole documents gain nothing against them.
    """
    rows = np.flatnonzero(np.append(run_on, False) | np.append(False, run_on))
    if not len(rows):
        return
    links, before = np.float32(weight) * run_on[rows[:-1]], scores[rows]
    totals = own = np.stack([before, np.ones_like(before)])
    for _ in range(_CONTEXT_STEPS):
        earlier, totals = totals, own.copy()
        totals[:, 1:] += links * earlier[:, :-1]
        totals[:, :-1] += links * earlier[:, 1:]
    scores[rows] = before.mean() + before.std() * _standardised(totals[0] / totals[1])


def _breadth(index: Index, query: Query) -> float:
    if not query.embedding.any():
        return 0
    of_query = math.log(min(max(len(query.terms), 1), _BROAD), _BROAD) ** 2
    return of_query * min(1, index.typical_terms / _BROAD)


def _standardised(scores: Floats) -> Floats:
    standard: Floats = scores - scores.mean()
    spread = np.sqrt(standard @ standard / len(scores))
    standard /= spread if spread > 1e-7 else np.inf
    return standard
