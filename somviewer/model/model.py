"""Everything that training produces. It never changes: training again makes a new one."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from somviewer.documents import Collection
from somviewer.explore.fields import Fields
from somviewer.model.neighbours import Neighbours
from somviewer.model.regions import Regions, Salience, find
from somviewer.progress import Progress
from somviewer.settings import Settings
from somviewer.som import TrainedMap
from somviewer.som.spaces import space_for
from somviewer.text.histograms import Histogram
from somviewer.text.latent import Latent
from somviewer.text.semantic import Semantic, embed
from somviewer.text.vocabulary import Counts, Vocabulary
from somviewer.util.arrays import Floats, Ints, Matrix


@dataclass(frozen=True)
class Bulk:
    """One row for each document. Those held out as queries have empty rows."""

    counts: Counts
    topics: Floats  # in the latent space
    neighbours: Neighbours


@dataclass(frozen=True)
class Vectors:
    """The documents as numbers, and how other texts become such numbers."""

    collection: Collection
    settings: Settings
    vocabulary: Vocabulary
    latent: Latent
    semantic: Semantic | None  # if the topics are blended with a sentence model's meanings
    bulk: Callable[[], Bulk]  # a large map's is read when it is first needed
    histogram: Histogram | None = None  # how documents reach the map, unless by their topics

    @cached_property
    def _bulk(self) -> Bulk:
        return self.bulk()

    @property
    def counts(self) -> Counts:
        return self._bulk.counts

    @property
    def topics(self) -> Floats:
        return self._bulk.topics

    @property
    def neighbours(self) -> Neighbours:
        return self._bulk.neighbours

    def read(self, texts: Sequence[str], progress: Progress | None = None) -> tuple[Counts, Floats]:
        """The counts and topics of other texts."""
        counts = self.vocabulary.count(texts)
        topics = self.latent.encode(counts.own)
        if self.semantic:
            meanings = embed(
                self.semantic.model, texts, counts, self.vocabulary, progress or Progress()
            )
            topics = self.semantic.blend(topics, meanings)
        return counts, topics

    def points_of(self, counts: Counts, topics: Floats) -> Matrix:
        """Other texts in the document map's space."""
        if self.histogram:
            return space_for(self.settings.algorithm).points(self.histogram.encode(counts.own))
        return self.neighbours.smoothed_like(topics, self.topics)

    @cached_property
    def points(self) -> Matrix:
        if self.histogram:
            return self.points_of(self.counts, self.topics)
        return self.neighbours.smoothed(self.topics)

    @cached_property
    def placeable(self) -> Ints:
        """The documents that have a usable word."""
        return np.flatnonzero(np.diff(self.counts.every.indptr))

    def regions(
        self, trained: TrainedMap, count: int, check: Callable[[], None]
    ) -> tuple[Regions, Floats]:
        return find(trained, count, self.collection.documents, self.topics, self.salience, check)

    @cached_property
    def salience(self) -> Salience:
        """Over the terms of the latent space."""
        return Salience(self.counts, self.latent.terms, self.vocabulary.words)


@dataclass(frozen=True)
class Model:
    vectors: Vectors
    mapped_terms: Ints  # the word map's items, ascending
    word_map: TrainedMap
    word_weights: Floats  # how telling each of them is
    document_map: TrainedMap
    regions: Regions
    added: Ints = field(default_factory=lambda: np.zeros(0, int))  # documents, after training
    novel: Ints = field(default_factory=lambda: np.zeros(0, int))  # those of them that fit nowhere

    @cached_property
    def fields(self) -> Fields:
        return Fields(self.vectors.collection)

    @cached_property
    def words(self) -> list[str]:
        return [self.vectors.vocabulary.words[term] for term in self.mapped_terms.tolist()]

    @cached_property
    def finer_regions(self) -> Regions:
        """For a closer look at the map."""
        count = min(
            4 * len(self.regions.candidates), int(np.count_nonzero(self.document_map.counts)) // 2
        )
        return self.vectors.regions(self.document_map, max(1, count), lambda: None)[0]
