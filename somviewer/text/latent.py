"""The latent space: log-entropy weights (Dumais, 1991), reduced by truncated SVD."""

from dataclasses import dataclass, replace

import numpy as np

from somviewer.progress import Progress
from somviewer.text.term_stats import TermStats
from somviewer.util.arrays import (
    Floats,
    Ints,
    Sparse,
    every_nth,
    squared_norms,
    sums_by,
    unit_rows,
    unit_sparse_rows,
    with_values,
)
from somviewer.util.linalg import PASSES, main_axes

_COMPONENTS = 128
_CENTRING = 0.8  # short of 1, so that the average document keeps a direction


@dataclass(frozen=True)
class Latent:
    terms: Ints  # ascending
    weights: Floats  # near 1 for a term in few documents, near 0 for one spread over all
    axes: Floats  # (term, component), longer for the stronger components
    centre: Floats  # what all documents have in common

    @classmethod
    def fit(cls, stats: TermStats, rng: np.random.Generator, progress: Progress) -> "Latent":
        progress.begin("Finding topics", PASSES)
        terms = stats.shaping
        counts = stats.sample[:, terms]
        documents = int(np.count_nonzero(np.diff(counts.indptr)))
        shares = counts.data / counts.sum(0)[counts.indices]
        entropies = sums_by(counts.indices, -shares * np.log(shares), len(terms))
        weights = (1 - entropies / np.log(documents + 1)).astype(np.float32)
        weighted = _weighted(counts, weights)
        axes, strengths = main_axes(weighted, _COMPONENTS, rng, after_pass=progress.advance)
        axes *= np.sqrt(np.minimum(strengths / strengths[:2].min().clip(1e-9), 1))
        uncentred = cls(terms, weights, axes, np.zeros(len(strengths), np.float32))
        some = uncentred.encode(stats.sample[every_nth(documents, 2000)])
        return replace(uncentred, centre=common_part(some))

    def encode(self, counts: Sparse) -> Floats:
        """Rows of unit length; zero for a text with none of the terms."""
        return centred(unit_rows(self.weighted(counts) @ self.axes), self.centre)

    def weighted(self, counts: Sparse) -> Sparse:
        """Before they are reduced."""
        return _weighted(counts[:, self.terms], self.weights)

    def word_vectors(self, terms: Ints) -> Floats:
        lengths = np.sqrt(squared_norms(self.axes.T))
        return unit_rows(self.axes[np.searchsorted(self.terms, terms)] * lengths)


def common_part(vectors: Floats) -> Floats:
    return np.asarray(_CENTRING * vectors.sum(0) / vectors.any(1).sum().clip(1), np.float32)


def centred(vectors: Floats, centre: Floats) -> Floats:
    return unit_rows((vectors - centre) * (squared_norms(vectors) > 0)[:, None])


def _weighted(counts: Sparse, weights: Floats) -> Sparse:
    data = np.log1p(counts.data, dtype=np.float32) * weights[counts.indices]
    return unit_sparse_rows(with_values(counts, data))
