"""Winner search: one matrix product for each chunk of rows, with all neurons or the nearby ones."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from somviewer.util.arrays import (
    Floats,
    Ints,
    Lookup,
    Matrix,
    dense,
    members_of,
    spread,
    squared_norms,
)
from somviewer.util.parallel import chunks, in_order

_SCORES_PER_CHUNK, _MOST_SCORES = 400_000, 16_000_000
# Below these sizes, the exact search of 128 components was timed as about as fast.
_MANY_CELLS, _MANY_ROWS = 1500, 15_000
_PROBES = 4  # landmarks; three lose 1% in MSE, and four under half of that
_NEURONS_A_LANDMARK = 50  # that its place is worked out from
_ROUNDING = 1e-4  # of a squared length; well above that of a float32 product


@dataclass(frozen=True)
class Matches:
    winners: Ints
    errors: Floats  # squared distance to the winner
    runners_up: Ints  # the winners again, unless asked for

    @classmethod
    def joined(cls, parts: list["Matches"]) -> "Matches":
        return cls(
            np.concatenate([part.winners for part in parts]),
            np.concatenate([part.errors for part in parts]),
            np.concatenate([part.runners_up for part in parts]),
        )

    @property
    def mse(self) -> float:
        return float(self.errors.mean(dtype=np.float64))


class Matcher:
    """A codebook made ready for x·w − |w|²/2, which is largest for the nearest neuron w."""

    def __init__(self, codebook: Floats, dense_rows: bool) -> None:
        self.codebook = codebook
        self._centre = codebook.mean(0)  # float32 would drown data far from the origin in rounding
        self._columns = _columns_of(codebook - self._centre if dense_rows else codebook)

    def match(
        self, x: Lookup[Matrix], runners_up: bool = False, check: Callable[[], None] = lambda: None
    ) -> Matches:
        depth = 1 + runners_up

        def of_chunk(part: slice) -> Matches:
            check()
            rows = x[part]
            if isinstance(rows, np.ndarray):
                padded = _padded(rows, self._centre)
                best = _nearest(padded, squared_norms(padded[:, :-1]), self._columns, depth)[0]
                errors = squared_norms(rows - self.codebook[best[:, 0]])
            else:
                best, scores = _best(self.scores(rows), depth)
                errors = np.maximum(squared_norms(rows) - 2 * scores[:, 0], 0)
            return Matches(best[:, 0], errors, best[:, -1])

        size = min(
            2048,
            max(256, _SCORES_PER_CHUNK // len(self.codebook)),
            max(16, _MOST_SCORES // len(self.codebook)),
        )
        return Matches.joined(list(in_order(of_chunk, chunks(x.shape[0], size) or [slice(0)])))

    def scores(self, rows: Matrix) -> Floats:
        if isinstance(rows, np.ndarray):
            return _padded(rows, self._centre) @ self._columns
        scores: Floats = rows @ self._columns[:-1] + self._columns[-1]
        return scores


class NearbyMatcher:
    """Looks only among the neurons around a row's best landmarks.

    The landmarks start as a coarser map, and each neuron belongs to its nearest. So they follow
    the map's folds, which a search of the cells around a winner would not cross.
    """

    def __init__(self, codebook: Floats, check: Callable[[], None]) -> None:
        self.codebook, self._centre = codebook, codebook.mean(0)
        landmarks = codebook[spread(len(codebook), _landmarks_for(len(codebook)))]
        some = codebook[spread(len(codebook), _NEURONS_A_LANDMARK * len(landmarks))]
        for _ in range(2):
            landmarks = means(some, Matcher(landmarks, True).match(some, check=check).winners)
        used, owners = np.unique(
            Matcher(landmarks, True).match(codebook, check=check).winners, return_inverse=True
        )
        self._landmarks = Matcher(landmarks[used], True)
        self._members = members_of(owners, len(used))
        self._columns = [_columns_of(codebook[own] - self._centre) for own in self._members]

    def match(
        self, x: Matrix, runners_up: bool = False, check: Callable[[], None] = lambda: None
    ) -> Matches:
        assert isinstance(x, np.ndarray)
        padded, probes = _padded(x, self._centre), min(_PROBES, len(self._members))
        asked = np.vstack(
            [
                _best(self._landmarks.scores(x[p]), probes)[0]
                for p in chunks(len(x), 512) or [slice(0)]
            ]
        )
        depth, lengths = 1 + runners_up, squared_norms(padded[:, :-1])
        cells = np.zeros((asked.size, depth), np.int32)
        scores = np.full(cells.shape, -np.inf, np.float32)
        for members, columns, own in zip(
            self._members, self._columns, members_of(asked.ravel(), len(self._members)), strict=True
        ):
            check()
            for part in chunks(len(own), max(64, _SCORES_PER_CHUNK // len(members))):
                rows = own[part] // probes
                best, scores[own[part]] = _nearest(padded[rows], lengths[rows], columns, depth)
                cells[own[part]] = members[best]
        shape = len(x), probes * depth
        found = np.take_along_axis(cells.reshape(shape), _best(scores.reshape(shape), depth)[0], 1)
        winners = found[:, 0].copy()
        errors = np.empty(len(x), np.float32)
        for part in chunks(len(x), 2048):
            errors[part] = squared_norms(x[part] - self.codebook[winners[part]])
        return Matches(winners, errors, found[:, -1].copy())


def matcher_for(
    codebook: Floats,
    x: Lookup[Matrix],
    rows: int | None = None,
    check: Callable[[], None] = lambda: None,
) -> Matcher | NearbyMatcher:
    """To search for so many of these rows. It is exact unless that is clearly slower."""
    is_dense, cells = isinstance(x[:0], np.ndarray), len(codebook)
    count = x.shape[0] if rows is None else rows
    if is_dense and cells >= _MANY_CELLS and count >= max(_MANY_ROWS, 4 * _landmarks_for(cells)):
        return NearbyMatcher(codebook, check)
    return Matcher(codebook, is_dense)


def best_matches(
    x: Lookup[Matrix], codebook: Floats, check: Callable[[], None] = lambda: None
) -> Matches:
    """Exactly."""
    return Matcher(codebook, isinstance(x[:0], np.ndarray)).match(x, check=check)


def means(points: Matrix, clusters: Ints) -> Floats:
    """Of the clusters that have points, in their order."""
    clusters = np.unique(clusters, return_inverse=True)[1]
    shares = (1 / np.bincount(clusters)[clusters]).astype(np.float32)
    return dense(csr_array((shares, (clusters, np.arange(len(clusters))))) @ points)


def _landmarks_for(cells: int) -> int:
    return round(2 * math.sqrt(cells))


def _columns_of(neurons: Floats) -> Floats:
    columns = np.empty((neurons.shape[1] + 1, len(neurons)), np.float32)
    columns[:-1], columns[-1] = neurons.T, squared_norms(neurons) / -2
    return columns


def _padded(rows: Floats, centre: Floats) -> Floats:
    padded = np.empty((len(rows), len(centre) + 1), np.float32)
    np.subtract(rows, centre, out=padded[:, :-1])
    padded[:, -1] = 1
    return padded


def _nearest(padded: Floats, lengths: Floats, columns: Floats, count: int) -> tuple[Ints, Floats]:
    """Many equal rows pull several neurons onto themselves, and some BLAS kernels round by a row's
    place in its chunk. So that they share one winner, a row on a neuron is scored in float64."""
    best, scores = _best(padded @ columns, count)
    if len(on := np.flatnonzero(2 * scores[:, 0] > (1 - _ROUNDING) * lengths)):
        again = np.matmul(padded[on], columns, dtype=np.float64).astype(np.float32)
        best[on], scores[on] = _best(again, count)
    return best, scores


def _best(scores: Floats, count: int) -> tuple[Ints, Floats]:
    """Each row's highest, and their columns. It spoils the scores."""
    rows = np.arange(len(scores))
    columns = np.empty((len(rows), count), np.int32)
    values = np.empty((len(rows), count), np.float32)
    for rank in range(count):
        columns[:, rank] = best = scores.argmax(1)
        values[:, rank], scores[rows, best] = scores[rows, best], -np.inf
    return columns, values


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
