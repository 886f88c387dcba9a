"""One way of putting the documents into groups."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import Literal

import numpy as np

from somviewer.corpus.tables.numbers import has_decimal_comma, quantities
from somviewer.errors import SomviewerError
from somviewer.model.copies import Copies
from somviewer.util.arrays import Flags, Floats, Ints, ascending, members_of

YEAR = 365.2425  # days

_AMBIGUOUS = re.compile(r"\D*\d+,\d{3}[^\d,.]*")
_MOST_BINS = 120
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
            by_size = sorted(groups.items(), key=lambda item: -len(item[1]))
            return replace(self, groups=dict(by_size))
        values = self.values.copy()
        values[copies.copies] = np.nan
        groups = {name: own[np.isfinite(values[own])] for name, own in self.groups.items()}
        return replace(self, groups=groups, values=values)

    def with_twins(self, copies: Copies) -> "Field":
        """Copies are in the groups of their originals."""
        return replace(self, groups={n: copies.with_twins(own) for n, own in self.groups.items()})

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


def categories(name: str, values: Iterable[Sequence[str]]) -> Field:
    members, count = defaultdict(list), 0
    for own in values:
        for value in own:
            members[value if value.isascii() else unicodedata.normalize("NFC", value)].append(count)
        count += 1
    order = sorted(members, key=lambda value: (-len(members[value]), value))
    return Field(name, "categories", count, {value: np.array(members[value]) for value in order})


def numbers(name: str, cells: Sequence[str]) -> Field:
    values = numbers_in(cells)
    distinct = np.unique(values[np.isfinite(values)])
    lows = (
        distinct
        if len(distinct) <= 20
        else np.unique(np.nanquantile(values, np.arange(12) / 12, method="lower"))
    )
    bins = np.where(np.isfinite(values), np.searchsorted(lows, values, "right") - 1, -1)
    groups = {}
    for members in members_of(bins, len(lows)):
        low, high = values[members].min(), values[members].max()
        groups[f"{low:.10g}" if low == high else f"{low:.10g} to {high:.10g}"] = members
    is_even = len(lows) == len(distinct) and np.allclose(np.diff(lows, 2), 0)
    return Field(name, "numbers", len(values), groups, values, is_even)


def dates(name: str, cells: Sequence[str]) -> Field:
    """In calendar bins: the finest of days, months and years that the dates allow and that fit."""
    try:
        distinct = {cell: np.datetime64(cell or "NaT", "D") for cell in set(cells)}
    except ValueError as error:
        raise SomviewerError(
            f"A Document's date must be YYYY, YYYY-MM or YYYY-MM-DD: {error}"
        ) from None
    days = np.array([distinct[cell] for cell in cells], "datetime64[D]")
    lengths = np.fromiter(map(len, cells), int)
    for unit, needed in (("D", 10), ("M", 7), ("Y", 4)):
        known, stamps = lengths >= needed, days.astype(f"datetime64[{unit}]")
        if known.sum() >= 0.98 * (lengths > 0).sum():
            first, last = stamps[known].min(), stamps[known].max()
            if (last - first).astype(int) < _MOST_BINS:
                break
    names = np.arange(first, last + 1).astype(str).tolist()
    members = members_of(np.where(known, (stamps - first).astype(int), -1), len(names))
    years = np.where(lengths > 0, 1970 + days.astype(float) / YEAR, np.nan)
    return Field(name, "dates", len(cells), dict(zip(names, members, strict=True)), years, True)


def numbers_in(cells: Sequence[str]) -> Floats:
    """A comma before three digits could group thousands or mark decimals, unless others tell."""
    decimal_comma = has_decimal_comma(cells)
    values = quantities(cells, decimal_comma)
    if not decimal_comma:
        values[[at for at, cell in enumerate(cells) if _AMBIGUOUS.fullmatch(cell)]] = np.nan
    return values
