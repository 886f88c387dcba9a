"""A map's rows: stretches of the documents' texts. Each document has one or more."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from somviewer.store.documents import Documents
from somviewer.util.arrays import Flags, Floats, Ints, offsets, ranges


@dataclass(frozen=True, eq=False)
class Passages:
    first_rows: Ints  # of each document, then the total
    starts: Ints  # of each row, in its document's text
    stops: Ints

    @classmethod
    def of(cls, documents: Documents) -> "Passages":
        return cls(np.arange(len(documents) + 1), np.zeros(len(documents), int), documents.lengths)

    def __len__(self) -> int:
        return len(self.starts)

    @property
    def are_documents(self) -> bool:
        """Whether every document is one row."""
        return len(self) == len(self.first_rows) - 1

    @cached_property
    def documents(self) -> Ints:
        """Each row's."""
        return np.repeat(np.arange(len(self.first_rows) - 1), np.diff(self.first_rows))

    def documents_of(self, rows: Ints) -> Ints:
        return rows if self.are_documents else self.documents[rows]

    def rows_of(self, documents: Ints) -> Ints:
        if self.are_documents:
            return documents
        return ranges(self.first_rows[documents], self.first_rows[documents + 1])

    def rows_at(self, documents: Ints, places: Ints) -> Ints:
        """The row that holds each of these places in these documents, or the last before it."""
        if self.are_documents:
            return documents
        found = np.searchsorted(self._places, documents << 32 | places, "right") - 1
        rows: Ints = np.maximum(found, self.first_rows[documents])
        return rows

    @cached_property
    def _places(self) -> Ints:
        return self.documents << 32 | self.starts

    def best(self, scores: Floats) -> Floats:
        """For each document, the highest score among its rows."""
        return scores if self.are_documents else np.maximum.reduceat(scores, self.first_rows[:-1])

    def best_rows(self, scores: Floats, documents: Ints) -> Ints:
        """Of each of these documents, the row with the highest score."""
        if self.are_documents:
            return documents
        bounds = zip(self.first_rows[documents], self.first_rows[documents + 1], strict=True)
        return np.array([first + scores[first:stop].argmax() for first, stop in bounds], int)

    def any(self, flags: Flags) -> Flags:
        """For each document, whether one of its rows is flagged."""
        return flags if self.are_documents else np.logical_or.reduceat(flags, self.first_rows[:-1])

    def take(self, documents: Ints) -> "Passages":
        rows = self.rows_of(documents)
        sizes = np.diff(self.first_rows)[documents]
        return Passages(offsets(sizes), self.starts[rows], self.stops[rows])

    def followed_by(self, more: "Passages") -> "Passages":
        return Passages(
            np.concatenate([self.first_rows[:-1], more.first_rows + len(self)]),
            np.concatenate([self.starts, more.starts]),
            np.concatenate([self.stops, more.stops]),
        )


@dataclass(frozen=True, eq=False)
class RowTexts:
    """What the maps and the search see of each row, read from disk whenever it is needed."""

    documents: Documents
    passages: Passages
    mapped: Flags | None = None  # the other documents count as empty

    def __len__(self) -> int:
        return len(self.passages)

    def __iter__(self) -> Iterator[str]:
        texts = (
            self.documents.contents()
            if self.passages.are_documents
            else self.of(np.arange(len(self)))
        )
        if self.mapped is None:
            return texts
        wanted = self.mapped[self.passages.documents].tolist()
        return (text if is_wanted else "" for text, is_wanted in zip(texts, wanted, strict=True))

    def of(self, rows: Ints) -> Iterator[str]:
        """Some rows', which must ascend."""
        owners, firsts = np.unique(self.passages.documents_of(rows), return_index=True)
        for document, own in zip(
            self.documents.take(owners), np.split(rows, firsts[1:]), strict=False
        ):
            for row in own.tolist():
                yield document.excerpt(self.passages.starts[row], self.passages.stops[row]).content
