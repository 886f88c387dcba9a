"""A collection made searchable: what a text has in common with each of its rows."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
from scipy.sparse import csr_array

from somviewer.corpus.collection import Collection
from somviewer.errors import SomviewerError
from somviewer.model.copies import Copies
from somviewer.model.encoder import Encoder
from somviewer.model.measurements import Profiler
from somviewer.model.passages import RowTexts
from somviewer.model.regions import Namer, Salience
from somviewer.model.rows import Rows
from somviewer.model.smoothing import averaging
from somviewer.progress import Progress
from somviewer.settings import LANGUAGES
from somviewer.som.spaces import space_for
from somviewer.store.scratch import shelved
from somviewer.text.counts import Counts, parts_of
from somviewer.util.arrays import (
    Flags,
    Floats,
    Ints,
    Lookup,
    Matrix,
    Sparse,
    dense,
    every_nth,
    squared_norms,
    with_values,
)
from somviewer.util.parallel import by_block

Derived = TypeVar("Derived")

COPY = 0.95  # the cosine over words from which two texts count as the same

_SHARPNESS = 3  # the power of a neighbour's cosine, so that the nearest ones lead
_FLOW_SAMPLE = 2000  # pairs of rows


@dataclass(frozen=True)
class Query:
    terms: Ints
    uses: Floats  # of each term
    embedding: Floats
    point: Floats  # in the document map's space
    liked: Sequence[int] = ()  # documents that the user marked as relevant
    disliked: Sequence[int] = ()


@dataclass(frozen=True, eq=False)
class Index:
    collection: Collection
    encoder: Encoder
    read_rows: Callable[[], Rows]  # a large map's are not looked at until they are needed
    found_copies: Copies = field(default_factory=Copies)  # also those that the user has overruled
    _derived: dict[Any, Any] = field(default_factory=dict, init=False, repr=False)

    def derived(self, make: Callable[["Index"], Derived]) -> Derived:
        """What a higher layer works out from the index, kept for as long as that is."""
        if make not in self._derived:
            self._derived[make] = make(self)
        result: Derived = self._derived[make]
        return result

    @cached_property
    def rows(self) -> Rows:
        return self.read_rows()

    @property
    def texts(self) -> RowTexts:
        return RowTexts(self.collection.documents, self.rows.passages)

    @cached_property
    def has_words(self) -> Flags:
        """Which documents have a place on the map."""
        return self.rows.passages.any(self.rows.distinct_terms > 0)

    @cached_property
    def copies(self) -> Copies:
        return self.found_copies.upheld(self.collection)

    @cached_property
    def counted(self) -> Flags:
        """Which rows are not those of a copy."""
        return self.copies.counted(self.rows.passages)

    @property
    def counted_rows(self) -> Ints:
        """Those of them that belong on the map."""
        return self.rows.placeable[self.counted[self.rows.placeable]]

    @cached_property
    def language_names(self) -> list[str]:
        """The last, which is empty, is for the documents without a word."""
        return [*(LANGUAGES[code] for code in self.encoder.languages), ""]

    @cached_property
    def languages(self) -> Ints:
        """Of most of each document, as a place among those names."""
        rows, own = self.rows, self.rows.languages
        if not rows.passages.are_documents:
            sizes = np.zeros((len(self.has_words), len(self.encoder.languages)), np.int32)
            places = rows.passages.documents, rows.languages
            np.add.at(sizes, places, np.where(rows.passages.are_lists, 1, rows.distinct_terms))
            own = sizes.argmax(1)
        return np.where(self.has_words, own, -1).astype(np.int8)

    def language_of(self, position: int) -> str:
        return self.language_names[int(self.languages[position])]

    @cached_property
    def language_field(self) -> str | None:
        """The name of those languages as a field, beside any column; none if they all agree."""
        if self.encoder.language or not np.ptp(self.languages[self.has_words]):
            return None
        is_taken = "language" in map(str.casefold, self.collection.columns)
        return "Detected language" if is_taken else "Language"

    # The document map's space

    @cached_property
    def points(self) -> Lookup[Matrix]:
        return self._points(lambda: None)

    def prepare_points(self, progress: Progress) -> None:
        """In a way that can be cancelled."""
        if "points" not in vars(self):
            vars(self)["points"] = self._points(progress.check)

    def _points(self, check: Callable[[], None]) -> Lookup[Matrix]:
        rows, encoder = self.rows, self.encoder
        if encoder.measurements:
            return encoder.measurements.encode(self.collection.documents)
        if encoder.histogram:
            return shelved(self._histograms(rows.counts[part]) for part in parts_of(rows.counts))
        return encoder.gathered(encoder.smoothing.of_rows(rows.embeddings, rows.neighbours, check))

    def with_themes(self, centres: Floats) -> "Index":
        """It takes over this one's points, which are large."""
        index = replace(self, encoder=replace(self.encoder, themes=centres))
        vars(index)["points"] = index.encoder.gathered(vars(self).pop("points"))
        return index

    @cached_property
    def squared_lengths(self) -> Floats:
        return by_block(squared_norms, self.points)

    def _histograms(self, counts: Counts) -> Sparse:
        assert self.encoder.histogram
        space = space_for(self.encoder.settings.algorithm)
        return csr_array(space.points(self.encoder.histogram.encode(counts.own)))

    def points_of(self, counts: Counts, embeddings: Floats) -> Matrix:
        """Of other texts."""
        if self.encoder.histogram:
            return self._histograms(counts)
        rows, vectors = self.rows, self.encoder.vectors
        links = rows.neighbours.of_others(
            vectors(counts, embeddings), vectors(rows.counts, rows.embeddings), self.counted
        )
        points = self.encoder.smoothing.of_others(
            embeddings, links, rows.embeddings, rows.neighbours
        )
        return self.encoder.gathered(points)

    def queries(self, texts: Sequence[str]) -> list[Query]:
        if not texts:
            return []
        self.require_words()
        encoded = self.encoder.encode(texts, Progress())
        counts, embeddings = encoded[0][:], encoded[1][:]
        points = dense(self.points_of(counts, embeddings))
        cuts = counts.every.indptr[1:-1]
        terms, uses = np.split(counts.every.indices, cuts), np.split(counts.every.data, cuts)
        return list(map(Query, terms, uses, embeddings, points))

    # Words

    @cached_property
    def rarity(self) -> Floats:
        """BM25's weight of each term."""
        frequencies, rows = self.rows.postings.frequencies, len(self.rows.placeable)
        return np.asarray(np.log1p((rows - frequencies + 0.5) / (frequencies + 0.5)), np.float32)

    @cached_property
    def typical_terms(self) -> float:
        """How many distinct ones a row has."""
        some = self.rows.placeable[every_nth(len(self.rows.placeable), 100_000)]
        return float(np.median(self.rows.distinct_terms[some]))

    @cached_property
    def salience(self) -> Salience:
        """Over the terms of the latent space."""
        words, terms = self.encoder.vocabulary.words, self.encoder.latent.terms
        return Salience(self.rows.counts, self.counted_rows, terms, words, self.encoder.languages)

    @cached_property
    def namer(self) -> Namer | Profiler:
        if table := self.encoder.measurements:
            return Profiler(table.columns, dense(self.points[:]))
        rows, vocabulary = self.rows, self.encoder.vocabulary
        return Namer(self.texts, rows.languages, rows.embeddings, self.salience, vocabulary)

    def keywords(self, rows: Ints, count: int, others: Ints | None = None) -> list[str]:
        """What tells the rows from the whole collection, or from some others."""
        if isinstance(self.namer, Profiler):
            return self.namer.traits(rows, count, others)
        return self.salience.best(self.salience.scores(rows, others), count)

    def require_words(self) -> None:
        if table := self.encoder.measurements:
            raise SomviewerError(
                "This is a map of numbers, not of words. "
                f"Find rows by their values, as with {table.columns[0]}>{table.means[0]:.3g}."
            )

    def bm25(self, terms: Ints, uses: Floats) -> Floats:
        scores: Floats = (self.rarity[terms] * uses) @ self.rows.postings.weights[terms]
        return scores

    def holding(self, terms: Ints) -> Flags:
        """Which rows use one of the terms."""
        flags = np.zeros(len(self.rows), bool)
        flags[self.rows.postings.weights[terms].indices] = True
        return flags

    def word_cosines(self, query: Query, rows: Ints) -> Floats:
        """Near 1 only for a row with nearly the same words."""
        own = self.rows.counts[rows].every
        own = with_values(own, own.data * self.rarity[own.indices])
        asked = np.zeros(own.shape[1], np.float32)
        asked[query.terms] = weights = query.uses * self.rarity[query.terms]
        cosines: Floats = own @ asked / (np.sqrt(squared_norms(own) * (weights @ weights)) + 1e-9)
        return cosines

    # Neighbours

    def spreading(self, rows: Ints) -> Sparse:
        """Takes, for each of these rows, the mean over its neighbours."""
        links = self.rows.neighbours.links[rows]
        weights = self.rows.neighbours.similarities[rows].astype(np.float32) ** _SHARPNESS
        return averaging(links, weights * (links != rows[:, None]), len(self.rows))

    @cached_property
    def spreading_all(self) -> Sparse:
        return self.spreading(np.arange(len(self.rows)))

    @cached_property
    def flow(self) -> float:
        """How alike two passages in a row usually are: much in a talk, little in an anthology."""
        rows = np.flatnonzero(self.rows.passages.run_on)
        rows = rows[every_nth(len(rows), _FLOW_SAMPLE)]
        cosines = (self.rows.embeddings[rows] * self.rows.embeddings[rows + 1]).sum(1)
        return max(0, float(cosines.mean())) if len(rows) else 0
