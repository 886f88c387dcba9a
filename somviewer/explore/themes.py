"""The themes table: how large each region or tag is, and how it differs between groups."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from somviewer.explore.chance import Holdings, beyond_chance, compared, usual_shares
from somviewer.explore.field import Field
from somviewer.explore.fields import MOST_GROUPS, REGION
from somviewer.explore.regions import Region
from somviewer.model.model import Model
from somviewer.util.arrays import (
    Flags,
    Floats,
    Ints,
    Sparse,
    ascending,
    excluding,
    scale_rows,
    tally,
)

_MOST_PERIODS = 16


@dataclass(frozen=True, eq=False)
class Theme:
    """A region, several of one name, or a tag."""

    name: str
    rows: Ints
    colour: str
    phrases: Sequence[str] = ()
    regions: tuple[int, ...] = ()
    noise: bool = False
    holders: Ints | None = None  # its documents, where some have no row on the map


@dataclass(frozen=True, eq=False)
class Crosstab:
    field: Field  # with just the groups that are the columns
    totals: Ints  # each group's documents
    counts: Ints  # (theme, group)
    leanings: Ints  # 1 where a theme is commoner than in the other groups, -1 rarer, 0 by chance
    left_out: int  # smaller groups

    @property
    def groups(self) -> list[str]:
        return list(self.field.groups)

    @property
    def shares(self) -> Floats:
        """Of each group's documents."""
        return self.counts / np.where(self.totals > 0, self.totals, np.nan)


@dataclass(frozen=True, eq=False)
class ThemeTable:
    """A document counts once for each theme that it has, and a copy not at all."""

    themes: list[Theme]  # the largest first
    counts: Ints  # of documents
    total: int  # that shares are of
    means: dict[str, Floats]  # of each numeric field
    crosstab: Crosstab | None
    noise: list[Theme]  # which are in none of the figures
    set_aside: int  # documents with nothing but noise

    @property
    def names(self) -> list[str]:
        return [theme.name for theme in self.themes]

    @property
    def shares(self) -> Floats:
        return self.counts / max(1, self.total)


def of_regions(regions: Sequence[Region]) -> list[Theme]:
    """Regions of one name are one theme."""
    by_name: dict[tuple[str, bool], list[Region]] = {}
    for region in regions:
        by_name.setdefault((region.name, region.noise), []).append(region)
    return [
        Theme(
            name,
            ascending(*(region.rows for region in own)) if own[1:] else own[0].rows,
            own[0].colour,
            own[0].phrases,
            tuple(region.number for region in own),
            noise,
        )
        for (name, noise), own in by_name.items()
    ]


def as_field(model: Model, themes: Sequence[Theme], copies: bool) -> Field:
    groups = {theme.name: _documents(model, theme) for theme in themes}
    field = Field(REGION, "categories", len(model.documents), groups)
    return field.with_twins(model.index.copies) if copies else field


def countable(model: Model, of: str, positions: Ints | None) -> Flags:
    """The originals of these documents, or of all. Only a tag can hold one that is off the map."""
    flags, copies = (model.document_map.cells >= 0) | (of == "tags"), model.index.copies
    flags[copies.copies] = False
    if positions is not None:
        is_chosen = np.zeros_like(flags)
        is_chosen[copies.original_of(positions)] = True
        flags &= is_chosen
    return flags


def table_of(
    model: Model,
    themes: Sequence[Theme],
    among: Flags,
    numbers: Mapping[str, Field],
    by: Field | None,
) -> ThemeTable:
    """`among` are the documents to count."""
    noise, themes = [t for t in themes if t.noise], [t for t in themes if not t.noise]
    is_aside = np.zeros_like(among)
    for theme in noise:
        is_aside[_documents(model, theme)] = True
    members = [own[among[own]] for own in (_documents(model, theme) for theme in themes)]
    for own in members:
        is_aside[own] = False
    counted = among & ~is_aside
    order = sorted(range(len(themes)), key=lambda at: -len(members[at]))
    themes, members = [themes[at] for at in order], [members[at] for at in order]
    return ThemeTable(
        themes=themes,
        counts=np.array(list(map(len, members)), int),
        total=int(np.count_nonzero(counted)),
        means={
            name: np.array([_mean(field.values[own]) for own in members])
            for name, field in numbers.items()
            if field.values is not None
        },
        crosstab=_crossed(model, themes, counted, by.by_period(_MOST_PERIODS)) if by else None,
        noise=noise,
        set_aside=int(np.count_nonzero(among & is_aside)),
    )


def _documents(model: Model, theme: Theme) -> Ints:
    """Ascending."""
    own = model.documents_of(theme.rows)
    if theme.holders is not None:
        return ascending(own, theme.holders)
    return own if model.unit == "document" else ascending(own)


def _mean(values: Floats) -> float:
    known = values[np.isfinite(values)]
    return float(known.mean()) if len(known) else np.nan


def _held(model: Model, themes: Sequence[Theme]) -> Sparse:
    """Documents by themes: how many of a document's rows each has."""
    own = [model.documents_of(theme.rows) for theme in themes]
    for at, theme in enumerate(themes):
        if theme.holders is not None:
            own[at] = np.append(own[at], excluding(theme.holders, own[at]))
    columns = np.repeat(np.arange(len(own)), list(map(len, own)))
    return tally(np.concatenate([columns[:0], *own]), columns, (len(model.documents), len(own)))


def _crossed(model: Model, themes: Sequence[Theme], counted: Flags, by: Field) -> Crosstab:
    """Each group is tested against all the others together."""
    groups = {name: own[counted[own]] for name, own in by.groups.items()}
    groups = {name: own for name, own in groups.items() if len(own) or by.kind == "dates"}
    shown = dict(islice(groups.items(), MOST_GROUPS))
    shares = _held(model, themes)
    if model.unit == "passage":
        shares = scale_rows(shares, np.diff(model.passages.first_rows) * 1.0)
    in_any = shares[by.having(*groups) & counted]
    usual, shape = usual_shares(in_any), (len(themes), len(shown))
    everyone = Holdings.of(in_any, usual)
    counts, chances, leanings = np.zeros(shape, int), np.ones(shape), np.zeros(shape)
    for column, own in enumerate(shown.values()):
        inside = shares[own]
        counts[:, column] = np.bincount(inside.indices, minlength=len(themes))
        if 0 < len(own) < everyone.size and themes:
            group = Holdings.of(inside, usual)
            chances[:, column], leanings[:, column] = compared(
                group, everyone.without(group), model.unit == "passage"
            )
    marks = np.sign(leanings) * beyond_chance(chances) if chances.size else leanings
    totals = np.array(list(map(len, shown.values())), int)
    return Crosstab(
        replace(by, groups=shown), totals, counts, marks.astype(int), len(groups) - len(shown)
    )
