"""Batch SOM: each neuron becomes the mean of all rows, weighted by the neighbourhood."""

import numpy as np

from somviewer.arrays import Floats, dense, tally
from somviewer.som.rule import Epoch, Rule


class Batch(Rule):
    def update(self, codebook: Floats, epoch: Epoch) -> Floats:
        lattice, winners = epoch.step.lattice, epoch.matches.winners
        members = tally(winners, epoch.rows, (lattice.cells, self.x.shape[0]))
        counts = np.bincount(winners, minlength=lattice.cells).astype(np.float32)
        totals = np.column_stack([dense(members @ self.x), counts])
        smooth = lattice.smoothed(totals, epoch.step.radius)
        sums, weights = smooth[:, :-1], smooth[:, -1:]
        updated: Floats = np.divide(sums, weights, out=codebook.copy(), where=weights > 1e-6)
        return updated
