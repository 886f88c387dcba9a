"""The latent space: sublinear TF-IDF, reduced by truncated SVD."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from somviewer.arrays import Floats, Ints, Sparse, scale_rows, squared_norms, unit_rows
from somviewer.linalg import PASSES, main_axes
from somviewer.parallel import chunks, in_order
from somviewer.progress import Progress
from somviewer.text.usage import Usage

_COMPONENTS = 128


@dataclass(frozen=True)
class Latent:
    terms: Ints  # ascending
    idf: Floats
    axes: Floats  # (term, component)
    strengths: Floats  # the singular values

    @classmethod
    def fit(cls, usage: Usage, rng: np.random.Generator, progress: Progress) -> "Latent":
        progress.begin("Finding topics", PASSES)
        terms = usage.shaping
        idf = inverse_frequencies(usage.document_frequencies[terms], usage.documents)
        weighted = tf_idf(usage.counts[:, terms], idf)
        return cls(terms, idf, *main_axes(weighted, _COMPONENTS, rng, after_pass=progress.advance))

    def encode(self, counts: Sparse) -> Floats:
        """Rows of unit length; zero for a text with none of the terms."""
        vectors = np.empty((counts.shape[0], self.axes.shape[1]), np.float32)

        def project(part: slice) -> None:
            vectors[part] = unit_rows(tf_idf(counts[part][:, self.terms], self.idf) @ self.axes)

        list(in_order(project, chunks(len(vectors), 4096)))
        return vectors

    def word_vectors(self, terms: Ints) -> Floats:
        return unit_rows(self.axes[np.searchsorted(self.terms, terms)] * self.strengths)


def inverse_frequencies(document_frequencies: Ints, documents: int) -> Floats:
    return (np.log((1 + documents) / (1 + document_frequencies)) + 1).astype(np.float32)


def tf_idf(counts: Sparse, idf: Floats) -> Sparse:
    weights = (1 + np.log(counts.data, dtype=np.float32)) * idf[counts.indices]
    weighted = csr_array((weights, counts.indices, counts.indptr), shape=counts.shape)
    return scale_rows(weighted, np.sqrt(squared_norms(weighted)))
