"""The default ranking: shared words, shared topics, feedback, neighbours and the map.

A query's breadth sets their weights. A few words over short records is a search for those
words; an article among articles is a search for its subject.
"""

import math
from collections.abc import Sequence

import numpy as np

from somviewer.model.index import COPY, Index, Query
from somviewer.search.panel import Panel
from somviewer.som import TrainedMap
from somviewer.util.arrays import Flags, Floats, Ints, largest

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
_MOST_COPIES = 15_000
_MOST_POSTINGS = 3_000_000  # that a query reads; past those, its commonest words are left out


def blend(index: Index, trained: TrainedMap, query: Query) -> Floats:
    rows, words = index.rows, index.bm25(*_telling(index, query))
    breadth = _breadth(index, query)
    weight = {part: low + breadth * (high - low) for part, (low, high) in WEIGHTS.items()}
    panel = Panel.for_query(index, query.embedding, words)
    terms = np.arange(rows.most_terms + 1, dtype=np.float32)
    trust_by_terms = (terms / (terms + _TRUSTED)) ** np.float32(_DOUBT * (1 - breadth))
    trust = panel.of(trust_by_terms, rows.distinct_terms)

    def likeness(vector: Floats) -> Floats:
        return panel.standardised(trust * panel.cosines(vector))

    def mean_of(documents: Sequence[int], scores: Floats) -> Floats:
        own = rows.embeddings[rows.passages.best_rows(scores, np.array(documents, int))]
        return np.asarray(own.sum(0) / max(1, len(own)), np.float32)

    own = panel.standardised(panel.words(words))
    own = panel.standardised(own + weight["topics"] * likeness(query.embedding))
    best, embeddings = panel.best(own, _FEEDBACK_HITS)
    own += weight["feedback"] * likeness(np.maximum(own[best], 0) ** 2 @ embeddings)
    if query.liked or query.disliked:
        so_far = panel.for_all(own, words, trust_by_terms)
        marked = mean_of(query.liked, so_far) - mean_of(query.disliked, so_far) / 2
        own += _MARKED_WEIGHT * likeness(marked)

    scores, close = own.copy(), slice(len(panel.embeddings))
    for _ in range(_SPREADING_STEPS):
        scores[close] = own[close] + weight["neighbours"] * (panel.spreading @ scores - own[close])

    best_cells = trained.cells[panel.rows[panel.best(scores, _FEEDBACK_HITS)[0]]]
    target = query.point + trained.codebook[best_cells].mean(0)
    nearness = trained.codebook @ target / trained.lengths
    mean, spread = panel.moments(panel.of(nearness, trained.cells))
    scores = panel.for_all(scores, words, trust_by_terms)
    scores += (np.float32(weight["map"] / spread) * (nearness - mean)).take(trained.cells)
    if not rows.passages.are_documents:
        _lend_context(scores, rows.passages.run_on, min(_CONTEXT * index.flow, _MOST_CONTEXT))

    bar = max(words[largest(words, _COPY_CANDIDATES)[-1]], 1e-9)
    candidates = np.flatnonzero(words >= bar)[:_MOST_COPIES]
    cosines = index.word_cosines(query, candidates)
    copies = cosines >= COPY  # they go above all others, the most exact first
    scores[candidates[copies]] = scores.max() + 1 + 10 * (cosines[copies] - COPY)
    return scores


def _telling(index: Index, query: Query) -> tuple[Ints, Floats]:
    """The terms that weigh most for what they cost, and their uses."""
    sizes = index.rows.postings.frequencies[query.terms]
    order = np.argsort(sizes / (query.uses * index.rarity[query.terms]) ** 2, kind="stable")
    kept = np.sort(order[np.cumsum(sizes[order]) - sizes[order] < _MOST_POSTINGS])
    return query.terms[kept], query.uses[kept]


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
    after = totals[0] / totals[1]
    scores[rows] = before.mean() + (after - after.mean()) * (before.std() / max(after.std(), 1e-7))


def _breadth(index: Index, query: Query) -> float:
    if not query.embedding.any():
        return 0
    of_query = math.log(min(max(len(query.terms), 1), _BROAD), _BROAD) ** 2
    return of_query * min(1, index.typical_terms / _BROAD)
