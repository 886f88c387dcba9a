"""Changing the regions. Every change gives some rows a region, which then keeps them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from somviewer.errors import SomviewerError, check_choice, check_integer
from somviewer.model.model import Model
from somviewer.model.regions import Hierarchy
from somviewer.util.arrays import Ints, ascending, sizes_of
from somviewer.util.strings import one_line, storable
from somviewer.work.division import Division, count_key, division_of, edits_key, rows_of, spans_of
from somviewer.work.tags import COLOURS
from somviewer.work.work import RegionEdit, Work

_PLAIN = RegionEdit("", "", False, 0, b"")


@dataclass(frozen=True)
class Editor:
    """Regions go by their numbers in this model and work. Each method gives the work after it."""

    model: Model
    work: Work
    finer: bool = False

    def at_level(self, count: int) -> Work:
        """With so many regions, but for those that have been edited."""
        count = check_integer("regions", count, 1, self.model.most_regions)
        key = count_key(self.model, self.finer)
        is_usual = count == len(self.model.regions.descriptions)
        before = self.work.facts("region_counts", key)
        return self.work.changed("region_counts", key, before, [] if is_usual else [count])

    def changed(self, regions: Sequence[int], **looks: Any) -> Work:
        """With another `name`, `colour` or `noise`. An empty one brings back the automatic one."""
        looks = _checked(looks)
        if not all(len(self._rows([region])) for region in regions):
            raise SomviewerError("This region holds no documents, so there is nothing to change.")
        groups = [(self._rows([at]), self._looks(at)._replace(**looks)) for at in regions]
        if all(edit == self._looks(at) for at, (_, edit) in zip(regions, groups, strict=True)):
            return self.work
        return self._assigned(groups)

    def merged(self, regions: Sequence[int]) -> Work:
        """The name and colour are those of the largest that has any."""
        if len(set(regions)) < 2:
            raise SomviewerError("Choose two regions or more to merge.")
        rows = self._rows(regions)
        looks = [self._looks(at) for at in sorted(regions, key=lambda at: -len(self._rows([at])))]
        name = next((edit.name for edit in looks if edit.name), "")
        colour = next((edit.colour for edit in looks if edit.colour), "")
        noise = all(edit.noise for edit in looks)
        return self._assigned([(rows, _PLAIN._replace(name=name, colour=colour, noise=noise))])

    def split(self, region: int) -> Work:
        """In two. The larger part keeps the name."""
        rows, trained = self._rows([region]), self.model.row_map
        counts = sizes_of(trained.cells[rows], trained.lattice.cells)
        if np.count_nonzero(counts) < 2:
            raise SomviewerError(
                "This region's documents lie in one cell, so it cannot be split. "
                "Move some of them to a new region, or train a larger map."
            )
        halves = Hierarchy(trained, np.zeros_like(counts), counts, 2).cut(2)[trained.cells[rows]]
        small, large = sorted((rows[halves == half] for half in (0, 1)), key=len)
        return self._assigned([(large, self._looks(region)), (small, _PLAIN)])

    def moved(self, rows: Ints, region: int | None, **looks: Any) -> Work:
        """To that region or, with None, to a new one. A copy stands for its original."""
        cells = self.model.row_map.counted_cells
        rows = self.model.index.copies.original_rows(rows, self.model.passages)
        if not len(rows := rows[cells[rows] >= 0]):
            raise SomviewerError("None of these documents is on the map, so none can be moved.")
        if region is None:
            return self._assigned([(rows, _PLAIN._replace(**_checked(looks)))])
        return self._assigned([(ascending(rows, self._rows([region])), self._looks(region))])

    def reset(self, regions: Sequence[int] | None = None) -> Work:
        """Without the edits of these regions, or of all."""
        key = edits_key(self.finer)
        if regions is None:
            return self.work.changed("region_edits", key, self.work.facts("region_edits", key))
        self._rows(regions)
        gone = [edit for at in regions for edit in self._division.edits[at]]
        return self.work.changed("region_edits", key, gone)

    def is_noise(self, regions: Sequence[int]) -> bool:
        return bool(regions) and all(map(self._division.is_noise, regions))

    def for_a_part(self, part: Model) -> Work:
        """For a map of some documents: the edits that are mostly of those, and no chosen level."""
        known, edits = int(part.row_map.counts.sum()), set()
        for edit in self.work.facts("region_edits", edits_key(False)):
            if 2 * len(rows := rows_of(part, edit)) > len(rows_of(self.model, edit)):
                edits.add(edit._replace(known=known, spans=spans_of(part, rows)))
        own = replace(self.work, region_edits={}, region_counts={})
        return own.changed("region_edits", edits_key(False), new=edits)

    @cached_property
    def _division(self) -> Division:
        return division_of(self.model, self.work, self.finer)

    def _rows(self, regions: Sequence[int]) -> Ints:
        members = self._division.members
        for region in regions:
            if region not in range(len(members)):
                raise SomviewerError(
                    f"Regions are numbered from 0 to {len(members) - 1}, not {region}."
                )
        return ascending(*(members[at] for at in regions))

    def _looks(self, region: int) -> RegionEdit:
        own = self._division
        return _PLAIN._replace(
            name=own.names.get(region, ""), colour=own.colour(region), noise=own.is_noise(region)
        )

    def _assigned(self, groups: list[tuple[Ints, RegionEdit]]) -> Work:
        """No other row may change its region, so a region that would lose one keeps them all."""
        before, key = self._division, edits_key(self.finer)
        known, taken = int(self.model.row_map.counts.sum()), np.zeros(len(before.of_row), bool)
        for rows, _ in groups:
            taken[rows] = True
        rest = {at: rows[~taken[rows]] for at, rows in enumerate(before.members)}
        touched = [
            at for at in rest if before.edits[at] and len(rest[at]) < len(before.members[at])
        ]
        work = self.work
        while groups or touched:
            groups += [(rest.pop(at), self._looks(at)) for at in touched]
            gone = [edit for at in touched for edit in before.edits[at]]
            new = [
                edit._replace(known=known, spans=spans_of(self.model, rows))
                for rows, edit in groups
                if len(rows)
            ]
            work = work.changed("region_edits", key, gone, new)
            after, groups = division_of(self.model, work, self.finer), []
            touched = [
                at
                for at, rows in rest.items()
                if len(rows) and not np.array_equal(rows, after.members[after.of_row[rows[0]]])
            ]
        return work


def _checked(looks: dict[str, Any]) -> dict[str, Any]:
    if looks.get("colour"):
        check_choice("colour", looks["colour"], COLOURS)
    return {
        key: one_line(storable(value)) if isinstance(value, str) else bool(value)
        for key, value in looks.items()
    }
