"""Zipf SOM: on-line learning of distributions, where a hypothesis test picks several winners.

Each winner and its neighbours move towards the vector as in the on-line SOM. What moves is the
stored square roots, which are then scaled to be those of a distribution again.
"""

import numpy as np
from scipy.sparse import csr_array

from somviewer.som import significance
from somviewer.som.kernels import FULL_WEIGHT, Neighbourhood, kernel, neighbour
from somviewer.som.lattice import Lattice
from somviewer.som.rule import Epoch, Rule
from somviewer.util.arrays import Floats, Ints, Matrix, every_nth


class Zipf(Rule):
    epoch_share = 1  # sparse vectors are cheap, and each teaches little

    def __init__(self, x: Matrix, lattice: Lattice) -> None:
        super().__init__(x, lattice)
        sample = csr_array(x[every_nth(x.shape[0], 1000)])
        self._terms_per_row = 1 + sample.nnz // sample.shape[0]

    def update(self, codebook: Floats, epoch: Epoch) -> Floats:
        bar, most = 0.0, 1
        if level := significance.level_at(epoch.step.time):
            bar = significance.calibrated_threshold(epoch.matches.errors, level)
            most = significance.MOST_WINNERS

        # A neuron is its scale times its column. Shrinking it changes one number, so a vector
        # costs only as much as it has non-zero terms.
        columns, scales = np.array(codebook.T, order="C"), np.ones(len(codebook), np.float32)
        near, rate = Neighbourhood.of(epoch.step), epoch.step.rate
        for block in epoch.blocks(self._terms_per_row):
            x = csr_array(self.x[block])
            _present((x.indptr, x.indices, x.data), columns, scales, near, rate, bar, most)
        return np.ascontiguousarray((columns * scales).T)


@kernel
def _present(
    x: tuple[Ints, Ints, Floats],
    columns: Floats,
    scales: Floats,
    near: Neighbourhood,
    rate: float,
    bar: float,
    most: int,
) -> None:
    starts, terms, roots = x
    cells = len(scales)
    similarity, contest = np.empty(cells, np.float32), np.empty(cells, np.float32)
    kept, gains = np.ones(cells), np.empty(cells, np.float32)
    moved = np.empty(cells, np.uint32)
    for row in range(len(starts) - 1):
        if starts[row] == starts[row + 1]:
            continue
        similarity.fill(0)
        for entry in range(starts[row], starts[row + 1]):
            root, term = roots[entry], terms[entry]
            for cell in range(cells):
                similarity[cell] += root * columns[term, cell]
        for cell in range(cells):
            contest[cell] = similarity[cell] = similarity[cell] * scales[cell]

        count = 0
        for rank in range(min(most, cells)):
            winner = _largest(contest)
            if rank > 0 and contest[winner] < bar:
                break
            contest[winner] = -1
            for index in range(len(near.weights)):
                cell = neighbour(near, winner, index)
                if cell >= 0:
                    if kept[cell] == 1:
                        moved[count] = cell
                        count += 1
                    kept[cell] *= 1 - rate * near.weights[index] / FULL_WEIGHT

        for place in range(count):
            cell = moved[place]
            old, new = kept[cell], 1 - kept[cell]
            length = np.sqrt(old**2 + 2 * old * new * similarity[cell] + new**2)
            scales[cell] *= old / length
            if scales[cell] < 1e-15:
                _fold(columns, scales, cell)
            gains[place], kept[cell] = new / length / scales[cell], 1
        for entry in range(starts[row], starts[row + 1]):
            root, term = roots[entry], terms[entry]
            for place in range(count):
                columns[term, moved[place]] += gains[place] * root


@kernel
def _largest(values: Floats) -> int:
    best, most = 0, values[0]
    for index in range(len(values)):
        if values[index] > most:
            best, most = index, values[index]
    return best


@kernel
def _fold(columns: Floats, scales: Floats, cell: int) -> None:
    """Multiply a neuron's scale into its column before it underflows."""
    for term in range(len(columns)):
        root = columns[term, cell] * np.float64(scales[cell])
        columns[term, cell] = root if root > 1e-15 else 0
    scales[cell] = 1
