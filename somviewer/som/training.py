"""The one training loop. Each epoch matches the rows, reports, and hands over to the rule."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from somviewer.algorithms import TrainingOptions
from somviewer.som.initial import STARTS
from somviewer.som.lattice import Lattice
from somviewer.som.matching import Matches
from somviewer.som.rule import Epoch, rule_for
from somviewer.som.schedule import adjusted, plan
from somviewer.som.shards import Shards
from somviewer.som.spaces import space_for
from somviewer.som.trained import Frame
from somviewer.util.arrays import Floats, Ints, Lookup, Matrix
from somviewer.util.parallel import chunks


@dataclass(frozen=True, eq=False)
class Snapshot:
    """The map after `len(curve) - 1` epochs. Only the last one is sure to match every row."""

    lattice: Lattice  # smaller than the final one while the map grows
    codebook: Floats
    matches: Matches
    curve: tuple[float, ...]  # the MSE so far, from the initial codebook on
    radius: float | None = None  # of the last of those epochs, in cells of the full-size map
    rate: float | None = None

    @property
    def counts(self) -> Ints:
        return np.bincount(self.matches.winners, minlength=self.lattice.cells)

    @property
    def frame(self) -> Frame:
        epoch = len(self.curve) - 1
        return Frame(epoch, self.lattice, self.counts, self.radius, self.rate, self.codebook)

    @property
    def topographic_error(self) -> float:
        """The share of rows whose two best neurons are not neighbours. Last snapshot only."""
        winners, others = self.matches.winners, self.matches.runners_up
        parts = chunks(len(winners), 1 << 18)
        apart = sum(int((~self.lattice.adjacent(winners[p], others[p])).sum()) for p in parts)
        return apart / len(winners)


def train(
    points: Lookup[Matrix],
    lattice: Lattice,
    options: TrainingOptions,
    check: Callable[[], None],
    start: Floats | None = None,
) -> Iterator[Snapshot]:
    """Train on points of the algorithm's space. Yields a snapshot before and after each epoch."""
    rng = np.random.default_rng(options.seed)
    space = space_for(options.algorithm)
    rule = rule_for(options.algorithm, options.as_printed)(points, lattice)
    shards, total = Shards(points, check, lattice.cells), points.shape[0]
    steps = plan(lattice, total, options.epochs, options.grows, rule.final_radius, rule.epoch_share)
    steps = [adjusted(step, options) for step in steps]

    current = steps[0].lattice
    codebook = STARTS[options.init](points, current, rng) if start is None else start
    curve: tuple[float, ...] = ()
    radius = rate = None
    for step in steps:
        codebook, current = space.confine(current.resample(codebook, step.lattice)), step.lattice
        order = rng.choice(total, step.rows, replace=False).astype(np.int32)
        rows = np.sort(order)
        matches, sums = shards.search(codebook, rows, sums=rule.needs_sums)
        curve += (matches.mse,)
        yield Snapshot(current, codebook, matches, curve, radius, rate)
        codebook = rule.update(codebook, Epoch(step, rows, matches, sums, order, check))
        del sums, matches, order, rows  # the sums are as large as the codebook
        radius = (
            step.radius * max(lattice.rows, lattice.columns) / max(current.rows, current.columns)
        )
        rate = step.rate if options.takes_rate else None
    matches, _ = shards.search(codebook, np.arange(total, dtype=np.int32), runners_up=True)
    yield Snapshot(lattice, codebook, matches, (*curve, matches.mse), radius, rate)
