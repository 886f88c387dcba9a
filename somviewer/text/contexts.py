"""Words described by the words beside them (the first paper's section 4.2)."""

import numpy as np
from scipy.sparse import csr_array, hstack

from somviewer.arrays import Floats, Sparse, row_sums, scale_rows, unit_rows
from somviewer.text.usage import Usage

_BETA = 0.2
_DIMENSIONS = 256


def average_contexts(usage: Usage, rng: np.random.Generator) -> Floats:
    """Eq. 13: the average context before, the word itself, and the average context after.

    A random Gaussian matrix with unit columns shortens the vectors.
    """
    terms = usage.mapped
    after = usage.reading.successions(terms)
    before_map, own_map, after_map = (
        unit_rows(rng.standard_normal((len(terms), _DIMENSIONS), np.float32)) for _ in range(3)
    )
    sums = after.T @ before_map + _BETA * own_map + after @ after_map
    if usage.settings.as_printed:
        return np.asarray(sums / usage.uses[terms, None], np.float32)
    return unit_rows(sums)


def context_distributions(usage: Usage) -> Sparse:
    """Eq. 12: how likely each word is to follow. A last column takes words that none follows."""
    after = usage.reading.successions(usage.mapped)
    totals = row_sums(after)
    last = csr_array((totals == 0).astype(np.float32)[:, None])
    return csr_array(hstack([scale_rows(after, totals), last]))
