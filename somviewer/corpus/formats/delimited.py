"""CSV and its relatives, as people really save them."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import accumulate, chain, islice

from somviewer.corpus.file import File
from somviewer.corpus.findings import Finding, Remark
from somviewer.corpus.tables import grid, header, names, records

# A header of names, one of which promises text, and a row with the same delimiter. With a space
# after it, that is punctuation, unless the row starts with a quoted cell or a number.
SIGNATURE = re.compile(
    r'(?=[^\t,;\r\n]*([\t,;]).*\n(?:".*|\d+|.*(?![,;] ))\1)'
    r"(?:(?! )[^\t,;\r\n]*\1)*"
    r'"?(?:text|body|abstract|title|comments?)"?(?:\1(?! )|\r|\n)',
    re.IGNORECASE,
)

_DELIMITERS = "\t;,|"  # the less likely to be punctuation first
_NO_DELIMITER = "\x1f"
_AS_GOOD_AS_A_TABLE = 0.49  # one column wins unless half the rows split alike
_SAMPLE_CHARACTERS = 100_000
_SAMPLE_LINES = 300
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?\n', re.IGNORECASE)  # as Excel reads and writes it
_BARE_COMMA = re.compile(r",[^\s\d]")  # neither punctuation nor part of a number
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
    file.consulted.add("delimiter")
    if declared:
        sample[0] = "\n"
    given = declared[1] if declared and file.form.delimiter is None else file.form.delimiter
    dialect = _dialect(sample, _DELIMITERS if given is None else given, is_sure=given is not None)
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


def _dialect(lines: list[str], delimiters: str, is_sure: bool) -> _Dialect:
    """The one that makes the best table of the first lines. Of equals, the plainest."""
    sizes = accumulate(map(len, lines), initial=0)
    head = [line for line, size in zip(lines, sizes, strict=False) if size < _SAMPLE_CHARACTERS]
    text = "".join(head)
    is_cut = (len(head) < len(lines) or len(lines) == _SAMPLE_LINES) and text.count('"') % 2 == 1
    candidates = [] if is_sure and delimiters else [_Dialect(_NO_DELIMITER)]
    candidates += [
        _Dialect(delimiter, quote, escape, spaced)
        for delimiter in delimiters
        if is_sure or delimiter in text
        for quote in ('"', "'")
        if quote == '"' or (f"{delimiter}'" in text and delimiter != "'")
        for escape in (None, "\\")
        if not escape or (f"\\{quote}" in text and delimiter != escape)
        for spaced in (False, True)
        if not spaced or (f"{delimiter} " in text and delimiter != " ")
    ]
    return max(candidates, key=lambda dialect: _merit(head, dialect, is_cut))


def _merit(lines: list[str], dialect: _Dialect, is_cut: bool) -> tuple[int, float, int]:
    """The known names in a header, the share of rows of one width, and the marks that it explains.

    A delimiter with a space after it is punctuation, unless a header, row numbers or quoted
    cells show otherwise. `is_cut` says that the lines end inside a quoted cell.
    """
    stray: list[int] = []
    rows = [row for row in _split(lines + ['"'] * is_cut, dialect, stray) if any(row)]
    rows = rows[: len(rows) - is_cut] or rows or [[""]]
    known = max(map(_known_names, rows[: header.WITHIN]))
    if dialect.delimiter == _NO_DELIMITER:
        return int(names.plain(rows[0][0]) in names.FULL_TEXT), _AS_GOOD_AS_A_TABLE, 0
    is_regular = len(set(map(len, rows))) == 1 and len(rows) > 2
    is_numbered = all(row[0].isdigit() for row in rows[1:])
    is_quoted = all(f'"{dialect.delimiter} "' in line for line in lines[:2])
    spaces = [max(cell.count(" ") for cell in row) for row in rows]
    is_headed = dialect.delimiter != "," and 2 * spaces[0] + 2 < max(spaces)
    is_table = is_regular and (is_numbered or is_quoted or is_headed)
    if dialect.skipinitialspace and not (known or is_table):
        return 0, 0, 0
    widths = Counter(
        len(row) - sum(cell.startswith(" ") for cell in row[1:] if dialect.delimiter != "\t")
        for row in rows
    )
    usual = max((count for width, count in widths.items() if width > 1), default=0)
    left = sum(cell[:1] == cell[-1:] in ('"', "'") for row in rows for cell in row)
    # Tags such as 'a;b', or a spreadsheet's closing ';;;', split evenly too, but leave commas over.
    left += len(rows) * all(_BARE_COMMA.search(row[0]) for row in rows)
    return known, usual / len(rows), -left - len(stray)


def _known_names(cells: list[str]) -> int:
    """None in a sentence that has a word such as 'title' between its commas."""
    known = sum(names.plain(cell) in names.KNOWN for cell in cells if not cell.startswith(" "))
    is_whole = not any(sign in cell for cell in cells for sign in "\t;")
    is_tight = not any(cell.startswith(" ") for cell in cells[1:])
    return known if len(cells) > 1 and (known > 1 or (is_whole and is_tight)) else 0
