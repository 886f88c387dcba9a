"""Sublinear TF-IDF."""

import numpy as np
from scipy.sparse import csr_array

from somviewer.arrays import Floats, Sparse, scale_rows, squared_norms


def inverse_frequencies(counts: Sparse, documents: int) -> Floats:
    frequencies = np.bincount(counts.indices, minlength=counts.shape[1])
    return (np.log((1 + documents) / (1 + frequencies)) + 1).astype(np.float32)


def tf_idf(counts: Sparse, idf: Floats) -> Sparse:
    """Rows of unit length."""
    weights = (1 + np.log(counts.data)) * idf[counts.indices]
    weighted = csr_array((weights, counts.indices, counts.indptr), shape=counts.shape)
    return scale_rows(weighted, np.sqrt(squared_norms(weighted)))
