"""On-line SOM: the winner and its neighbours move towards each vector (first paper, Eq. 1, 2)."""

import numpy as np

from somviewer.som.kernels import FULL_WEIGHT, Neighbourhood, kernel, nearest, neighbour
from somviewer.som.rule import Epoch, Rule
from somviewer.util.arrays import Floats, dense


class Online(Rule):
    def update(self, codebook: Floats, epoch: Epoch) -> Floats:
        codebook, near = codebook.copy(), Neighbourhood.of(epoch.step)
        for block in epoch.blocks(self.x.shape[1]):
            _present(dense(self.x[block]), codebook, near, epoch.step.rate)
        return codebook


@kernel
def _present(vectors: Floats, codebook: Floats, near: Neighbourhood, rate: float) -> None:
    for row in range(len(vectors)):
        winner = nearest(codebook, vectors[row])
        for index in range(len(near.weights)):
            cell = neighbour(near, winner, index)
            if cell >= 0:
                gain = np.float32(rate * near.weights[index] / FULL_WEIGHT)
                for k in range(vectors.shape[1]):
                    codebook[cell, k] += gain * (vectors[row, k] - codebook[cell, k])
