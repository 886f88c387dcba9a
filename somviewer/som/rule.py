"""What an algorithm supplies to the training loop."""

import sys
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from importlib import import_module
from importlib.resources import files

from somviewer.algorithms import ALGORITHMS
from somviewer.som.lattice import Lattice
from somviewer.som.matching import Matches
from somviewer.som.schedule import Step
from somviewer.util.arrays import Floats, Ints, Lookup, Matrix
from somviewer.util.parallel import chunks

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

    def __init__(self, x: Lookup[Matrix], lattice: Lattice) -> None:
        self.x = x

    @abstractmethod
    def update(self, codebook: Floats, epoch: Epoch) -> Floats:
        """The codebook after one epoch. The given one is left as it is."""


def rule_for(algorithm: str, as_printed: bool = False) -> type[Rule]:
    chosen = ALGORITHMS[algorithm]
    path = chosen.printed_rule if as_printed and chosen.printed_rule else chosen.rule
    module, _, name = path.partition(".")
    if module != "batch" and "llvmlite" not in sys.modules:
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
