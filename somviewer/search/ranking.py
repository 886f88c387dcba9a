"""The rankings. Each scores every document: larger is better, and 0 means 'not a hit'."""

from collections.abc import Callable

import numpy as np

from somviewer.arrays import Floats, squared_norms
from somviewer.search.index import Index, Query
from somviewer.som import TrainedMap, significance

_LONG_QUERY = 10  # terms


def blend(index: Index, trained: TrainedMap, query: Query) -> Floats:
    """Shared words, shared topics, and the query's nearness to the document's neuron."""
    words, topics = index.bm25(query), index.cosines(query)
    neurons = -squared_norms(trained.codebook - query.point)[trained.cells]
    breadth = min(1, len(query.terms) / _LONG_QUERY) * bool(query.topic.any())
    total = _standardised(words) + breadth * (_standardised(topics) + _standardised(neurons) / 2)
    related = ((words > 0) | (topics > 1e-3)) & (trained.cells >= 0)
    lifted = total - total.min() + 1e-3
    scores: Floats = related * lifted / (lifted + 5)
    return scores


def neuron_by_neuron(index: Index, trained: TrainedMap, query: Query) -> Floats:
    """The first paper's: the best neuron's documents by distance, then the next neuron's.

    With the Zipf algorithm, the neurons that pass its test pool their documents first.
    """
    vectors, cells = index.vectors, trained.lattice.cells
    errors = squared_norms(trained.codebook - query.point)
    places = np.empty(cells)
    places[np.argsort(errors, kind="stable")] = np.arange(cells)
    if vectors.settings.algorithm == "zipf":
        placed = trained.distances[trained.cells >= 0] ** 2
        bar = significance.calibrated_threshold(placed, significance.LEVELS[-1])
        places[(1 - errors / 2 >= bar) & (places < significance.MOST_WINNERS)] = 0
    gaps = index.squared_lengths - 2 * (vectors.points @ query.point)
    gaps -= gaps.min()
    scores: Floats = 1 - (places[trained.cells] + gaps / (gaps.max() + 1)) / cells
    return scores * (trained.cells >= 0) * bool(query.point.any())


def _standardised(scores: Floats) -> Floats:
    return scores / (scores.std() or 1)


RANKERS: dict[str, Callable[[Index, TrainedMap, Query], Floats]] = {
    "blend": blend,
    "neurons": neuron_by_neuron,
}
