"""Winner search: one matrix product for each chunk of rows."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from somviewer.util.arrays import Floats, Ints, Matrix, squared_norms
from somviewer.util.parallel import chunks, in_order

_SCORES_PER_CHUNK = 400_000


@dataclass(frozen=True)
class Matches:
    winners: Ints
    errors: Floats  # squared distance to the winner
    runners_up: Ints  # the winners again, unless asked for

    @classmethod
    def joined(cls, parts: list["Matches"]) -> "Matches":
        return cls(
            *map(
                np.concatenate,
                zip(*((p.winners, p.errors, p.runners_up) for p in parts), strict=True),
            )
        )

    @property
    def mse(self) -> float:
        return float(self.errors.mean(dtype=np.float64))


class Matcher:
    """A codebook made ready for x·w − |w|²/2, which is largest for the nearest neuron w."""

    def __init__(self, codebook: Floats, dense_rows: bool) -> None:
        self.codebook = codebook
        self._centre = codebook.mean(0)  # float32 would drown data far from the origin in rounding
        shifted = codebook - self._centre if dense_rows else codebook
        self._columns = np.empty((codebook.shape[1] + 1, len(codebook)), np.float32)
        self._columns[:-1], self._columns[-1] = shifted.T, squared_norms(shifted) / -2

    def match(
        self, x: Matrix, runners_up: bool = False, check: Callable[[], None] = lambda: None
    ) -> Matches:
        def of_chunk(part: slice) -> Matches:
            check()
            rows = x[part]
            scores = self._scores(rows)
            winners = second = scores.argmax(1).astype(np.int32)
            won = np.arange(len(winners)), winners
            if isinstance(rows, np.ndarray):
                errors = squared_norms(rows - self.codebook[winners])
            else:
                errors = np.maximum(squared_norms(rows) - 2 * scores[won], 0)
            if runners_up:
                scores[won] = -np.inf
                second = scores.argmax(1).astype(np.int32)
            return Matches(winners, errors, second)

        size = min(2048, max(256, _SCORES_PER_CHUNK // len(self.codebook)))
        return Matches.joined(list(in_order(of_chunk, chunks(x.shape[0], size) or [slice(0)])))

    def _scores(self, rows: Matrix) -> Floats:
        if isinstance(rows, np.ndarray):
            padded = np.empty((len(rows), len(self._columns)), np.float32)
            np.subtract(rows, self._centre, out=padded[:, :-1])
            padded[:, -1] = 1
            return padded @ self._columns
        scores: Floats = rows @ self._columns[:-1] + self._columns[-1]
        return scores


def best_matches(x: Matrix, codebook: Floats, check: Callable[[], None] = lambda: None) -> Matches:
    return Matcher(codebook, isinstance(x, np.ndarray)).match(x, check=check)


def distances(x: Matrix, codebook: Floats) -> Floats:
    """From each row to each neuron. Small ones would be lost in float32 sums of squares."""
    centre = codebook.mean(0, np.float64) * isinstance(x, np.ndarray)
    neurons = codebook - centre
    lengths, result = squared_norms(neurons), np.empty((x.shape[0], len(codebook)), np.float32)

    def fill(part: slice) -> None:
        rows = x[part] - centre if isinstance(x, np.ndarray) else x[part].astype(np.float64)
        squares = (rows * rows).sum(1)[:, None] - 2 * (rows @ neurons.T) + lengths
        result[part] = np.sqrt(np.maximum(squares, 0))

    list(in_order(fill, chunks(x.shape[0], 512)))
    return result
