"""CSV and its relatives, as people really save them."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator

from somviewer.corpus import grid, records
from somviewer.corpus.file import File, Finding, Unreadable

_SAMPLE_CHARACTERS = 30_000
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?\n', re.IGNORECASE)  # as Excel reads and writes it


def read(file: File) -> Iterator[Finding]:
    rows = grid.to_records(_rows(file.text()), file.columns)
    yield from records.to_documents(rows, file.columns, file.name)


def _rows(text: str) -> list[list[str]]:
    csv.field_size_limit(2**31 - 1)
    if declared := _SEPARATOR_LINE.match(text):
        return list(_split(text[declared.end() :], declared[1], '"'))
    candidates = [",", ";", "\t", "|"]
    while candidates and (dialect := _dialect(text, candidates))[0] in candidates:
        rows = [row for row in _split(text, *dialect) if row]
        if not _is_prose(rows[:200]):
            return rows
        candidates.remove(dialect[0])
    return [[",".join(row)] for row in _split(text, "\0", '"')]


def _split(text: str, delimiter: str, quote: str, escape: str | None = None) -> Iterator[list[str]]:
    """Rows of cells. A quote that is never closed would swallow the rest, so it is refused."""
    end = "\ue000"
    lines = io.StringIO(f"{text}\n{end}")
    reader = csv.reader(lines, delimiter=delimiter, quotechar=quote, escapechar=escape)
    start = 1
    for row in reader:
        if row == [end]:
            return
        if row and row[-1].endswith(end):
            raise Unreadable(
                f"the quotation mark that opens a cell on line {start} is never closed"
            )
        start = reader.line_num + 1
        yield row


def _dialect(text: str, delimiters: list[str]) -> tuple[str, str, str | None]:
    import clevercsv

    sample = text
    if (cut := text.find("\n", _SAMPLE_CHARACTERS)) > 0:
        sample = text[:cut]
    found = clevercsv.Detector().detect(sample, delimiters=delimiters)
    if found is None:
        return ",", '"', None
    escape = "\\" if found.escapechar == "\\" else None
    return found.delimiter or "", found.quotechar or '"', escape


def _is_prose(rows: list[list[str]]) -> bool:
    """Whether the separators are mere punctuation in a single column of sentences."""
    if grid.names_roles(rows):
        return False
    widths = Counter(map(len, rows))
    later_cells = [cell for row in rows for cell in row[1:] if cell]
    spaced = sum(cell.startswith(" ") for cell in later_cells)
    return spaced > 0.6 * len(later_cells) or widths[1] > len(rows) / 2
