"""Ward's clustering and k-means, for points with weights."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from somviewer.som.matching import best_matches, means
from somviewer.util.arrays import Floats, Ints, Matrix, squared_norms, unit_rows
from somviewer.util.parallel import chunks

_MOST_ROUNDS = 20
_TIE = np.float32(1e-9)


class Merge(NamedTuple):
    cost: float
    kept: int  # a point of each of the two clusters
    gone: int


def ward(points: Floats, weights: Floats, check: Callable[[], None] = lambda: None) -> list[Merge]:
    """The cheapest first. All clusters that are each other's nearest can merge at once."""
    centres = (points - points.mean(0)).astype(np.float32)
    sizes, names = weights.astype(np.float32), np.arange(len(points))
    floors, merges = np.zeros(len(points)), list[Merge]()
    nearest, costs = np.zeros(len(points), int), np.zeros(len(points))
    stale = np.ones(len(points), bool)
    while len(names) > 1:
        check()
        nearest[stale], costs[stale] = _nearest(centres, sizes, np.flatnonzero(stale))
        places = np.arange(len(names))
        kept = np.flatnonzero((nearest[nearest] == places) & (places < nearest))
        kept = kept if len(kept) else np.array([costs.argmin()])  # rounding has hidden them
        gone = nearest[kept]
        floors[kept] = np.max([costs[kept], floors[kept], floors[gone]], 0)
        merges += map(Merge, floors[kept].tolist(), names[kept].tolist(), names[gone].tolist())
        sizes[kept] += sizes[gone]
        centres[kept] += (centres[gone] - centres[kept]) * (sizes[gone] / sizes[kept])[:, None]
        stale = np.isin(nearest, [kept, gone])
        stale[kept] = True
        left = ~np.isin(places, gone)
        nearest, costs, stale = (np.cumsum(left) - 1)[nearest[left]], costs[left], stale[left]
        centres, sizes, names, floors = centres[left], sizes[left], names[left], floors[left]
    return sorted(merges, key=lambda merge: merge.cost)


def after(merges: list[Merge], points: int) -> Ints:
    """Each point's cluster once these merges are made, numbered from 0."""
    clusters = list(range(points))
    for _, kept, gone in reversed(merges):
        clusters[gone] = clusters[kept]
    return np.unique(clusters, return_inverse=True)[1]


def k_means(
    points: Matrix, centres: Floats, check: Callable[[], None], by_cosine: bool = True
) -> Floats:
    """Lloyd's rounds from these centres."""
    scaled = unit_rows if by_cosine else np.copy
    centres, before = scaled(centres), np.zeros(0, int)
    for _ in range(_MOST_ROUNDS):
        clusters = best_matches(points, centres, check).winners
        if np.array_equal(clusters, before):
            break
        centres, before = scaled(means(points, clusters)), clusters
    return centres


def _nearest(centres: Floats, sizes: Floats, asked: Ints) -> tuple[Ints, Floats]:
    lengths, inverses, found = squared_norms(centres), 1 / sizes, []
    places = np.arange(len(centres), dtype=np.int32)
    for part in chunks(len(asked), 128):
        own = places[asked[part]]
        costs = (-2 * centres[own]) @ centres.T
        costs += lengths[own, None] + lengths
        costs /= inverses[own, None] + inverses
        costs[np.arange(len(own)), own] = np.inf
        if costs.min() < 1e-5:  # equal points pair off, and do not all wait for the first
            np.maximum(costs, 1e-5 + _TIE * (own[:, None] ^ places), out=costs, casting="unsafe")
        best = costs.argmin(1)
        found.append((best, costs[np.arange(len(own)), best]))
    nearest, least = map(np.concatenate, zip(*found, strict=True))
    return nearest, least
