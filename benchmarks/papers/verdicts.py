"""The three verdicts, and the rule that chooses between them."""

import math
from dataclasses import dataclass

import numpy as np
from scipy import stats

Claim = tuple[str, str, str]  # what the paper says, what was measured, the verdict
HELD, REFUTED = "**Held**", "**Refuted**"


def untestable(reason: str) -> str:
    return f"**Not testable here**: {reason}"


def by_every_seed(held: np.ndarray) -> str:
    """For a claim that is plainly true or false of each run."""
    if held.all():
        return HELD
    if held.any():
        return untestable(f"it holds with {held.sum()} of {len(held)} seeds")
    return REFUTED


@dataclass(frozen=True)
class Lead:
    """A mean difference, and its 95% interval."""

    mean: float
    low: float
    high: float

    @classmethod
    def of(cls, differences: np.ndarray) -> "Lead":
        """From paired differences by seed, or by seed and query: both are samples."""
        samples = [differences]
        if differences.ndim == 2:
            samples = [differences.mean(1), differences.mean(0)]
        reach = math.hypot(*(stats.t.ppf(0.975, len(s) - 1) * stats.sem(s) for s in samples))
        mean = float(differences.mean())
        return cls(mean, mean - reach, mean + reach)

    @classmethod
    def relative(cls, ours: np.ndarray, theirs: np.ndarray) -> "Lead":
        return cls.of((ours - theirs) / theirs.mean())

    def __str__(self) -> str:
        return f"{self.mean:+.1%} ({self.low:+.1%} to {self.high:+.1%})"

    def verdict(self, stated: float = 0, noise: str = "seeds and queries") -> str:
        """On the claim of a lead of `stated` or more."""
        if self.high < stated:
            return REFUTED
        if self.low > 0:
            return HELD
        return untestable(f"the {noise} vary too much to show so small a lead")
