"""A file's values and arrays, each checked before anything indexes with it."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from somviewer.errors import SomviewerError
from somviewer.store.arrays import StoredArray
from somviewer.store.rows import SparseRows
from somviewer.util.arrays import Floats, Ints


@dataclass(frozen=True)
class Parts:
    """In a shape, None is any length."""

    properties: Mapping[str, Any]
    arrays: Mapping[str, StoredArray | NDArray[Any]]
    broken: Callable[[], SomviewerError]

    def unread(self, name: str, kinds: str, *shape: int | None) -> StoredArray | NDArray[Any]:
        array = self.arrays[name]
        fits = all(want in (None, got) for want, got in zip(shape, array.shape, strict=True))
        require(fits and array.dtype.kind in kinds, name)
        return array

    def array(self, name: str, kinds: str, *shape: int | None) -> NDArray[Any]:
        return self.unread(name, kinds, *shape)[:]

    def floats(self, name: str, *shape: int | None) -> Floats:
        return self.array(name, "f", *shape).astype(np.float32, copy=False)

    def indices(self, name: str, length: int | None, stop: int, start: int = 0) -> Ints:
        return self.within(self.array(name, "i", length), stop, start)

    def starts(self, name: str, runs: int, total: int) -> Ints:
        """Of runs that lie end to end."""
        starts = self.array(name, "i", runs + 1)
        require(starts[0] == 0 and starts[-1] == total and bool((np.diff(starts) >= 0).all()), name)
        return starts

    def within(self, indices: Ints, stop: int, start: int = 0) -> Ints:
        if indices.size and not start <= indices.min() <= indices.max() < stop:
            raise self.broken()
        return indices.astype(np.int32) if indices.dtype.kind == "u" else indices

    def strings(self, name: str, length: int | None = None) -> list[str]:
        values = list(self.properties[name])
        require(length in (None, len(values)) and set(map(type, values)) <= {str}, name)
        return values

    def sparse(self, name: str, shape: tuple[int, int], unit: float = 1) -> SparseRows:
        """Its values count in `unit`s."""
        columns = self.unread(f"{name}.columns", "iu", None)
        values = self.unread(f"{name}.values", "iu", *columns.shape)
        starts = self.starts(f"{name}.starts", shape[0], columns.shape[0])
        return SparseRows(starts, columns, values, shape[1], unit, self.within)


@contextmanager
def checked(broken: Callable[[], SomviewerError]) -> Iterator[None]:
    """Parts that do not fit together mean that the file is damaged."""
    try:
        yield
    except (LookupError, TypeError, ValueError) as error:
        raise broken() from error


def require(condition: bool, name: str) -> None:
    if not condition:
        raise ValueError(f"{name} does not fit the rest of the map")
