"""Each row's nearest rows, found through a coarse map instead of among all."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from somviewer.algorithms import TrainingOptions
from somviewer.progress import Progress
from somviewer.som import Lattice
from somviewer.som.matching import best_matches
from somviewer.som.training import train
from somviewer.util.arrays import Floats, Ints, Lookup, every_nth, grouped, squared_norms, unit_rows
from somviewer.util.parallel import chunks, in_order

_MOST_LINKS = 20
_SEARCHED = 1000  # rows, for each one's neighbours
_BUCKET_SIZE, _MOST_BUCKETS = 150, 2000


@dataclass(frozen=True)
class Neighbours:
    centres: Floats  # the coarse map's neurons
    buckets: Ints  # each row's coarse cell; -1 if it has no vector
    links: Lookup[Ints]  # (row, link): the nearest rows, itself among them
    similarities: Lookup[Floats]  # their cosines, and no less than 0

    @classmethod
    def find(cls, embeddings: Floats, owners: Ints, seed: int, progress: Progress) -> "Neighbours":
        usable = np.flatnonzero(squared_norms(embeddings))
        progress.begin("Linking similar documents", len(usable))
        side = (
            round(min(len(usable) / _BUCKET_SIZE, _MOST_BUCKETS) ** 0.5)
            if len(usable) > 2 * _SEARCHED
            else 1
        )
        some = embeddings[usable[every_nth(len(usable), (30 * side**2))]]
        *_, coarse = train(
            some, Lattice(side, side), TrainingOptions(epochs=8, seed=seed), progress.check
        )
        shape = 0, min(_MOST_LINKS, 1 + len(usable) // 20)
        empty = cls(
            coarse.codebook,
            np.empty(0, np.int32),
            np.empty(shape, np.int32),
            np.empty(shape, np.float16),
        )
        return empty.extended(embeddings, owners, progress)

    def extended(self, embeddings: Floats, owners: Ints, progress: Progress) -> "Neighbours":
        """With the rows that `embeddings` has gained. The earlier rows keep their links.

        `owners` gives each row's document. Its other rows are no neighbours, or they would all
        draw together.
        """
        new = embeddings[len(self.buckets) :]
        buckets = self._buckets_of(new, progress.check)
        grown = replace(self, buckets=np.concatenate([self.buckets, buckets]))
        links, similarities = grown._nearest(
            new, buckets, embeddings, progress, owners if owners[-1] + 1 < len(owners) else None
        )
        return replace(
            grown,
            links=np.vstack([self.links[:], links]),
            similarities=np.vstack([self.similarities[:], similarities]),
        )

    def smoothed(self, embeddings: Floats) -> Floats:
        """The rows, each halfway to the mean of its neighbours."""
        return _halfway(embeddings, self.links[:], self.similarities[:], embeddings)

    def smoothed_like(self, vectors: Floats, embeddings: Lookup[Floats]) -> Floats:
        """Other vectors, treated as the rows were."""
        buckets = self._buckets_of(vectors, lambda: None)
        links, similarities = self._nearest(vectors, buckets, embeddings, Progress())
        near, places = np.unique(links, return_inverse=True)
        return _halfway(vectors, places.reshape(links.shape), similarities, embeddings[near])

    def take(self, rows: Ints) -> "Neighbours":
        """A link to a row that is left out becomes one without weight."""
        places = np.full(len(self.buckets), -1, np.int32)
        places[rows] = np.arange(len(rows))
        links = places[self.links[:][rows]]
        similarities = np.where(links < 0, 0, self.similarities[:][rows])
        return Neighbours(self.centres, self.buckets[rows], links.clip(0), similarities)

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
        vectors: Floats,
        buckets: Ints,
        embeddings: Lookup[Floats],
        progress: Progress,
        owners: Ints | None = None,
    ) -> tuple[Ints, Floats]:
        width = self.links[:0].shape[1]
        links = np.zeros((len(vectors), width), np.int32)
        similarities = np.zeros((len(vectors), width), np.float16)
        rows, starts = grouped(buckets, len(self.centres))

        def search(task: tuple[int, Ints]) -> int:
            bucket, own = task
            others = self.around(self.centres[bucket], _SEARCHED)
            others = others[:: max(1, len(others) // (3 * _SEARCHED))]  # past a crowd of copies
            cosines = vectors[own] @ embeddings[others].T
            if owners is not None:
                numbers = own + len(owners) - len(vectors)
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
        return links, similarities

    @cached_property
    def _grouped(self) -> tuple[Ints, Ints]:
        return grouped(self.buckets, len(self.centres))


def averaging(links: Ints, weights: Floats, rows: int) -> "csr_array[np.float32, tuple[int, int]]":
    """The matrix that takes each row's weighted mean over its links."""
    shares = (weights / (weights.sum(1, keepdims=True) + 1e-9)).astype(np.float32)
    starts = np.arange(0, links.size + 1, links.shape[1], dtype=links.dtype)
    return csr_array((shares.ravel(), links.ravel(), starts), shape=(len(links), rows))


def _largest_in_rows(cosines: Floats, count: int) -> Ints:
    """Their columns, ascending. These ride in the low bits, as argpartition is far slower."""
    bits = cosines.shape[1].bit_length()
    keys = (cosines * np.float32(1 << 30 - bits)).astype(np.int32)
    keys <<= bits
    keys |= np.arange(cosines.shape[1], dtype=np.int32)
    keys.partition(-count, axis=1)
    return np.sort(keys[:, -count:] & (1 << bits) - 1)


def _halfway(vectors: Floats, links: Ints, similarities: Floats, embeddings: Floats) -> Floats:
    result = np.empty_like(vectors)

    def smooth(part: slice) -> None:
        means = (
            averaging(links[part], similarities[part].astype(np.float32), len(embeddings))
            @ embeddings
        )
        result[part] = unit_rows(vectors[part] + means)

    list(in_order(smooth, chunks(len(vectors), 4096)))
    return result
