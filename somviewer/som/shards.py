"""The input in shards that stay with the runner. Each search sends them only the codebook."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import repeat

import numpy as np

from somviewer.som.matching import Matcher, Matches
from somviewer.util.arrays import Floats, Ints, Matrix, dense, tally
from somviewer.util.parallel import chunks, runner

Found = tuple[Matches, Ints, Floats]  # and the cells that won rows, with the sums of those

_WORTH_THREADS = 30_000_000  # multiplications


class Shards:
    def __init__(self, x: Matrix, check: Callable[[], None]) -> None:
        total, self._runner, self._check = x.shape[0], runner(), check
        self._is_dense = isinstance(x, np.ndarray)
        self._parts = chunks(total, min(max(-(-total // 2), 512), 16_384))
        self._placed = self._runner.place([x[part] for part in self._parts])

    def search(
        self, codebook: Floats, rows: Ints, *, sums: bool = False, runners_up: bool = False
    ) -> tuple[Matches, Floats]:
        """The matches of some ascending rows and, if asked for, the sum of each cell's rows."""
        cuts = np.searchsorted(rows, [part.stop for part in self._parts[:-1]])
        own = [
            some - part.start for some, part in zip(np.split(rows, cuts), self._parts, strict=True)
        ]
        work = partial(_search, sums=sums, runners_up=runners_up)
        if self._runner.executor is None:
            work = partial(work, check=self._check)
        matcher = Matcher(codebook, self._is_dense)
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


def _search(
    x: Matrix,
    rows: Ints,
    matcher: Matcher,
    sums: bool,
    runners_up: bool,
    check: Callable[[], None] = lambda: None,
) -> Found:
    shown = x if len(rows) == x.shape[0] else x[rows]
    matches = matcher.match(shown, runners_up, check)
    if not sums:
        return matches, rows[:0], np.zeros(0, np.float32)
    cells, members = np.unique(matches.winners, return_inverse=True)
    return (
        matches,
        cells,
        dense(tally(members, np.arange(len(rows)), (len(cells), len(rows))) @ shown),
    )
