"""A trained map with its items placed on it."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from somviewer.errors import SomviewerError
from somviewer.som.lattice import Lattice
from somviewer.util.arrays import Floats, Ints, grouped, ranges, sizes_of, squared_norms


@dataclass(frozen=True, eq=False)
class Frame:
    """The map after an epoch."""

    epoch: int
    lattice: Lattice
    counts: Ints
    radius: float | None
    rate: float | None
    codebook: Floats | None  # unless it is too large to keep


@dataclass(frozen=True)
class TrainedMap:
    lattice: Lattice
    codebook: Floats  # in the algorithm's space
    cells: Ints  # each item's; -1 if it has none
    distances: Floats  # from each item to its neuron
    curve: tuple[float, ...]  # the MSE before the first epoch and after each
    topographic_error: float
    uncounted: Ints = field(default_factory=lambda: np.zeros(0, int))  # items that repeat others
    # Known only to the process that trained the map:
    seconds: float = 0
    replay: tuple[Frame, ...] = ()

    @cached_property
    def counted_cells(self) -> Ints:
        """As `cells`, but an item that does not count has none."""
        cells = self.cells.copy()
        cells[self.uncounted] = -1
        return cells

    @cached_property
    def counts(self) -> Ints:
        """How many items each cell holds."""
        return sizes_of(self.counted_cells, self.lattice.cells)

    @cached_property
    def lengths(self) -> Floats:
        """Of the neurons; never quite 0."""
        return np.asarray(np.sqrt(squared_norms(self.codebook) + 1e-9), np.float32)

    def members(self, *cells: int) -> Ints:
        """The items in these cells, the most typical first."""
        if cells and not 0 <= min(cells) <= max(cells) < self.lattice.cells:
            raise SomviewerError(f"Cells are numbered from 0 to {self.lattice.cells - 1}.")
        order, starts = self._grouped
        chosen = np.sort(np.array(cells, int))
        items = order[ranges(starts[chosen], starts[chosen + 1])]
        return items[np.argsort(self.distances[items], kind="stable")]

    @cached_property
    def _grouped(self) -> tuple[Ints, Ints]:
        return grouped(self.counted_cells, self.lattice.cells)
