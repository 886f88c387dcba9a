"""Measures of a ranking, from the ranks at which the relevant documents stand, and of a map."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from somviewer.util.arrays import Flags, Floats, Ints

RECALLS = np.linspace(0.05, 1, 20)
DEPTH = 1000  # hits that count towards average precision


def ranks_of_relevant(scores: Floats, relevant: Flags) -> Floats:
    """Ascending, from 1. Among equal scores, the relevant documents are spread evenly."""
    theirs, others = np.sort(-scores.compress(relevant)), np.sort(-scores.compress(~relevant))
    above = np.searchsorted(others, theirs)
    level = np.searchsorted(others, theirs, "right") - above
    first, found = np.searchsorted(theirs, theirs), np.arange(1, len(theirs) + 1)
    tied = np.searchsorted(theirs, theirs, "right") - first
    ranks: Floats = found + above + level * (found - first) / (tied + 1)
    return ranks


def precision_by_recall(ranks: Floats) -> Floats:
    """The precision at the moment when each of RECALLS is first reached."""
    found = np.ceil(RECALLS * len(ranks) - 1e-9).astype(int)
    precisions: Floats = found / ranks[found - 1]
    return precisions


def precision_at(ranks: Floats, k: int) -> float:
    return float(np.sum(ranks < k + 0.5) / k)


def average_precision(ranks: Floats, depth: int = DEPTH) -> float:
    early = ranks[ranks < depth + 0.5]
    return float(np.sum(np.arange(1, len(early) + 1) / early) / min(len(ranks), depth))


def purity(cells: Ints, labels: Sequence[Sequence[str]]) -> float | None:
    """The share of the labelled, placed documents that carry their cell's commonest label."""
    tallies: dict[int, Counter[str]] = defaultdict(Counter)
    judged = [
        (cell, own) for cell, own in zip(cells.tolist(), labels, strict=True) if own and cell >= 0
    ]
    for cell, own in judged:
        tallies[cell].update(own)
    return sum(max(tally.values()) for tally in tallies.values()) / len(judged) if judged else None


def epochs_to(curve: Sequence[float], level: float) -> float | None:
    """When an error curve first falls to the level, interpolated. None if it never does."""
    for epoch, error in enumerate(curve):
        if error <= level:
            return epoch - (level - error) / (curve[epoch - 1] - error) if epoch else 0
    return None


def anova(groups: Sequence[Floats]) -> tuple[float, float] | None:
    """The one-way F value and its p value. None where no group has any spread."""
    from scipy.special import fdtrc  # scipy.stats takes a second to load

    if len(groups) < 2 or all(np.ptp(group) < 1e-6 for group in groups):
        return None
    values = np.concatenate(groups)
    between = sum(len(group) * (group.mean() - values.mean()) ** 2 for group in groups)
    within = sum(len(group) * group.var() for group in groups)
    freedom = len(groups) - 1, len(values) - len(groups)
    ratio = float(between / freedom[0] / (within / freedom[1]))
    return ratio, float(fdtrc(*freedom, ratio))
