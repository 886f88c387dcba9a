"""Whether two groups of documents differ by more than chance explains."""

from operator import sub
from typing import NamedTuple

import numpy as np

from somviewer.util.arrays import Flags, Floats, Ints, Sparse

FALSE_DISCOVERY_RATE = 0.05


def beyond_chance(p_values: Floats) -> Flags:
    """Benjamini and Hochberg's control of false findings."""
    from scipy.stats import false_discovery_control

    flags: Flags = false_discovery_control(p_values.clip(0, 1), axis=None) <= FALSE_DISCOVERY_RATE
    return flags.reshape(p_values.shape)


class Holdings(NamedTuple):
    """How much of a group's documents lies in each area."""

    size: int  # documents
    sums: Floats  # of their shares
    squares: Floats
    above: Floats  # how many have more than the usual share

    @classmethod
    def of(cls, shares: Sparse, usual: Floats) -> "Holdings":
        is_above = shares.data > usual[shares.indices] + 1e-6
        totals = (_totals(shares, own) for own in (shares.data, shares.data**2, is_above))
        return cls(shares.shape[0], *totals)

    def without(self, part: "Holdings") -> "Holdings":
        return Holdings(*map(sub, self, part))

    def at(self, areas: Ints) -> "Holdings":
        return Holdings(self.size, self.sums[areas], self.squares[areas], self.above[areas])

    @property
    def means(self) -> Floats:
        return self.sums / self.size

    @property
    def spreads(self) -> Floats:
        deviations = (self.squares - self.size * self.means**2).clip(1e-9)
        return np.asarray(np.sqrt(deviations / (self.size - 1)))


def usual_shares(*groups: Sparse) -> Floats:
    """Of each area, over the documents of all these groups."""
    sums = np.sum([_totals(own, own.data) for own in groups], 0)
    return np.asarray(sums / max(1, sum(own.shape[0] for own in groups)))


def compared(one: Holdings, other: Holdings, is_cut: bool) -> tuple[Floats, Floats]:
    """Each area's p-value and leaning.

    A document counts once, where it has more than the usual share. A long one has that in more
    places, so with passages the groups' mean shares must differ too, by Welch's test.
    """
    from scipy.stats import hypergeom, ttest_ind_from_stats

    both = one.above + other.above
    law = one.size + other.size, one.size, both
    chances = 2 * np.minimum(hypergeom.cdf(one.above, *law), hypergeom.sf(one.above - 1, *law))
    if is_cut and min(one.size, other.size) > 1:
        welch = ttest_ind_from_stats(
            one.means, one.spreads, one.size, other.means, other.spreads, other.size, False
        )
        chances = np.maximum(chances, welch.pvalue)
    leanings = (one.means - other.means) / (one.means + other.means).clip(1e-12)
    return np.where(both > 0, chances, 1), leanings


def _totals(shares: Sparse, values: Floats | Flags) -> Floats:
    return np.asarray(np.bincount(shares.indices, values, shares.shape[1]), float)
