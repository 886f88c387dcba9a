"""Cells to regions."""

import heapq
from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np

from somviewer.som import TrainedMap
from somviewer.util.arrays import Floats, Ints, sizes_of

_PULL = 2  # times the neurons' spread, so that a name outweighs any difference between them


def divide(
    trained: TrainedMap, count: int, check: Callable[[], None], named: Sequence[Ints] = ()
) -> Ints:
    """Each cell's region, by Ward's clustering of the neurons between touching groups only."""
    cells, occupied = trained.lattice.cells, np.count_nonzero(trained.counts)
    wanted = min(max(count, len(named)), int(occupied))
    shares = _shares(trained, named)
    spread = np.sqrt(trained.codebook.var(0).sum())
    centres = list(np.hstack([trained.codebook, _PULL * spread * shares]))
    sizes = (trained.counts + 0.01).tolist()
    touching = [set(row) - {-1} for row in trained.lattice.neighbours.tolist()]
    for own in shares.T:  # a name's patches can join, wherever they lie
        for a, b in pairwise(np.flatnonzero(own > 0.5).tolist()):
            touching[a].add(b)
            touching[b].add(a)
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


def _shares(trained: TrainedMap, named: Sequence[Ints]) -> Floats:
    """Cells by groups: the group's share of the cell's rows."""
    shares = np.zeros((trained.lattice.cells, len(named)), np.float32)
    for group, rows in enumerate(named):
        shares[:, group] = sizes_of(trained.cells[rows], len(shares)) / trained.counts.clip(1)
    return shares
