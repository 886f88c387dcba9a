"""Names for the kinds of arrays that the packages pass around, and ragged-array helpers."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise, starmap
from typing import Any, Generic, Protocol, TypeAlias, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csr_array

Floats: TypeAlias = NDArray[np.floating[Any]]
Ints: TypeAlias = NDArray[np.integer[Any]]
Flags: TypeAlias = NDArray[np.bool_]
Sparse: TypeAlias = "csr_array[Any, tuple[int, int]]"
Matrix: TypeAlias = "Floats | Sparse"


_Rows = TypeVar("_Rows", covariant=True)

FIXED_POINT = 2**15  # values within ±1 are kept to 1 / FIXED_POINT, and so fit in two bytes


class Lookup(Protocol[_Rows]):
    """Rows that may lie on disk. `[:]` gives all of them."""

    @property
    def shape(self) -> tuple[int, ...]: ...
    def __getitem__(self, rows: slice | Ints, /) -> _Rows: ...


@dataclass(frozen=True)
class Lazy(Generic[_Rows]):
    """Rows that are made whenever they are asked for."""

    shape: tuple[int, ...]
    read: Callable[[Ints], _Rows]

    def __getitem__(self, rows: slice | Ints, /) -> _Rows:
        return self.read(
            np.arange(*rows.indices(self.shape[0])) if isinstance(rows, slice) else rows
        )


def chosen_from(source: Lookup[_Rows], rows: Ints) -> Lookup[_Rows]:
    """Some rows, which are not read until they are asked for."""
    return Lazy((len(rows), *source.shape[1:]), lambda some: source[rows[some]])


def stacked(first: Lookup[Any], second: Lookup[Any]) -> Lookup[Any]:
    """The rows of one and then of the other, which are not read until they are asked for."""
    count = first.shape[0]

    def read(rows: Ints) -> NDArray[Any]:
        result = np.empty((len(rows), *second.shape[1:]), second[:0].dtype)
        result[rows < count] = first[rows[rows < count]]
        result[rows >= count] = second[rows[rows >= count] - count]
        return result

    return Lazy((count + second.shape[0], *second.shape[1:]), read) if count else second


def round_to_fixed_point(values: Floats) -> Floats:
    """In place, so that a map behaves the same before and after it is saved."""
    values *= FIXED_POINT
    np.rint(values, out=values).clip(-FIXED_POINT, FIXED_POINT - 1, out=values)
    values /= FIXED_POINT
    return values


def dense(x: Matrix) -> Floats:
    return x if isinstance(x, np.ndarray) else x.toarray()


def row_sums(x: Sparse) -> Floats:
    return np.asarray(x.sum(1), np.float32)


def squared_norms(x: Matrix) -> Floats:
    norms: Floats = np.einsum("ij,ij->i", x, x) if isinstance(x, np.ndarray) else row_sums(x * x)
    return norms


def sums_by(groups: Ints, values: Floats, count: int) -> Floats:
    """The sum of the values in each of `count` groups. Group -1 is left out."""
    return np.bincount(groups + 1, values, count + 1)[1:].astype(np.float32)


def with_values(x: Sparse, values: Floats) -> Sparse:
    """Other values in the places of `x`'s."""
    return csr_array((values, x.indices, x.indptr), shape=x.shape)


def scale_rows(x: Sparse, divisors: Floats) -> Sparse:
    """Each row divided by its divisor; rows of zeros stay so."""
    data = x.data / np.repeat(np.where(divisors > 0, divisors, 1), np.diff(x.indptr))
    return with_values(x, data.astype(np.float32))


def unit_sparse_rows(x: Sparse) -> Sparse:
    return scale_rows(x, np.sqrt(squared_norms(x)))


def unit_rows(x: Floats) -> Floats:
    """Rows scaled to length 1; rows that are zero but for rounding become zero."""
    lengths = np.sqrt(squared_norms(x))
    scaled: Floats = x / np.where(lengths > 1e-5, lengths, np.inf)[:, None]
    return scaled.astype(np.float32, copy=False)


def offsets(lengths: Ints | Flags) -> Ints:
    """Where each of several runs starts when they are laid end to end, then the total."""
    return np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])


def ranges(starts: Ints, stops: Ints) -> Ints:
    """The numbers of all these ranges, end to end."""
    bounds = offsets(stops - starts)
    return np.repeat(starts - bounds[:-1], stops - starts) + np.arange(bounds[-1])


def even_parts(starts: Ints, size: int) -> list[slice]:
    """Of runs that start there and lie end to end: slices that hold about `size` items each."""
    cuts = np.searchsorted(starts, np.arange(size, starts[-1], size))
    return list(starmap(slice, pairwise(ascending(0, cuts, len(starts) - 1).tolist())))


def sizes_of(groups: Ints, count: int) -> Ints:
    """How many items each of `count` groups has. Group -1 is left out."""
    return np.bincount(groups + 1, minlength=count + 1)[1:]


def grouped(groups: Ints, count: int) -> tuple[Ints, Ints]:
    """The items sorted by group, and where each group starts. Group -1 comes before them all."""
    if count < 2**15:  # numpy sorts such numbers in one pass
        order = np.argsort(groups.astype(np.int16), kind="stable")
    else:  # a plain sort is several times as fast as argsort
        order = groups.astype(np.int64) << 32
        order |= np.arange(len(groups), dtype=np.int32)
        order.sort()
        order &= 2**32 - 1
    return order, np.cumsum(np.bincount(groups + 1, minlength=count + 1))


def members_of(groups: Ints, count: int) -> list[Ints]:
    """Each group's items, ascending. Group -1 is left out."""
    order, starts = grouped(groups, count)
    return np.split(order, starts[:-1])[1:]


def tally(rows: Ints, columns: Ints, shape: tuple[int, int]) -> Sparse:
    """How often each (row, column) pair occurs."""
    keys = rows.astype(np.int64) << 32
    keys |= columns
    keys.sort()
    firsts = np.flatnonzero(np.diff(keys, prepend=-1))
    counts, keys = np.diff(firsts, append=len(keys)).astype(np.float32), keys[firsts]
    starts = np.searchsorted(keys, np.arange(shape[0] + 1) << 32).astype(np.int32)
    return csr_array((counts, keys.astype(np.int32), starts), shape=shape)


def ascending(*parts: ArrayLike) -> Ints:
    """Their distinct whole numbers. `np.unique` hashes them, which takes 100 times as long."""
    arrays = [np.ravel(part) for part in parts]
    values: Ints = np.concatenate([each for each in arrays if len(each)] or [np.zeros(0, int)])
    values.sort()
    return values.compress(np.append(True, values[1:] != values[:-1])[: len(values)])


def excluding(values: ArrayLike, others: ArrayLike) -> Ints:
    """As `ascending`, but for the others."""
    own = ascending(values)
    return own[~np.isin(own, others)]


def distinct(values: Ints) -> Ints:
    """In the order of their first appearance."""
    return values[np.sort(np.unique(values, return_index=True)[1])]


def every_nth(count: int, most: int) -> slice:
    """An even sample of fewer than `most` out of `count` items; all, if they are so few."""
    return slice(None, None, 1 + count // most)


def spread(count: int, most: int) -> Ints:
    """An even sample of `most` out of `count` items; all, if they are so few."""
    return np.arange(min(count, most)) * count // max(1, min(count, most))


def largest(values: Floats, count: int) -> Ints:
    """Indices of the largest values, largest first; of equal values the earliest comes first."""
    if not 0 < count < len(values):
        return np.argsort(-values, kind="stable")[:count]
    # The bar of a sample is no higher than that of all, and much quicker to find.
    sample = values[:: max(1, min(16, len(values) // (8 * count)))]
    bar = np.sort(sample)[-count]
    candidates = np.flatnonzero(values > bar)
    if len(candidates) < count:
        candidates = np.append(candidates, np.flatnonzero(values == bar)[:count])
    return candidates[np.argsort(-values[candidates], kind="stable")[:count]]
