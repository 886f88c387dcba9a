"""What the compiled, sequential rules share: the compiler, the neighbourhood and the winner."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple, TypeVar, cast

import numba
import numpy as np

from somviewer.som.lattice import in_bubble
from somviewer.som.schedule import Step
from somviewer.util.arrays import Floats, Ints

Function = TypeVar("Function", bound=Callable[..., Any])

signed = cast(Callable[[Any], int], np.int64)  # numba's int() keeps a narrow or unsigned type

FULL_WEIGHT = 64  # weights are whole numbers, so that running sums of them stay exact


def kernel(function: Function, **options: bool) -> Function:
    """Compile on first use. Kernels are serial and release the GIL."""
    jit = cast(Any, numba).njit
    jit = partial(jit, nogil=True, fastmath={"reassoc", "contract", "nsz"}, error_model="numpy")
    try:
        return cast(Function, jit(cache=True, **options)(function))
    except RuntimeError:  # no cache folder is writable
        return cast(Function, jit(**options)(function))


def inner_kernel(function: Function) -> Function:
    """A kernel that allocates nothing, and so can skip counting references to its arrays."""
    return kernel(function, _nrt=False)


class Neighbourhood(NamedTuple):
    """A Gaussian or a bubble in steps of 1/FULL_WEIGHT, as the offsets at which it is not zero."""

    rows: int
    columns: int
    down: Ints  # in rows
    across: Ints  # in half cells
    weights: Ints

    @classmethod
    def of(cls, step: Step, least_weight: int = 1) -> "Neighbourhood":
        rows, columns, tile = step.lattice.rows, step.lattice.columns, step.lattice.tile
        reach = math.ceil(step.radius * math.sqrt(2 * math.log(2 * FULL_WEIGHT)) / tile.row_height)
        tall, wide = min(reach, rows - 1), 2 * min(reach, columns)
        down, across = np.mgrid[-tall : tall + 1, -wide : wide + 1].reshape(2, -1)
        squares = (down * tile.row_height) ** 2 + (across / 2) ** 2
        if step.is_bubble:
            weights = FULL_WEIGHT * in_bubble(squares, step.radius).astype(np.int64)
        else:
            gaussian = np.exp(squares / (-2 * step.radius**2))
            weights = np.round(FULL_WEIGHT * gaussian).astype(np.int64)
        kept = (weights >= least_weight) & ((down * tile.shift + across / 2) % 1 == 0)
        return cls(rows, columns, down[kept], across[kept], weights[kept])


@inner_kernel
def neighbour(near: Neighbourhood, cell: int, index: int) -> int:
    """The cell at the neighbourhood's offset `index` from `cell`, or -1 past the edge."""
    own_row = cell // near.columns
    row: int = own_row + near.down[index]
    column: int = cell - own_row * near.columns + (((own_row & 1) + near.across[index]) >> 1)
    return (
        row * near.columns + column if 0 <= row < near.rows and 0 <= column < near.columns else -1
    )


@inner_kernel
def nearest(codebook: Floats, vector: Floats) -> int:
    """The winner by Euclidean distance. Four neurons at a time keep the vector units busy."""
    last = len(codebook) - 1
    best, least = 0, np.float32(np.inf)
    for first in range(0, last + 1, 4):
        second, third, fourth = min(first + 1, last), min(first + 2, last), min(first + 3, last)
        a = b = c = d = np.float32(0)
        for k in range(len(vector)):
            a += (vector[k] - codebook[first, k]) ** 2
            b += (vector[k] - codebook[second, k]) ** 2
            c += (vector[k] - codebook[third, k]) ** 2
            d += (vector[k] - codebook[fourth, k]) ** 2
        if a < least:
            best, least = first, a
        if b < least:
            best, least = second, b
        if c < least:
            best, least = third, c
        if d < least:
            best, least = fourth, d
    return best
