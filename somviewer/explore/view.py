"""A model with its annotations: all that a picture or an export shows."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from somviewer.explore.annotations import Annotations
from somviewer.model.model import Model
from somviewer.model.regions import names_from
from somviewer.util.arrays import Ints

_SAME_REGION = 0.5  # the share of two regions' documents that they must have in common


@dataclass(frozen=True)
class Region:
    number: int
    name: str
    cells: Ints
    size: int  # documents
    typical: list[int]  # the positions of a few that lie nearest its centre


@dataclass(frozen=True, eq=False)
class View:
    model: Model
    annotations: Annotations = field(default_factory=Annotations)

    @cached_property
    def names(self) -> list[str]:
        found = names_from(self.model.regions.candidates, self.annotations.hidden_words)
        return [self.annotations.names.get(region, name) for region, name in enumerate(found)]

    @cached_property
    def regions(self) -> list[Region]:
        """The largest first."""
        model, regions = self.model, []
        for number, (name, typical) in enumerate(
            zip(self.names, model.regions.typical, strict=True)
        ):
            cells = np.flatnonzero(model.regions.of_cell == number)
            regions.append(
                Region(number, name, cells, int(model.document_map.counts[cells].sum()), typical)
            )
        return sorted(regions, key=lambda region: -region.size)

    def names_for(self, other: Model) -> dict[int, str]:
        """The user's names, for the regions of another map that hold mostly the same documents."""
        if not self.annotations.names:
            return {}
        ours, theirs = _ids_by_region(self.model), _ids_by_region(other)
        return {
            number: name
            for region, name in self.annotations.names.items()
            for number, ids in enumerate(theirs)
            if len(ids & ours[region]) > _SAME_REGION * len(ids | ours[region])
        }


def _ids_by_region(model: Model) -> list[set[str]]:
    regions: list[set[str]] = [set() for _ in model.regions.candidates]
    of_cell = model.regions.of_cell.tolist()
    for document, cell in zip(
        model.vectors.collection.documents, model.document_map.cells.tolist(), strict=True
    ):
        if cell >= 0:
            regions[of_cell[cell]].add(document.id)
    return regions
