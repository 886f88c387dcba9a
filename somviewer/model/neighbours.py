"""Each row's nearest rows, found through a coarse map instead of among all."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from somviewer.algorithms import TrainingOptions
from somviewer.progress import Progress
from somviewer.som import Lattice
from somviewer.som.matching import matcher_for
from somviewer.som.training import train
from somviewer.store.scratch import allocate, copied
from somviewer.util.arrays import (
    Flags,
    Floats,
    Ints,
    Lazy,
    Lookup,
    Sparse,
    chosen_from,
    every_nth,
    grouped,
    squared_norms,
    stacked,
)
from somviewer.util.parallel import by_block, chunks, in_order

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
    def find(
        cls, rows: Vectors, owners: Ints, counted: Flags, progress: Progress
    ) -> tuple["Neighbours", Lookup[Floats]]:
        """With the same embeddings, which on disk then lie bucket by bucket."""
        embeddings = rows.embeddings
        progress.begin("Linking similar documents", embeddings.shape[0])
        usable = np.flatnonzero(by_block(squared_norms, embeddings) * counted)
        side = (
            round(min(len(usable) / _BUCKET_SIZE, _MOST_BUCKETS) ** 0.5)
            if len(usable) > 2 * _SEARCHED
            else 1
        )
        some = embeddings[usable[every_nth(len(usable), 30 * side**2)]]
        *_, coarse = train(some, Lattice(side, side), TrainingOptions(epochs=8), progress.check)
        shape = 0, min(_MOST_LINKS, 1 + len(usable) // 20)
        unlinked = cls(
            coarse.codebook,
            _buckets_of(embeddings, coarse.codebook, progress.check),
            np.empty(shape, np.int32),
            np.empty(shape, np.float16),
            np.empty(0, np.float16),
        )
        rows = replace(rows, embeddings=copied(embeddings, unlinked.places))
        return unlinked._linked(rows, owners, counted, progress), rows.embeddings

    def extended(
        self, rows: Vectors, owners: Ints, counted: Flags, progress: Progress
    ) -> "Neighbours":
        """With the rows that have been gained. The earlier rows keep their links."""
        new = chosen_from(rows.embeddings, np.arange(len(self.buckets), len(owners)))
        buckets = np.concatenate([self.buckets, _buckets_of(new, self.centres, progress.check)])
        return replace(self, buckets=buckets)._linked(rows, owners, counted, progress)

    def _linked(
        self, rows: Vectors, owners: Ints, counted: Flags, progress: Progress
    ) -> "Neighbours":
        """With links for the rows that have only a bucket.

        `owners` gives each row's document. Its other rows are no neighbours, or they would all
        draw together. Nor is a row that is not `counted`.
        """
        first, is_cut = len(self.crowding), owners[-1] + 1 < len(owners)
        buckets = self.buckets[first:]
        places = places_of(buckets, len(self.centres)) if first else self.places
        shape = len(buckets), _CHOICE * self._width
        found = allocate(shape, np.int32, places), allocate(shape, np.float16, places)
        crowding = np.append(self.crowding, np.zeros(len(buckets), np.float16))
        for own, links in self._nearest(
            rows, first, buckets, rows, counted, owners if is_cut else None
        ):
            found[0][own], found[1][own] = links
            crowding[first + own] = np.sort(links.similarities)[:, -self._width :].mean(1)
            progress.advance(len(own))
        shape, order = (len(buckets), self._width), grouped(buckets, len(self.centres))[0]
        kept = allocate(shape, np.int32, places), allocate(shape, np.float16, places)
        grown = replace(self, crowding=crowding)

        def choose(part: slice) -> None:
            progress.check()
            own = order[part]
            kept[0][own], kept[1][own] = grown._chosen(Links(found[0][own], found[1][own]))

        list(in_order(choose, chunks(len(order), 20_000)))
        return replace(
            grown,
            links=stacked(self.links, kept[0]),
            similarities=stacked(self.similarities, kept[1]),
        )

    def of(self, rows: slice | Ints) -> Links:
        return Links(self.links[rows], self.similarities[rows])

    def of_others(self, texts: Vectors, rows: Vectors, counted: Flags) -> Links:
        buckets = _buckets_of(texts.embeddings, self.centres, lambda: None)
        shape = len(buckets), self._width
        chosen = Links(np.empty(shape, np.int32), np.empty(shape, np.float16))
        for own, links in self._nearest(texts, 0, buckets, rows, counted):
            chosen.rows[own], chosen.similarities[own] = self._chosen(links)
        return chosen

    def take(self, rows: Ints) -> "Neighbours":
        """A link to a row that is left out becomes one without weight."""
        numbers = np.full(len(self.buckets), -1, np.int32)
        numbers[rows] = np.arange(len(rows))
        taken = replace(self, buckets=self.buckets[rows], crowding=self.crowding[rows])

        def settled(read: Callable[[Ints], Any]) -> Any:
            return copied(Lazy((len(rows), self._width), read), taken.places, taken.order)

        return replace(
            taken,
            links=settled(lambda some: numbers[self.links[rows[some]]].clip(0)),
            similarities=settled(
                lambda some: self.similarities[rows[some]] * (numbers[self.links[rows[some]]] >= 0)
            ),
        )

    def around(self, vector: Floats, count: int) -> Ints:
        """The rows of the buckets nearest to the vector, until there are `count` or more."""
        members, starts = self._grouped
        order = np.argsort(squared_norms(self.centres - vector), kind="stable")
        enough = np.searchsorted(np.cumsum(np.diff(starts)[order]), count) + 1
        return np.concatenate([members[starts[b] : starts[b + 1]] for b in order[:enough].tolist()])

    def _nearest(
        self,
        texts: Vectors,
        first: int,
        buckets: Ints,
        among: Vectors,
        counted: Flags,
        owners: Ints | None = None,
    ) -> Iterator[tuple[Ints, Links]]:
        """For the texts from `first` on, which lie in these buckets; some of them at a time."""
        width = _CHOICE * self._width
        rows, starts = grouped(buckets, len(self.centres))
        searched = _SEARCHED_IF_SHORT if among.are_short and len(counted) < _PLENTY else _SEARCHED

        def blank(count: int) -> Links:
            return Links(np.zeros((count, width), np.int32), np.zeros((count, width), np.float16))

        def search(task: tuple[int, Ints]) -> tuple[Ints, Links]:
            bucket, own = task
            others, numbers = self.around(self.centres[bucket], searched), own + first
            others = others[counted[others]]
            others = others[:: max(1, len(others) // (3 * searched))]  # past a crowd of the same
            cosines = texts.likeness(numbers, among, others)
            if owners is not None:
                are_kin = (owners[numbers, None] == owners[others]) & (numbers[:, None] != others)
                cosines[are_kin] = -1
            found, links = min(width, len(others)), blank(len(own))
            best = _largest_in_rows(cosines, found)
            links.rows[:, :found] = others[best]
            links.similarities[:, :found] = np.take_along_axis(cosines, best, 1).clip(0)
            return own, links

        for part in chunks(starts[0], 100_000):  # those without a vector
            yield rows[part], blank(part.stop - part.start)
        tasks = (
            (bucket, rows[starts[bucket] :][part])
            for bucket in np.flatnonzero(np.diff(starts)).tolist()
            for part in chunks(starts[bucket + 1] - starts[bucket], 700)
        )
        yield from in_order(search, tasks)

    def _chosen(self, found: Links) -> Links:
        """A row in a crowd is near to all, which counts against it (Conneau and others, 2018)."""
        similarities = found.similarities.astype(np.float32)
        merits = np.where(similarities > 0, similarities - self.crowding[found.rows], -1)
        best = _largest_in_rows(merits, self._width)
        return Links(
            np.take_along_axis(found.rows, best, 1), np.take_along_axis(found.similarities, best, 1)
        )

    @property
    def order(self) -> Ints:
        """The rows bucket by bucket, as they lie on disk, so that a query reads few pieces."""
        return self._grouped[0]

    @cached_property
    def places(self) -> Ints:
        """Each row's in that order."""
        return places_of(self.buckets, len(self.centres))

    @cached_property
    def _width(self) -> int:
        return self.links.shape[1]

    @cached_property
    def _grouped(self) -> tuple[Ints, Ints]:
        order, starts = grouped(self.buckets, len(self.centres))
        return order.astype(np.int32), starts


def places_of(buckets: Ints, count: int) -> Ints:
    places = np.empty(len(buckets), np.int32)
    places[grouped(buckets, count)[0]] = np.arange(len(buckets), dtype=np.int32)
    return places


def _buckets_of(vectors: Lookup[Floats], centres: Floats, check: Callable[[], None]) -> Ints:
    matcher = matcher_for(centres, vectors)

    def of_block(block: Floats) -> Ints:
        return np.where(squared_norms(block) > 0, matcher.match(block, check=check).winners, -1)

    return by_block(of_block, vectors)


def _largest_in_rows(cosines: Floats, count: int) -> Ints:
    """Their columns, ascending. These ride in the low bits, as argpartition is far slower."""
    bits = cosines.shape[1].bit_length()
    keys = (cosines * np.float32(1 << 30 - bits)).astype(np.int32)
    keys <<= bits
    keys |= np.arange(cosines.shape[1], dtype=np.int32)
    if count:
        keys.partition(-count, axis=1)
    return np.sort(keys[:, -count:] & (1 << bits) - 1)
