"""Cells to named regions, and the words that tell one set of documents from the rest."""

import heapq
import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from somviewer.arrays import Floats, Ints, Sparse, largest, tally
from somviewer.som import TrainedMap

_MOST_REGIONS = 20
_WORDS_IN_A_NAME = 2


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


def distinctiveness(inside: Floats, size: float, overall: Floats, total: float) -> Floats:
    """How well each term marks a group: it is in many of its documents, and in few others."""
    share, elsewhere = inside / size, (overall - inside + 1) / (total - size + 2)
    scores: Floats = share**0.75 * np.log1p(share / elsewhere) * (share > elsewhere / 2)
    return scores * inside / (inside + 1)


def name(groups: Ints, count: int, counts: Sparse, words: list[str]) -> tuple[list[str], Floats]:
    """A name for each group of documents, and how telling each word is for any group.

    `counts` has a column for each of `words`. No word is in two names.
    """
    placed = np.flatnonzero(groups >= 0)
    present = csr_array(
        (np.ones(counts.nnz, np.float32), counts.indices, counts.indptr), counts.shape
    )
    inside = (tally(groups[placed], placed, (count, len(groups))) @ present).toarray()
    sizes, overall = np.bincount(groups[placed], minlength=count), inside.sum(0)
    scores = np.array(
        [
            distinctiveness(row, max(size, 1), overall, max(len(placed), 1))
            for row, size in zip(inside, sizes, strict=True)
        ]
    )
    chosen: list[list[str]] = [[] for _ in range(count)]
    taken = set()
    for _ in range(_WORDS_IN_A_NAME):
        for group in np.argsort(-scores.max(1), kind="stable"):
            for term in largest(scores[group], 1 + len(taken)).tolist():
                if term not in taken and scores[group, term] > 0:
                    chosen[group].append(words[term])
                    taken.add(term)
                    break
    names = [", ".join(picks) or f"region {group + 1}" for group, picks in enumerate(chosen)]
    return names, scores.max(0).astype(np.float32)
