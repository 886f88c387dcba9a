"""Records to documents."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import chain
from typing import Any, TypeAlias

from somviewer.corpus import dates
from somviewer.corpus.collection import TableLayout
from somviewer.corpus.file import LINES_SHARE, File
from somviewer.corpus.findings import Finding, Remark, Unreadable
from somviewer.corpus.tables import answers, names
from somviewer.corpus.tables.markup import without_markup
from somviewer.corpus.tables.roles import RoleGuesser, matching, named
from somviewer.documents import Document, Skipped
from somviewer.settings import ReadOptions
from somviewer.util.spool import Spool
from somviewer.util.strings import values_in

Record: TypeAlias = dict[str, str]
Row: TypeAlias = Record | Skipped | Remark

ONLY_NUMBERS = "it holds numbers and no prose, and the map is not made of those numbers"

_NAMED = 20  # of one role's columns, in the report
_REPORT_EVERY = 2000  # rows
_SPLITS = {"train": "train", "training": "train", "test": "test", "testing": "test"}
_NO_ABSTRACT = "[No abstract available]"  # as Scopus writes a blank
_DOI = re.compile(r"(?:doi: ?)?(10\.\d{4,}/\S+?);?(?: |$)", re.IGNORECASE)
_SUMMARY = re.compile(r"(?i:(?:grand )?totals?|sum|mean|average|median|summe|gesamt|totale):?")
_labels = lru_cache(1 << 12)(values_in)


def to_documents(rows: Iterable[Row], file: File) -> Iterator[Finding]:
    """Roles depend on all the rows, so these wait in a spool until the last has been seen."""
    with Spool[Record]() as records:
        columns: Record = {}
        for row in rows:
            if isinstance(row, dict):
                records.append(row, sum(map(len, row.values())))
                columns.update(row)
            else:
                yield row
        if not records:
            raise Unreadable("it has no rows")

        guesser, earlier = _guesser(records.sample, columns), _fitting(file, columns)
        roles = guesser.cast(
            _wishes(file.options, earlier or _renamed(file, records.sample, columns))
        )
        questions, each_answer = guesser.open_questions(), file.form.each_answer
        if isinstance(each_answer, tuple):
            questions = answers.named_questions(each_answer, columns)
        if each_answer and questions:
            melted, options = answers.one_by_one(records, columns, questions, roles)
            yield Remark(file.name, "each answer is a document", list(map(_quoted, questions)))
            yield from to_documents(melted, replace(file, options=options))
            return
        offered = tuple(questions) if questions[1:] else ()
        layout = TableLayout(
            file.name,
            tuple(columns),
            {},
            questions=offered,
            adjustable=tuple(sorted(file.consulted)),
        )
        layout = with_roles(layout, roles, records, earlier)
        is_wanted = (
            file.is_alone or file.options.text == () or (earlier and "numbers" in earlier.roles)
        )
        if "numbers" in roles and not is_wanted:
            raise Unreadable(ONLY_NUMBERS)
        yield layout
        if not any(map(roles.get, ("text", "title", "numbers"))):
            raise Unreadable("none of its columns holds text, and fewer than two hold numbers")
        yield Remark(file.name, described(layout))
        if others := guesser.other_prose():
            text = "further columns of text are kept, but not mapped"
            yield Remark(file.name, text, list(map(_quoted, others)))
        yield from _documents(records, layout, file)


def with_roles(
    layout: TableLayout,
    roles: Mapping[str, Sequence[str]],
    records: Iterable[Record],
    earlier: TableLayout | None,
) -> TableLayout:
    """Where the dates do not show whether the day comes first, an earlier table may have."""
    day_first = None
    for date in roles.get("date", ()):
        day_first = dates.day_comes_first(record.get(date, "") for record in records)
    if day_first is None and earlier:
        day_first = earlier.day_first
    return replace(layout, roles={r: tuple(own) for r, own in roles.items()}, day_first=day_first)


def described(layout: TableLayout) -> str:
    def listed(group: Sequence[str]) -> str:
        more = [f"{len(group) - _NAMED:,} more"] if group[_NAMED:] else []
        return " + ".join([*map(_quoted, group[:_NAMED]), *more])

    return ", ".join(f"{role} from {listed(own)}" for role, own in layout.roles.items() if own)


def maker(layout: TableLayout) -> Callable[[Record], Document]:
    """From a record to its document."""
    texts, numbers = layout.roles.get("text", ()), layout.roles.get("numbers", ())
    first_text, title, label, id_, date, link, split = (
        (layout.roles.get(role) or ["\0"])[0]
        for role in ("text", "title", "label", "id", "date", "link", "split")
    )
    is_published = any(
        names.plain(name) in names.ABSTRACT + names.BIBLIOGRAPHIC for name in layout.columns
    )
    used = {*texts, title, id_} - {label, date, link}

    def document(record: Record) -> Document:
        cell, fields = record.get, record.copy()
        for name in used:
            fields.pop(name, None)
        text = without_markup(cell(first_text, ""), is_published)
        cells: tuple[int, ...] = ()
        if len(texts) > 1 or text == _NO_ABSTRACT:
            parts = [without_markup(cell(name, ""), is_published) for name in texts]
            parts = ["" if part == _NO_ABSTRACT else part for part in parts]
            text, cells = "\n\n".join(filter(None, parts)), tuple(map(len, parts))
        if numbers:
            text = "; ".join(f"{name} {record[name]}" for name in numbers if cell(name))
        return Document(
            text=text,
            title=without_markup(cell(title, ""), True) if is_published else cell(title, ""),
            id=cell(id_, ""),
            labels=_labels(record[label]) if label in record else (),
            split=_SPLITS.get(record[split].casefold(), "") if split in record else "",
            fields=fields,
            date=dates.normalise(record[date], layout.day_first) if date in record else "",
            link=_link(record[link]) if link in record else "",
            text_cells=cells,
        )

    return document


def record_of(document: Document, given_id: str, layout: TableLayout) -> Record:
    """The inverse of `maker`, so that roles can change without the table's file."""
    record, start = dict(document.fields), 0
    lengths = document.text_cells or (len(document.text),)
    for name, length in zip(layout.roles.get("text", ()), lengths, strict=False):
        record[name] = document.text[start : start + length]
        start += length + 2 if length else 0
    record |= dict.fromkeys(layout.roles.get("title", ()), document.title)
    record |= dict.fromkeys(layout.roles.get("id", ()), given_id)
    return {name: record[name] for name in layout.columns if name in record} | record


def _quoted(name: str) -> str:
    return f"'{name}'"


def _guesser(sample: Sequence[Record], columns: Iterable[str]) -> RoleGuesser:
    values: dict[str, list[str]] = {name: [] for name in columns}
    for record in sample:
        for name, cell in record.items():
            if cell:
                values[name].append(cell)
    return RoleGuesser(values, len(sample))


def _fitting(file: File, columns: Collection[str]) -> TableLayout | None:
    """This table's own earlier layout, or that of a table with the same columns of text."""
    fitting = [
        layout
        for layout in file.earlier
        if all(
            matching(name, columns)
            for name in next(filter(None, map(layout.roles.get, ("text", "numbers", "title"))), ())
        )
        # A column without a name is known only by its place.
        and (len(layout.columns) == len(columns) or "column 1" not in layout.roles.get("text", ()))
    ]
    own = (layout for layout in fitting if layout.name == file.name)
    return next(chain(own, fitting), None)


def _renamed(file: File, sample: Sequence[Record], columns: Collection[str]) -> TableLayout | None:
    """Where a table has all of an earlier one's mere fields, another column is its text."""
    for layout in file.earlier:
        fields = layout.fields
        if fields and fields < set(columns):
            others = (
                {name: cell for name, cell in record.items() if name not in fields}
                for record in sample
            )
            rest = [name for name in columns if name not in fields]
            if text := _guesser(list(others), rest).cast(ReadOptions()).get("text"):
                return replace(layout, roles={**layout.roles, "text": tuple(text)})
    return None


def _wishes(options: ReadOptions, earlier: TableLayout | None) -> ReadOptions:
    """The roles that the user has settled, and then those that the columns had before."""
    if not earlier:
        return options
    settled = named(options)
    taken = {name for group in settled.values() for name in group}
    before: dict[str, Any] = {
        role: group
        for role, group in earlier.roles.items()
        if role not in ("split", "numbers") and role not in settled and taken.isdisjoint(group)
    }
    return replace(options, **before)


def _documents(records: Spool[Record], layout: TableLayout, file: File) -> Iterator[Finding]:
    make, date = maker(layout), "".join(layout.roles.get("date", ()))
    undated: dict[bool, list[str]] = defaultdict(list)  # by whether they are ambiguous
    for number, record in enumerate(records):
        if not number % _REPORT_EVERY:
            file.report(LINES_SHARE + (1 - LINES_SHARE) * number / len(records))
        if "numbers" in layout.roles and (name := _summary_name(record, records, number)):
            yield Remark(file.name, "rows that sum up the others are left out", [name])
            continue
        yield (document := make(record))
        if date and not document.date and (cell := record.get(date)):
            examples = undated[dates.is_ambiguous(cell)]
            if len(examples) < 3:
                examples.append(cell[:40])
    for ambiguous, examples in undated.items():
        cause = (
            "nothing shows whether the day or the month comes first (write YYYY-MM-DD)"
            if ambiguous
            else "the spelling is not a known date"
        )
        yield Remark(file.name, f"dates in '{date}' are left empty where {cause}, as in", examples)


def _summary_name(record: Record, records: Spool[Record], number: int) -> str:
    """Such as 'Total', in one of the last rows, unless that is a value that other rows have too."""
    if number < len(records) - 3:
        return ""
    sums = ((column, cell) for column, cell in record.items() if _SUMMARY.fullmatch(cell))
    lone = (c for column, c in sums if sum(row.get(column) == c for row in records.sample) < 2)
    return next(lone, "")


def _link(cell: str) -> str:
    if doi := _DOI.match(cell):
        return f"https://doi.org/{doi[1]}"
    first = cell.partition("; ")[0]
    return f"https://{first}" if first.startswith("www.") else first
