"""Cells to regions. The themes are found among the rows, so the map's layout barely sways them."""

from collections.abc import Callable
from typing import TypeVar

import numpy as np

from somviewer.model.regions import clustering
from somviewer.model.regions.hierarchy import Hierarchy
from somviewer.som import TrainedMap
from somviewer.som.matching import best_matches, means
from somviewer.store.scratch import Scratch
from somviewer.util.arrays import (
    Floats,
    Ints,
    Lookup,
    Matrix,
    Sparse,
    dense,
    scale_rows,
    spread,
    squared_norms,
    tally,
    unit_rows,
)
from somviewer.util.parallel import chunks, in_order

Points = TypeVar("Points", bound=Scratch)

_SEEDING = 1500, 4000  # rows at least and at most, between which a theme has 25
_REFINING = 20_000  # rows
_PULL = 0.3  # from the `themes` benchmark: less leaves patches, and more blurs the cells
_COHESION = 0.04  # what each touching cell is worth, as a share of a cell's rows


def find_themes(
    points: Lookup[Matrix],
    rows: Ints,
    count: int,
    check: Callable[[], None],
    by_cosine: bool = True,
) -> Floats:
    """The centres of up to `count` clusters of these rows."""
    seeds = dense(points[rows[spread(len(rows), int(np.clip(25 * count, *_SEEDING)))]])
    merges = clustering.ward(seeds, np.ones(len(seeds)), check)[: max(0, len(seeds) - count)]
    centres = means(seeds, clustering.after(merges, len(seeds)))
    return clustering.k_means(points[rows[spread(len(rows), _REFINING)]], centres, check, by_cosine)


def gathered(points: Points, centres: Floats) -> Points:
    """Each point, in place, moved towards its theme, so that a theme seldom falls into patches."""

    def gather(part: slice) -> None:
        own = points[part]
        pulls = _PULL * squared_norms(own)[:, None] * centres[best_matches(own, centres).winners]
        points[part] = unit_rows(own + pulls)

    list(in_order(gather, chunks(points.shape[0], 8192)))
    return points


def divide(
    trained: TrainedMap,
    points: Lookup[Matrix],
    centres: Floats,
    count: int,
    check: Callable[[], None],
) -> Ints:
    """Each cell's region. There are `count`, unless fewer cells are in use."""
    count = min(count, int(np.count_nonzero(trained.counts)))
    placed = np.flatnonzero(trained.counted_cells >= 0)
    themes = best_matches(points, centres, check).winners[placed]
    votes = tally(trained.cells[placed], themes, (trained.lattice.cells, len(centres)))
    of_cell = filled(trained, _elected(trained, votes))
    return Hierarchy(trained, of_cell, trained.counts, count).cut(count)


def filled(trained: TrainedMap, of_cell: Ints) -> Ints:
    """Each cell without a region joins that of the touching cell that is most like it."""
    of_cell, codebook = of_cell.copy(), trained.codebook
    while len(left := np.flatnonzero(of_cell < 0)):
        others = trained.lattice.neighbours[left]
        known = (others >= 0) & (of_cell[others] >= 0)
        reached = known.any(1)
        left, others, known = left[reached], others[reached], known[reached]
        gaps = np.array([squared_norms(codebook[left] - codebook[side]) for side in others.T])
        best = np.where(known, gaps.T, np.inf).argmin(1)
        of_cell[left] = of_cell[others[np.arange(len(left)), best]]
    return of_cell


def _elected(trained: TrainedMap, votes: Sparse) -> Ints:
    """Where the vote is close, a cell sides with those around it. An empty one gets -1."""
    counts, others = trained.counts, trained.lattice.neighbours
    elected = np.where(counts > 0, votes.argmax(1), -1)
    cells, sides = np.nonzero((others >= 0) & (elected[others] >= 0))
    around = tally(cells, elected[others[cells, sides]], votes.shape)
    scores = scale_rows(votes, counts * 1.0) + _COHESION * around
    return np.where(counts > 0, scores.argmax(1), -1)
