"""What a text has in common with each document: its words and its topics."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from somviewer.model.model import Vectors
from somviewer.model.neighbours import averaging
from somviewer.util.arrays import (
    Flags,
    Floats,
    Ints,
    Sparse,
    dense,
    row_sums,
    squared_norms,
    with_values,
)

_SATURATION, _LENGTH_WEIGHT = 1.5, 0.75  # BM25's k1 and b


@dataclass(frozen=True)
class Query:
    terms: Ints
    uses: Floats  # of each term
    topic: Floats  # in the latent space
    point: Floats  # in the document map's space
    liked: Sequence[int] = ()  # documents that the user marked as relevant
    disliked: Sequence[int] = ()


class Index:
    def __init__(self, vectors: Vectors) -> None:
        self.vectors = vectors
        counts, documents = vectors.counts.every, len(vectors.placeable)
        lengths = row_sums(counts)
        self.typical_terms = float(np.median(np.diff(counts.indptr)[vectors.placeable]))
        damping = _SATURATION * (1 - _LENGTH_WEIGHT * (1 - lengths * documents / lengths.sum()))
        self._postings = counts.T.tocsr()
        self._postings.data /= self._postings.data + damping[self._postings.indices]
        frequencies = np.diff(self._postings.indptr)
        self.rarity = np.log1p(
            (documents - frequencies + 0.5) / (frequencies + 0.5), dtype=np.float32
        )

    def queries(self, texts: Sequence[str]) -> list[Query]:
        if not texts:
            return []
        counts, topics = self.vectors.read(texts)
        points = dense(self.vectors.points_of(counts, topics))
        cuts = counts.every.indptr[1:-1]
        terms, uses = np.split(counts.every.indices, cuts), np.split(counts.every.data, cuts)
        return list(map(Query, terms, uses, topics, points))

    def bm25(self, terms: Ints, uses: Floats) -> Floats:
        scores: Floats = (self.rarity[terms] * uses) @ self._postings[terms]
        return scores

    def holding(self, term: str) -> Flags:
        """Which documents use the term."""
        flags = np.zeros(len(self.vectors.topics), bool)
        if (number := self.vectors.vocabulary.numbers.get(term)) is not None:
            flags[self._postings[[number]].indices] = True
        return flags

    def word_cosines(self, query: Query, documents: Ints) -> Floats:
        """Near 1 only for a document with nearly the same words."""
        rows = self.vectors.counts.every[documents]
        rows = with_values(rows, rows.data * self.rarity[rows.indices])
        asked = np.zeros(rows.shape[1], np.float32)
        asked[query.terms] = weights = query.uses * self.rarity[query.terms]
        cosines: Floats = rows @ asked / (np.sqrt(squared_norms(rows) * (weights @ weights)) + 1e-9)
        return cosines

    def spreading(self, documents: Ints) -> Sparse:
        """Takes, for each of these documents, the mean over its neighbours."""
        links = self.vectors.neighbours.links[documents]
        weights = self.vectors.neighbours.similarities[documents].astype(np.float32) ** 3
        return averaging(links, weights * (links != documents[:, None]), len(self.vectors.topics))

    @cached_property
    def spreading_all(self) -> Sparse:
        return self.spreading(np.arange(len(self.vectors.topics)))

    @cached_property
    def squared_lengths(self) -> Floats:
        return squared_norms(self.vectors.points)
