"""The rankings. Each scores every row: larger is better."""

from collections.abc import Callable

import numpy as np

from somviewer.model.index import Index, Query
from somviewer.search.blend import blend
from somviewer.som import TrainedMap, significance
from somviewer.util.arrays import Floats, Ints, squared_norms
from somviewer.util.parallel import by_block


def neuron_by_neuron(index: Index, trained: TrainedMap, query: Query) -> Floats:
    """The first paper's: the best neuron's documents by distance, then the next neuron's.

    With the Zipf algorithm, the neurons that pass its test pool their documents first.
    """
    places = _places(trained, query)
    if index.encoder.settings.on_distributions:
        places[significance.ZipfTest.of(trained, query.point).passing] = 0
    gaps = index.squared_lengths - 2 * by_block(lambda points: points @ query.point, index.points)
    gaps -= gaps.min()
    scores: Floats = -places[trained.cells] - gaps / (gaps.max() + 1)
    return scores


def from_a_pool(index: Index, trained: TrainedMap, query: Query) -> Floats:
    """Lagus's (2002): the best neurons' documents by shared words, then the others by neuron."""
    pool = _best_rows(trained, query, index.encoder.settings.pool)
    scores = -1 - _places(trained, query)[trained.cells] / trained.lattice.cells
    scores[pool] = index.word_cosines(query, pool)
    return scores


def examined(ranking: str, index: Index, trained: TrainedMap, query: Query, hits: int) -> float:
    """The share of the rows that the method has to look at, for so many hits."""
    wanted = {"neurons": hits, "pool": max(hits, index.encoder.settings.pool)}.get(ranking)
    return len(_best_rows(trained, query, wanted)) / int(trained.counts.sum()) if wanted else 1


def likeness(ranking: str, scores: Floats, rows: Ints) -> Floats:
    """What to show beside these hits: from 1 for the best, down to 0."""
    own = scores[rows] - scores.min()
    if ranking == "pool":
        own = scores[rows].clip(0)
    elif ranking == "neurons" and len(rows):  # evenly from 1 to ½ in the best neuron, then to ⅓…
        depths = -scores[rows]
        places, ahead = depths // 1, np.sort(-scores[-scores < depths.max() + 1])
        first, at, last = (np.searchsorted(ahead, each) for each in (places, depths, places + 1))
        own = 1 / (1 + places + (at - first) / (last - first))
    shown: Floats = (own + 1e-9) / (own.max(initial=0) + 1e-9)
    return shown


def _places(trained: TrainedMap, query: Query) -> Floats:
    """Each neuron's rank, from 0."""
    return np.argsort(_nearest_first(trained, query)).astype(float)


def _nearest_first(trained: TrainedMap, query: Query) -> Ints:
    return np.argsort(
        by_block(lambda own: squared_norms(own - query.point), trained.codebook), kind="stable"
    )


def _best_rows(trained: TrainedMap, query: Query, count: int) -> Ints:
    """The rows of the best neurons, until there are enough."""
    order = _nearest_first(trained, query)
    enough = np.searchsorted(np.cumsum(trained.counts[order]), count) + 1
    return np.sort(trained.members(*order[:enough].tolist()))


RANKERS: dict[str, Callable[[Index, TrainedMap, Query], Floats]] = {
    "blend": blend,
    "neurons": neuron_by_neuron,
    "pool": from_a_pool,
}


def document_scores(ranking: str, index: Index, trained: TrainedMap, query: Query) -> Floats:
    """Each document's is that of its best row."""
    return index.rows.passages.best(RANKERS[ranking](index, trained, query))
