"""Cells to named regions."""

from dataclasses import dataclass

from somviewer.model.regions.dividing import divide, filled, find_themes
from somviewer.model.regions.hierarchy import Hierarchy
from somviewer.model.regions.naming import Description, Namer, names_from
from somviewer.model.regions.salience import Salience
from somviewer.util.arrays import Ints

__all__ = [
    "Description",
    "Hierarchy",
    "Namer",
    "Regions",
    "Salience",
    "divide",
    "filled",
    "find_themes",
    "names_from",
]


@dataclass(frozen=True)
class Regions:
    """As training found them."""

    of_cell: Ints
    descriptions: list[Description]
