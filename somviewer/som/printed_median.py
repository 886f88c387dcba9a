"""The marginal-median SOM as printed in the first paper's Table 1.

The winner becomes the median of its history and the vector x (Eq. 10); its neighbours, of their
histories and a·x (Eq. 11). Nothing in this orders the lattice. A history is fixed during an
epoch (Eq. 9), so such a median is the new value clamped between the middle order statistics.
"""

import numpy as np

from somviewer.som.kernels import FULL_WEIGHT, Neighbourhood, kernel, nearest, neighbour
from somviewer.som.lattice import Lattice
from somviewer.som.rule import Epoch, Rule
from somviewer.util.arrays import Floats, Ints, Matrix, ascending, dense, offsets


class PrintedExactMedian(Rule):
    def __init__(self, x: Matrix, lattice: Lattice) -> None:
        super().__init__(x, lattice)
        self._history: Ints | None = None  # cell × rows + row, for each row that a cell has won

    def stored(self, x: Floats) -> Floats:
        return x

    def update(self, codebook: Floats, epoch: Epoch) -> Floats:
        total = self.x.shape[0]
        won = epoch.matches.winners.astype(np.int64) * total + epoch.rows
        self._history = won[:0] if self._history is None else ascending(self._history, won)
        cells, rows = np.divmod(self._history, total)
        starts = offsets(np.bincount(cells, minlength=len(codebook)))
        middles = np.empty((len(codebook), 4, codebook.shape[1]), np.float32)
        for cell in range(len(codebook)):
            epoch.check()
            middles[cell] = _middles(
                self.stored(dense(self.x[rows[starts[cell] : starts[cell + 1]]]))
            )
        codebook, near = codebook.copy(), Neighbourhood.of(epoch.step)
        for block in epoch.blocks(4 * self.x.shape[1]):
            vectors = dense(self.x[block])
            _present(vectors, self.stored(vectors), codebook, middles, near, epoch.step.rate)
        return codebook


class PrintedQuantisedMedian(PrintedExactMedian):
    def __init__(self, x: Matrix, lattice: Lattice) -> None:
        super().__init__(x, lattice)
        values = dense(x[:])
        self._low = values.min(0)
        self._step = np.maximum(values.max(0) - self._low, np.float32(1e-30)) / 255

    def stored(self, x: Floats) -> Floats:
        """Rounded to 256 evenly spaced levels."""
        rounded: Floats = self._low + np.round((x - self._low) / self._step) * self._step
        return rounded


def _middles(history: Floats) -> Floats:
    """The bounds of the two middle values, once one more value has joined the history."""
    count, beyond = len(history), np.full((1, history.shape[1]), np.inf, np.float32)
    ordered = np.vstack([-beyond, np.sort(history, axis=0), beyond])
    lower, upper = count // 2, (count + 1) // 2
    return ordered[[lower, lower + 1, upper, upper + 1]]


@kernel
def _present(
    vectors: Floats,
    stored: Floats,
    codebook: Floats,
    middles: Floats,
    near: Neighbourhood,
    rate: float,
) -> None:
    for row in range(len(vectors)):
        winner = nearest(codebook, vectors[row])
        for index in range(len(near.weights)):
            cell = neighbour(near, winner, index)
            if cell >= 0 and 2 * near.weights[index] >= FULL_WEIGHT:
                factor = np.float32(1 if cell == winner else rate)
                for k in range(vectors.shape[1]):
                    value = factor * stored[row, k]
                    lower = min(max(value, middles[cell, 0, k]), middles[cell, 1, k])
                    upper = min(max(value, middles[cell, 2, k]), middles[cell, 3, k])
                    codebook[cell, k] = (lower + upper) / 2
