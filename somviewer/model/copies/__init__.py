"""Documents that repeat another: the same record from two databases, or nearly the same text."""

from collections import defaultdict
from dataclasses import dataclass, field

import numpy as np

from somviewer.corpus.collection import Collection
from somviewer.model.copies import records, texts
from somviewer.model.passages import Passages
from somviewer.progress import Progress
from somviewer.text.counts import AllCounts, Counts
from somviewer.util.arrays import Flags, Ints, Lazy, ascending, tally

_FULL = 0.6  # of the longest one's length; a record without its abstract stands for none


@dataclass(frozen=True, eq=False)
class Copies:
    """By position. No original is itself a copy."""

    copies: Ints = field(default_factory=lambda: np.zeros(0, int))  # ascending
    originals: Ints = field(default_factory=lambda: np.zeros(0, int))

    @classmethod
    def find(
        cls, collection: Collection, passages: Passages, counts: AllCounts, progress: Progress
    ) -> "Copies":
        progress.begin("Looking for copies")
        documents = collection.documents

        def by_document(some: Ints) -> Counts:
            if passages.are_documents:
                return counts[some]
            rows = passages.rows_of(some)
            sizes = passages.first_rows[some + 1] - passages.first_rows[some]
            owners = np.arange(len(some)).repeat(sizes)
            adding, own = tally(owners, np.arange(len(rows)), (len(some), len(rows))), counts[rows]
            return Counts(adding @ own.every, adding @ own.repeated)

        whole = Lazy((len(documents), counts.shape[1]), by_document)
        terms = Lazy(whole.shape, lambda some: whole[some].own)
        usable = passages.any(counts.has_words)
        known = records.read(collection, usable, progress)
        groups = _Groups({at: record.doi for at, record in known.items() if record.doi})
        for one, other in records.pairs(known, terms, progress):
            groups.join(one, other)
        for one, other in texts.pairs(documents, whole, progress):
            if not records.differ(known.get(one), known.get(other)):
                groups.join(one, other)
        is_apart, pairs = np.isin(documents.keys, collection.apart), []
        for members in groups.members():
            lengths = documents.lengths[members]
            original = members[np.lexsort((lengths < _FULL * lengths.max(), is_apart[members]))[0]]
            pairs += [(member, original) for member in members if member != original]
        return cls(*np.array(sorted(pairs), int).reshape(-1, 2).T)

    def __len__(self) -> int:
        return len(self.copies)

    def only(self, kept: Flags) -> "Copies":
        return Copies(self.copies[kept], self.originals[kept])

    def upheld(self, collection: Collection) -> "Copies":
        """Without those that the user has overruled."""
        return self.only(~np.isin(collection.documents.keys[self.copies], collection.apart))

    def counted(self, passages: Passages) -> Flags:
        """Which rows are not those of a copy."""
        flags = np.ones(len(passages), bool)
        flags[passages.rows_of(self.copies)] = False
        return flags

    def original_of(self, positions: Ints) -> Ints:
        """A document that is no copy is its own."""
        if not len(self):
            return positions
        places = np.searchsorted(self.copies, positions) % len(self)
        return np.where(self.copies[places] == positions, self.originals[places], positions)

    def with_twins(self, positions: Ints) -> Ints:
        """Ascending: these, their originals, and all copies of those."""
        originals = self.original_of(positions)
        return ascending(originals, self.copies[np.isin(self.originals, originals)])

    def heirs(self, keys: Ints, staying: Flags) -> dict[int, int]:
        """For the key of each document that goes, that of a twin which stays, if there is one."""
        twins = self.with_twins(self.copies)
        groups, stay = self.original_of(twins), staying[twins]
        heirs = dict(zip(groups[stay].tolist(), keys[twins[stay]].tolist(), strict=True))
        going = zip(keys[twins[~stay]].tolist(), groups[~stay].tolist(), strict=True)
        return {key: heirs[group] for key, group in going if group in heirs}

    def original_rows(self, rows: Ints, passages: Passages) -> Ints:
        """Ascending, with an uncut copy's original in its place."""
        return ascending(self.followed(np.arange(len(passages)), passages)[rows] if self else rows)

    def followed(self, values: Ints, passages: Passages) -> Ints:
        """Values by row, in which a copy has its original's, unless one of the two is cut."""
        whole = self.only(~passages.are_cut(self.copies) & ~passages.are_cut(self.originals))
        result = values.copy()
        result[passages.first_rows[whole.copies]] = values[passages.first_rows[whole.originals]]
        return result


class _Groups:
    """Disjoint sets, none of which holds two DOIs."""

    def __init__(self, dois: dict[int, str]) -> None:
        self._parents: dict[int, int] = {}
        self._dois = dois

    def join(self, one: int, other: int) -> None:
        first, second = sorted((self._root(one), self._root(other)))
        dois = set(filter(None, map(self._dois.get, (first, second))))
        if len(dois) < 2:
            self._parents[second] = first
            self._dois[first] = min(dois, default="")

    def members(self) -> list[list[int]]:
        found = defaultdict(list)
        for member in sorted(self._parents):
            found[self._root(member)].append(member)
        return list(found.values())

    def _root(self, member: int) -> int:
        while (parent := self._parents.setdefault(member, member)) != member:
            self._parents[member] = self._parents[parent]  # which halves the path
            member = self._parents[member]
        return member
