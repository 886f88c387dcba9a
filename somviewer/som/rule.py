"""What an algorithm supplies to the training loop."""

import sys
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from importlib import import_module
from importlib.resources import files

from somviewer.arrays import Floats, Ints, Matrix
from somviewer.parallel import chunks
from somviewer.som.lattice import Lattice
from somviewer.som.matching import Matches
from somviewer.som.schedule import Step

# Named rather than imported, because only the sequential rules need numba, which loads slowly.
_RULES = {
    "batch": "batch.Batch",
    "som": "online.Online",
    "mmq": "median.QuantisedMedian",
    "mmwq": "median.ExactMedian",
    "zipf": "zipf.Zipf",
}
_PRINTED_RULES = {
    "mmq": "printed_median.PrintedQuantisedMedian",
    "mmwq": "printed_median.PrintedExactMedian",
    "zipf": "printed_zipf.PrintedZipf",
}
_WORK_BETWEEN_CHECKS = 50_000_000  # multiplications


@dataclass(frozen=True)
class Epoch:
    step: Step
    rows: Ints  # the input rows of this epoch
    matches: Matches  # of those rows, as the epoch begins
    sums: Floats  # of each cell's rows, for a rule that needs them
    order: Ints  # the same rows, in the order in which they are presented
    check: Callable[[], None]  # raises to cancel

    def blocks(self, dimensions: int) -> Iterator[Ints]:
        """The order in pieces that are short enough for a cancellation to act at once."""
        size = max(1, _WORK_BETWEEN_CHECKS // (dimensions * self.step.lattice.cells))
        for part in chunks(len(self.order), size):
            self.check()
            yield self.order[part]


class Rule(ABC):
    needs_sums = False
    epoch_share = 0.33  # what an on-line rule learns from one sample, it keeps for the next
    final_radius = 0.52  # smaller fits the rows more closely; larger keeps the map in better order

    def __init__(self, x: Matrix, lattice: Lattice) -> None:
        self.x = x

    @abstractmethod
    def update(self, codebook: Floats, epoch: Epoch) -> Floats:
        """The codebook after one epoch. The given one is left as it is."""


def rule_for(algorithm: str, as_printed: bool = False) -> type[Rule]:
    module, _, name = (_RULES | _PRINTED_RULES if as_printed else _RULES)[algorithm].partition(".")
    if algorithm != "batch" and "llvmlite" not in sys.modules:
        _read_ahead()
    rule: type[Rule] = getattr(import_module(f"somviewer.som.{module}"), name)
    return rule


def _read_ahead() -> None:
    """Loading numba's large library from a cold disk would hold the GIL; reading it does not."""
    for file in files("llvmlite").joinpath("binding").iterdir():
        if file.name.endswith((".so", ".dll", ".dylib")):
            with file.open("rb") as library:
                while library.read(1 << 22):
                    pass
