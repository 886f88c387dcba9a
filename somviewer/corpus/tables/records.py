"""Records to documents."""

import json
import re
import sys
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import islice
from typing import Any, TypeAlias

from somviewer.corpus import dates
from somviewer.corpus.decoding import storable
from somviewer.corpus.file import LINES_SHARE, File
from somviewer.corpus.findings import Finding, Remark, Unreadable
from somviewer.corpus.tables.roles import RoleGuesser
from somviewer.documents import Document, Skipped, TableLayout
from somviewer.util.strings import values_in

Record: TypeAlias = dict[str, str]
Row: TypeAlias = Record | Skipped | Remark

NO_FIELDS: Mapping[str, str] = {}

_SAMPLE_ROWS = 1000
_PREVIEW_ROWS = 8
_PREVIEW_CHARACTERS = 200
_REPORT_EVERY = 2000  # rows
_MOST_NESTED_COLUMNS = 30  # an object with more keys is a look-up table, and stays one cell
_SPLITS = {"train": "train", "training": "train", "test": "test", "testing": "test"}
_NO_ABSTRACT = "[No abstract available]"  # as Scopus writes a blank
_DOI = re.compile(r"(?:doi: ?)?(10\.\d{4,}/\S+?);?(?: |$)", re.IGNORECASE)
_labels = lru_cache(1 << 12)(values_in)


def to_documents(rows: Iterable[Row], file: File) -> Iterator[Finding]:
    """Roles depend on all the rows, so these are held, and each is let go as it is used."""
    records: deque[Record] = deque()
    columns: Record = {}
    for row in rows:
        if isinstance(row, dict):
            records.append(row)
            columns.update(row)
        else:
            yield row
    if not records:
        raise Unreadable("it has no rows")

    guesser = _guesser(records, columns)
    roles = guesser.cast(file.columns)
    yield _preview(file.name, list(columns), records, roles)
    if "text" not in roles and "title" not in roles:
        raise Unreadable("none of its columns holds text")
    chosen = (f"{role} from {' + '.join(map(_quoted, group))}" for role, group in roles.items())
    yield Remark(file.name, ", ".join(chosen))
    if others := guesser.other_prose():
        text = "further columns of text are kept, but not mapped"
        yield Remark(file.name, text, list(map(_quoted, others)))
    yield from _documents(records, roles, file)


def flattened(value: Mapping[Any, Any], prefix: str = "") -> Record:
    """An object as a record. Nested objects give columns such as 'user.name'."""
    record = {}
    for key, cell in value.items():
        name = sys.intern(storable(f"{prefix}{key}"))
        if isinstance(cell, str):
            record[name] = storable(cell).strip()
        elif isinstance(cell, dict) and len(cell) <= _MOST_NESTED_COLUMNS:
            record.update(flattened(cell, f"{name}."))
        else:
            record[name] = storable(as_text(cell))
    return record


def as_text(value: Any) -> str:
    if value is None or (isinstance(value, float) and value != value):  # a data frame's blank
        return ""
    if isinstance(value, list | tuple):
        return "; ".join(map(as_text, value))
    if isinstance(value, dict | bool):
        return json.dumps(value, ensure_ascii=False, default=str)
    return str(value)


def _quoted(name: str) -> str:
    return f"'{name}'"


def _guesser(records: deque[Record], columns: Iterable[str]) -> RoleGuesser:
    sample = list(islice(records, 0, None, 1 + len(records) // _SAMPLE_ROWS))
    values: dict[str, list[str]] = {name: [] for name in columns}
    for record in sample:
        for name, cell in record.items():
            if cell:
                values[name].append(cell)
    return RoleGuesser(values, len(sample))


def _preview(
    source: str, columns: list[str], records: Iterable[Record], roles: Mapping[str, Sequence[str]]
) -> TableLayout:
    rows = [
        [record.get(name, "")[:_PREVIEW_CHARACTERS] for name in columns]
        for record in islice(records, _PREVIEW_ROWS)
    ]
    shown = {role: tuple(group) for role, group in roles.items() if role != "split"}
    return TableLayout(source, columns, rows, shown)


def _documents(
    records: deque[Record], roles: Mapping[str, list[str]], file: File
) -> Iterator[Finding]:
    texts = roles.get("text", [])
    title, label, id_, date, link, split = (
        roles.get(role, ["\0"])[0] for role in ("title", "label", "id", "date", "link", "split")
    )
    used = {*texts, title, id_} - {label, date, link}
    day_first = dates.day_comes_first(row.get(date, "") for row in records if "date" in roles)
    undated: dict[bool, list[str]] = defaultdict(list)  # by whether they are ambiguous
    total = len(records)
    for number in range(total):
        if not number % _REPORT_EVERY:
            file.report(LINES_SHARE + (1 - LINES_SHARE) * number / total)
        record = records.popleft()
        cell = record.get
        if when := cell(date, ""):
            when = dates.normalise(when, day_first)
            if not when and len(examples := undated[dates.is_ambiguous(record[date])]) < 3:
                examples.append(record[date][:40])
        yield Document(
            "\n\n".join([text for name in texts if (text := cell(name)) and text != _NO_ABSTRACT]),
            cell(title, ""),
            cell(id_, ""),
            _labels(cell(label, "")),
            _SPLITS.get(cell(split, "").casefold(), ""),
            {name: value for name, value in record.items() if name not in used} or NO_FIELDS,
            when,
            _link(record[link]) if link in record else "",
        )
    for ambiguous, examples in undated.items():
        cause = (
            "nothing shows whether the day or the month comes first (write YYYY-MM-DD)"
            if ambiguous
            else "the spelling is not a known date"
        )
        yield Remark(file.name, f"dates in '{date}' are left empty where {cause}, as in", examples)


def _link(cell: str) -> str:
    if doi := _DOI.match(cell):
        return f"https://doi.org/{doi[1]}"
    first = cell.partition("; ")[0]
    return f"https://{first}" if first.startswith("www.") else first
