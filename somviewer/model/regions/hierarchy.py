"""Fewer or more regions than training found, without training again."""

import numpy as np

from somviewer.model.regions import clustering
from somviewer.model.regions.clustering import Merge
from somviewer.som import TrainedMap
from somviewer.som.matching import best_matches
from somviewer.util.arrays import Ints, ascending, spread

_LEAVES = 300  # cells of a region; in a larger one, the others go with the nearest of those


class Hierarchy:
    """Ward's tree of the neurons, in which the given regions are one level."""

    def __init__(self, trained: TrainedMap, of_cell: Ints, counts: Ints, finest: int) -> None:
        """`counts` weigh the cells. `finest` is the most regions that will be asked for."""
        codebook, lattice = trained.codebook, trained.lattice
        self._leaf_of_cell = np.zeros(lattice.cells, int)
        within: list[Merge] = []
        roots, centres, sizes, leaves = [], [], [], 0
        for region in ascending(of_cell):
            cells = np.flatnonzero(of_cell == region)
            used = cells[counts[cells] > 0] if counts[cells].any() else cells[:1]
            used = used[spread(len(used), max(_LEAVES, finest))]
            own = best_matches(codebook[cells], codebook[used]).winners
            own[np.searchsorted(cells, used)] = np.arange(len(used))
            self._leaf_of_cell[cells] = leaves + own
            weights = np.bincount(own, counts[cells]) + 1e-3
            merges = clustering.ward(codebook[used], weights)
            within += (Merge(cost, leaves + kept, leaves + gone) for cost, kept, gone in merges)
            roots.append(leaves + (merges[-1].kept if merges else 0))
            centres.append(weights @ codebook[used] / weights.sum())
            sizes.append(weights.sum())
            leaves += len(used)
        between = clustering.ward(np.array(centres), np.array(sizes))
        self._merges = sorted(within, key=lambda merge: merge.cost)
        self._merges += (Merge(cost, roots[kept], roots[gone]) for cost, kept, gone in between)

    def cut(self, count: int) -> Ints:
        """Each cell's region, of `count` or as many as there can be."""
        leaves = len(self._merges) + 1
        regions = clustering.after(self._merges[: max(0, leaves - count)], leaves)
        return regions[self._leaf_of_cell].astype(np.int32)
