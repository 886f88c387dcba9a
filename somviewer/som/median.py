"""Marginal-median SOM (MMQ and MMWQ).

Each component of a neuron is the median of that component over all vectors, each counted once,
with the neighbourhood's weight between the neuron and the vector's latest winner. This holds
after every vector, so one that keeps its winner changes nothing.
"""

import numpy as np

from somviewer.errors import SomviewerError
from somviewer.som.kernels import Neighbourhood
from somviewer.som.lattice import Lattice
from somviewer.som.rule import Epoch, Rule
from somviewer.som.running_median import (
    LEVELS,
    PADDED_LEVELS,
    Medians,
    Scale,
    present,
    quantise,
    recount,
)
from somviewer.util.arrays import Floats, Matrix, dense, every_nth, grouped, squared_norms
from somviewer.util.parallel import chunks, in_order

_MAX_WORKING_BYTES = 6 * 10**9
_LEAST_WEIGHT = 3  # of 64; lighter neighbours lower no error in the `training` benchmark
_ENOUGH_ROWS = 20_000  # to place the axes and the levels


class _Median(Rule):
    final_radius = 0.55  # a median heeds its neighbours less than a mean does
    epoch_share = 0.5
    bytes_per_value: int
    keeps_histograms: bool

    def __init__(self, x: Matrix, lattice: Lattice) -> None:
        super().__init__(x, lattice)
        rows, dimensions = x.shape
        histograms = lattice.cells * PADDED_LEVELS * 4 * self.keeps_histograms
        need = dimensions * (rows * self.bytes_per_value + histograms + 32 * dimensions)
        if need > _MAX_WORKING_BYTES:
            raise SomviewerError(
                f"This median SOM would need {need / 1e9:.1f} GB, and the limit is "
                f"{_MAX_WORKING_BYTES / 1e9:.0f} GB. Use a smaller map or the batch algorithm."
            )
        self.centre, self.axes = _principal_frame(dense(x[every_nth(rows, _ENOUGH_ROWS)]))
        self.rotated = np.empty(x.shape, np.float32)

        def rotate(part: slice) -> None:
            self.rotated[part] = (dense(x[part]) - self.centre) @ self.axes

        list(in_order(rotate, chunks(rows, 2048)))
        self.scale = self.scale_of(self.rotated)
        size = lattice.cells if self.keeps_histograms else 0
        self._histograms = np.empty((size, dimensions, PADDED_LEVELS), np.int32)

    def scale_of(self, x: Floats) -> Scale:
        raise NotImplementedError

    def update(self, codebook: Floats, epoch: Epoch) -> Floats:
        cells, dimensions = codebook.shape
        near = Neighbourhood.of(epoch.step, _LEAST_WEIGHT)
        winners = np.full(len(self.rotated), cells, np.uint32)  # no cell: not in this epoch
        winners[epoch.rows] = epoch.matches.winners
        medians = Medians(
            codebook=(codebook - self.centre) @ self.axes,
            winners=winners,
            totals=np.zeros(cells, np.int64),
            places=np.zeros((cells, dimensions), np.int32),
            lower=np.zeros((cells, dimensions), np.int32),
            upper=np.zeros((cells, dimensions), np.int32),
            histograms=self._histograms,
        )
        order, starts = grouped(epoch.matches.winners, cells)
        members = epoch.rows[order]

        def count(part: slice) -> None:
            recount(medians, self.scale, near, members, starts, part.start, part.stop)

        for _ in in_order(count, chunks(cells, min(32, 1 + cells // 8))):
            epoch.check()
        for block in epoch.blocks(4 * dimensions):
            present(medians, self.scale, near, self.rotated, block)
        return medians.codebook @ self.axes.T + self.centre


class QuantisedMedian(_Median):
    """MMQ: values are rounded to 256 levels, and each neuron keeps a histogram of each component.

    Half of the levels are evenly spaced and half are quantiles. So outliers cannot make the
    levels coarse where most values lie, and the tails still have some.
    """

    bytes_per_value = 8
    keeps_histograms = True

    def scale_of(self, x: Floats) -> Scale:
        ordered = np.sort(np.ascontiguousarray(x[every_nth(len(x), _ENOUGH_ROWS)].T))
        half = LEVELS // 2
        quantiles = ordered[:, (2 * np.arange(half) + 1) * ordered.shape[1] // LEVELS]
        even = np.linspace(x.min(0), x.max(0), half, axis=1, dtype=np.float32)
        levels = np.sort(np.hstack([quantiles, even]))
        bounds = (levels[:, 1:] + levels[:, :-1]) / 2
        keys = np.empty(x.shape, np.int32)
        for part in chunks(len(x), 8192):
            quantise(x[part], bounds, keys[part])
        return Scale(keys, levels, np.empty((0, 0), np.uint32), 0)


class ExactMedian(_Median):
    """MMWQ: the values themselves, in order. One sorted list a component serves all neurons."""

    bytes_per_value = 16
    keeps_histograms = False

    def scale_of(self, x: Floats) -> Scale:
        values = np.array(x.T, order="C")
        owners, ranks = np.empty(values.shape, np.uint32), np.empty(x.shape, np.int32)
        places = np.arange(len(x), dtype=np.int32)

        def sort(part: slice) -> None:
            for k in range(part.start, part.stop):
                owners[k] = order = np.argsort(values[k])
                values[k] = values[k, order]
                ranks[order, k] = places

        list(in_order(sort, chunks(x.shape[1], 16)))
        return Scale(ranks, values, owners, ((len(x) - 1) // LEVELS).bit_length())


def _principal_frame(x: Floats) -> tuple[Floats, Floats]:
    """A centre and the principal axes, with far rows pulled in so that they cannot turn them.

    Rotating changes no distance, but without it the medians of sparse vectors are all zero.
    """
    centre = np.median(x[every_nth(len(x), 500)], axis=0)
    centred = x - centre
    lengths = np.sqrt(squared_norms(centred))
    typical = np.median(lengths) or lengths.max() or 1
    centred /= np.maximum(lengths, typical)[:, None]
    axes = np.linalg.eigh((centred.T @ centred).astype(np.float64))[1]
    return centre, np.ascontiguousarray(axes[:, ::-1], np.float32)
