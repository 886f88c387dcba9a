"""Measures of a ranking, from the ranks at which the relevant documents stand."""

import numpy as np

from somviewer.arrays import Flags, Floats, Ints

RECALLS = np.linspace(0.05, 1, 20)


def ranks_of_relevant(scores: Floats, relevant: Flags) -> Ints:
    """Ascending, from 1. Equal scores are ranked against the relevant documents."""
    theirs, others = -np.sort(-scores[relevant]), np.sort(scores[~relevant])
    return np.arange(1, len(theirs) + 1) + len(others) - np.searchsorted(others, theirs)


def precision_by_recall(ranks: Ints) -> Floats:
    """The precision at the moment when each of RECALLS is first reached."""
    found = np.ceil(RECALLS * len(ranks) - 1e-9).astype(int)
    precisions: Floats = found / ranks[found - 1]
    return precisions
