"""The rankings. Each scores every row: larger is better."""

from collections.abc import Callable

import numpy as np

from somviewer.model.index import Index, Query
from somviewer.search.blend import blend
from somviewer.som import TrainedMap, significance
from somviewer.util.arrays import Floats, squared_norms


def neuron_by_neuron(index: Index, trained: TrainedMap, query: Query) -> Floats:
    """The first paper's: the best neuron's documents by distance, then the next neuron's.

    With the Zipf algorithm, the neurons that pass its test pool their documents first.
    """
    cells = trained.lattice.cells
    errors = squared_norms(trained.codebook - query.point)
    places = np.empty(cells)
    places[np.argsort(errors, kind="stable")] = np.arange(cells)
    if index.encoder.settings.on_distributions:
        placed = trained.distances[trained.cells >= 0] ** 2
        bar = significance.calibrated_threshold(placed, significance.LEVELS[-1])
        places[(1 - errors / 2 >= bar) & (places < significance.MOST_WINNERS)] = 0
    gaps = index.squared_lengths - 2 * (index.points @ query.point)
    gaps -= gaps.min()
    scores: Floats = -places[trained.cells] - gaps / (gaps.max() + 1)
    return scores


RANKERS: dict[str, Callable[[Index, TrainedMap, Query], Floats]] = {
    "blend": blend,
    "neurons": neuron_by_neuron,
}


def document_scores(ranking: str, index: Index, trained: TrainedMap, query: Query) -> Floats:
    """Each document's is that of its best row."""
    return index.rows.passages.best(RANKERS[ranking](index, trained, query))
