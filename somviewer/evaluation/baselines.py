"""What people would use instead of a map, on the same terms: TF-IDF, BM25 and LSA."""

import numpy as np
from scipy.sparse import csr_array

from somviewer.evaluation.query_set import Ranking
from somviewer.model.index import Index, Query
from somviewer.text.tf_idf import inverse_frequencies, tf_idf
from somviewer.util.arrays import Floats, Sparse, unit_rows
from somviewer.util.linalg import main_axes

_LSA_COMPONENTS = 128


def baselines(index: Index) -> dict[str, Ranking]:
    """TF-IDF is sublinear, over the terms of at least two documents, and compared by cosine."""
    counts = index.rows.counts[:].every
    frequencies = np.bincount(counts.indices, minlength=counts.shape[1])
    shared = np.flatnonzero(frequencies >= min(2, frequencies.max()))
    columns = np.full(counts.shape[1], -1)
    columns[shared] = np.arange(len(shared))
    idf = inverse_frequencies(counts, len(index.rows.placeable))[shared]
    documents = tf_idf(counts[:, shared], idf)
    postings = documents.T.tocsr()
    axes, _ = main_axes(documents, _LSA_COMPONENTS, np.random.default_rng(0))
    reduced = unit_rows(documents @ axes)

    def weighted(query: Query) -> Sparse:
        asked = columns[query.terms] >= 0
        terms = columns[query.terms[asked]]
        return tf_idf(csr_array((query.uses[asked], terms, [0, len(terms)]), (1, len(shared))), idf)

    def cosine(query: Query) -> Floats:
        vector = weighted(query)
        scores: Floats = vector.data @ postings[vector.indices]
        return scores

    best = index.rows.passages.best
    return {
        "TF-IDF": lambda query: best(cosine(query)),
        "BM25": lambda query: best(index.bm25(query.terms, query.uses)),
        "LSA": lambda query: best(reduced @ (weighted(query) @ axes)[0]),
    }
