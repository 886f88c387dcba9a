"""Where on the map one group of documents is over-represented against another."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from somviewer.errors import SomviewerError
from somviewer.explore.field import Field
from somviewer.model.model import Model
from somviewer.util.arrays import Flags, Floats, Ints

_FALSE_DISCOVERY_RATE = 0.05


@dataclass(frozen=True, eq=False)
class Difference:
    """Documents in both groups, or off the map, are in neither."""

    model: Model = field(repr=False)
    names: tuple[str, str]
    groups: tuple[Flags, Flags] = field(repr=False)
    leanings: Floats  # by cell: towards 1 for the first group, -1 for the second, 0 if by chance

    def behind(self, documents: Ints, count: int = 6) -> tuple[Ints, str]:
        """Those of the documents that are compared, the leading group's first, and its words."""
        own = [documents[group[documents]] for group in self.groups]
        ahead = int(len(own[1]) / self.groups[1].sum() > len(own[0]) / self.groups[0].sum())
        salience, rows_of = self.model.index.salience, self.model.passages.rows_of
        others = np.flatnonzero(self.groups[1 - ahead])
        words = salience.best(salience.scores(rows_of(own[ahead]), rows_of(others)), count)
        compared = np.concatenate([own[ahead], own[1 - ahead]])
        return compared, f"{self.names[ahead]} ({len(own[ahead]):,}): {' · '.join(words)}"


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
    from scipy.stats import false_discovery_control, hypergeom

    trained = model.document_map
    groups = first & ~second & (trained.cells >= 0), second & ~first & (trained.cells >= 0)
    for name, group in zip(names, groups, strict=True):
        if not group.any():
            raise SomviewerError(f"'{name}' has no documents of its own on the map to compare.")
    a, b = (np.bincount(trained.cells[group], minlength=trained.lattice.cells) for group in groups)
    regions = model.regions.of_cell
    held, around = np.flatnonzero(a + b), trained.lattice.neighbours

    def test(first: Ints, second: Ints) -> tuple[Floats, Floats]:
        law = int(a.sum() + b.sum()), int(a.sum()), first + second
        tails = np.minimum(hypergeom.cdf(first, *law), hypergeom.sf(first - 1, *law))
        shares = first / a.sum(), second / b.sum()
        return 2 * tails, (shares[0] - shares[1]) / (shares[0] + shares[1])

    own, leaning = test(a[held], b[held])
    nearby = [(n + np.append(n, 0)[around].sum(1))[held] for n in (a, b)]
    regional = [np.bincount(regions, n).astype(int)[regions[held]] for n in (a, b)]
    for chance, wider_leaning in (test(*nearby), test(*regional)):
        own = np.minimum(own, np.where(leaning * wider_leaning > 0, chance, 1))
    chances = 3 * own  # for the three tries
    leanings = np.zeros(len(a))
    leanings[held] = leaning * (
        false_discovery_control(chances.clip(0, 1)) <= _FALSE_DISCOVERY_RATE
    )
    return Difference(model, names, groups, leanings)
