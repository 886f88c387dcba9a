"""The Zipf SOM as printed: every neuron that passes the test of Eq. 7 to 21 wins.

σ dwarfs the range of L, so the threshold is about the significance level and nearly all pass.
"""

import numpy as np
from scipy.sparse import csr_array

from somviewer.som import significance
from somviewer.som.kernels import FULL_WEIGHT, Neighbourhood, kernel, neighbour
from somviewer.som.lattice import Lattice
from somviewer.som.rule import Epoch, Rule
from somviewer.util.arrays import Floats, Ints, Matrix

_THETAS = np.linspace(10, -3, 66)  # thresholds are interpolated between these


class PrintedZipf(Rule):
    def __init__(self, x: Matrix, lattice: Lattice) -> None:
        super().__init__(x, lattice)
        self._shares = csr_array(x[:]).power(2)
        terms = x.shape[1]
        self._log_ranks = np.empty(terms)
        by_rank = np.argsort(-self._shares.sum(0), kind="stable")
        self._log_ranks[by_rank] = np.log(np.arange(1, terms + 1))
        # The likeliest θ depends only on the mean log rank, which moves linearly with a neuron.
        self._knots = significance.zipf_law(_THETAS, terms) @ self._log_ranks[by_rank]
        self._moments = significance.printed_moments(_THETAS, terms)

    def update(self, codebook: Floats, epoch: Epoch) -> Floats:
        bars = np.full((len(_THETAS),) * 2, 2.0)  # out of reach: only the best neuron wins
        if level := significance.level_at(epoch.step.time):
            bars = np.vectorize(significance.threshold)(*self._moments, level)
        masses = np.array(codebook.T, np.float64, order="C") ** 2
        neurons = masses, np.sqrt(masses), np.ones(len(codebook)), self._log_ranks @ masses
        x, near = self._shares, Neighbourhood.of(epoch.step)
        rows, test = (x.indptr, x.indices, x.data), (self._log_ranks, self._knots, bars)
        for block in epoch.blocks(4 * x.shape[1]):
            _present(rows, block, neurons, test, near, epoch.step.rate)
        return np.ascontiguousarray(np.sqrt(masses * neurons[2]).T, np.float32)


@kernel
def _present(
    x: tuple[Ints, Ints, Floats],
    rows: Ints,
    neurons: tuple[Floats, Floats, Floats, Floats],
    test: tuple[Floats, Floats, Floats],
    near: Neighbourhood,
    rate: float,
) -> None:
    """A neuron's distribution is its scale times its masses. It moves once for each vector."""
    (starts, terms, shares), (masses, roots, scales, mean_log_ranks) = x, neurons
    log_ranks, knots, bars = test
    cells = len(scales)
    similarity, gains, wins = np.empty(cells), np.empty(cells), np.empty(cells, np.bool_)
    for row in rows:
        if starts[row] == starts[row + 1]:
            continue
        similarity.fill(0)
        own = 0.0
        for entry in range(starts[row], starts[row + 1]):
            own += shares[entry] * log_ranks[terms[entry]]
            for cell in range(cells):
                similarity[cell] += np.sqrt(shares[entry]) * roots[terms[entry], cell]
        best = 0
        i, s = _between(knots, own)
        for cell in range(cells):
            similarity[cell] *= np.sqrt(scales[cell])
            j, t = _between(knots, mean_log_ranks[cell])
            bar = (1 - s) * ((1 - t) * bars[i, j] + t * bars[i, j + 1])
            bar += s * ((1 - t) * bars[i + 1, j] + t * bars[i + 1, j + 1])
            wins[cell] = similarity[cell] >= bar
            best = cell if similarity[cell] > similarity[best] else best
        wins[best] = True

        for cell in range(cells):
            weight = FULL_WEIGHT if wins[cell] else 0  # that of the nearest winner
            for index in range(0 if wins[cell] else len(near.weights)):
                if near.weights[index] > weight:
                    other = neighbour(near, cell, index)
                    weight = near.weights[index] if other >= 0 and wins[other] else weight
            gain = rate * weight / FULL_WEIGHT
            mean_log_ranks[cell] += gain * (own - mean_log_ranks[cell])
            scales[cell] *= 1 - gain
            if scales[cell] < 1e-100:
                for term in range(len(masses)):
                    mass = masses[term, cell] * scales[cell]
                    masses[term, cell] = mass if mass > 1e-30 else 0
                    roots[term, cell] = np.sqrt(masses[term, cell])
                scales[cell] = 1
            gains[cell] = gain / scales[cell]
        for entry in range(starts[row], starts[row + 1]):
            for cell in range(cells):
                masses[terms[entry], cell] += gains[cell] * shares[entry]
                roots[terms[entry], cell] = np.sqrt(masses[terms[entry], cell])


@kernel
def _between(knots: Floats, value: float) -> tuple[int, float]:
    """The interval that holds the value, and how far along it the value lies."""
    index = 0
    while index < len(knots) - 2 and knots[index + 1] < value:
        index += 1
    along = (value - knots[index]) / max(knots[index + 1] - knots[index], 1e-300)
    return index, min(max(along, 0.0), 1.0)
