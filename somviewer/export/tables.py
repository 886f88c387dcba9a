"""One row for each document, with its place on the map."""

import csv
import re
from collections.abc import Callable, Iterator
from itertools import chain
from pathlib import Path

from somviewer.documents import Document
from somviewer.errors import SomviewerError
from somviewer.export.request import Request
from somviewer.progress import Progress
from somviewer.util.strings import counted

_OWN_COLUMNS = ["id", "title", "text"]
_MAP_COLUMNS = ["som_cell", "som_row", "som_column", "som_region", "som_distance"]
_FORMULA = re.compile(r"[\t\r]|\s*[=+@-]")
_PLAIN_NUMBER = re.compile(r"-\d+([.,]\d+)?")
_EXCEL_ROWS = 1_048_575
_EXCEL_CELL = 32_000  # characters, a little under Excel's limit


def write_csv(request: Request, path: Path, progress: Progress) -> str:
    # The byte-order mark makes Excel read the file as UTF-8.
    with path.open("w", encoding="utf-8-sig", errors="replace", newline="") as file:
        csv.writer(file).writerows(map(_defused, row) for row in _rows(request, progress))
    return counted(len(request.positions), "row")


def write_xlsx(request: Request, path: Path, progress: Progress) -> str:
    """Every cell is text. What is too long for one goes on in a second sheet."""
    import xlsxwriter

    if len(request.positions) > _EXCEL_ROWS:
        raise SomviewerError(f"Excel holds at most {_EXCEL_ROWS:,} rows. Export to CSV instead.")
    overflow = []
    with (
        path.open("wb") as file,
        xlsxwriter.Workbook(file, {"constant_memory": True, "use_zip64": True}) as book,
    ):
        sheet, bold = book.add_worksheet("Documents"), book.add_format({"bold": True})
        sheet.freeze_panes(1, 0)
        sheet.set_column(1, 2, 50)
        for number, row in enumerate(_rows(request, progress)):
            if number == 0:
                header = row
            for column, cell in enumerate(row):
                if cell:
                    sheet.write_string(number, column, cell[:_EXCEL_CELL], None if number else bold)
                if len(cell) > _EXCEL_CELL:
                    rest = [
                        cell[at : at + _EXCEL_CELL]
                        for at in range(_EXCEL_CELL, len(cell), _EXCEL_CELL)
                    ]
                    overflow.append([row[0], header[column], *rest])
        if overflow:
            sheet = book.add_worksheet("Continued")
            for number, row in enumerate([["id", "column", "continued"], *overflow]):
                for column, cell in enumerate(row):
                    sheet.write_string(number, column, cell)
    rows = counted(len(request.positions), "row")
    return (
        f"{rows}; the sheet 'Continued' has the rest of {counted(len(overflow), 'long cell')}"
        if overflow
        else rows
    )


def _rows(request: Request, progress: Progress) -> Iterator[list[str]]:
    annotated = request.annotated
    documents, work = annotated.documents.take(request.positions), annotated.work
    trained, names = annotated.document_map, annotated.names
    region_of_cell = annotated.model.regions.of_cell
    progress.begin("Exporting", len(documents))
    extras: dict[str, Callable[[Document, int], str]] = {}
    if annotated.collection.files_tell:
        extras["som_source_file"] = lambda document, _: document.file
    if work.tags:
        extras["som_tags"] = lambda _, key: "; ".join(work.tags_of(key))
    if work.notes:
        extras["som_note"] = lambda _, key: work.note_on(key)
    fields = list(dict.fromkeys(chain.from_iterable(documents.column("fields"))))
    taken = {*_OWN_COLUMNS, *extras, *_MAP_COLUMNS}
    shown = [f"{name} (source)" if name.casefold() in taken else name for name in fields]
    yield [*_OWN_COLUMNS, *shown, *extras, *_MAP_COLUMNS]
    for at, key, document in zip(
        request.positions.tolist(), documents.keys.tolist(), documents, strict=True
    ):
        row = [document.id, document.title, document.text]
        row += [document.fields.get(name, "") for name in fields]
        row += [extra(document, key) for extra in extras.values()]
        if (cell := int(trained.cells[at])) >= 0:
            row += map(str, (cell, *divmod(cell, trained.lattice.columns)))
            row += names[region_of_cell[cell]], f"{trained.distances[at]:.4f}"
        else:
            row += [""] * len(_MAP_COLUMNS)
        yield row
        progress.advance()


def _defused(cell: str) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    return f"'{cell}" if _FORMULA.match(cell) and not _PLAIN_NUMBER.fullmatch(cell) else cell
