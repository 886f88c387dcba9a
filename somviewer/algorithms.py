"""The algorithms. All that the rest of the program knows of one stands in its line here."""

from contextlib import suppress
from dataclasses import dataclass

from somviewer.errors import SomviewerError, check_choice, keep_integer

EPOCHS = 20
MAX_EPOCHS = 10_000
MAX_SEED = 2**31 - 1
INITIALISATIONS = {"linear": "Along the main axes", "sample": "Random sample"}
LATTICES = {"hexagonal": "Hexagonal", "rectangular": "Rectangular"}
NEIGHBOURHOODS = {"gaussian": "Gaussian", "bubble": "Bubble"}

Span = tuple[float, float]  # in the first epoch and in the last

_SPAN_LIMITS = {"radius": (0.01, 1000), "learning_rate": (0.000001, 1)}


@dataclass(frozen=True)
class Algorithm:
    title: str
    rule: str  # 'module.Class' in som/; named, not imported, because numba loads slowly
    tip: str
    printed_rule: str = ""  # as its paper prints it, where that differs
    distributions: bool = False  # whether it compares distributions, not any vectors
    has_rate: bool = False  # whether `rule` has a learning rate; every printed rule has one
    is_slow: bool = False  # at full size, it takes as long as the others together

    def takes_rate(self, as_printed: bool) -> bool:
        return self.has_rate or (as_printed and bool(self.printed_rule))


ALGORITHMS = {
    "batch": Algorithm(
        "Batch SOM",
        "batch.Batch",
        "The fastest. Each cell becomes the mean of the documents around it.",
    ),
    "som": Algorithm(
        "On-line SOM",
        "online.Online",
        "Kohonen's original. Cells move towards one document at a time.",
        has_rate=True,
    ),
    "mmq": Algorithm(
        "Median, quantised (MMQ)",
        "median.QuantisedMedian",
        "Medians in place of means, on 256 levels. Helps only against far outliers.",
        printed_rule="printed_median.PrintedQuantisedMedian",
    ),
    "mmwq": Algorithm(
        "Median, exact (MMWQ)",
        "median.ExactMedian",
        "Medians in place of means, on exact values. Helps only against far outliers.",
        printed_rule="printed_median.PrintedExactMedian",
        is_slow=True,
    ),
    "zipf": Algorithm(
        "Zipf SOM",
        "zipf.Zipf",
        "Compares word distributions, and lets several cells win at first.",
        printed_rule="printed_zipf.PrintedZipf",
        distributions=True,
        has_rate=True,
    ),
}


@dataclass(frozen=True)
class TrainingOptions:
    """How one map is trained. A radius or learning rate of None is automatic."""

    algorithm: str = "batch"
    epochs: int = EPOCHS
    seed: int = 0
    init: str = "linear"
    grow: bool = True
    as_printed: bool = False
    radius: Span | None = None  # in cells of the full-size map, which therefore does not grow
    learning_rate: Span | None = None
    lattice: str = "hexagonal"
    neighbourhood: str = "gaussian"

    def __post_init__(self) -> None:
        check_choice("algorithm", self.algorithm, ALGORITHMS)
        check_choice("init", self.init, INITIALISATIONS)
        keep_integer(self, "epochs", 1, MAX_EPOCHS)
        keep_integer(self, "seed", 0, MAX_SEED)
        check_choice("lattice", self.lattice, LATTICES)
        check_choice("neighbourhood", self.neighbourhood, NEIGHBOURHOODS)
        for name, limits in _SPAN_LIMITS.items():
            if (span := getattr(self, name)) is not None:
                object.__setattr__(self, name, _parse_span(name, span, *limits))
        if self.learning_rate and not self.takes_rate:
            others = " or ".join(name for name, each in ALGORITHMS.items() if each.has_rate)
            raise SomviewerError(
                f"The algorithm {self.algorithm} has no learning rate. "
                f"Leave the rate unset, or use {others}."
            )
        if self.as_printed:
            object.__setattr__(self, "grow", False)

    @property
    def on_distributions(self) -> bool:
        return ALGORITHMS[self.algorithm].distributions

    @property
    def takes_rate(self) -> bool:
        return ALGORITHMS[self.algorithm].takes_rate(self.as_printed)

    @property
    def grows(self) -> bool:
        return self.grow and self.radius is None


def _parse_span(name: str, span: str | Span, low: float, high: float) -> Span:
    """From '4,0.5' or a pair."""
    with suppress(TypeError, ValueError):
        first, last = map(float, span.split(",") if isinstance(span, str) else span)
        if low <= last <= first <= high:
            return first, last
    raise SomviewerError(
        f"The {name.replace('_', ' ')} must be two numbers, FIRST,LAST, with "
        f"{high:g} >= FIRST >= LAST >= {f'{low:f}'.rstrip('0')}, not {span!r}."
    )
