"""Everything that training produces. It never changes: training again makes a new one."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from somviewer.corpus.collection import Collection
from somviewer.model.encoder import Encoder
from somviewer.model.index import Index
from somviewer.model.passages import Passages
from somviewer.model.regions import Regions, find
from somviewer.settings import Settings
from somviewer.som import TrainedMap
from somviewer.store.documents import Documents
from somviewer.util.arrays import Floats, Ints, distinct, sums_by, tally

Derived = TypeVar("Derived")


def _no_documents() -> Ints:
    return np.zeros(0, int)


@dataclass(frozen=True, eq=False)
class Model:
    index: Index
    mapped_terms: Ints  # the word map's items, ascending
    word_map: TrainedMap
    word_weights: Floats  # how telling each of them is
    row_map: TrainedMap
    regions: Regions
    added: Ints = field(default_factory=_no_documents)  # after training
    novel: Ints = field(default_factory=_no_documents)  # those of them that fit nowhere
    _derived: dict[Any, Any] = field(default_factory=dict, init=False, repr=False)

    @property
    def collection(self) -> Collection:
        return self.index.collection

    @property
    def documents(self) -> Documents:
        return self.collection.documents

    @property
    def encoder(self) -> Encoder:
        return self.index.encoder

    @property
    def settings(self) -> Settings:
        return self.encoder.settings

    @property
    def passages(self) -> Passages:
        return self.index.rows.passages

    def documents_of(self, rows: Ints) -> Ints:
        """Without reading the passages, where each document is one."""
        return rows if self.unit == "document" else self.passages.documents[rows]

    @property
    def unit(self) -> str:
        """What the map holds."""
        return "document" if len(self.row_map.cells) == len(self.documents) else "passage"

    def documents_in(self, *cells: int) -> Ints:
        """Those with a passage in these cells, by their most typical one."""
        rows = self.row_map.members(*cells)
        return rows if self.unit == "document" else distinct(self.passages.documents[rows])

    def derived(self, make: Callable[[Index], Derived]) -> Derived:
        """What a higher layer works out from the index, kept for as long as the model is."""
        if make not in self._derived:
            self._derived[make] = make(self.index)
        result: Derived = self._derived[make]
        return result

    @cached_property
    def document_map(self) -> TrainedMap:
        """The same map with whole documents on it, each in the cell that holds most of it."""
        rows = self.row_map
        if self.unit == "document":
            return rows
        owners, cells = self.passages.documents, rows.cells
        sizes = (self.passages.stops - self.passages.starts + 1.0) * (cells >= 0)

        def totals(groups: Ints) -> Floats:
            pairs = np.unique(owners * (groups.max() + 2) + groups, return_inverse=True)[1]
            return sums_by(pairs, sizes, len(pairs))[pairs]

        order = np.lexsort(
            (-totals(cells), -totals(self.regions.of_cell[cells]), cells < 0, owners)
        )
        placed = sums_by(owners, (cells >= 0) * 1.0, len(self.documents))
        distances = sums_by(owners, rows.distances, len(self.documents)) / placed.clip(1)
        return replace(rows, cells=cells[order[self.passages.first_rows[:-1]]], distances=distances)

    @cached_property
    def region_sizes(self) -> Ints:
        """How many documents have a passage in each."""
        regions, count = self.regions.of_cell, len(self.regions.candidates)
        if self.unit == "document":
            return np.bincount(regions, self.row_map.counts, count).astype(int)
        rows = np.flatnonzero(self.row_map.cells >= 0)
        own = regions[self.row_map.cells[rows]]
        return np.diff(tally(own, self.documents_of(rows), (count, len(self.documents))).indptr)

    @cached_property
    def unplaced(self) -> Ints:
        """The documents that were to be mapped, but have no usable word."""
        without = np.flatnonzero(self.document_map.cells < 0)
        if self.settings.split == "all":
            return without
        splits = self.documents.take(without).column("split")
        return without.compress([split == "train" for split in splits])

    @cached_property
    def words(self) -> list[str]:
        return [self.encoder.vocabulary.words[term] for term in self.mapped_terms.tolist()]

    @cached_property
    def finer_regions(self) -> Regions:
        """For a closer look at the map."""
        occupied = int(np.count_nonzero(self.row_map.counts))
        count = max(1, min(4 * len(self.regions.candidates), occupied // 2))
        index = self.index
        return find(self.row_map, count, index.texts, index.rows.embeddings, index.salience)[0]
