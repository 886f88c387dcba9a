"""`SOM`: the five algorithms on plain arrays."""

from typing import Any, Self

import numpy as np
from scipy.sparse import csr_array, issparse

from somviewer.algorithms import TrainingOptions
from somviewer.errors import SomviewerError
from somviewer.progress import Progress
from somviewer.settings import parse_size
from somviewer.som.lattice import Lattice
from somviewer.som.matching import best_matches
from somviewer.som.spaces import space_for
from somviewer.som.training import train
from somviewer.util.arrays import Floats, Ints, Matrix, dense
from somviewer.util.parallel import serial_blas

_LARGEST_VALUE = 1e12  # sums of squares of larger values can overflow float32


class SOM:
    """A hexagonal self-organising map.

    `algorithm` is 'batch', 'som' (on-line), 'mmq', 'mmwq' or 'zipf', and `init` is 'linear' or
    'sample'. With `grow=False` every epoch shows every row to the full-size map. `as_printed`
    takes the papers' own median and Zipf rules, which do not order a map.
    """

    codebook_: Floats  # (rows * columns, dimensions); for 'zipf', rows that add up to 1
    positions_: Floats  # (rows * columns, 2); neighbouring cells are 1 apart
    mse_curve_: Floats  # before the first epoch and after each
    mse_: float
    topographic_error_: float

    def __init__(
        self,
        rows: int,
        columns: int,
        algorithm: str = TrainingOptions.algorithm,
        *,
        epochs: int = TrainingOptions.epochs,
        init: str = TrainingOptions.init,
        grow: bool = TrainingOptions.grow,
        as_printed: bool = TrainingOptions.as_printed,
        seed: int = TrainingOptions.seed,
    ) -> None:
        self.rows = rows
        self.columns = columns
        self.algorithm = algorithm
        self.epochs = epochs
        self.init = init
        self.grow = grow
        self.as_printed = as_printed
        self.seed = seed

    def fit(self, x: Any, progress: Progress | None = None) -> Self:
        """Train on a 2-D array or a SciPy sparse matrix."""
        progress = progress or Progress()
        lattice = Lattice(*parse_size((self.rows, self.columns)))
        options = TrainingOptions(
            self.algorithm,
            epochs=self.epochs,
            init=self.init,
            grow=self.grow,
            as_printed=self.as_printed,
            seed=self.seed,
        )
        space = space_for(self.algorithm)
        progress.begin("Training", options.epochs)
        with serial_blas():
            for last in train(space.points(_checked(x)), lattice, options, progress.check):
                progress.advance(len(last.curve) > 1)
        self.codebook_ = space.vectors(last.codebook)
        self.positions_ = lattice.positions
        self.mse_curve_ = np.array(last.curve)
        self.mse_ = last.curve[-1]
        self.topographic_error_ = last.topographic_error
        return self

    def predict(self, x: Any) -> Ints:
        """Each row's cell."""
        if not hasattr(self, "codebook_"):
            raise SomviewerError("This SOM is not trained yet: call fit first.")
        rows, space = _checked(x), space_for(self.algorithm)
        if rows.shape[1] != self.codebook_.shape[1]:
            raise SomviewerError(
                f"The SOM was trained on {self.codebook_.shape[1]} columns, not {rows.shape[1]}."
            )
        with serial_blas():
            neurons = dense(space.points(self.codebook_))
            return best_matches(space.points(rows), neurons).winners


def _checked(x: Any) -> Matrix:
    is_sparse = bool(issparse(x))
    try:
        with np.errstate(over="ignore"):
            rows: Matrix = (
                csr_array(x).astype(np.float32) if is_sparse else np.asarray(x, np.float32, "C")
            )
    except (TypeError, ValueError) as error:
        raise SomviewerError(f"The input must be a 2-D array of numbers: {error}") from None
    if rows.ndim != 2 or 0 in rows.shape:
        raise SomviewerError(f"The input must have rows and columns, not the shape {rows.shape}.")
    values = rows.ravel() if isinstance(rows, np.ndarray) else rows.data
    if values.size and not -_LARGEST_VALUE <= values.min() <= values.max() <= _LARGEST_VALUE:
        place = np.flatnonzero(~(np.abs(values) <= _LARGEST_VALUE))[0]
        if isinstance(rows, np.ndarray):
            row = place // rows.shape[1]
        else:
            row = np.searchsorted(rows.indptr, place, "right") - 1
        raise SomviewerError(
            f"The input's row {row} holds {values[place]}. "
            f"Values must be finite and within ±{_LARGEST_VALUE:g}."
        )
    return rows
