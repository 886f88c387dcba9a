"""Everything that training produces. It never changes: training again makes a new one."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from somviewer.arrays import Floats, Ints, Matrix, Sparse
from somviewer.documents import Collection
from somviewer.regions import Regions, Salience
from somviewer.settings import Settings
from somviewer.som import TrainedMap
from somviewer.som.spaces import space_for
from somviewer.text.histograms import Histogram
from somviewer.text.latent import Latent
from somviewer.text.vocabulary import Counts, Vocabulary


@dataclass(frozen=True)
class Vectors:
    """The documents as numbers, one row each. Documents held out as queries have empty rows."""

    collection: Collection
    settings: Settings
    vocabulary: Vocabulary
    counts: Counts
    latent: Latent
    topics: Floats  # the documents in the latent space
    histogram: Histogram | None  # how documents reach the map, unless by their topics

    def encode(self, counts: Sparse) -> Matrix:
        """Texts as points of the document map's space."""
        vectors = (self.histogram or self.latent).encode(counts)
        return space_for(self.settings.algorithm).points(vectors)

    @cached_property
    def points(self) -> Matrix:
        return self.encode(self.counts.own) if self.histogram else self.topics

    @cached_property
    def placeable(self) -> Ints:
        """The documents that have a usable word."""
        return np.flatnonzero(np.diff(self.counts.every.indptr))

    @cached_property
    def salience(self) -> Salience:
        """Over the terms of the latent space."""
        terms, words = self.latent.terms, self.vocabulary.words
        return Salience(self.counts.own[:, terms], [words[term] for term in terms.tolist()])


@dataclass(frozen=True)
class Model:
    vectors: Vectors
    mapped_terms: Ints  # the word map's items, ascending
    word_map: TrainedMap
    word_weights: Floats  # how telling each of them is
    document_map: TrainedMap
    regions: Regions
