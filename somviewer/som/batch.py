"""Batch SOM: each neuron becomes the mean of all rows, weighted by the neighbourhood."""

import numpy as np

from somviewer.arrays import Floats, dense, tally
from somviewer.som.lattice import ROW_HEIGHT, Lattice
from somviewer.som.rule import Epoch, Rule

_NEGLIGIBLE = 1e-9


class Batch(Rule):
    def update(self, codebook: Floats, epoch: Epoch) -> Floats:
        lattice, winners = epoch.step.lattice, epoch.matches.winners
        members = tally(winners, epoch.rows, (lattice.cells, self.x.shape[0]))
        counts = np.bincount(winners, minlength=lattice.cells).astype(np.float32)
        totals = np.column_stack([dense(members @ self.x), counts])
        smooth = _smoothed(totals, lattice, epoch.step.radius)
        sums, weights = smooth[:, :-1], smooth[:, -1:]
        updated: Floats = np.divide(sums, weights, out=codebook.copy(), where=weights > 1e-6)
        return updated


def _smoothed(values: Floats, lattice: Lattice, radius: float) -> Floats:
    """Σ exp(−d²/2r²)·value over all cells. The Gaussian splits into one along each direction."""

    def gaussian(gaps: Floats) -> Floats:
        weights = np.exp(gaps**2 / (-2 * radius**2))
        return np.where(weights > _NEGLIGIBLE, weights, 0).astype(np.float32)

    grid = values.reshape(lattice.rows, lattice.columns, -1)
    row, column = np.arange(lattice.rows), np.arange(lattice.columns)
    result = np.empty_like(grid)
    for parity in (0, 1):
        shifted = np.empty_like(grid)
        for source in (0, 1):
            along = gaussian(column[:, None] - column + (parity - source) / 2)
            np.matmul(along, grid[source::2], out=shifted[source::2])
        across = gaussian((row[parity::2, None] - row) * ROW_HEIGHT)
        result[parity::2] = np.tensordot(across, shifted, 1)
    return result.reshape(values.shape)
