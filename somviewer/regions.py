"""Cells to named regions, and the words that tell one set of documents from the rest."""

import heapq
import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from somviewer.arrays import Floats, Ints, largest, scale_rows, squared_norms
from somviewer.som import TrainedMap
from somviewer.text.vocabulary import Counts

_MOST_REGIONS = 20
_WORDS_IN_A_NAME = 2
_ENOUGH = 3000  # documents of a group, to tell its words


@dataclass(frozen=True)
class Regions:
    of_cell: Ints
    names: list[str]


def divide(trained: TrainedMap, check: Callable[[], None]) -> Ints:
    """Each cell's region, by Ward's clustering of the neurons between touching groups only."""
    cells, occupied = trained.lattice.cells, np.count_nonzero(trained.counts)
    wanted = min(_MOST_REGIONS, round(math.sqrt(occupied) * 1.1))
    centres = list(trained.codebook)
    sizes = (trained.counts + 0.01).tolist()
    touching = [set(row) - {-1} for row in trained.lattice.neighbours.tolist()]
    parents = list(range(cells))

    def link(a: int, b: int) -> tuple[float, int, int]:
        gap = centres[a] - centres[b]
        return float(gap @ gap) * sizes[a] * sizes[b] / (sizes[a] + sizes[b]), a, b

    links = [link(a, b) for a in range(cells) for b in touching[a] if a < b]
    heapq.heapify(links)
    while len(parents) < 2 * cells - wanted:
        _, a, b = heapq.heappop(links)
        if parents[a] != a or parents[b] != b:
            continue
        check()
        parents[a] = parents[b] = merged = len(parents)
        parents.append(merged)
        sizes.append(sizes[a] + sizes[b])
        centres.append((centres[a] * sizes[a] + centres[b] * sizes[b]) / sizes[merged])
        touching.append((touching[a] | touching[b]) - {a, b})
        for other in touching[merged]:
            touching[other] -= {a, b}
            touching[other].add(merged)
            heapq.heappush(links, link(other, merged))
    for group in reversed(range(len(parents))):
        parents[group] = parents[parents[group]]
    return np.unique(parents[:cells], return_inverse=True)[1].astype(np.int32)


class Salience:
    """Finds the words that are prominent in a group of documents and less so elsewhere."""

    def __init__(self, counts: Counts, terms: Ints, words: list[str]) -> None:
        self._counts, self._terms = counts, terms
        self._words = [words[term] for term in terms.tolist()]
        self._legibility = np.fromiter(map(_legibility, self._words), np.float32)
        self._overall = self._prominence(np.flatnonzero(np.diff(counts.every.indptr)), 10 * _ENOUGH)

    def scores(self, documents: Ints, others: Ints | None = None) -> Floats:
        """Against the whole collection, or against some other documents."""
        mean = self._prominence(documents, _ENOUGH)
        usual = self._overall if others is None else (self._prominence(others, _ENOUGH) + mean) / 2
        lift = np.log(
            (mean + 1e-9)
            / (np.maximum(usual, mean * len(documents) / self._counts.every.shape[0]) + 1e-9)
        )
        scores: Floats = mean * (lift + 0.05) * self._legibility  # 0.05: for the whole collection
        return scores.astype(np.float32)

    def _prominence(self, documents: Ints, most: int) -> Floats:
        counts = self._counts[documents[:: 1 + len(documents) // most]].own
        logs = csr_array((1 + np.log(counts.data), counts.indices, counts.indptr), counts.shape)
        totals = scale_rows(logs, np.sqrt(squared_norms(logs))).sum(0)[self._terms]
        return np.asarray(totals / max(1, counts.shape[0]), np.float32)

    def best(self, scores: Floats, count: int) -> list[str]:
        return [self._words[term] for term in largest(scores, count) if scores[term] > 0]

    def names(self, scores: Floats) -> list[str]:
        """A name for each row of scores. No word is in two names."""
        chosen: list[list[str]] = [[] for _ in scores]
        taken: set[str] = set()
        for _ in range(_WORDS_IN_A_NAME):
            for group in np.argsort(-scores.max(1), kind="stable"):
                free = [w for w in self.best(scores[group], 1 + len(taken)) if w not in taken][:1]
                chosen[group] += free
                taken.update(free)
        return [", ".join(words) or f"region {group}" for group, words in enumerate(chosen, 1)]


def _legibility(word: str) -> float:
    """Abbreviations and codes make poor names."""
    if not word.isascii():
        return 1
    length = 1 if len(word) > 3 else 0.7 if len(word) == 3 else 0.4
    return length * (1 if word.isalpha() else 0.3) * (1 if set(word) & set("aeiouy") else 0.4)
