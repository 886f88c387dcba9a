"""Texts by terms, in memory or on disk."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

import numpy as np
from scipy.sparse import csr_array, vstack

from somviewer.store.rows import SparseRows
from somviewer.store.scratch import SparseShelf
from somviewer.util.arrays import Flags, Ints, Sparse, even_parts

_AT_ONCE = 1_000_000  # pairs of a text and a term


@dataclass(frozen=True)
class Counts:
    every: Sparse  # all terms: what the search sees
    repeated: Sparse  # those of them that stand in boilerplate or asides

    @cached_property
    def own(self) -> Sparse:
        """What shapes the maps."""
        return self.every - self.repeated if self.repeated.nnz else self.every

    @property
    def shape(self) -> tuple[int, int]:
        return self.every.shape

    @property
    def has_words(self) -> Flags:
        return np.diff(self.every.indptr) > 0

    def __getitem__(self, rows: slice | Ints) -> "Counts":
        if isinstance(rows, slice) and rows == slice(None):
            return self
        return Counts(self.every[rows], self.repeated[rows])

    def widened(self, terms: int) -> "Counts":
        parts = self.every, self.repeated
        return Counts(
            *(csr_array((m.data, m.indices, m.indptr), (m.shape[0], terms)) for m in parts)
        )

    @classmethod
    def joined(cls, parts: Sequence["Counts"]) -> "Counts":
        every, repeated = [part.every for part in parts], [part.repeated for part in parts]
        return cls(vstack(every, format="csr"), vstack(repeated, format="csr"))


@dataclass(frozen=True, eq=False)
class StoredCounts:
    every: "Sparse | SparseRows"
    repeated: "Sparse | SparseRows"

    @property
    def shape(self) -> tuple[int, int]:
        return self.every.shape

    @property
    def has_words(self) -> Flags:
        return np.diff(self.every.indptr) > 0

    def __getitem__(self, rows: slice | Ints, /) -> Counts:
        return Counts(self.every[rows], self.repeated[rows])


AllCounts: TypeAlias = Counts | StoredCounts  # a whole collection's


def parts_of(counts: AllCounts) -> list[slice]:
    """Stretches of rows that are small enough to work on."""
    return even_parts(counts.every.indptr, _AT_ONCE)


def collected(blocks: Iterable[Counts]) -> AllCounts:
    shelves = SparseShelf(), SparseShelf()
    for block in blocks:
        shelves[0].put(block.every)
        shelves[1].put(block.repeated)
    every, repeated = (shelf.matrix() for shelf in shelves)
    if isinstance(every, SparseRows) or isinstance(repeated, SparseRows):
        return StoredCounts(every, repeated)
    return Counts(every, repeated)
