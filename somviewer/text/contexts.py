"""Words described by the words beside them (the first paper's section 4.2)."""

import numpy as np
from scipy.sparse import csr_array, eye_array, hstack

from somviewer.text.term_stats import TermStats
from somviewer.util.arrays import Floats, Sparse, row_sums, scale_rows, unit_rows
from somviewer.util.linalg import main_axes

_BETA = 0.2  # the weight of the word itself, from the paper
_DIMENSIONS = 256
_COMPONENTS = 32  # retrieved better than 128 on CISI, Cranfield, CACM, Banking77 and CLINC150


def word_contexts(stats: TermStats, rng: np.random.Generator) -> Floats:
    """The paper's own vectors go with its own terms, as in the presets, and its printed rules."""
    as_published = stats.settings.porter_without_numbers or stats.settings.as_printed
    return (average_contexts if as_published else reduced_contexts)(stats, rng)


def reduced_contexts(stats: TermStats, rng: np.random.Generator) -> Floats:
    """Eq. 13 from the roots of the counts, shortened by an SVD.

    With roots, one stock phrase does not outweigh a word's other uses. The SVD brings together
    words whose neighbours are alike without being the same.
    """
    after = stats.tokens.successions(stats.mapped).astype(np.float32).sqrt()
    own = _BETA * eye_array(len(stats.mapped), dtype=np.float32)
    contexts = csr_array(hstack([after.T, own, after]))
    axes, _ = main_axes(contexts, _COMPONENTS, rng)
    return unit_rows(contexts @ axes)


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
