"""The space in which an algorithm works: the best match is always the nearest point."""

import numpy as np
from scipy.sparse import csr_array

from somviewer.algorithms import ALGORITHMS
from somviewer.errors import SomviewerError
from somviewer.util.arrays import Floats, Matrix, scale_rows, unit_rows


class Euclidean:
    """Vectors as they are."""

    def points(self, x: Matrix) -> Matrix:
        return x

    def vectors(self, points: Floats) -> Floats:
        """The inverse of `points`."""
        return points

    def confine(self, codebook: Floats) -> Floats:
        """The nearest points that neurons may take."""
        return codebook


class Distributions(Euclidean):
    """Square roots of distributions, as the Zipf paper stores them.

    Their dot product is L = Σ√(f·g), and their squared distance is 4 − D for the paper's
    similarity D = 2 + 2L (Eq. 4). So the most similar distribution is the nearest point.
    """

    def points(self, x: Matrix) -> Matrix:
        rows = csr_array(x)
        if (negative := np.flatnonzero(rows.data < 0)).size:
            row = np.searchsorted(rows.indptr, negative[0], "right") - 1
            raise SomviewerError(
                "Negative values in data: the Zipf SOM compares distributions, so it needs "
                f"non-negative input, but row {row} holds {rows.data[negative[0]]:g}."
            )
        roots = scale_rows(rows, rows.sum(1)).sqrt()
        return roots.toarray() if isinstance(x, np.ndarray) else roots

    def vectors(self, points: Floats) -> Floats:
        return points**2

    def confine(self, codebook: Floats) -> Floats:
        return unit_rows(np.maximum(codebook, np.float32(2e-5)))


def space_for(algorithm: str) -> Euclidean:
    return Distributions() if ALGORITHMS[algorithm].distributions else Euclidean()
