"""The lattice. Cells are numbered row by row; odd rows of hexagons sit half a cell to the right."""

import math
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from somviewer.util.arrays import Flags, Floats, Ints
from somviewer.util.parallel import chunks

_NEGLIGIBLE = 1e-9


class Tile(NamedTuple):
    """The shape of a cell, which is 1 wide."""

    name: str
    sides: int
    row_height: float
    shift: float  # of odd rows


_TILES = {
    "hexagonal": Tile("hexagon", 6, math.sqrt(3) / 2, 0.5),
    "rectangular": Tile("square", 4, 1, 0),
}


def in_bubble(squared_gaps: Floats, radius: float) -> Flags:
    """A cell right on the rim is inside, however its distance was rounded."""
    return squared_gaps <= radius**2 + _NEGLIGIBLE


@dataclass(frozen=True)
class Lattice:
    rows: int
    columns: int
    kind: str = "hexagonal"

    @property
    def tile(self) -> Tile:
        return _TILES[self.kind]

    @property
    def cells(self) -> int:
        return self.rows * self.columns

    @property
    def extent(self) -> tuple[float, float]:
        """The largest x and y of any cell."""
        x = self.columns - 1 + (self.rows > 1) * self.tile.shift
        return x, (self.rows - 1) * self.tile.row_height

    @cached_property
    def positions(self) -> Floats:
        """The (x, y) of each cell. Neighbours are 1 apart."""
        row, column = np.divmod(np.arange(self.cells), self.columns)
        return np.column_stack([column + row % 2 * self.tile.shift, row * self.tile.row_height])

    @cached_property
    def corners(self) -> Floats:
        """Around a cell's centre. The side from corner k to the next faces neighbour k."""
        half = np.pi / self.tile.sides
        angles = (2 * np.arange(self.tile.sides) - 1) * half
        reach = 0.5 / math.cos(half)
        return np.column_stack([reach * np.cos(angles), reach * np.sin(angles)])

    @cached_property
    def neighbours(self) -> Ints:
        """The cell beyond each side of each cell, in turn from the x axis; -1 past the edge."""
        angles = np.arange(self.tile.sides) * 2 * np.pi / self.tile.sides
        row, column = np.ogrid[: self.rows, : self.columns]
        found = np.empty((self.rows, self.columns, len(angles)), np.int32)
        for side, angle in enumerate(angles):
            rows = row + round(math.sin(angle) / self.tile.row_height)
            shifts = np.round(math.cos(angle) + (row % 2 - rows % 2) * self.tile.shift)
            columns = column + shifts.astype(np.int32)
            inside = (rows >= 0) & (rows < self.rows) & (columns >= 0) & (columns < self.columns)
            found[..., side] = np.where(inside, rows * self.columns + columns, -1)
        return found.reshape(self.cells, -1)

    def cell_at(self, x: ArrayLike, y: ArrayLike) -> Ints:
        """The cell that holds each point, or -1."""
        x, y = np.asarray(x), np.asarray(y)
        height, shift = self.tile.row_height, self.tile.shift

        def nearest_in(row: Floats) -> tuple[Floats, Floats]:
            column = np.round(x - row % 2 * shift)
            return column, (x - column - row % 2 * shift) ** 2 + (y - row * height) ** 2

        row = np.floor(y / height)
        (upper, upper_gap), (lower, lower_gap) = nearest_in(row), nearest_in(row + 1)
        row, column = row + (lower_gap < upper_gap), np.where(lower_gap < upper_gap, lower, upper)
        inside = (row >= 0) & (row < self.rows) & (column >= 0) & (column < self.columns)
        return np.where(inside, row * self.columns + column, -1).astype(np.int32)

    def adjacent(self, cells: Ints, others: Ints) -> Flags:
        """Whether each cell is its partner or shares a side with it."""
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
                along = gaussian(column[:, None] - column + (parity - source) * self.tile.shift)
                np.matmul(along, grid[source::2], out=shifted[source::2])
            across = gaussian((row[parity::2, None] - row) * self.tile.row_height)
            result[parity::2] = np.tensordot(across, shifted, 1)
        return result.reshape(values.shape)

    def pooled(self, values: Floats, radius: float) -> Floats:
        """Σ value over the cells within the radius. In each row they are a run of columns."""
        grid = values.reshape(self.rows, self.columns, -1)
        running = np.zeros((self.rows, self.columns + 1, grid.shape[2]))
        np.cumsum(grid, 1, np.float64, running[:, 1:])
        result, column = np.zeros(grid.shape), np.arange(self.columns)
        across = np.arange(1 - self.columns, self.columns)
        for parity, down in product((0, 1), range(1 - self.rows, self.rows)):
            shift = ((parity + down) % 2 - parity) * self.tile.shift
            squares = (across + shift) ** 2 + (down * self.tile.row_height) ** 2
            if len(run := across[in_bubble(squares, radius)]):
                row = np.arange(parity, self.rows, 2)
                row = row[(row + down >= 0) & (row + down < self.rows), None]
                start, stop = (
                    np.clip(column + end, 0, self.columns) for end in (run[0], run[-1] + 1)
                )
                result[row[:, 0]] += running[row + down, stop] - running[row + down, start]
        return result.astype(np.float32).reshape(values.shape)

    def resample(self, codebook: Floats, onto: "Lattice") -> Floats:
        """The same sheet of vectors, interpolated at the cells of another lattice."""
        if onto == self:
            return codebook
        x, y = onto.positions.T
        height, shift = self.tile.row_height, self.tile.shift
        margin = (1 - shift) / 2
        x = (x + margin) * self.columns / onto.columns - margin
        y = np.clip((y / height + 0.5) * self.rows / onto.rows - 0.5, 0, self.rows - 1)
        result = np.zeros((onto.cells, codebook.shape[1]), np.float32)
        for row, row_share in _either_side(y):
            for column, share in _either_side(np.clip(x - row % 2 * shift, 0, self.columns - 1)):
                weights = (row_share * share).astype(np.float32)
                cells = row * self.columns + column
                for part in chunks(onto.cells, 4096):
                    result[part] += weights[part, None] * codebook[cells[part]]
        return result


def _either_side(place: Floats) -> list[tuple[Ints, Floats]]:
    return [(np.floor(place).astype(int), 1 - place % 1), (np.ceil(place).astype(int), place % 1)]
