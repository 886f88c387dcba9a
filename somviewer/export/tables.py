"""Tables as CSV and for Excel."""

import csv
import re
from collections.abc import Iterator, Sequence
from io import StringIO
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from somviewer.errors import SomviewerError
from somviewer.export.request import Request
from somviewer.export.table_rows import Cell, Table, table_for
from somviewer.export.workbook import write_contents, write_sheet
from somviewer.progress import Progress
from somviewer.util.strings import counted

_FORMULA = re.compile(r"[\t\r]|\s*[=+@-]")
_PLAIN_NUMBER = re.compile(r"-\d+([.,]\d+)?")
_EXCEL_ROWS, _EXCEL_COLUMNS = 1_048_575, 16_384
_EXCEL_CELL = 32_000  # characters, a little under Excel's limit
_WIDTHS = {"Documents": [9, 50, 50], "Passages": [9, 50, 50], "Quotations": [9, 50, 16, 70]}


def write_csv(request: Request, path: Path, progress: Progress) -> str:
    table = table_for(request)
    # The byte-order mark makes Excel read the file as UTF-8.
    with path.open("w", encoding="utf-8-sig", errors="replace", newline="") as file:
        csv.writer(file).writerows(map(_defused, row) for row in _rows(table, progress))
    return counted(table.count, "row")


def write_xlsx(request: Request, path: Path, progress: Progress) -> str:
    return write_sheets({request.rows.capitalize(): table_for(request)}, path, progress)


def write_sheets(tables: dict[str, Table], path: Path, progress: Progress) -> str:
    """The documents' own cells are text. What is too long for one goes on in a last sheet."""
    if any(table.count > _EXCEL_ROWS for table in tables.values()):
        raise SomviewerError(f"Excel holds at most {_EXCEL_ROWS:,} rows. Export to CSV instead.")
    if any(len(table.header) > _EXCEL_COLUMNS for table in tables.values()):
        raise SomviewerError(
            f"Excel holds at most {_EXCEL_COLUMNS:,} columns. Export to CSV instead."
        )
    overflow: list[list[str]] = []

    def fitted(table: Table) -> Iterator[Sequence[Cell]]:
        for row in map(list, _rows(table, progress)):
            for column, cell in enumerate(row):
                if isinstance(cell, str) and len(cell) > _EXCEL_CELL // 2:
                    row[column], *rest = _fitting(cell)
                    if rest:
                        overflow.append([str(row[0]), table.header[column], *rest])
            yield row

    with ZipFile(path, "w", ZIP_DEFLATED, compresslevel=1) as book:
        names = list(tables)
        for number, (name, table) in enumerate(tables.items(), 1):
            widths = _WIDTHS.get(name, [40, *[16] * (len(table.header) - 1)])
            write_sheet(book, number, fitted(table), widths, table.shares)
        if overflow:
            names.append("Continued")
            write_sheet(book, len(names), [["id", "column", "continued"], *overflow], [9, 16, 70])
        write_contents(book, names)
    rows = counted(sum(table.count for table in tables.values()), "row")
    return (
        f"{rows}; the sheet 'Continued' has the rest of {counted(len(overflow), 'long cell')}"
        if overflow
        else rows
    )


def _fitting(cell: str) -> Iterator[str]:
    """Pieces that Excel can hold. It counts an emoji twice."""
    start = 0
    while start < len(cell):
        piece = cell[start : start + _EXCEL_CELL]
        if len(piece) > _EXCEL_CELL // 2:
            units = piece.encode("utf-16-le", "replace")[: 2 * _EXCEL_CELL]
            piece = piece[: len(units.decode("utf-16-le", "ignore"))]
        yield piece
        start += len(piece)


def as_text(table: Table) -> str:
    """To paste into a spreadsheet."""
    rows = (map(_defused, row) for row in _rows(table, Progress()))
    csv.writer(text := StringIO(), "excel-tab", lineterminator="\n").writerows(rows)
    return text.getvalue()


def _rows(table: Table, progress: Progress) -> Iterator[Sequence[Cell]]:
    progress.begin("Exporting", table.count)
    yield table.header
    for row in table.rows:
        yield row
        progress.advance()


def _defused(cell: Cell) -> Cell:
    """A spreadsheet would run a cell that starts like a formula."""
    is_formula = (
        isinstance(cell, str) and _FORMULA.match(cell) and not _PLAIN_NUMBER.fullmatch(cell)
    )
    return f"'{cell}" if is_formula else cell
