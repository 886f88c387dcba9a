"""What changes from epoch to epoch: the radius, the learning rate, the lattice and the sample.

A wide neighbourhood makes the map so smooth that a few cells, trained on a sample, describe it.
So the map starts small and grows as its radius shrinks (Kohonen and others, 2000), and no epoch
pays for a wide neighbourhood. Without `grow`, every epoch shows all rows to the full lattice.
"""

import math
from dataclasses import dataclass, replace

import numpy as np

from somviewer.algorithms import Span, TrainingOptions
from somviewer.som.lattice import Lattice

_WORKING_RADIUS = 1.0  # in cells, while the map grows
_ORDERING_SHARE = 0.7  # of the epochs; the rest fine-tune at full size
_RATES = 0.4, 0.15, 0.04  # at the start, after ordering, at the end
_ROWS_PER_CELL, _LAST_ROWS_PER_CELL = 8, 30
_BUBBLE_REACH = 1.8  # times the Gaussian's radius, so that the winner learns alone only at the end


@dataclass(frozen=True)
class Step:
    time: float  # 0 in the first epoch, 1 in the last
    lattice: Lattice
    radius: float  # in cells: a Gaussian's standard deviation, or a bubble's reach
    rate: float
    rows: int  # how many input rows the epoch presents
    is_bubble: bool = False


def plan(
    lattice: Lattice, rows: int, epochs: int, grow: bool, final_radius: float, share: float
) -> list[Step]:
    """While the map grows, no epoch but the last presents more than `share` of the rows."""
    side = max(lattice.rows, lattice.columns)
    working = min(_WORKING_RADIUS, max(final_radius, side / 4))
    radii = max(working, side / 4), working, final_radius
    steps = []
    for time in np.linspace(1, 0, epochs)[::-1].tolist():
        radius, rate = _decayed(time, radii), _decayed(time, _RATES)
        current, shown = lattice, rows
        if grow and time == 1:
            shown = min(rows, max(_LAST_ROWS_PER_CELL * lattice.cells, 100_000))
        elif grow:
            scale = min(1, working / radius)
            current = Lattice(
                _scaled(lattice.rows, scale), _scaled(lattice.columns, scale), lattice.kind
            )
            radius *= max(current.rows, current.columns) / side
            enough = min(_ROWS_PER_CELL * current.cells, round(share * rows))
            shown = min(rows, max(enough, 400, current.cells // 2))
        steps.append(Step(time, current, radius, rate, shown))
    return steps


def adjusted(step: Step, options: TrainingOptions) -> Step:
    """A planned step with the neighbourhood, the radius and the rate that were asked for."""
    if options.neighbourhood == "bubble":
        step = replace(step, is_bubble=True, radius=_BUBBLE_REACH * step.radius)
    if options.radius:
        step = replace(step, radius=_along(options.radius, step.time))
    if options.learning_rate:
        step = replace(step, rate=_along(options.learning_rate, step.time))
    return step


def _along(span: Span, time: float) -> float:
    return math.pow(span[0], 1 - time) * math.pow(span[1], time)


def _decayed(time: float, knots: tuple[float, float, float]) -> float:
    return float(np.exp(np.interp(time, [0, _ORDERING_SHARE, 1], np.log(knots))))


def _scaled(length: int, scale: float) -> int:
    return max(min(length, 2), round(length * scale))
