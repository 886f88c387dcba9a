"""The codebook that training starts from."""

import numpy as np

from somviewer.som.lattice import Lattice
from somviewer.util.arrays import Floats, Lookup, Matrix, dense, every_nth
from somviewer.util.linalg import main_axes

_ENOUGH_ROWS, _ENOUGH_FOR_A_MEAN = 2048, 50_000


def linear(points: Lookup[Matrix], lattice: Lattice, rng: np.random.Generator) -> Floats:
    """A regular sheet around the mean, one standard deviation each way along the two main axes."""
    total = points.shape[0]
    x = points[every_nth(total, _ENOUGH_FOR_A_MEAN)]
    centre = np.asarray(x.mean(0, dtype=np.float64), np.float32)
    if total > _ENOUGH_ROWS:
        x = points[np.sort(rng.choice(total, _ENOUGH_ROWS, replace=False))]
    if isinstance(x, np.ndarray):
        axes, values = main_axes(x - centre, 2, rng)
    else:
        axes, values = main_axes(x, 2, rng, centre)
    sheet = lattice.positions - lattice.positions.mean(0)
    reach = np.abs(sheet).max(0)
    sheet = (sheet / np.maximum(reach, 1e-9))[:, np.argsort(-reach)]  # long side, first axis
    spans = axes * values / np.sqrt(x.shape[0])
    return np.asarray(centre + sheet[:, : len(values)] @ spans.T, np.float32)


def sample(x: Lookup[Matrix], lattice: Lattice, rng: np.random.Generator) -> Floats:
    """Input rows drawn at random."""
    return dense(x[rng.choice(x.shape[0], lattice.cells, replace=x.shape[0] < lattice.cells)])


STARTS = {"linear": linear, "sample": sample}
