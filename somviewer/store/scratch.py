"""Arrays that are being worked on. A small one stays in memory, and a large one goes to disk.

The files are private and nameless, and go when nothing refers to them or the process ends.
"""

import math
import threading
import weakref
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from tempfile import TemporaryFile
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import DTypeLike, NDArray
from scipy.sparse import vstack

from somviewer.errors import SomviewerError
from somviewer.store.rows import DiskArray, SparseRows
from somviewer.util.arrays import Ints, Lookup, Sparse, offsets
from somviewer.util.files import scratch_folder
from somviewer.util.parallel import chunks, in_order

HELD = 64_000_000  # bytes of one array
_BLOCK = 32_000_000  # bytes; so many rows have long runs in any layout


class ScratchArray(DiskArray):
    def __init__(self, shape: tuple[int, ...], dtype: DTypeLike) -> None:
        super().__init__(shape, np.dtype(dtype))
        self._lock = threading.Lock()
        with _room():
            self._file = TemporaryFile(buffering=0, dir=scratch_folder())  # noqa: SIM115
        weakref.finalize(self, self._file.close)

    def read_spans(self, starts: Ints, stops: Ints, into: memoryview) -> None:
        done = 0
        with self._lock:
            for start, length in zip(starts.tolist(), (stops - starts).tolist(), strict=True):
                self._file.seek(start)
                self._file.readinto(into[done : done + length])
                done += length

    def append(self, rows: NDArray[Any]) -> None:
        first, self.shape = self.shape[0], (self.shape[0] + len(rows), *self.shape[1:])
        self[first:] = rows

    def __setitem__(self, rows: slice | Ints, values: NDArray[Any]) -> None:
        if isinstance(rows, slice):
            firsts, places = np.zeros(1, int), np.array([rows.start or 0])
        else:
            if (np.diff(rows) < 0).any():
                order = np.argsort(rows, kind="stable")
                rows, values = rows[order], values[order]
            firsts = np.flatnonzero(np.diff(rows, prepend=-2) != 1)
            places = rows[firsts].astype(np.int64)
        data = np.ascontiguousarray(values, self.dtype).reshape(-1).view(np.uint8).data
        bounds = [*(firsts * self.row_bytes).tolist(), len(data)]
        with self._lock, _room():
            for at, place in enumerate((places * self.row_bytes).tolist()):
                self._file.seek(place)
                rest = data[bounds[at] : bounds[at + 1]]
                while rest:
                    rest = rest[self._file.write(rest) :]


class Arranged:
    """Rows that lie on disk in another order than their own, so that like ones are together."""

    def __init__(self, array: ScratchArray, places: Ints) -> None:
        self._array, self._places, self.shape = array, places, array.shape

    def __getitem__(self, rows: slice | Ints, /) -> NDArray[Any]:
        return self._array[self._places[rows]]

    def __setitem__(self, rows: slice | Ints, values: NDArray[Any]) -> None:
        self._array[self._places[rows]] = values


Scratch: TypeAlias = NDArray[Any] | ScratchArray | Arranged


def allocate(shape: tuple[int, ...], dtype: DTypeLike, places: Ints | None = None) -> Scratch:
    """Every row must be written before it is read. `places` say where each is to lie on disk."""
    if math.prod(shape) * np.dtype(dtype).itemsize <= HELD:
        return np.empty(shape, dtype)
    array = ScratchArray(shape, dtype)
    return array if places is None else Arranged(array, places)


def copied(
    source: Lookup[NDArray[Any]], places: Ints | None = None, order: Ints | None = None
) -> Scratch:
    """`order` is the one in which the source is quickest to read, if not its own."""
    if isinstance(source, np.ndarray):
        return source
    blank = source[:0]
    target = allocate(source.shape, blank.dtype, places)

    def copy(part: slice) -> None:
        rows = part if order is None else order[part]
        target[rows] = source[rows]

    size = _BLOCK // max(1, math.prod(blank.shape[1:]) * blank.itemsize)
    list(in_order(copy, chunks(source.shape[0], size)))
    return target


class SparseShelf:
    """Takes a sparse matrix's rows in, block by block."""

    def __init__(self, unit: float = 1, kind: DTypeLike = np.float32) -> None:
        """On disk, the values are of that kind and count in that unit."""
        self._unit, self._kind = unit, kind
        self._held: list[Sparse] = []
        self._sizes: list[Ints] = []
        self._files: tuple[ScratchArray, ScratchArray] | None = None
        self._bytes = self._width = 0

    def put(self, block: Sparse) -> None:
        self._held.append(block)
        self._bytes, self._width = self._bytes + 8 * block.nnz, block.shape[1]
        if self._bytes > 2 * HELD:
            self._files = self._files or (
                ScratchArray((0,), np.int32),
                ScratchArray((0,), self._kind),
            )
            for own in self._held:
                self._files[0].append(own.indices)
                self._files[1].append(own.data if self._unit == 1 else own.data / self._unit)
                self._sizes.append(np.diff(own.indptr))
            self._held = []

    def matrix(self) -> "Sparse | SparseRows":
        if not self._files:
            return self._held[0] if len(self._held) == 1 else vstack(self._held, format="csr")
        starts = offsets(np.concatenate(self._sizes))
        narrow = starts.astype(np.int32) if starts[-1] < 2**31 else starts
        return SparseRows(narrow, *self._files, self._width, self._unit)


def shelved(
    blocks: Iterable[Sparse], unit: float = 1, kind: DTypeLike = np.float32
) -> "Sparse | SparseRows":
    shelf = SparseShelf(unit, kind)
    for block in blocks:
        shelf.put(block)
    return shelf.matrix()


@contextmanager
def _room() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise SomviewerError(
            f"The working files cannot be kept in {scratch_folder()}: {error.strerror}."
        ) from error
