"""May the reader stop? The test of Callaghan and Müller-Hansen (2020)."""

from bisect import bisect_left

import numpy as np

from somviewer.util.arrays import Flags

_MOST_WINDOWS = 200
# The test is run after every verdict. Unless its p-value is multiplied so, simulated readers whose
# order is no better than chance stop early up to three times as often as they are promised.
_LOOKS = 3


def chance_of_missing(verdicts: Flags, found_before: int, unread: int, recall: float) -> float:
    """The p-value of 'less than that share of what is wanted has been found'.

    The latest verdicts are taken for a random sample of what was left before them. They were
    really the likeliest, so the test errs on the safe side.
    """
    from scipy.stats import hypergeom

    found = found_before + int(verdicts.sum())
    missed = int(found / recall + 1e-9) + 1 - found  # the fewest that would spoil the recall
    if missed > unread:
        return 0
    if not len(verdicts):
        return 1
    # For each number of finds, the longest run of latest verdicts that has no more.
    lengths = np.append(np.flatnonzero(verdicts[::-1]), len(verdicts))[:_MOST_WINDOWS]
    finds = np.arange(len(lengths))
    return min(
        1, _LOOKS * float(np.min(hypergeom.cdf(finds, unread + lengths, missed + finds, lengths)))
    )


def more_to_read(
    verdicts: Flags, found_before: int, unread: int, recall: float, level: float
) -> int:
    """How many in a row would have to be unwanted, for the p-value to fall below the level."""

    def suffices(more: int) -> bool:
        later = np.append(verdicts, np.zeros(more, bool))
        return chance_of_missing(later, found_before, unread - more, recall) < level

    return bisect_left(range(unread + 1), True, key=suffices)
