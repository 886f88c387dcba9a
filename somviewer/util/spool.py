"""A list of plain values that moves to a private temporary file once it is large."""

import marshal
from collections.abc import Iterator
from tempfile import TemporaryFile
from typing import IO, Any, Generic, Self, TypeVar

from somviewer.util.files import scratch_folder

Item = TypeVar("Item")

_HELD, _BATCH = 30_000_000, 500_000  # bytes, roughly; a small batch stays in the cache
_OVERHEAD = 300  # of an item in memory
_SAMPLE = 1000
_QUICKEST = 2  # of marshal's versions; later ones look for values that repeat


class Spool(Generic[Item]):
    def __init__(self) -> None:
        self.sample: list[Item] = []  # evenly spread: all the items, or 500 to 1,000 of them
        self._stride, self._count, self._size = 1, 0, 0
        self._held: list[Any] = []
        self._file: IO[bytes] | None = None
        self._batches: list[int] = []  # their sizes in the file

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._file:
            self._file.close()

    def __len__(self) -> int:
        return self._count

    def append(self, item: Item, size: int) -> None:
        if self._count % self._stride == 0:
            self.sample.append(item)
            if len(self.sample) > _SAMPLE:
                self.sample, self._stride = self.sample[::2], 2 * self._stride
        self._held.append(item)
        self._count += 1
        self._size += size + _OVERHEAD
        if self._size > (_BATCH if self._file else _HELD):
            self._file = self._file or TemporaryFile(dir=scratch_folder())  # noqa: SIM115 (closed on leaving)
            self._batches.append(self._file.write(marshal.dumps(self._held, _QUICKEST)))
            self._held, self._size = [], 0

    def __iter__(self) -> Iterator[Item]:
        if self._file:
            self._file.seek(0)
            for size in self._batches:
                yield from marshal.loads(self._file.read(size))
        yield from self._held
