"""What a text has in common with each document: its words and its topics."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from somviewer.arrays import Floats, Ints, dense, squared_norms
from somviewer.model import Vectors

_SATURATION, _LENGTH_WEIGHT = 1.5, 0.75  # BM25's k1 and b


@dataclass(frozen=True)
class Query:
    terms: Ints
    uses: Floats  # of each term
    topic: Floats  # in the latent space
    point: Floats  # in the document map's space


class Index:
    def __init__(self, vectors: Vectors) -> None:
        self.vectors = vectors
        counts, documents = vectors.counts.every, len(vectors.placeable)
        lengths = counts.sum(1)
        damping = _SATURATION * (1 - _LENGTH_WEIGHT * (1 - lengths * documents / lengths.sum()))
        postings = counts.T.tocsr()
        frequencies = np.diff(postings.indptr)
        self.rarity = np.log1p((documents - frequencies + 0.5) / (frequencies + 0.5))
        weights = postings.data / (postings.data + damping.astype(np.float32)[postings.indices])
        self._postings = csr_array((weights, postings.indices, postings.indptr), postings.shape)

    @cached_property
    def squared_lengths(self) -> Floats:
        return squared_norms(self.vectors.points)

    def queries(self, texts: Sequence[str]) -> list[Query]:
        if not texts:
            return []
        counts = self.vectors.vocabulary.count(texts)
        topics = self.vectors.latent.encode(counts.own)
        points = dense(self.vectors.encode(counts.own)) if self.vectors.histogram else topics
        cuts = counts.every.indptr[1:-1]
        terms, uses = np.split(counts.every.indices, cuts), np.split(counts.every.data, cuts)
        return list(map(Query, terms, uses, topics, points))

    def bm25(self, query: Query) -> Floats:
        weights = (self.rarity[query.terms] * query.uses).astype(np.float32)
        scores: Floats = weights @ self._postings[query.terms]
        return scores

    def cosines(self, query: Query) -> Floats:
        return self.vectors.topics @ query.topic
