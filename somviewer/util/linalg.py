"""The main axes of a dense or sparse matrix, by subspace iteration."""

from collections.abc import Callable
from functools import reduce

import numpy as np

from somviewer.util.arrays import Floats, Matrix
from somviewer.util.parallel import chunks, in_order

PASSES = 4
_SPARE_AXES = 12  # carried along to speed up convergence (Halko, Martinsson and Tropp, 2011)


def main_axes(
    x: Matrix,
    count: int,
    rng: np.random.Generator,
    centre: Floats | None = None,
    after_pass: Callable[[], None] = lambda: None,
) -> tuple[Floats, Floats]:
    """Up to `count` right singular vectors of `x - centre`, as columns, and their values."""
    rows, columns = x.shape
    blocks = [x[part] for part in chunks(rows, min(max(2048, -(-rows // 2)), 32768))]

    def scatter(basis: Floats) -> Floats:
        shift = 0 if centre is None else centre @ basis

        def of_block(block: Matrix) -> Floats:
            scores = block @ basis - shift
            product: Floats = block.T @ scores
            return product if centre is None else product - np.outer(centre, scores.sum(0))

        return reduce(np.add, in_order(of_block, blocks))

    width = min(count + _SPARE_AXES, rows, columns)
    noises = [rng.standard_normal((block.shape[0], width), np.float32) for block in blocks]
    image: Floats = reduce(
        np.add, in_order(lambda pair: pair[0].T @ pair[1], zip(blocks, noises, strict=True))
    )
    for _ in range(PASSES):
        basis = _orthonormal(image)
        image = scatter(basis)
        after_pass()
    energies, turn = np.linalg.eigh((basis.T @ image).astype(np.float64))
    axes = basis @ turn[:, ::-1][:, :count].astype(np.float32)
    return axes, np.sqrt(np.maximum(energies[::-1][:count], 0)).astype(np.float32)


def _orthonormal(x: Floats) -> Floats:
    """A basis of the columns' span, through their Gram matrix."""
    parts = chunks(len(x), 4096)

    def gram(part: slice) -> Floats:
        precise = x[part].astype(np.float64)
        return precise.T @ precise

    energies, turn = np.linalg.eigh(reduce(np.add, in_order(gram, parts)))
    kept = energies > energies.max(initial=0) * 1e-10
    change = (turn[:, kept] / np.sqrt(energies[kept])).astype(np.float32)
    basis = np.empty((len(x), change.shape[1]), np.float32)
    list(in_order(lambda part: np.matmul(x[part], change, out=basis[part]), parts))
    return basis
