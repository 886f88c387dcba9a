"""A map's rows: stretches of the documents' texts. Each document has one or more."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from somviewer.documents import ASIDES_FOLLOW, Document
from somviewer.progress import Progress
from somviewer.store.documents import Documents
from somviewer.text.cutting import SHORTEST, Cuts, cut
from somviewer.text.outline import heading_at
from somviewer.util.arrays import Flags, Floats, Ints, even_parts, offsets, ranges
from somviewer.util.parallel import in_order

_LONG_WORDS = 1000
_LONG_CHARACTERS = 3 * _LONG_WORDS  # a shorter text has fewer words than that
_MOST_SHARE = 0.1  # of the rows that the maps learn from may be one document's
_ALWAYS_ALLOWED = 30  # rows


@dataclass(frozen=True, eq=False)
class Passages:
    first_rows: Ints  # of each document, then the total
    starts: Ints  # of each row, in its document's text
    stops: Ints
    headings: Ints  # where each one's heading starts; -1 if it has none
    are_lists: Flags  # tables of contents, indexes and references: found, but not on the map

    @classmethod
    def of(cls, documents: Documents, unit: str, progress: Progress) -> "Passages":
        shortest = {"auto": _LONG_CHARACTERS, "passage": 2 * SHORTEST, "document": math.inf}[unit]
        candidates, cuts = np.flatnonzero(documents.lengths >= shortest), {}
        if len(candidates):
            progress.begin("Cutting into passages", len(candidates))

        def cut_if_long(document: Document) -> Cuts | None:
            return cut(document) if unit == "passage" or _is_long(document.text) else None

        for at, own in zip(
            candidates.tolist(), in_order(cut_if_long, documents.take(candidates)), strict=True
        ):
            progress.advance()
            if own and len(own.starts) > 1:
                cuts[at] = own
        sizes = np.ones(len(documents), int)
        sizes[list(cuts)] = [len(own.starts) for own in cuts.values()]
        first_rows, rows = offsets(sizes), int(sizes.sum())
        whole = (
            np.zeros(rows, np.int32),
            documents.lengths.repeat(sizes).astype(np.int32),
            np.full(rows, -1, np.int32),
            np.zeros(rows, bool),
        )
        for at, own in cuts.items():
            for column, values in zip(whole, own, strict=True):
                column[first_rows[at] : first_rows[at + 1]] = values
        return cls(first_rows, *whole)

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

    @cached_property
    def run_on(self) -> Flags:
        """For each row but the last, whether the next goes on with its text."""
        flags: Flags = (np.diff(self.documents) == 0) & ~self.are_lists[1:] & ~self.are_lists[:-1]
        return flags

    def are_cut(self, documents: Ints) -> Flags:
        flags: Flags = self.first_rows[documents + 1] - self.first_rows[documents] > 1
        return flags

    def row_at(self, document: int, place: int) -> int:
        return int(self.rows_at(np.array([document]), np.array([place]))[0])

    def span(self, row: int) -> tuple[int, int]:
        return int(self.starts[row]), int(self.stops[row])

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
        if self.are_documents:
            return scores
        best, later = scores[self.first_rows[:-1]], self._later_rows
        np.maximum.at(best, self.documents[later], scores[later])
        return best

    @cached_property
    def _later_rows(self) -> Ints:
        return np.flatnonzero(np.diff(self.documents) == 0) + 1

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
        return Passages(offsets(sizes), *(column[rows] for column in self._columns))

    def only(self, rows: Ints) -> "Passages":
        """These ascending rows, for a collection of just their documents."""
        sizes = np.unique(self.documents[rows], return_counts=True)[1]
        return Passages(offsets(sizes), *(column[rows] for column in self._columns))

    def followed_by(self, more: "Passages") -> "Passages":
        return Passages(
            np.concatenate([self.first_rows[:-1], more.first_rows + len(self)]),
            *map(np.concatenate, zip(self._columns, more._columns, strict=True)),
        )

    def balanced(self, rows: Ints) -> Ints:
        """An even sample of these ascending rows, in which no document outweighs the rest."""
        if self.are_documents:
            return rows
        _, firsts, sizes = np.unique(self.documents[rows], return_index=True, return_counts=True)
        share, most = max(_MOST_SHARE, 2 / len(sizes)), int(sizes.max())
        while most > (allowed := max(_ALWAYS_ALLOWED, int(share * np.minimum(sizes, most).sum()))):
            most = allowed
        ranks = np.arange(len(rows)) - firsts.repeat(sizes)
        return rows[ranks * most % sizes.repeat(sizes) < most]

    @property
    def _columns(self) -> tuple[Any, ...]:
        return self.starts, self.stops, self.headings, self.are_lists


@dataclass(frozen=True, eq=False)
class RowTexts:
    """What the maps and the search see of each row, read from disk whenever it is needed."""

    documents: Documents
    passages: Passages
    mapped: Flags | None = None  # the other documents count as empty
    of_numbers: bool = False

    def __len__(self) -> int:
        return len(self.passages)

    def __iter__(self) -> Iterator[str]:
        parts = even_parts(self.passages.first_rows, 100_000)
        bounds = (self.passages.first_rows[[part.start, part.stop]] for part in parts)
        texts: Iterator[str] = (text for own in bounds for text in self.of(np.arange(*own)))
        if self.of_numbers:  # only a row with a word gets a place, so each is given one
            texts = (f"rowofnumbers {text}" for text in texts)
        if self.mapped is None:
            return texts
        wanted = self.mapped[self.passages.documents].tobytes()
        return (text if is_wanted else "" for text, is_wanted in zip(texts, wanted, strict=True))

    def of(self, rows: Ints) -> Iterator[str]:
        """Some rows', which must ascend."""
        passages, owners = self.passages, self.passages.documents_of(rows)
        are_whole = passages.stops[rows] - passages.starts[rows] == self.documents.lengths[owners]
        whole = self.documents.take(owners[are_whole]).contents()
        if are_whole.all():
            return whole
        parts = self._parts(rows[~are_whole])
        return (next(whole if is_whole else parts) for is_whole in are_whole.tolist())

    def _parts(self, rows: Ints) -> Iterator[str]:
        owners, firsts = np.unique(self.passages.documents_of(rows), return_index=True)
        for document, own in zip(
            self.documents.take(owners), np.split(rows, firsts[1:]), strict=True
        ):
            for row in own.tolist():
                yield self._content(document, row)

    def _content(self, document: Document, row: int) -> str:
        """A passage from the middle of a section gets the section's heading."""
        passages = self.passages
        start, heading = passages.starts[row], passages.headings[row]
        content = document.excerpt(start, passages.stops[row]).content
        if passages.are_lists[row]:
            return f"{ASIDES_FOLLOW}\n{content.replace(ASIDES_FOLLOW, '')}"
        return (
            f"{heading_at(document.text, heading)}\n\n{content}"
            if 0 <= heading < start
            else content
        )


def _is_long(text: str) -> bool:
    """In a script without spaces, a piece between two is far longer than any word."""
    pieces = text.split(None, _LONG_WORDS)
    return len(pieces) >= _LONG_WORDS or len(text) > 20 * len(pieces)
