"""Each row's nearest rows, found through a coarse map instead of among all."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from somviewer.algorithms import TrainingOptions
from somviewer.progress import Progress
from somviewer.som import Lattice
from somviewer.som.matching import best_matches
from somviewer.som.training import train
from somviewer.util.arrays import (
    Flags,
    Floats,
    Ints,
    Lookup,
    Sparse,
    every_nth,
    grouped,
    squared_norms,
)
from somviewer.util.parallel import chunks, in_order

_MOST_LINKS = 20
_CHOICE = 2  # times as many are found, from which the links are chosen
_SEARCHED, _SEARCHED_IF_SHORT = 1000, 3000  # rows, for each one's neighbours
_PLENTY = 20_000  # rows; then even a short text has neighbours close by
_BUCKET_SIZE, _MOST_BUCKETS = 150, 2000


class Links(NamedTuple):
    rows: Ints  # (text, link)
    similarities: Floats


@dataclass(frozen=True)
class Vectors:
    """Some texts, as they are compared."""

    embeddings: Lookup[Floats]
    words: Callable[[Ints], Sparse]  # of unit length
    word_share: float  # of their likeness
    are_short: bool

    def likeness(self, own: Ints, other: "Vectors", theirs: Ints) -> Floats:
        cosines = self.embeddings[own] @ other.embeddings[theirs].T
        if self.word_share:
            cosines *= 1 - self.word_share
            cosines += (self.word_share * self.words(own) @ other.words(theirs).T).toarray()
        return cosines


@dataclass(frozen=True)
class Neighbours:
    centres: Floats  # the coarse map's neurons
    buckets: Ints  # each row's coarse cell; -1 if it has no vector
    links: Lookup[Ints]  # (row, link): the nearest rows, itself among them
    similarities: Lookup[Floats]  # from 0 to 1
    crowding: Floats  # how near each row's nearest are

    @classmethod
    def find(cls, rows: Vectors, owners: Ints, counted: Flags, progress: Progress) -> "Neighbours":
        embeddings = rows.embeddings[:]
        usable = np.flatnonzero(squared_norms(embeddings) * counted)
        progress.begin("Linking similar documents", len(embeddings))
        side = (
            round(min(len(usable) / _BUCKET_SIZE, _MOST_BUCKETS) ** 0.5)
            if len(usable) > 2 * _SEARCHED
            else 1
        )
        some = embeddings[usable[every_nth(len(usable), (30 * side**2))]]
        *_, coarse = train(some, Lattice(side, side), TrainingOptions(epochs=8), progress.check)
        shape = 0, min(_MOST_LINKS, 1 + len(usable) // 20)
        empty = cls(
            coarse.codebook,
            np.empty(0, np.int32),
            np.empty(shape, np.int32),
            np.empty(shape, np.float16),
            np.empty(0, np.float16),
        )
        return empty.extended(rows, owners, counted, progress)

    def extended(
        self, rows: Vectors, owners: Ints, counted: Flags, progress: Progress
    ) -> "Neighbours":
        """With the rows that have been gained. The earlier rows keep their links.

        `owners` gives each row's document. Its other rows are no neighbours, or they would all
        draw together. Nor is a row that is not `counted`.
        """
        first = len(self.buckets)
        buckets = self._buckets_of(rows.embeddings[first:], progress.check)
        grown = replace(self, buckets=np.concatenate([self.buckets, buckets]))
        is_cut = owners[-1] + 1 < len(owners)
        found = grown._nearest(
            rows, first, buckets, rows, counted, progress, owners if is_cut else None
        )
        nearest = np.sort(found.similarities)[:, -self._width :]
        grown = replace(grown, crowding=np.concatenate([self.crowding, nearest.mean(1)]))
        found = grown._chosen(found)
        return replace(
            grown,
            links=np.vstack([self.links[:], found.rows]),
            similarities=np.vstack([self.similarities[:], found.similarities]),
        )

    def of(self, rows: slice | Ints) -> Links:
        return Links(self.links[rows], self.similarities[rows])

    def of_others(self, texts: Vectors, rows: Vectors, counted: Flags) -> Links:
        buckets = self._buckets_of(texts.embeddings[:], lambda: None)
        return self._chosen(self._nearest(texts, 0, buckets, rows, counted, Progress()))

    def take(self, rows: Ints) -> "Neighbours":
        """A link to a row that is left out becomes one without weight."""
        places = np.full(len(self.buckets), -1, np.int32)
        places[rows] = np.arange(len(rows))
        links = places[self.links[:][rows]]
        similarities = np.where(links < 0, 0, self.similarities[:][rows])
        return Neighbours(
            self.centres, self.buckets[rows], links.clip(0), similarities, self.crowding[rows]
        )

    def around(self, vector: Floats, count: int) -> Ints:
        """The rows of the buckets nearest to the vector, until there are `count` or more."""
        members, starts = self._grouped
        order = np.argsort(squared_norms(self.centres - vector), kind="stable")
        enough = np.searchsorted(np.cumsum(np.diff(starts)[order]), count) + 1
        return np.concatenate([members[starts[b] : starts[b + 1]] for b in order[:enough].tolist()])

    def _buckets_of(self, vectors: Floats, check: Callable[[], None]) -> Ints:
        winners = best_matches(vectors, self.centres, check=check).winners
        return np.where(squared_norms(vectors) > 0, winners, -1)

    def _nearest(
        self,
        texts: Vectors,
        first: int,
        buckets: Ints,
        among: Vectors,
        counted: Flags,
        progress: Progress,
        owners: Ints | None = None,
    ) -> Links:
        """For the texts from `first` on, which lie in these buckets."""
        width = _CHOICE * self._width
        links = np.zeros((len(buckets), width), np.int32)
        similarities = np.zeros((len(buckets), width), np.float16)
        rows, starts = grouped(buckets, len(self.centres))
        searched = _SEARCHED_IF_SHORT if among.are_short and len(counted) < _PLENTY else _SEARCHED

        def search(task: tuple[int, Ints]) -> int:
            bucket, own = task
            others, numbers = self.around(self.centres[bucket], searched), own + first
            others = others[counted[others]]
            others = others[:: max(1, len(others) // (3 * searched))]  # past a crowd of the same
            cosines = texts.likeness(numbers, among, others)
            if owners is not None:
                cosines[
                    (owners[numbers, None] == owners[others]) & (numbers[:, None] != others)
                ] = -1
            found = min(width, len(others))
            best = _largest_in_rows(cosines, found)
            links[own, :found] = others[best]
            similarities[own, :found] = np.take_along_axis(cosines, best, 1).clip(0)
            return len(own)

        tasks = [
            (bucket, rows[starts[bucket] :][part])
            for bucket in np.flatnonzero(np.diff(starts)).tolist()
            for part in chunks(starts[bucket + 1] - starts[bucket], 700)
        ]
        for done in in_order(search, tasks):
            progress.advance(done)
        return Links(links, similarities)

    def _chosen(self, found: Links) -> Links:
        """A row in a crowd is near to all, which counts against it (Conneau and others, 2018)."""
        chosen = Links(
            found.rows[:, : self._width].copy(), found.similarities[:, : self._width].copy()
        )

        def choose(part: slice) -> None:
            rows, similarities = found.rows[part], found.similarities[part].astype(np.float32)
            merits = np.where(similarities > 0, similarities - self.crowding[rows], -1)
            best = _largest_in_rows(merits, self._width)
            for result, values in zip(chosen, (rows, similarities), strict=True):
                result[part] = np.take_along_axis(values, best, 1)

        list(in_order(choose, chunks(len(found.rows), 20_000)))
        return chosen

    @cached_property
    def _width(self) -> int:
        return int(self.links[:0].shape[1])

    @cached_property
    def _grouped(self) -> tuple[Ints, Ints]:
        return grouped(self.buckets, len(self.centres))


def _largest_in_rows(cosines: Floats, count: int) -> Ints:
    """Their columns, ascending. These ride in the low bits, as argpartition is far slower."""
    bits = cosines.shape[1].bit_length()
    keys = (cosines * np.float32(1 << 30 - bits)).astype(np.int32)
    keys <<= bits
    keys |= np.arange(cosines.shape[1], dtype=np.int32)
    if count:
        keys.partition(-count, axis=1)
    return np.sort(keys[:, -count:] & (1 << bits) - 1)
