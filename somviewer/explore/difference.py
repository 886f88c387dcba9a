"""Where on the map one group of documents is over-represented against another."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from somviewer.errors import SomviewerError
from somviewer.explore.chance import Holdings, beyond_chance, compared, usual_shares
from somviewer.explore.field import Field
from somviewer.model.model import Model
from somviewer.util.arrays import (
    Flags,
    Floats,
    Ints,
    Sparse,
    ascending,
    row_sums,
    scale_rows,
    tally,
)


@dataclass(frozen=True, eq=False)
class Difference:
    """Documents in both groups, or off the map, are in neither."""

    model: Model = field(repr=False)
    names: tuple[str, str]
    groups: tuple[Flags, Flags] = field(repr=False)
    leanings: Floats  # by cell: towards 1 for the first group, -1 for the second, 0 if by chance
    tallies: tuple[Ints, Ints] = field(repr=False)  # each group's documents in each cell

    def behind(self, rows: Ints, count: int = 6) -> tuple[Ints, str]:
        """Those of the rows that are compared, the leading group's first, and its words."""
        model = self.model
        own = [rows[group[model.documents_of(rows)]] for group in self.groups]
        every = [model.passages.rows_of(np.flatnonzero(group)) for group in self.groups]
        ahead = int(len(own[1]) / len(every[1]) > len(own[0]) / len(every[0]))
        words = model.index.keywords(own[ahead], count, every[1 - ahead])
        documents = len(ascending(model.documents_of(own[ahead])))
        both = np.concatenate([own[ahead], own[1 - ahead]])
        return both, f"{self.names[ahead]} ({documents:,}): {' · '.join(words)}"


def between(model: Model, by: Field, first: Sequence[str], second: Sequence[str]) -> Difference:
    """With no second groups: against all others, but for those that lack a date or number."""

    def name(groups: Sequence[str]) -> str:
        run = len(groups) > 2 and by.kind != "categories"
        return f"{groups[0]} to {groups[-1]}" if run else ", ".join(groups)

    chosen = by.having(*first)
    others = by.having(*second) if second else ~chosen
    if not second and by.kind != "categories":
        others &= by.having(*by.groups)
    return difference(model, chosen, others, (name(first), name(second) or "others"))


def difference(model: Model, first: Flags, second: Flags, names: tuple[str, str]) -> Difference:
    """Fisher's exact test, with Benjamini and Hochberg's control of false findings.

    One cell often holds too few documents to tell, so it is also tested together with the cells
    around it and with its region, provided that it leans the same way as they do.
    """
    trained, count = model.row_map, len(model.documents)
    rows, cells = np.flatnonzero(trained.counted_cells >= 0), trained.lattice.cells
    held = tally(model.documents_of(rows), trained.cells[rows], (count, cells))
    sizes = row_sums(held)
    groups = first & ~second & (sizes > 0), second & ~first & (sizes > 0)
    for name, group in zip(names, groups, strict=True):
        if not group.any():
            raise SomviewerError(f"'{name}' has no documents of its own on the map to compare.")
    shares = [scale_rows(held[group], sizes[group]) for group in groups]
    a, b = (np.bincount(own.indices, minlength=cells) for own in shares)
    used, regions = np.flatnonzero(a + b), model.regions.of_cell
    near = np.column_stack([np.arange(cells), trained.lattice.neighbours])
    around = tally(near[near >= 0], np.nonzero(near >= 0)[0], (cells, cells))
    within = tally(np.arange(cells), regions, (cells, regions.max() + 1))

    def tested(by_area: list[Sparse], wanted: Ints) -> tuple[Floats, Floats]:
        usual = usual_shares(*by_area)
        one, other = (Holdings.of(each, usual).at(wanted) for each in by_area)
        return compared(one, other, model.unit == "passage")

    own, leaning = tested(shares, used)
    for areas, wanted in ((around, used), (within, regions[used])):
        chance, wider_leaning = tested([each @ areas for each in shares], wanted)
        own = np.minimum(own, np.where(leaning * wider_leaning > 0, chance, 1))
    chances = 3 * own  # for the three tries
    leanings = np.zeros(cells)
    leanings[used] = leaning * beyond_chance(chances)
    return Difference(model, names, groups, leanings, (a, b))
