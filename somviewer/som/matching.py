"""Winner search: one matrix product for each chunk of rows."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from somviewer.arrays import Floats, Ints, Matrix, dense, squared_norms
from somviewer.parallel import chunks, in_order

_SCORES_PER_CHUNK = 400_000


@dataclass(frozen=True)
class Matches:
    winners: Ints
    errors: Floats  # squared distance to the winner
    runners_up: Ints  # the winners again, unless asked for

    @property
    def mse(self) -> float:
        return float(self.errors.mean(dtype=np.float64))


def best_matches(
    x: Matrix,
    codebook: Floats,
    *,
    runners_up: bool = False,
    check: Callable[[], None] = lambda: None,
) -> Matches:
    score = _scorer(codebook, isinstance(x, np.ndarray))
    total = x.shape[0]
    first, errors = np.empty(total, np.int32), np.empty(total, np.float32)
    second = np.empty(total, np.int32) if runners_up else first

    def match(part: slice) -> None:
        rows = x[part]
        scores = score(rows)
        first[part] = winners = scores.argmax(1)
        won = np.arange(len(winners)), winners
        if isinstance(rows, np.ndarray):
            errors[part] = squared_norms(rows - codebook[winners])
        else:
            errors[part] = np.maximum(squared_norms(rows) - 2 * scores[won], 0)
        if runners_up:
            scores[won] = -np.inf
            second[part] = scores.argmax(1)

    size = min(2048, max(256, _SCORES_PER_CHUNK // len(codebook)))
    for _ in in_order(match, chunks(total, size)):
        check()
    return Matches(first, errors, second)


def _scorer(codebook: Floats, is_dense: bool) -> Callable[[Matrix], Floats]:
    """x·w − |w|²/2 for each neuron w: the largest belongs to the nearest."""
    if not is_dense:
        columns, halves = np.ascontiguousarray(codebook.T), squared_norms(codebook) / 2
        return lambda rows: rows @ columns - halves

    centre = codebook.mean(0)  # float32 would drown data far from the origin in rounding
    centred = codebook - centre
    extended = np.column_stack([centred, squared_norms(centred) / -2])

    def score(rows: Matrix) -> Floats:
        padded = np.empty((rows.shape[0], extended.shape[1]), np.float32)
        np.subtract(dense(rows), centre, out=padded[:, :-1])
        padded[:, -1] = 1
        return padded @ extended.T

    return score
