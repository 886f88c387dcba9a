"""Words described by the words beside them (the first paper's section 4.2)."""

import numpy as np
from scipy.sparse import csr_array, hstack

from somviewer.text.term_stats import TermStats
from somviewer.util.arrays import Floats, Sparse, row_sums, scale_rows, unit_rows

_BETA = 0.2
_DIMENSIONS = 256


def average_contexts(stats: TermStats, rng: np.random.Generator) -> Floats:
    """Eq. 13: the average context before, the word itself, and the average context after.

    A random Gaussian matrix with unit columns shortens the vectors.
    """
    terms = stats.mapped
    after = stats.tokens.successions(terms)
    before_map, own_map, after_map = (
        unit_rows(rng.standard_normal((len(terms), _DIMENSIONS), np.float32)) for _ in range(3)
    )
    sums = after.T @ before_map + _BETA * own_map + after @ after_map
    if not stats.settings.unit_length:
        return np.asarray(sums / stats.uses[terms, None], np.float32)
    return unit_rows(sums)


def context_distributions(stats: TermStats) -> Sparse:
    """Eq. 12: how likely each word is to follow. A last column takes words that none follows."""
    after = stats.tokens.successions(stats.mapped)
    totals = row_sums(after)
    last = csr_array((totals == 0).astype(np.float32)[:, None])
    return csr_array(hstack([scale_rows(after, totals), last]))
