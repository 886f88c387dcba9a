"""Batch SOM: each neuron becomes the mean of all rows, weighted by the neighbourhood."""

import numpy as np

from somviewer.som.rule import Epoch, Rule
from somviewer.util.arrays import Floats


class Batch(Rule):
    needs_sums = True
    epoch_share = 1

    def update(self, codebook: Floats, epoch: Epoch) -> Floats:
        lattice = epoch.step.lattice
        counts = np.bincount(epoch.matches.winners, minlength=lattice.cells).astype(np.float32)
        totals = np.column_stack([epoch.sums, counts])
        spread = lattice.pooled if epoch.step.is_bubble else lattice.smoothed
        smooth = spread(totals, epoch.step.radius)
        sums, weights = smooth[:, :-1], smooth[:, -1:]
        updated: Floats = np.divide(sums, weights, out=codebook.copy(), where=weights > 1e-6)
        return updated
