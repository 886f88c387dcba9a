"""Sublinear TF-IDF."""

import numpy as np

from somviewer.util.arrays import Floats, Sparse, unit_sparse_rows, with_values


def inverse_frequencies(counts: Sparse, documents: int) -> Floats:
    frequencies = np.bincount(counts.indices, minlength=counts.shape[1])
    return (np.log((1 + documents) / (1 + frequencies)) + 1).astype(np.float32)


def tf_idf(counts: Sparse, idf: Floats) -> Sparse:
    """Rows of unit length."""
    weights = (1 + np.log(counts.data)) * idf[counts.indices]
    return unit_sparse_rows(with_values(counts, weights))
