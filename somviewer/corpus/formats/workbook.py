"""Spreadsheets. Each visible sheet is a table."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

from somviewer.corpus.file import File
from somviewer.corpus.findings import Finding, Remark, Unreadable
from somviewer.corpus.formats import cell_formats, office
from somviewer.corpus.tables import grid, records
from somviewer.documents import Document

_REMARK_ROWS = 20


def read(file: File) -> Iterator[Finding]:
    import python_calamine as calamine

    with file.open() as stream:
        if is_zip := stream.read(2) == b"PK":
            office.check(file)
        stream.seek(0)
        try:
            book = calamine.CalamineWorkbook.from_filelike(stream)
        except calamine.PasswordError:
            raise Unreadable("it needs a password") from None
    sheets = []
    for about in book.sheets_metadata:
        if about.visible != calamine.SheetVisibleEnum.Visible:
            yield Remark(file.name, "hidden sheets are not read", [about.name])
        elif about.typ == calamine.SheetTypeEnum.WorkSheet:
            sheets.append(book.get_sheet_by_name(about.name, load_merged_cells=False))
    sheets = [sheet for sheet in sheets if sheet.height]
    if not sheets:
        raise Unreadable("it has no rows")
    if len(sheets) == 1:
        yield from _table(sheets[0], file, is_zip)
        return
    tables, unread = {}, []
    for sheet in sheets:
        with suppress(Unreadable):
            part = replace(file, name=f"{file.name}, {sheet.name}")
            tables[sheet.name] = list(_table(sheet, part, is_zip))
    if not tables:
        raise Unreadable("none of its sheets holds text")
    proper = [name for name, findings in tables.items() if not _is_remarks(findings)] or tables
    for sheet in sheets:
        if sheet.name in proper:
            yield from tables[sheet.name]
        else:
            unread.append(sheet.name)
    if unread:
        yield Remark(file.name, "sheets that hold no table of texts are not read", unread)


def _is_remarks(findings: list[Finding]) -> bool:
    """Whether a sheet is a few lines without a header, as a cover or a read-me is."""
    few = sum(isinstance(finding, Document) for finding in findings) <= _REMARK_ROWS
    return few and any(
        isinstance(item, Remark) and item.text == grid.NO_HEADER for item in findings
    )


def _table(sheet: Any, file: File, is_zip: bool) -> Iterator[Finding]:
    codes = {}
    if is_zip:
        with office.package(file) as parts:
            codes = cell_formats.of_sheet(parts, sheet.name)
    cells = (
        [_shown(cell, codes.get((number, place))) for place, cell in enumerate(row, sheet.start[1])]
        if codes
        else list(map(_shown, row))
        for number, row in enumerate(sheet.iter_rows())
    )
    return records.to_documents(grid.to_records(cells, file), file)


def _shown(cell: Any, code: str | None = None) -> str:
    """As a spreadsheet shows it: 12, not 12.0."""
    if isinstance(cell, bool):
        return str(cell).upper()
    if code and isinstance(cell, float | int):
        return cell_formats.shown(cell, code)
    if isinstance(cell, float):
        return f"{cell:.0f}" if cell.is_integer() and abs(cell) < 1e20 else f"{cell:.15g}"
    return str(cell).replace("\r\n", "\n")
