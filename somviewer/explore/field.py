"""One way of putting the documents into groups."""

import unicodedata
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import Literal

import numpy as np

from somviewer.errors import SomviewerError
from somviewer.model.copies import Copies
from somviewer.util.arrays import Flags, Floats, Ints, ascending

_PERIODS: list[Callable[[str], str]] = [
    lambda date: date,
    lambda date: date[:7],
    lambda date: f"{date[:4]} Q{(int(date[5:7]) + 2) // 3}" if date[5:] else date,
    lambda date: date[:4],
    lambda date: f"{int(date[:4]) // 5 * 5}–{int(date[:4]) // 5 * 5 + 4}",
    lambda date: f"{date[:3]}0s",
]


@dataclass(frozen=True, eq=False)
class Field:
    name: str
    kind: Literal["categories", "numbers", "dates"]
    documents: int
    groups: Mapping[str, Ints]  # categories by size; ranges and calendar bins in order
    values: Floats | None = None  # numbers, or dates as years; NaN where a document has none
    is_even: bool = False  # whether the groups are equal steps along an axis
    parts: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # of groups that are joined

    def having(self, *groups: str) -> Flags:
        flags = np.zeros(self.documents, bool)
        for group in (g if g in self.groups else unicodedata.normalize("NFC", g) for g in groups):
            if group not in self.groups:
                raise SomviewerError(
                    f"{self.name} has no group '{group}'. "
                    f"It has: {', '.join(list(self.groups)[:20])}."
                )
            flags[self.groups[group]] = True
        return flags

    def once(self, copies: Copies) -> "Field":
        """An original is in the categories of its copies too, but has one date or number."""
        if not len(copies):
            return self
        if self.values is None:
            groups = {name: ascending(copies.original_of(own)) for name, own in self.groups.items()}
            return replace(
                self, groups=dict(sorted(groups.items(), key=lambda item: -len(item[1])))
            )
        values = self.values.copy()
        values[copies.copies] = np.nan
        groups = {name: own[np.isfinite(values[own])] for name, own in self.groups.items()}
        return replace(self, groups=groups, values=values)

    def by_period(self, most: int) -> "Field":
        """Dates in the finest of days, months, quarters, years and decades that need no more."""
        if self.kind != "dates":
            return self
        for period in _PERIODS:
            if len(set(map(period, self.groups))) <= most:
                break
        parts = {name: tuple(own) for name, own in groupby(self.groups, period)}
        groups = {
            name: np.concatenate([self.groups[n] for n in own]) for name, own in parts.items()
        }
        return replace(self, groups=groups, parts=parts)
