"""One row for each document, with its place on the map."""

import csv
import re
import zipfile
from collections.abc import Iterator
from pathlib import Path

from somviewer.errors import SomviewerError
from somviewer.export.request import Request
from somviewer.progress import Progress
from somviewer.util.strings import counted

_MAP_COLUMNS = ["som_cell", "som_row", "som_column", "som_region", "som_distance"]
_FORMULA = re.compile(r"[\t\r]|\s*[=+@-]")
_PLAIN_NUMBER = re.compile(r"-\d+([.,]\d+)?")
_EXCEL_ROWS = 1_048_575
_EXCEL_CELL = 32_000  # characters, a little under Excel's limit

CSV_SIGNATURE = ",".join(_MAP_COLUMNS).encode() + b"\r\n"
XLSX_SIGNATURE = b"written by somviewer"  # the archive's comment, which saving in Excel drops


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
    with zipfile.ZipFile(path, "a") as archive:
        archive.comment = XLSX_SIGNATURE
    rows = counted(len(request.positions), "row")
    return (
        f"{rows}; the sheet 'Continued' has the rest of {counted(len(overflow), 'long cell')}"
        if overflow
        else rows
    )


def _rows(request: Request, progress: Progress) -> Iterator[list[str]]:
    view, positions = request.view, request.positions.tolist()
    documents = view.model.vectors.collection.documents
    trained = view.model.document_map
    marks = view.annotations
    progress.begin("Exporting", len(positions))
    fields = list(dict.fromkeys(name for at in positions for name in documents[at].fields))
    own = ["id", "title", "text"]
    extra = ["som_tags"] * bool(marks.tags) + ["som_note"] * bool(marks.notes)
    taken = own + extra + _MAP_COLUMNS
    yield (
        own
        + [f"{name} (source)" if name.casefold() in taken else name for name in fields]
        + extra
        + _MAP_COLUMNS
    )
    for at in positions:
        document, cell = documents[at], int(trained.cells[at])
        row = [
            document.id,
            document.title,
            document.text,
            *(document.fields.get(name, "") for name in fields),
        ]
        row += ["; ".join(marks.tags_of(document.id))] * bool(marks.tags)
        row += [marks.notes.get(document.id, "")] * bool(marks.notes)
        place = [""] * len(_MAP_COLUMNS)
        if cell >= 0:
            region = view.names[view.model.regions.of_cell[cell]]
            place = [
                *map(str, (cell, *divmod(cell, trained.lattice.columns))),
                region,
                f"{trained.distances[at]:.4f}",
            ]
        yield row + place
        progress.advance()


def _defused(cell: str) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    return f"'{cell}" if _FORMULA.match(cell) and not _PLAIN_NUMBER.fullmatch(cell) else cell
