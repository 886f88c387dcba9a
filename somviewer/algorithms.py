"""The algorithms. All that the rest of the program knows of one stands in its line here."""

from dataclasses import dataclass

from somviewer.errors import check_choice, check_integer

EPOCHS = 20
MAX_EPOCHS = 10_000
MAX_SEED = 2**31 - 1
INITIALISATIONS = {"linear": "Along the main axes", "sample": "Random sample"}


@dataclass(frozen=True)
class Algorithm:
    title: str
    rule: str  # 'module.Class' in som/; named, not imported, because numba loads slowly
    tip: str
    printed_rule: str = ""  # as its paper prints it, where that differs
    distributions: bool = False  # whether it compares distributions, not any vectors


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
    ),
    "mmq": Algorithm(
        "Median, quantised (MMQ)",
        "median.QuantisedMedian",
        "Medians in place of means, on 256 levels. Far outliers barely move it.",
        printed_rule="printed_median.PrintedQuantisedMedian",
    ),
    "mmwq": Algorithm(
        "Median, exact (MMWQ)",
        "median.ExactMedian",
        "Medians in place of means, on exact values. Far outliers barely move it.",
        printed_rule="printed_median.PrintedExactMedian",
    ),
    "zipf": Algorithm(
        "Zipf SOM",
        "zipf.Zipf",
        "Compares word distributions, and lets several cells win at first.",
        printed_rule="printed_zipf.PrintedZipf",
        distributions=True,
    ),
}


@dataclass(frozen=True)
class TrainingOptions:
    """How one map is trained."""

    algorithm: str = "batch"
    epochs: int = EPOCHS
    seed: int = 0
    init: str = "linear"
    grow: bool = True
    as_printed: bool = False

    def __post_init__(self) -> None:
        check_choice("algorithm", self.algorithm, ALGORITHMS)
        check_choice("init", self.init, INITIALISATIONS)
        check_integer("epochs", self.epochs, 1, MAX_EPOCHS)
        check_integer("seed", self.seed, 0, MAX_SEED)
        if self.as_printed:
            object.__setattr__(self, "grow", False)

    @property
    def on_distributions(self) -> bool:
        return ALGORITHMS[self.algorithm].distributions
