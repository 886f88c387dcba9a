"""A trained map with its items placed on it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from somviewer.arrays import Floats, Ints
from somviewer.som.lattice import Lattice


@dataclass(frozen=True)
class Frame:
    """How full the cells were after an epoch."""

    epoch: int
    lattice: Lattice
    counts: Ints


@dataclass(frozen=True)
class TrainedMap:
    lattice: Lattice
    codebook: Floats  # in the algorithm's space
    cells: Ints  # each item's; -1 if it has none
    distances: Floats  # from each item to its neuron
    curve: tuple[float, ...]  # the MSE before the first epoch and after each
    topographic_error: float
    # Known only to the process that trained the map:
    seconds: float = 0
    replay: tuple[Frame, ...] = ()

    @cached_property
    def counts(self) -> Ints:
        """How many items each cell holds."""
        return np.bincount(self.cells + 1, minlength=self.lattice.cells + 1)[1:]

    def members(self, *cells: int) -> Ints:
        """The items in these cells, the most typical first."""
        chosen = np.zeros(self.lattice.cells + 1, bool)
        chosen[list(cells)] = True
        items = np.flatnonzero(chosen[self.cells])
        return items[np.argsort(self.distances[items], kind="stable")]
