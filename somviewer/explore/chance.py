"""Whether two groups of documents differ by more than chance explains."""

import numpy as np

from somviewer.util.arrays import Flags, Floats, Ints, Sparse

FALSE_DISCOVERY_RATE = 0.05


def beyond_chance(p_values: Floats) -> Flags:
    """Benjamini and Hochberg's control of false findings."""
    from scipy.stats import false_discovery_control

    flags: Flags = false_discovery_control(p_values.clip(0, 1), axis=None) <= FALSE_DISCOVERY_RATE
    return flags.reshape(p_values.shape)


def compared(shares: list[Sparse], areas: Ints, is_cut: bool) -> tuple[Floats, Floats]:
    """Each area's p-value and leaning, from how much of each document of each group lies in it.

    A document counts once, where it has more than the usual share. A long one has that in more
    places, so with passages the groups' mean shares must differ too, by Welch's test.
    """
    from scipy.stats import hypergeom, ttest_ind_from_stats

    def totals(own: Sparse, values: Floats | Flags) -> Floats:
        return np.asarray(np.bincount(own.indices, values, own.shape[1]), float)

    sizes, sums = [own.shape[0] for own in shares], [totals(own, own.data) for own in shares]
    usual = (sums[0] + sums[1]) / sum(sizes)
    a, b = (totals(own, own.data > usual[own.indices] + 1e-6)[areas] for own in shares)
    law = sum(sizes), sizes[0], a + b
    chances = 2 * np.minimum(hypergeom.cdf(a, *law), hypergeom.sf(a - 1, *law))
    means = [total[areas] / size for total, size in zip(sums, sizes, strict=True)]
    if is_cut and min(sizes) > 1:
        spreads = [
            np.sqrt((totals(own, own.data**2)[areas] - size * mean**2).clip(1e-9) / (size - 1))
            for own, mean, size in zip(shares, means, sizes, strict=True)
        ]
        welch = ttest_ind_from_stats(
            means[0], spreads[0], sizes[0], means[1], spreads[1], sizes[1], equal_var=False
        )
        chances = np.maximum(chances, welch.pvalue)
    leanings = (means[0] - means[1]) / (means[0] + means[1]).clip(1e-12)
    return np.where(a + b > 0, chances, 1), leanings
