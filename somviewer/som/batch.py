"""Batch SOM: each neuron becomes the mean of all rows, weighted by the neighbourhood."""

import math
from dataclasses import replace

import numpy as np

from somviewer.som.rule import Epoch, Rule
from somviewer.util.arrays import Floats
from somviewer.util.parallel import chunks, in_order

_REACH = 7.5  # rows for each unit of radius, beyond which the weights are negligible
_BAND_CELLS = 40_000


class Batch(Rule):
    needs_sums = True
    epoch_share = 1

    def update(self, codebook: Floats, epoch: Epoch) -> Floats:
        """A large map is done in bands of rows, each with those that reach into it."""
        step, lattice, updated = epoch.step, epoch.step.lattice, codebook.copy()
        counts = np.bincount(epoch.matches.winners, minlength=lattice.cells).astype(np.float32)
        reach = 2 * math.ceil(_REACH * step.radius / 2)  # even, so that odd rows stay odd

        def update_band(band: slice) -> None:
            epoch.check()
            low, high = max(0, band.start - reach), min(lattice.rows, band.stop + reach)
            around = replace(lattice, rows=high - low)
            cells = slice(low * lattice.columns, high * lattice.columns)
            totals = np.column_stack([epoch.sums[cells], counts[cells]])
            smooth = (around.pooled if step.is_bubble else around.smoothed)(totals, step.radius)
            own = slice(band.start * lattice.columns, band.stop * lattice.columns)
            smooth = smooth[own.start - cells.start : own.stop - cells.start]
            np.divide(smooth[:, :-1], smooth[:, -1:], out=updated[own], where=smooth[:, -1:] > 1e-6)

        rows = max(_BAND_CELLS // lattice.columns // 2 * 2, 2 * reach)
        list(in_order(update_band, chunks(lattice.rows, rows)))
        return updated
