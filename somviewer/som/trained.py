"""A trained map with its items placed on it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from somviewer.arrays import Floats, Ints, offsets
from somviewer.som.lattice import Lattice


@dataclass(frozen=True)
class TrainedMap:
    lattice: Lattice
    codebook: Floats  # in the algorithm's space
    cells: Ints  # each item's; -1 if it has none
    distances: Floats  # from each item to its neuron
    curve: tuple[float, ...]  # the MSE before the first epoch and after each
    topographic_error: float

    @cached_property
    def counts(self) -> Ints:
        """How many items each cell holds."""
        return np.bincount(self.cells + 1, minlength=self.lattice.cells + 1)[1:]

    def members(self, cell: int) -> Ints:
        """A cell's items, the most typical first."""
        order, starts = self._grouped
        items = order[starts[cell] : starts[cell + 1]]
        return items[np.argsort(self.distances[items], kind="stable")]

    @cached_property
    def _grouped(self) -> tuple[Ints, Ints]:
        order = np.argsort(self.cells, kind="stable")
        return order[len(order) - self.counts.sum() :], offsets(self.counts)
