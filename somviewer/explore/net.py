"""The net of neurons in a plane of the data's space, and how outliers drag it."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from somviewer.algorithms import TrainingOptions
from somviewer.model.index import Index
from somviewer.som import Lattice
from somviewer.som.training import train
from somviewer.util.arrays import Floats, dense, spread
from somviewer.util.linalg import main_axes

MOST_ROWS = 200_000  # past this, making their vectors again takes too long

_RADIUS = 0.7  # at the usual 0.5, a neuron soon gets the outliers to itself, median or not
_SHOWN = 1000  # rows


@dataclass(frozen=True, eq=False)
class Plane:
    index: Index
    axes: Floats  # dimensions by 2
    origin: Floats  # where zero lies in it
    points: Floats  # of some rows
    name: str

    @classmethod
    def principal(cls, index: Index) -> "Plane":
        some = sample_of(index)
        centre = some.mean(0)
        found, values = main_axes(some - centre, 2, np.random.default_rng(0))
        axes = np.pad(found, ((0, 0), (0, 2 - found.shape[1])))
        share = (values**2).sum() / max(1e-9, ((some - centre) ** 2).sum())
        name = f"the two main axes: {share:.0%} of the variance"
        return cls(index, axes, -centre @ axes, (some - centre) @ axes, name)

    @classmethod
    def of_columns(cls, index: Index, across: int, up: int) -> "Plane":
        """Of a table of numbers, in their own units."""
        table = index.encoder.measurements
        assert table
        axes = np.diag(table.deviations)[:, [across, up]]
        origin = table.means[[across, up]]
        name = f"{table.columns[up]} by {table.columns[across]}"
        return cls(index, axes, origin, sample_of(index) @ axes + origin, name)

    def of(self, vectors: Floats) -> Floats:
        return np.asarray(vectors @ self.axes + self.origin)


def sample_of(index: Index) -> Floats:
    rows = index.rows.placeable
    return dense(index.points[rows[spread(len(rows), _SHOWN)]])


def threads(lattice: Lattice, neurons: Floats) -> Floats:
    """The points of a line between all neighbours, broken by NaN."""
    cells, sides = np.nonzero(lattice.neighbours > np.arange(lattice.cells)[:, None])
    ends = neurons[cells], neurons[lattice.neighbours[cells, sides]]
    return np.stack([*ends, np.full_like(ends[0], np.nan)], 1).reshape(-1, 2)


@dataclass(frozen=True, eq=False)
class Dragged:
    """A small map of points in a plane, before and after outliers have joined them."""

    lattice: Lattice
    before: Floats
    after: Floats
    pull: float  # how much nearer the net has come to them, in standard deviations of the points


def dragged(points: Floats, outliers: Floats, algorithm: str, check: Callable[[], None]) -> Dragged:
    """The settled map trains on. A fresh one would differ by chance more than by the outliers."""
    lattice, centre, scale = Lattice(5, 5), points.mean(0), points.std(0) + 1e-9

    def trained(rows: Floats, first_radius: float, start: Floats | None = None) -> Floats:
        options = TrainingOptions(algorithm, radius=(first_radius, _RADIUS))
        *_, last = train(
            ((rows - centre) / scale).astype(np.float32), lattice, options, check, start
        )
        return last.codebook

    settled = trained(points, _RADIUS, trained(points, 2))
    before, after = (
        trained(rows, _RADIUS, settled)
        for rows in (points, np.vstack([points, outliers], dtype=points.dtype))
    )
    far = (outliers[:, None] - centre) / scale
    gaps = [np.linalg.norm(far - neurons, axis=2).min(1).sum() for neurons in (before, after)]
    pull = float(gaps[0] - gaps[1]) / max(1, len(outliers))
    return Dragged(lattice, before * scale + centre, after * scale + centre, pull)
