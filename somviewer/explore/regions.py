"""The regions with their names, phrases, colours and quotations."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from somviewer.model.model import Model
from somviewer.model.regions import Description, names_from
from somviewer.model.regions.naming import offered
from somviewer.util.arrays import Ints, distinct, tally
from somviewer.work.division import Division
from somviewer.work.tags import COLOURS


@dataclass(frozen=True)
class Region:
    number: int
    name: str
    cells: Ints
    size: int  # documents with a passage in it
    typical: list[int]  # the positions of a few that lie nearest its centre
    passages: int
    phrases: list[str]  # that tell it from the rest, the best first; each could be its name
    colour: str
    noise: bool  # set aside by the user
    rows: Ints = field(repr=False)
    typical_rows: list[int] = field(repr=False)
    positions: Ints = field(repr=False)  # of its documents, without their copies

    @property
    def title(self) -> str:
        return f"{self.name} (set aside)" if self.noise else self.name


def regions_of(model: Model, division: Division, hidden: frozenset[str]) -> list[Region]:
    """By number."""

    def made() -> Iterator[Region]:
        descriptions, colours = descriptions_of(model, division), _colours(model, division)
        for at, name in enumerate(names_from(descriptions, hidden)):
            rows, own = division.members[at], descriptions[at]
            positions = rows if model.unit == "document" else distinct(model.documents_of(rows))
            yield Region(
                number=at,
                name=division.names.get(at, name),
                cells=division.cells(at),
                size=len(positions),
                typical=distinct(model.documents_of(np.array(own.typical, int))).tolist(),
                passages=len(rows),
                phrases=list(dict.fromkeys(offered(own, hidden)))[:12],
                colour=colours[at],
                noise=division.is_noise(at),
                rows=rows,
                typical_rows=own.typical,
                positions=positions,
            )

    return model.remembered((division, hidden), lambda: list(made()))


def descriptions_of(model: Model, division: Division) -> list[Description]:
    """A region that is still as training found it keeps its description, whatever was added."""
    stored, cells = model.regions, model.row_map.cells
    sizes = np.bincount(stored.of_cell, model.row_map.counts)

    def described(region: int, rows: Ints) -> Description:
        homes = stored.of_cell[cells[rows] if len(rows) else division.cells(region)]
        if len(homes) and (homes == homes[0]).all() and sizes[homes[0]] == len(rows):
            return stored.descriptions[int(homes[0])]
        return model.index.namer.describe(rows)

    return [described(region, rows) for region, rows in enumerate(division.members)]


def _colours(model: Model, division: Division) -> list[str]:
    """The largest choose first, and take the rarest colour that no touching region has."""
    count, others = len(division), model.row_map.lattice.neighbours
    pairs = division.of_cell[division.borders[0]], division.of_cell[others[division.borders]]
    borders = tally(np.append(*pairs), np.append(*pairs[::-1]), (count, count))
    colours = [own if (own := division.colour(at)) in COLOURS else "" for at in range(count)]
    for at in sorted(range(count), key=lambda at: -len(division.members[at])):
        around = [colours[other] for other in borders[[at]].indices]
        colours[at] = colours[at] or min(
            COLOURS, key=lambda colour: (around.count(colour), colours.count(colour))
        )
    return colours
