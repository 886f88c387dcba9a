"""The Zipf paper's hypothesis test. Thresholds apply to L = Σ√(f·g); D is 2 + 2L."""

from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from somviewer.som.trained import TrainedMap
from somviewer.util.arrays import Floats, Ints, largest, squared_norms

LEVELS = 0.01, 0.025, 0.05  # a quarter of the epochs each; then only the best neuron wins
MOST_WINNERS = 3  # without a cap, equal neurons tie for ever and the map collapses


def level_at(time: float) -> float | None:
    phase = int(time * (len(LEVELS) + 1))
    return LEVELS[phase] if phase < len(LEVELS) else None


def threshold(mean: float, deviation: float, level: float) -> float:
    """The `level` quantile of a normal distribution truncated to [0, 1] (Eq. 19 to 21)."""
    normal = NormalDist(mean, max(deviation, 1e-6))
    low, high = normal.cdf(0), normal.cdf(1)
    return normal.inv_cdf(low + level * (high - low))


def calibrated_threshold(errors: Floats, level: float) -> float:
    """With μ and σ taken from the rows' best matches, whose squared distances are 2 − 2L."""
    best = np.clip(1 - errors.astype(float) / 2, 0, 1)
    return threshold(best.mean(), best.std(), level)


@dataclass(frozen=True)
class ZipfTest:
    """For one input on a trained map, at the last level. All values are of D."""

    best_matches: Floats  # of the map's own items, which the normal distribution is fitted to
    similarities: Floats  # of the input to each neuron
    threshold: float

    @classmethod
    def of(cls, trained: TrainedMap, point: Floats) -> "ZipfTest":
        errors = trained.distances[trained.counted_cells >= 0] ** 2
        bar = 2 + 2 * calibrated_threshold(errors, LEVELS[-1])
        return cls(4 - errors, 4 - squared_norms(trained.codebook - point), bar)

    @property
    def passing(self) -> Ints:
        """The winners: the best always, and the next ones that reach the threshold."""
        best = largest(self.similarities, MOST_WINNERS)
        return np.append(best[:1], best[1:][self.similarities[best[1:]] >= self.threshold])


def zipf_law(thetas: Floats, terms: int) -> Floats:
    """Eq. 7: for each θ, the probability of each rank."""
    weights: Floats = np.arange(1.0, terms + 1) ** -thetas[:, None]
    return np.asarray(weights / weights.sum(1, keepdims=True), float)


def fitted_theta(frequencies: Floats) -> float:
    """By maximum likelihood: the θ whose mean log rank equals that of the frequencies."""
    log_ranks = np.log(np.arange(1, len(frequencies) + 1))
    observed = frequencies @ log_ranks / frequencies.sum()
    low, high = -10.0, 20.0
    for _ in range(40):
        middle = (low + high) / 2
        expected = zipf_law(np.array([middle]), len(frequencies))[0] @ log_ranks
        low, high = (middle, high) if expected > observed else (low, middle)
    return round(low, 6) + 0.0 if len(frequencies) > 1 else 0.0


def printed_moments(thetas: Floats, terms: int) -> tuple[Floats, Floats]:
    """μ (Eq. 12) and σ (Eq. 13 to 16) for each pair of θ."""
    law, ranks = zipf_law(thetas, terms), np.arange(1.0, terms + 1)
    before = np.cumsum(law, axis=1) - law  # F(m − 1)

    def expectation(power: float) -> Floats:
        weighted = law * ranks**power
        crossed = weighted @ before.T
        moments: Floats = weighted @ law.T + crossed + crossed.T
        return moments

    means = terms * expectation(0.5)
    variances = terms * expectation(1) + (2 * terms * (terms - 1) - 1) * means**2
    return means, np.sqrt(np.maximum(variances, 0))
