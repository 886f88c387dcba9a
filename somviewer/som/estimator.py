"""`SOM`: the algorithms on plain arrays.

It keeps scikit-learn's conventions without needing it. Its checks look for certain words in the
errors, such as 'Reshape your data'.
"""

import sys
from dataclasses import fields
from inspect import signature
from typing import Any, Self

import numpy as np
from scipy.sparse import csr_array, issparse

from somviewer.algorithms import ALGORITHMS, Span, TrainingOptions
from somviewer.errors import SomviewerError, check_choice
from somviewer.progress import Progress
from somviewer.settings import parse_size
from somviewer.som.lattice import Lattice
from somviewer.som.matching import best_matches, distances
from somviewer.som.spaces import space_for
from somviewer.som.training import train
from somviewer.util.arrays import Floats, Ints, Matrix, dense
from somviewer.util.parallel import serial_blas

_LARGEST_VALUE = 1e12  # sums of squares of larger values can overflow float32


class SOM:
    """A self-organising map, and a scikit-learn estimator. Every `y` is ignored.

    `algorithm` is 'batch', 'som' (on-line), 'mmq', 'mmwq' or 'zipf'; `init`, 'linear' or 'sample';
    `lattice`, 'hexagonal' or 'rectangular'; and `neighbourhood`, 'gaussian' or 'bubble'. `radius`
    and `learning_rate` are the values of the first and the last epoch, or None for automatic.
    With a `radius`, or with `grow=False`, every epoch shows every row to the full-size map.
    `as_printed` takes the papers' own median and Zipf rules, which do not order a map.
    """

    codebook_: Floats  # (rows * columns, dimensions); for 'zipf', rows that add up to 1
    positions_: Floats  # (rows * columns, 2); neighbouring cells are 1 apart
    labels_: Ints  # each training row's cell
    mse_curve_: Floats  # before the first epoch and after each
    mse_: float
    topographic_error_: float
    n_features_in_: int

    def __init__(
        self,
        rows: int = 10,
        columns: int = 10,
        algorithm: str = TrainingOptions.algorithm,
        *,
        epochs: int = TrainingOptions.epochs,
        init: str = TrainingOptions.init,
        grow: bool = TrainingOptions.grow,
        as_printed: bool = TrainingOptions.as_printed,
        seed: int = TrainingOptions.seed,
        radius: Span | None = TrainingOptions.radius,
        learning_rate: Span | None = TrainingOptions.learning_rate,
        lattice: str = TrainingOptions.lattice,
        neighbourhood: str = TrainingOptions.neighbourhood,
    ) -> None:
        self.rows = rows
        self.columns = columns
        self.algorithm = algorithm
        self.epochs = epochs
        self.init = init
        self.grow = grow
        self.as_printed = as_printed
        self.seed = seed
        self.radius = radius
        self.learning_rate = learning_rate
        self.lattice = lattice
        self.neighbourhood = neighbourhood

    def fit(self, X: Any, y: object = None, *, progress: Progress | None = None) -> Self:
        """Train on a 2-D array or a SciPy sparse matrix."""
        progress = progress or Progress()
        options = TrainingOptions(
            **{f.name: getattr(self, f.name) for f in fields(TrainingOptions)}
        )
        lattice = Lattice(*parse_size((self.rows, self.columns)), options.lattice)
        space = space_for(self.algorithm)
        progress.begin("Training", options.epochs)
        with serial_blas():
            for last in train(space.points(_checked(X)), lattice, options, progress.check):
                progress.advance(len(last.curve) > 1)
        self._space = space
        self.codebook_ = space.vectors(last.codebook)
        self.positions_ = lattice.positions
        self.labels_ = last.matches.winners
        self.mse_curve_ = np.array(last.curve)
        self.mse_ = last.curve[-1]
        self.topographic_error_ = last.topographic_error
        self.n_features_in_ = last.codebook.shape[1]
        return self

    def predict(self, X: Any) -> Ints:
        """Each row's cell."""
        with serial_blas():
            return best_matches(*self._points_and_neurons(X)).winners

    def transform(self, X: Any) -> Floats:
        """Each row's distance to each neuron; for 'zipf', that between the square roots."""
        with serial_blas():
            return distances(*self._points_and_neurons(X))

    def score(self, X: Any, y: object = None) -> float:
        """Minus the mean squared distance to the winners, so that more is better."""
        with serial_blas():
            return -best_matches(*self._points_and_neurons(X)).mse

    def fit_predict(self, X: Any, y: object = None, *, progress: Progress | None = None) -> Ints:
        return self.fit(X, progress=progress).labels_

    def fit_transform(
        self, X: Any, y: object = None, *, progress: Progress | None = None
    ) -> Floats:
        return self.fit(X, progress=progress).transform(X)

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {name: getattr(self, name) for name in signature(type(self)).parameters}

    def set_params(self, **params: Any) -> Self:
        for name in params:
            check_choice("A parameter", name, self.get_params())
        vars(self).update(params)
        return self

    def __repr__(self) -> str:
        changed = (
            f"{name}={getattr(self, name)!r}"
            for name, parameter in signature(type(self)).parameters.items()
            if repr(getattr(self, name)) != repr(parameter.default)
        )
        return f"{type(self).__name__}({', '.join(changed)})"

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import InputTags, Tags, TargetTags, TransformerTags

        chosen = ALGORITHMS.get(self.algorithm)
        return Tags(
            estimator_type="clusterer",
            target_tags=TargetTags(required=False),
            transformer_tags=TransformerTags(preserves_dtype=["float32"]),
            input_tags=InputTags(sparse=True, positive_only=bool(chosen and chosen.distributions)),
        )

    def _points_and_neurons(self, x: Any) -> tuple[Matrix, Floats]:
        if not hasattr(self, "codebook_"):
            raise _not_fitted()("This SOM is not trained yet: call fit first.")
        rows = _checked(x)
        if rows.shape[1] != self.n_features_in_:
            raise SomviewerError(
                f"X has {rows.shape[1]} features, but SOM is expecting {self.n_features_in_} "
                "features as input."
            )
        return self._space.points(rows), dense(self._space.points(self.codebook_))


class _NotNumbers(SomviewerError, TypeError):
    """scikit-learn expects a TypeError."""


def _not_fitted() -> type[SomviewerError]:
    """Also scikit-learn's own error, for a program that has loaded it and so could catch it."""
    if exceptions := sys.modules.get("sklearn.exceptions"):
        return type("NotFittedError", (SomviewerError, exceptions.NotFittedError), {})
    return SomviewerError


def _checked(x: Any) -> Matrix:
    is_sparse = bool(issparse(x))
    try:
        given = csr_array(x) if is_sparse else np.asarray(x)
        if given.dtype.kind == "c":
            raise TypeError("Complex data not supported.")
        with np.errstate(over="ignore"):
            rows: Matrix = (
                np.asarray(given, np.float32, "C")
                if isinstance(given, np.ndarray)
                else given.astype(np.float32)
            )
    except (TypeError, ValueError) as error:
        raise _NotNumbers(f"The input must be a 2-D array of numbers: {error}") from None
    if rows.ndim != 2:
        raise SomviewerError(
            f"The input has the shape {rows.shape}. Reshape your data into rows and columns."
        )
    if 0 in rows.shape:
        raise SomviewerError(
            f"The input has 0 {'feature' if rows.shape[0] else 'sample'}(s) (shape={rows.shape}) "
            "while a minimum of 1 is required."
        )
    values = rows.ravel() if isinstance(rows, np.ndarray) else rows.data
    if values.size and not -_LARGEST_VALUE <= values.min() <= values.max() <= _LARGEST_VALUE:
        place = np.flatnonzero(~(np.abs(values) <= _LARGEST_VALUE))[0]
        if isinstance(rows, np.ndarray):
            row = place // rows.shape[1]
        else:
            row = np.searchsorted(rows.indptr, place, "right") - 1
        raise SomviewerError(
            f"The input's row {row} holds {values[place]}. "
            f"Values must not be NaN, and must lie within ±{_LARGEST_VALUE:g}."
        )
    return rows
