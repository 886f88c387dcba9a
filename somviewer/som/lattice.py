"""The hexagonal lattice. Cells are numbered row by row; odd rows sit half a cell to the right."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from somviewer.util.arrays import Flags, Floats, Ints

ROW_HEIGHT = math.sqrt(3) / 2

_NEGLIGIBLE = 1e-9


@dataclass(frozen=True)
class Lattice:
    rows: int
    columns: int

    @property
    def cells(self) -> int:
        return self.rows * self.columns

    @property
    def extent(self) -> tuple[float, float]:
        """The largest x and y of any cell."""
        return self.columns - 1 + (self.rows > 1) / 2, (self.rows - 1) * ROW_HEIGHT

    @cached_property
    def positions(self) -> Floats:
        """The (x, y) of each cell. Neighbours are 1 apart."""
        row, column = np.divmod(np.arange(self.cells), self.columns)
        return np.column_stack([column + row % 2 / 2, row * ROW_HEIGHT])

    @cached_property
    def neighbours(self) -> Ints:
        """Six cells for each cell, at 0°, 60°, … 300° from the x axis; -1 past the edge."""
        angles = np.arange(6) * np.pi / 3
        x, y = self.positions.T
        return self.cell_at(x[:, None] + np.cos(angles), y[:, None] + np.sin(angles))

    def cell_at(self, x: ArrayLike, y: ArrayLike) -> Ints:
        """The cell whose hexagon holds each point, or -1."""
        x, y = np.asarray(x), np.asarray(y)

        def nearest_in(row: Floats) -> tuple[Floats, Floats]:
            column = np.round(x - row % 2 / 2)
            return column, (x - column - row % 2 / 2) ** 2 + (y - row * ROW_HEIGHT) ** 2

        row = np.floor(y / ROW_HEIGHT)
        (upper, upper_gap), (lower, lower_gap) = nearest_in(row), nearest_in(row + 1)
        row, column = row + (lower_gap < upper_gap), np.where(lower_gap < upper_gap, lower, upper)
        inside = (row >= 0) & (row < self.rows) & (column >= 0) & (column < self.columns)
        return np.where(inside, row * self.columns + column, -1).astype(np.int32)

    def adjacent(self, cells: Ints, others: Ints) -> Flags:
        """Whether each cell is its partner or touches it."""
        touching: Flags = ((self.positions[cells] - self.positions[others]) ** 2).sum(1) < 1.01
        return touching

    def smoothed(self, values: Floats, radius: float) -> Floats:
        """Σ exp(−d²/2r²)·value over all cells. It is one Gaussian along each direction."""

        def gaussian(gaps: Floats) -> Floats:
            weights = np.exp(gaps**2 / (-2 * radius**2))
            return np.where(weights > _NEGLIGIBLE, weights, 0).astype(np.float32)

        grid = values.reshape(self.rows, self.columns, -1)
        row, column = np.arange(self.rows), np.arange(self.columns)
        result = np.empty_like(grid)
        for parity in (0, 1):
            shifted = np.empty_like(grid)
            for source in (0, 1):
                along = gaussian(column[:, None] - column + (parity - source) / 2)
                np.matmul(along, grid[source::2], out=shifted[source::2])
            across = gaussian((row[parity::2, None] - row) * ROW_HEIGHT)
            result[parity::2] = np.tensordot(across, shifted, 1)
        return result.reshape(values.shape)

    def resample(self, codebook: Floats, onto: "Lattice") -> Floats:
        """The same sheet of vectors, interpolated at the cells of another lattice."""
        if onto == self:
            return codebook
        x, y = onto.positions.T
        x = (x + 0.25) * self.columns / onto.columns - 0.25
        y = np.clip((y / ROW_HEIGHT + 0.5) * self.rows / onto.rows - 0.5, 0, self.rows - 1)
        result = np.zeros((onto.cells, codebook.shape[1]), np.float32)
        for row, row_share in _either_side(y):
            for column, share in _either_side(np.clip(x - row % 2 / 2, 0, self.columns - 1)):
                weights = (row_share * share).astype(np.float32)
                result += weights[:, None] * codebook[row * self.columns + column]
        return result


def _either_side(place: Floats) -> list[tuple[Ints, Floats]]:
    return [(np.floor(place).astype(int), 1 - place % 1), (np.ceil(place).astype(int), place % 1)]
