"""A collection's labels, dates and other columns, as groups of documents."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import compress

import numpy as np

from somviewer.corpus.dates import normalise
from somviewer.corpus.tables.names import DATE, plain
from somviewer.corpus.tables.numbers import (
    NO_ANSWER,
    NO_QUANTITY,
    counts_rows,
    has_decimal_comma,
    quantities,
)
from somviewer.errors import SomviewerError
from somviewer.explore import layers
from somviewer.explore.field import Field
from somviewer.model.index import Index
from somviewer.store.documents import Documents
from somviewer.util.arrays import Floats, members_of
from somviewer.util.strings import values_in

MOST_GROUPS = 300  # that are worth listing

SOURCE_FILE = "Source file"

_AMBIGUOUS = re.compile(r"\D*\d+,\d{3}[^\d,.]*")
_MOST_BINS = 120
_YEAR = 365.2425  # days
_LOCATOR = re.compile(
    r"doi|e?-?is[sb]n|pmc?id|pubmed.?id|eid|url|accession.?number|art(icle|\.) n(umber|o\.)"
    r"|(start|end|first|last|beginning|ending).?page|page.?(start|end)|pages",
    re.IGNORECASE,
)
_CODE = re.compile(r"[A-Z][A-Z\d]{1,3}|(?i:volume|issue|number)")
_TAGGED = ".ris", ".nbib", ".ciw", ".enw", ".bib", ".txt"
_RESERVED = "Tag", "Added", layers.REGIONS, *layers.PLAIN  # names of other fields and layers


class Fields(Mapping[str, Field]):
    """Those to filter, colour and compare documents by. Each is built on first use."""

    def __init__(self, index: Index) -> None:
        self._index, self._collection = index, index.collection
        self._aliases: dict[str, str] = {}
        self._copies = index.copies
        self._built: dict[str, Field] = {}
        self._counted: dict[str, Field] = {}

    def __getitem__(self, name: str) -> Field:
        name = self.own_name(name)
        if name not in self._built:
            self._built[name] = self._builders[name]()
        return self._built[name]

    def quantities(self, column: str) -> Floats:
        """A column's numbers or, for 'date', the days since 1970."""
        field = self.get("Date" if column == "date" else column)
        if column == "date" and not field:
            cells = list(self._collection.documents.column("date"))
            field = dates("Date", cells) if any(cells) else None
        elif not field or field.kind != ("dates" if column == "date" else "numbers"):
            cells = [own.get(column, "") for own in self._collection.documents.column("fields")]
            field = (
                numbers(column, cells) if np.isfinite(_numbers(list(set(cells)))).any() else None
            )
        if not field or field.values is None:
            raise SomviewerError(
                f"No document has a {'date' if column == 'date' else f'number under {column}'}."
            )
        return np.round((field.values - 1970) * _YEAR) if column == "date" else field.values

    def counted(self, name: str) -> Field:
        """With copies counted once."""
        if name not in self._counted:
            self._counted[name] = self[name].once(self._copies)
        return self._counted[name]

    def title(self, name: str) -> str:
        """With the column that 'Label' came from."""
        column = next((key for key, own in self._aliases.items() if own == name == "Label"), name)
        return name if column.casefold() == name.casefold() else f"{column} ({name})"

    def own_name(self, name: str) -> str:
        """'Label' and 'Date' also go by the names of the columns that they came from."""
        return name if name in self._builders else self._aliases.get(name, name)

    @cached_property
    def useful(self) -> list[str]:
        """Without what only says where a paper was printed, or is a reference manager's code."""
        are_references = any(
            item.file.lower().endswith(_TAGGED) for item in self._collection.sample
        )
        return [
            name
            for name in self
            if not (_LOCATOR.fullmatch(name) or (are_references and _CODE.fullmatch(name)))
        ]

    @cached_property
    def numeric(self) -> list[str]:
        """Those of the useful ones whose mean says something: not a row's number, say."""
        some = self._collection.sample
        columns = {name: [d.fields.get(name, "") for d in some] for name in self.useful}
        return [
            name
            for name, cells in columns.items()
            if _builder_for(cells) is numbers
            and not (NO_QUANTITY.fullmatch(name) or counts_rows(cells))
        ]

    def __iter__(self) -> Iterator[str]:
        return iter(self._builders)

    def __len__(self) -> int:
        return len(self._builders)

    @cached_property
    def _builders(self) -> dict[str, Callable[[], Field]]:
        documents, some = self._collection.documents, self._collection.sample
        builders: dict[str, Callable[[], Field]] = {}
        if len({item.date for item in some}) > 1:
            builders["Date"] = lambda: dates("Date", list(documents.column("date")))
        if any(item.labels for item in some):
            builders["Label"] = lambda: categories("Label", documents.column("labels"))
        for column in dict.fromkeys(name for item in some for name in item.fields):
            pairs = [(item.fields.get(column, ""), item) for item in some]
            cells = [cell for cell, _ in pairs]
            build = _builder_for(cells)
            if all(values_in(cell) == item.labels for cell, item in pairs):
                self._aliases[column] = "Label"
            elif all(spells_date(cell, item.date) for cell, item in pairs) and not (
                build
                and plain(column) not in DATE
                and len(set(cells)) > len({item.date for item in some})  # as '2019 A' does
            ):
                self._aliases[column] = "Date"
            elif build:
                name = f"{column} (source)" if column in (*builders, *_RESERVED) else column
                builders[name] = _bound(build, name, column, documents)
        if spoken := self._index.language_field:
            builders[spoken] = lambda: _languages(spoken, self._index)
        if self._collection.files_tell:
            builders.setdefault(SOURCE_FILE, lambda: files(documents))
        return builders


def spells_date(cell: str, date: str) -> bool:
    """Whether the cell is that date, or its year."""
    if not (cell and date):
        return cell == date
    return date.startswith(cell) or any(normalise(cell, order) == date for order in (True, False))


def categories(name: str, values: Iterable[Sequence[str]]) -> Field:
    members, count = defaultdict(list), 0
    for count, own in enumerate(values, 1):
        for value in own:
            members[value if value.isascii() else unicodedata.normalize("NFC", value)].append(
                count - 1
            )
    order = sorted(members, key=lambda value: (-len(members[value]), value))
    return Field(name, "categories", count, {value: np.array(members[value]) for value in order})


def _languages(name: str, index: Index) -> Field:
    names = index.language_names[:-1]
    members = dict(zip(names, members_of(index.languages, len(names)), strict=True))
    order = sorted(names, key=lambda own: (-len(members[own]), own))
    groups = {own: members[own] for own in order if len(members[own])}
    return Field(name, "categories", len(index.languages), groups)


def files(documents: Documents) -> Field:
    return categories(SOURCE_FILE, ([name] if name else [] for name in documents.column("file")))


def numbers(name: str, cells: Sequence[str]) -> Field:
    values = _numbers(cells)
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
    years = np.where(lengths > 0, 1970 + days.astype(float) / _YEAR, np.nan)
    return Field(name, "dates", len(cells), dict(zip(names, members, strict=True)), years, True)


def _builder_for(cells: list[str]) -> Callable[[str, Sequence[str]], Field] | None:
    """None for a column of free text or of ids."""
    filled = [cell for cell in cells if cell]
    if len(set(filled)) < 2:
        return None
    others = list(compress(filled, np.isnan(_numbers(filled))))
    answers = {cell for cell in filled if not NO_ANSWER.fullmatch(cell)}
    if len(others) < 0.1 * len(filled) or (len(answers) > 1 and answers.isdisjoint(others)):
        return numbers
    parts = [part for cell in filled for part in values_in(cell)]
    # Groups need values that repeat and are short. Lists, such as of authors, repeat less.
    most_distinct = 0.95 if len(parts) > 1.5 * len(filled) else 0.7
    are_few = len(set(parts)) <= min(50, len(parts) / 3)  # such as a survey's questions
    are_short = sum(map(len, parts)) < 60 * len(parts)
    if are_few or (are_short and len(set(parts)) < most_distinct * len(parts)):
        return lambda name, all_cells: categories(name, map(values_in, all_cells))
    return None


def _bound(
    build: Callable[[str, Sequence[str]], Field],
    name: str,
    column: str,
    documents: Documents,
) -> Callable[[], Field]:
    return lambda: build(name, [cells.get(column, "") for cells in documents.column("fields")])


def _numbers(cells: Sequence[str]) -> Floats:
    """A comma before three digits could group thousands or mark decimals, unless others tell."""
    decimal_comma = has_decimal_comma(cells)
    values = quantities(cells, decimal_comma)
    if not decimal_comma:
        values[[at for at, cell in enumerate(cells) if _AMBIGUOUS.fullmatch(cell)]] = np.nan
    return values
