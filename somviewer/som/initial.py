"""The codebook that training starts from."""

import numpy as np

from somviewer.som.lattice import Lattice
from somviewer.util.arrays import Floats, Matrix, dense
from somviewer.util.linalg import main_axes

_ENOUGH_ROWS = 2048


def linear(x: Matrix, lattice: Lattice, rng: np.random.Generator) -> Floats:
    """A regular sheet around the mean, one standard deviation each way along the two main axes."""
    centre = np.asarray(x.mean(0, dtype=np.float64), np.float32)
    if x.shape[0] > _ENOUGH_ROWS:
        x = x[np.sort(rng.choice(x.shape[0], _ENOUGH_ROWS, replace=False))]
    if isinstance(x, np.ndarray):
        axes, values = main_axes(x - centre, 2, rng)
    else:
        axes, values = main_axes(x, 2, rng, centre)
    sheet = lattice.positions - lattice.positions.mean(0)
    reach = np.abs(sheet).max(0)
    sheet = (sheet / np.maximum(reach, 1e-9))[:, np.argsort(-reach)]  # long side, first axis
    spans = axes * values / np.sqrt(x.shape[0])
    return np.asarray(centre + sheet[:, : len(values)] @ spans.T, np.float32)


def sample(x: Matrix, lattice: Lattice, rng: np.random.Generator) -> Floats:
    """Input rows drawn at random."""
    return dense(x[rng.choice(x.shape[0], lattice.cells, replace=x.shape[0] < lattice.cells)])


STARTS = {"linear": linear, "sample": sample}
