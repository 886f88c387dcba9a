"""A table's rows as vectors: its numbers, standardised, with the missing ones estimated."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import chain

import numpy as np

from somviewer.corpus.collection import Collection
from somviewer.corpus.tables import numbers
from somviewer.corpus.tables.names import plain
from somviewer.errors import SomviewerError
from somviewer.model.regions import Description
from somviewer.store.documents import Documents
from somviewer.util.arrays import Floats, Ints, ascending, largest, spread, squared_norms
from somviewer.util.parallel import chunks

_MOST_COLUMNS = 2000
_FITTED_ON = 50_000  # rows
_SHRINKAGE = 0.1  # of the correlations, so that few rows or twin columns cannot upset an estimate
_SWEEPS = 20
_NOTABLE = 0.25  # standard deviations


@dataclass(frozen=True, eq=False)
class Measurements:
    columns: list[str]
    decimal_commas: list[bool]
    means: Floats
    deviations: Floats
    precision: Floats  # the inverse of the correlations

    @classmethod
    def fit(cls, collection: Collection) -> "Measurements":
        cells = _measured(collection)
        if not 0 < len(cells) <= _MOST_COLUMNS:
            raise SomviewerError(
                f"{collection.name} has {len(cells):,} columns of numbers that vary. "
                f"A map of numbers takes from 1 to {_MOST_COLUMNS:,}."
            )
        commas, unknown = list(map(numbers.has_decimal_comma, cells.values())), np.zeros(0)
        table = cls(list(cells), commas, unknown, unknown, unknown)
        some = ascending(spread(len(collection.documents), _FITTED_ON), collection.sampled)
        values = table.values(collection.documents.take(some))
        means, deviations = np.nanmean(values, 0), np.nanstd(values, 0)
        scores = np.nan_to_num((values - means) / deviations)
        correlations = np.atleast_2d(np.corrcoef(scores.T))
        precision = np.linalg.inv((1 - _SHRINKAGE) * correlations + _SHRINKAGE * np.eye(len(means)))
        return replace(table, means=means, deviations=deviations, precision=precision)

    def values(self, documents: Documents) -> Floats:
        """As they are written; NaN where one is missing."""
        values = np.empty((len(documents), len(self.columns)))
        for part in chunks(len(documents), 10_000):
            records = _respelled(list(documents.take(part).column("fields")), self.columns)
            for at, name in enumerate(self.columns):
                cells = [record.get(name) or "nan" for record in records]
                values[part, at] = numbers.quantities(cells, self.decimal_commas[at])
        return values

    def encode(self, documents: Documents) -> Floats:
        """A missing value becomes what the row's other values lead one to expect."""
        scores = (self.values(documents) - self.means) / self.deviations
        gaps = [np.flatnonzero(column) for column in np.isnan(scores).T]
        scores = np.nan_to_num(scores)
        for _ in range(_SWEEPS):
            for at, rows in enumerate(gaps):
                scores[rows, at] -= scores[rows] @ self.precision[at] / self.precision[at, at]
        return scores.astype(np.float32)

    def in_units(self, scores: Floats) -> Floats:
        return np.asarray(scores * self.deviations + self.means)


@dataclass(frozen=True, eq=False)
class Profiler:
    """Says what is high or low in some rows. It stands where a text map has its `Namer`."""

    columns: list[str]
    points: Floats

    def traits(self, rows: Ints, count: int, others: Ints | None = None) -> list[str]:
        if not len(rows):
            return []
        means = self.points[rows].mean(0) - (0 if others is None else self.points[others].mean(0))
        return [
            f"{'high' if means[at] > 0 else 'low'} {self.columns[at]}"
            for at in largest(np.abs(means), count)
            if abs(means[at]) >= _NOTABLE
        ]

    def describe(self, rows: Ints) -> Description:
        traits = self.traits(rows, 5)
        names = [", ".join(traits[:2]), ", ".join(traits[:3]), *traits] if traits else ["average"]
        strength = float(squared_norms(self.points[rows].mean(0)[None])[0]) if len(rows) else 0
        return Description(list(dict.fromkeys(names)), self.central(rows, 3).tolist(), 1, strength)

    def central(self, rows: Ints, count: int) -> Ints:
        own = self.points[rows]
        return rows[largest(-squared_norms(own - own.mean(0)), count)] if len(rows) else rows

    def capitals(self) -> list[str]:
        return []


def _respelled(records: list[Mapping[str, str]], known: list[str]) -> list[Mapping[str, str]]:
    """Tables may write one column as 'Height' and as 'height'. One table may have both."""
    headers, spellings = dict.fromkeys(map(tuple, records)), {plain(name): name for name in known}
    renamed = {}
    for header in headers:
        wanted = [spellings.setdefault(plain(name), name) for name in header]
        if wanted != list(header) and len(set(wanted)) == len(wanted):
            renamed[header] = wanted
    if not renamed:
        return records
    return [dict(zip(renamed.get(tuple(own), own), own.values(), strict=True)) for own in records]


def _measured(collection: Collection) -> dict[str, list[str]]:
    """With their cells in the sample. What gave the labels or the dates is left out."""
    some = list(collection.documents.take(collection.sampled).previews())
    played = {
        name
        for layout in collection.layouts
        for role, own in layout.roles.items()
        for name in own
        if role != "numbers"
    }
    records = _respelled([each.fields for each in some], [])
    columns = {
        name: [record.get(name, "") for record in records]
        for name in dict.fromkeys(chain.from_iterable(records))
        if name not in played and not name.startswith("som_")
    }
    labels = ["; ".join(each.labels) for each in some]
    return {
        n: cells
        for n, cells in columns.items()
        if cells != labels and numbers.is_measured(n, cells)
    }
