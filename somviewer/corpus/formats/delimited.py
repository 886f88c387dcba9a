"""CSV and its relatives, as people really save them."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain, islice

from somviewer.corpus.file import File
from somviewer.corpus.findings import Finding, Remark
from somviewer.corpus.tables import grid, header, names, records

# A spreadsheet's "text" export: a header of tab-separated names, one of which promises text.
SIGNATURE = re.compile(
    r'(?=[^\t\r\n]*\t.*\n.*\t)(?:[^\t\r\n]*\t)*"?(?:text|body|abstract|title|comments?)"?[\t\r\n]',
    re.IGNORECASE,
)

_DELIMITERS = ",;\t|"
_NO_DELIMITER = "\x1f"
_SAMPLE_CHARACTERS = 20_000
_SAMPLE_LINES = 300
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?\n', re.IGNORECASE)  # as Excel reads and writes it
_FENCE = re.compile(r"```\w*\s*")  # around a table that was copied from Markdown


@dataclass(frozen=True)
class _Dialect:
    delimiter: str
    quotechar: str = '"'
    escapechar: str | None = None
    skipinitialspace: bool = False


def read(file: File) -> Iterator[Finding]:
    csv.field_size_limit(2**31 - 1)
    lines = file.lines()
    sample = list(islice(lines, _SAMPLE_LINES))
    if sample and _FENCE.fullmatch(sample[0]):
        lines = (line for line in chain(sample[1:], lines) if not _FENCE.fullmatch(line))
        sample = list(islice(lines, _SAMPLE_LINES))
    declared = _SEPARATOR_LINE.fullmatch(sample[0]) if sample else None
    if declared and declared[1] in _DELIMITERS + " :":
        dialect, sample[0] = _Dialect(declared[1]), "\n"
    else:
        dialect = _dialect(sample)
    stray: list[int] = []
    rows = _split(chain(sample, lines), dialect, stray)
    yield from records.to_documents(grid.to_records(rows, file, dialect.delimiter), file)
    if stray:
        text = "quotation marks that do not enclose a cell are read as text"
        yield Remark(file.name, text, [f"line {number}" for number in stray])


def _split(lines: Iterable[str], dialect: _Dialect, stray: list[int]) -> Iterator[list[str]]:
    """Rows of cells. A stray quotation mark swallows no rows; its line is added to `stray`."""
    source, held = iter(lines), list[str]()
    options = {**vars(dialect), "strict": True}

    def holding(first: list[str]) -> Iterator[str]:
        for line in chain(first, source):
            held.append(line)
            yield line

    number, again = 1, list[str]()
    while True:
        try:
            for row in csv.reader(holding(again), **options):
                number += len(held)
                held.clear()
                yield row
        except csv.Error:
            again = [held.pop()] if held[1:] else []  # it may open a sound cell of its own
            for line in held:
                try:
                    yield next(csv.reader([line], **options))
                except csv.Error:
                    stray.append(number)
                    yield _split_loosely(line, dialect)
                number += 1
            held.clear()
        else:
            return


def _split_loosely(line: str, dialect: _Dialect) -> list[str]:
    """Cells that are properly quoted lose their marks; the rest stay as they are."""
    mark, gap = re.escape(dialect.quotechar), re.escape(dialect.delimiter)
    cell = rf"(?:^|{gap})(?:{mark}((?:[^{mark}]|{mark}{mark})*+){mark} *(?={gap}|$)|([^{gap}]*))"
    line = line.rstrip("\n")
    found = re.findall(cell, f" {line}" if line.startswith(dialect.delimiter) else line)
    return [
        quoted.replace(dialect.quotechar * 2, dialect.quotechar) or raw for quoted, raw in found
    ]


def _dialect(lines: list[str]) -> _Dialect:
    for line in lines[: header.WITHIN]:
        for delimiter in _DELIMITERS:
            if _is_header(cells := line.split(delimiter)):
                dialect = replace(_detected(lines, delimiter), delimiter=delimiter)
                return replace(dialect, skipinitialspace=all(c[:1] == " " for c in cells[1:]))
    if lines and names.plain(lines[0].strip('"\n')) in names.FULL_TEXT:
        return _Dialect(_NO_DELIMITER)
    candidates = _DELIMITERS
    while candidates and (dialect := _detected(lines, candidates)).delimiter in list(candidates):
        if not _is_prose(lines, dialect):
            return dialect
        candidates = candidates.replace(dialect.delimiter, "")
    return _Dialect(_NO_DELIMITER)


def _is_header(cells: list[str]) -> bool:
    """Whether the cells are names, and not a sentence with a word such as 'title' in it."""
    known = sum(names.plain(cell.strip("\"' \n")) in names.KNOWN for cell in cells)
    spaced = any(cell.startswith(" ") for cell in cells[1:])
    short = all(len(cell.split()) <= 2 for cell in cells)
    mixed = any(other in cell for cell in cells for other in "\t;" if '"' not in cell)
    return len(cells) > 1 and not mixed and (known > 1 or (known == 1 and (short or not spaced)))


def _detected(lines: list[str], delimiters: str) -> _Dialect:
    import clevercsv

    sample = "".join(lines)
    cut = sample.find("\n", _SAMPLE_CHARACTERS, 10 * _SAMPLE_CHARACTERS)
    sample = sample[: cut if cut > 0 else 10 * _SAMPLE_CHARACTERS]
    found = clevercsv.Detector().detect(sample, delimiters=list(delimiters))
    if found is None:
        return _Dialect(max(delimiters, key=sample.count))
    quote = "'" if found.quotechar == "'" else '"'
    escaped = found.escapechar == "\\" and f"\\{quote}" in sample
    return _Dialect(found.delimiter or "", quote, "\\" if escaped else None)


def _is_prose(lines: list[str], dialect: _Dialect) -> bool:
    """Whether the separators are mere punctuation in a single column of sentences."""
    rows = [row for row in _split(lines, dialect, []) if row]
    widths = Counter(len(row) - sum(cell.startswith(" ") for cell in row[1:]) for row in rows)
    regular = len(set(map(len, rows))) == 1 and len(rows) > 2
    if regular and len(rows[0]) > 1 and (dialect.delimiter == "\t" or _starts_with_code(rows)):
        return False
    return widths[1] > len(rows) / 2


def _starts_with_code(rows: list[list[str]]) -> bool:
    return all(row[0].isdigit() for row in rows[1:])
