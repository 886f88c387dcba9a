"""Everything that training produces. It never changes: training again makes a new one."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from somviewer.algorithms import ALGORITHMS
from somviewer.corpus.collection import Collection
from somviewer.model.encoder import Encoder
from somviewer.model.index import Index
from somviewer.model.passages import Passages
from somviewer.model.regions import Hierarchy, Regions
from somviewer.settings import Settings
from somviewer.som import TrainedMap
from somviewer.store.documents import Documents
from somviewer.util.arrays import Floats, Ints, ascending, distinct, sizes_of, sums_by
from somviewer.util.strings import counted

Made = TypeVar("Made")

_FINEST = 100  # regions
_REMEMBERED = 12


@dataclass(frozen=True, eq=False)
class Model:
    index: Index
    mapped_terms: Ints  # the word map's items, ascending
    word_map: TrainedMap
    word_weights: Floats  # how telling each of them is
    row_map: TrainedMap
    regions: Regions
    added: Ints = field(default_factory=lambda: np.zeros(0, int))  # after training
    novel: Ints = field(default_factory=lambda: np.zeros(0, int))  # those of them that fit nowhere
    capitals: Sequence[str] = ()  # the words that are written with some
    _remembered: dict[Any, Any] = field(default_factory=dict, init=False, repr=False)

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
    def made_by(self) -> str:
        settings = self.settings
        return ALGORITHMS[settings.algorithm].title + ", as printed" * settings.as_printed

    def caption(self, side: str = "documents") -> str:
        trained, unit = (self.word_map, "word") if side == "words" else (self.row_map, self.unit)
        return (
            f"{self.collection.name}: {counted(int(trained.counts.sum()), unit)} on "
            f"{trained.lattice.rows}×{trained.lattice.columns} cells. {self.made_by}, "
            f"{counted(self.settings.epochs, 'epoch')}, seed {self.settings.seed}."
        )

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

    def originals_of(self, keys: Iterable[int]) -> Ints:
        """Ascending: the positions of these documents, with a copy's original in its place."""
        return ascending(self.index.copies.original_of(self.documents.positions_of(keys)))

    def remembered(self, key: Hashable, make: Callable[[], Made]) -> Made:
        """What a higher layer works out from the model. The last few are kept."""
        known = self._remembered
        result: Made = known[key] if key in known else make()
        others = [item for item in known.items() if item[0] != key]
        object.__setattr__(self, "_remembered", dict([*others[-_REMEMBERED:], (key, result)]))
        return result

    @cached_property
    def document_map(self) -> TrainedMap:
        """The same map with whole documents on it, each in the cell that holds most of it."""
        if self.unit == "document":
            return self.row_map
        rows, owners = self.row_map, self.passages.documents
        placed = sums_by(owners, (rows.cells >= 0) * 1.0, len(self.documents))
        return replace(
            rows,
            cells=rows.cells[self.main_rows(self.regions.of_cell[rows.cells])],
            distances=sums_by(owners, rows.distances, len(self.documents)) / placed.clip(1),
            uncounted=self.index.copies.copies,
        )

    def main_rows(self, regions: Ints) -> Ints:
        """For each document, a row in its fullest cell of its fullest region, which are by row."""
        if self.unit == "document":
            return np.arange(len(regions))
        owners, cells = self.passages.documents, self.row_map.cells
        sizes = (self.passages.stops - self.passages.starts + 1.0) * (cells >= 0)

        def totals(groups: Ints) -> Floats:
            pairs = np.unique(owners * (groups.max() + 2) + groups, return_inverse=True)[1]
            return sums_by(pairs, sizes, len(pairs))[pairs]

        order = np.lexsort((-totals(cells), -totals(regions), cells < 0, owners))
        return order[self.passages.first_rows[:-1]]

    @cached_property
    def trained_cells(self) -> Ints:
        """Of the rows that count, without those that were added since training."""
        cells = self.row_map.counted_cells.copy()
        if 0 < len(self.added) < len(self.documents):
            cells[self.passages.rows_of(self.added)] = -1
        return cells

    @cached_property
    def most_regions(self) -> int:
        used = int(np.count_nonzero(sizes_of(self.trained_cells, self.row_map.lattice.cells)))
        return max(len(self.regions.descriptions), min(_FINEST, used))

    def regions_at(self, count: int) -> Ints:
        """Each cell's, if there were so many."""
        if count == len(self.regions.descriptions):
            return self.regions.of_cell
        return self._hierarchy.cut(min(count, self.most_regions))

    @cached_property
    def _hierarchy(self) -> Hierarchy:
        counts = sizes_of(self.trained_cells, self.row_map.lattice.cells)
        return Hierarchy(self.row_map, self.regions.of_cell, counts, self.most_regions)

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
