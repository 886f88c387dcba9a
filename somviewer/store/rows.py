"""Arrays and sparse matrices whose rows lie on disk, and are read in as few spans as possible."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from somviewer.util.arrays import Ints, Sparse, offsets, ranges
from somviewer.util.parallel import chunks

_WINDOW = 1 << 24  # bytes that are read at a time, at most
_GAP = 8192  # bytes; reading past so many costs no more than another seek


class DiskArray(ABC):
    def __init__(self, shape: tuple[int, ...], dtype: np.dtype[Any]) -> None:
        self.shape, self.dtype = shape, dtype
        self.row_bytes = max(1, math.prod(shape[1:]) * dtype.itemsize)

    @abstractmethod
    def read_spans(self, starts: Ints, stops: Ints, into: memoryview) -> None:
        """Ascending ranges of bytes, end to end."""

    def __getitem__(self, rows: slice | Ints, /) -> NDArray[Any]:
        if not isinstance(rows, slice):
            return self.runs(rows, rows + 1)
        start, stop, step = rows.indices(self.shape[0])
        if step != 1:
            return self[np.arange(start, stop, step)]
        result = np.empty((max(0, stop - start), *self.shape[1:]), self.dtype)
        for part in chunks(len(result), max(1, _WINDOW // self.row_bytes)):
            self._fill(result[part], np.array([start + part.start]), np.array([start + part.stop]))
        return result

    def runs(self, starts: Ints, stops: Ints) -> NDArray[Any]:
        """These ranges of rows, end to end. They may repeat, but not overlap otherwise."""
        if len(starts) and np.array_equal(starts[1:], stops[:-1]):
            return self[int(starts[0]) : int(stops[-1])]
        bounds = offsets(stops - starts)
        result = np.empty((bounds[-1], *self.shape[1:]), self.dtype)
        order = np.argsort(starts, kind="stable")
        order = order[stops[order] > starts[order]]
        windows = np.flatnonzero(np.diff(starts[order] // max(1, _WINDOW // self.row_bytes))) + 1
        for low, high in pairwise([0, *windows.tolist(), len(order)] if len(order) else []):
            own = order[low:high]
            firsts, ends = starts[own].astype(np.int64), stops[own].astype(np.int64)
            opens = np.append(True, (firsts[1:] - ends[:-1]) * self.row_bytes > _GAP)
            lows, highs = firsts[opens], ends[np.roll(opens, -1)]
            spans = offsets(highs - lows)
            buffer = np.empty((spans[-1], *self.shape[1:]), self.dtype)
            self._fill(buffer, lows, highs)
            shifts = (spans[:-1] - lows)[np.cumsum(opens) - 1]
            if len(result) == len(starts) == len(order):
                result[own] = buffer[firsts + shifts]
            else:
                _copy_runs(buffer, firsts + shifts, result, bounds[own], ends - firsts)
        return result

    def _fill(self, target: NDArray[Any], starts: Ints, stops: Ints) -> None:
        if target.size:
            into = target.reshape(-1).view(np.uint8).data
            self.read_spans(starts * self.row_bytes, stops * self.row_bytes, into)


@dataclass(frozen=True, eq=False)
class SparseRows:
    indptr: Ints  # where each row starts, then the total
    columns: DiskArray | NDArray[Any]
    values: DiskArray | NDArray[Any]
    width: int
    unit: float = 1  # of the values
    checked: Callable[[Ints, int], Ints] = lambda columns, _: columns  # against the width

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.indptr) - 1, self.width

    @property
    def nnz(self) -> int:
        return int(self.indptr[-1])

    def __getitem__(self, rows: slice | Ints, /) -> Sparse:
        starts, stops = self.indptr[:-1][rows], self.indptr[1:][rows]
        columns, values = (
            each.runs(starts, stops) if isinstance(each, DiskArray) else each[ranges(starts, stops)]
            for each in (self.columns, self.values)
        )
        bounds = offsets(stops - starts)
        return csr_array(
            (
                np.multiply(values, np.float32(self.unit), dtype=np.float32),
                self.checked(columns, self.width).astype(np.int32, copy=False),
                bounds.astype(np.int32 if bounds[-1] < 2**31 else np.int64),
            ),
            (len(starts), self.width),
        )


def _copy_runs(
    source: NDArray[Any], starts: Ints, target: NDArray[Any], places: Ints, lengths: Ints
) -> None:
    if lengths.mean() < 200:  # then a slice costs more than its indices
        target[ranges(places, places + lengths)] = source[ranges(starts, starts + lengths)]
        return
    for start, place, length in zip(
        starts.tolist(), places.tolist(), lengths.tolist(), strict=True
    ):
        target[place : place + length] = source[start : start + length]
