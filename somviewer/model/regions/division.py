"""Cells to regions."""

import heapq
from collections.abc import Callable

import numpy as np

from somviewer.som import TrainedMap
from somviewer.util.arrays import Ints


def divide(trained: TrainedMap, count: int, check: Callable[[], None]) -> Ints:
    """Each cell's region, by Ward's clustering of the neurons between touching groups only."""
    cells, occupied = trained.lattice.cells, np.count_nonzero(trained.counts)
    wanted = min(count, int(occupied))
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
