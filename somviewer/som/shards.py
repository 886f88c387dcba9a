"""The input in shards that stay with the runner. Each search sends them only the codebook."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import repeat

import numpy as np
from scipy.sparse import csr_array

from somviewer.som.matching import Matcher, Matches, NearbyMatcher, matcher_for
from somviewer.util.arrays import Floats, Ints, Lazy, Lookup, Matrix, dense, tally
from somviewer.util.parallel import chunks, runner

Found = tuple[Matches, Ints, Floats]  # and the cells that won rows, with the sums of those

_WORTH_THREADS = 30_000_000  # multiplications


class Shards:
    def __init__(self, x: Lookup[Matrix], check: Callable[[], None], cells: int = 0) -> None:
        """A shard is small, but has a few rows for each part of a large map."""
        total, self._x, self._runner, self._check = x.shape[0], x, runner(), check
        most = min(max(cells // 16, 16_384), 65_536)
        self._parts = chunks(total, min(max(-(-total // 2), 512), most))
        self._placed = self._runner.place([_shard(x, part) for part in self._parts])

    def search(
        self, codebook: Floats, rows: Ints, *, sums: bool = False, runners_up: bool = False
    ) -> tuple[Matches, Floats]:
        """The matches of some ascending rows and, if asked for, the sum of each cell's rows."""
        cuts = np.searchsorted(rows, [part.stop for part in self._parts[:-1]])
        own = (
            some - part.start for some, part in zip(np.split(rows, cuts), self._parts, strict=True)
        )
        work = partial(_search, sums=sums, runners_up=runners_up)
        if self._runner.executor is None:
            work = partial(work, check=self._check)
        matcher = matcher_for(codebook, self._x, len(rows), self._check)
        if self._runner.executor is None and len(rows) * codebook.size < _WORTH_THREADS:
            results: Iterator[Found] = map(work, self._placed, own, repeat(matcher))
        else:
            results = self._runner.map(work, self._placed, own, shared=matcher)
        found, totals = [], np.zeros(codebook.shape if sums else 0, np.float32)
        for matches, cells, cell_sums in results:
            self._check()
            found.append(matches)
            totals[cells] += cell_sums
        return Matches.joined(found), totals


def _shard(x: Lookup[Matrix], part: slice) -> Lookup[Matrix]:
    if isinstance(x, np.ndarray | csr_array):
        return x[part]
    return Lazy((part.stop - part.start, *x.shape[1:]), lambda rows: x[rows + part.start])


def _search(
    x: Lookup[Matrix],
    rows: Ints,
    matcher: Matcher | NearbyMatcher,
    sums: bool,
    runners_up: bool,
    check: Callable[[], None] = lambda: None,
) -> Found:
    shown = x if len(rows) == x.shape[0] and isinstance(x, np.ndarray | csr_array) else x[rows]
    matches = matcher.match(shown, runners_up, check)
    if not sums:
        return matches, rows[:0], np.zeros(0, np.float32)
    cells, members = np.unique(matches.winners, return_inverse=True)
    return (
        matches,
        cells,
        dense(tally(members, np.arange(len(rows)), (len(cells), len(rows))) @ shown),
    )
