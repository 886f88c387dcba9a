"""A collection's labels, dates and other columns, as groups of documents."""

import re
from collections.abc import Callable, Sequence
from functools import cached_property, partial
from itertools import compress

import numpy as np

from somviewer.corpus.dates import normalise
from somviewer.corpus.tables.names import DATE, plain
from somviewer.corpus.tables.numbers import NO_ANSWER, NO_QUANTITY, counts_rows
from somviewer.errors import SomviewerError
from somviewer.explore import layers
from somviewer.explore.field import YEAR, Field, categories, dates, numbers, numbers_in
from somviewer.model.index import Index
from somviewer.model.model import Model
from somviewer.store.documents import Documents
from somviewer.util.arrays import Floats, excluding, members_of
from somviewer.util.strings import values_in

MOST_GROUPS = 300  # that are worth listing

SOURCE_FILE, TAG, ADDED, MISSING = "Source file", "Tag", "Added", "Missing from the sources"
REGION = "som_region"  # as in exported tables; many a table has a column 'Region'

_LOCATOR = re.compile(
    r"doi|e?-?is[sb]n|pmc?id|pubmed.?id|eid|url|accession.?number|art(icle|\.) n(umber|o\.)"
    r"|(start|end|first|last|beginning|ending).?page|page.?(start|end)|pages",
    re.IGNORECASE,
)
_CODE = re.compile(r"[A-Z][A-Z\d]{1,3}|(?i:volume|issue|number)")
_TAGGED = ".ris", ".nbib", ".ciw", ".enw", ".bib", ".txt"
_RESERVED = TAG, ADDED, MISSING, REGION, layers.REGIONS, *layers.PLAIN  # other fields and layers

_Builder = Callable[[str, Sequence[str]], Field]


class Fields:
    """Those to filter, colour and compare documents by. Each is built on first use."""

    def __init__(self, index: Index) -> None:
        self._index, self._collection = index, index.collection
        self._aliases: dict[str, str] = {}  # the columns that 'Label' and 'Date' came from
        self._built: dict[str, Field] = {}
        self._counted: dict[str, Field] = {}

    def get(self, name: str, copies: bool) -> Field | None:
        """A copy counts as its original, unless `copies` are wanted as they are."""
        name = name if name in self._builders else self._aliases.get(name, name)
        if name not in self._built:
            if name in self._builders:
                self._built[name] = self._builders[name]()
            elif name == SOURCE_FILE and (files := _files(self._collection.documents)).groups:
                self._built[name] = files
            else:
                return None
        if not copies and name not in self._counted:
            self._counted[name] = self._built[name].once(self._index.copies)
        return self._built[name] if copies else self._counted[name]

    def quantities(self, column: str) -> Floats:
        """A column's numbers or, for 'date', the days since 1970."""
        if column == "date":
            return self._days()
        field = self.get(column, copies=True)
        if field and field.kind == "numbers" and field.values is not None:
            return field.values
        cells = self._cells(column)
        if np.isnan(numbers_in(list(set(cells)))).all():
            raise SomviewerError(f"No document has a number under {column}.")
        return numbers_in(cells)

    def title(self, name: str) -> str:
        """With the column that 'Label' came from."""
        column = next((key for key, own in self._aliases.items() if own == name == "Label"), name)
        return name if column.casefold() == name.casefold() else f"{column} ({name})"

    @cached_property
    def useful(self) -> list[str]:
        """Without what only says where a paper was printed, or is a reference manager's code."""
        are_references = any(
            item.file.lower().endswith(_TAGGED) for item in self._collection.sample
        )
        return [
            name
            for name in self._builders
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

    def _days(self) -> Floats:
        field = self.get("Date", copies=True)
        if not field or field.kind != "dates":
            cells = list(self._collection.documents.column("date"))
            field = dates("Date", cells) if any(cells) else None
        if not field or field.values is None:
            raise SomviewerError("No document has a date.")
        return np.round((field.values - 1970) * YEAR)

    def _cells(self, column: str) -> list[str]:
        return [own.get(column, "") for own in self._collection.documents.column("fields")]

    def _of_column(self, build: _Builder, name: str, column: str) -> Field:
        return build(name, self._cells(column))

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
                builders[name] = partial(self._of_column, build, name, column)
        if spoken := self._index.language_field:
            builders[spoken] = lambda: _languages(spoken, self._index)
        if self._collection.files_tell:
            builders.setdefault(SOURCE_FILE, lambda: _files(documents))
        return builders


def added(model: Model) -> Field:
    groups = {"new: fits nowhere": model.novel, "placed": excluding(model.added, model.novel)}
    return Field(ADDED, "categories", len(model.documents), groups)


def missing(model: Model) -> Field:
    return Field(MISSING, "categories", len(model.documents), {"missing": model.collection.missing})


def spells_date(cell: str, date: str) -> bool:
    """Whether the cell is that date, or its year."""
    if not (cell and date):
        return cell == date
    return date.startswith(cell) or any(normalise(cell, order) == date for order in (True, False))


def _languages(name: str, index: Index) -> Field:
    names = index.language_names[:-1]
    members = dict(zip(names, members_of(index.languages, len(names)), strict=True))
    order = sorted(names, key=lambda own: (-len(members[own]), own))
    groups = {own: members[own] for own in order if len(members[own])}
    return Field(name, "categories", len(index.languages), groups)


def _files(documents: Documents) -> Field:
    return categories(SOURCE_FILE, ([name] if name else [] for name in documents.column("file")))


def _builder_for(cells: list[str]) -> _Builder | None:
    """None for a column of free text or of ids."""
    filled = [cell for cell in cells if cell]
    if len(set(filled)) < 2:
        return None
    others = list(compress(filled, np.isnan(numbers_in(filled))))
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
