"""Tables as CSV and for Excel.

The workbook's XML is written here, as XlsxWriter takes several times as long for each cell.
"""

import csv
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cache
from html import escape
from io import StringIO
from math import isfinite
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZipFile

from somviewer.errors import SomviewerError
from somviewer.export.request import Request
from somviewer.export.table_rows import Cell, Table, table_for
from somviewer.progress import Progress
from somviewer.util.strings import counted

_FORMULA = re.compile(r"[\t\r]|\s*[=+@-]")
_PLAIN_NUMBER = re.compile(r"-\d+([.,]\d+)?")
_EXCEL_ROWS, _EXCEL_COLUMNS = 1_048_575, 16_384
_EXCEL_CELL = 32_000  # characters, a little under Excel's limit
_WIDTHS = {"Documents": [9, 50, 50], "Passages": [9, 50, 50], "Quotations": [9, 50, 16, 70]}

# What XML cannot hold is written as _xHHHH_, and so is the underscore of a text that looks so.
_CODED = re.compile(r"[\0-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")
_NOT_PLAIN = re.compile(r"[\0-\x1f\ufffe\uffff&<>_]")
_SCHEMAS = "http://schemas.openxmlformats.org"
_MAIN = f"{_SCHEMAS}/spreadsheetml/2006/main"
_RELATIONS = f"{_SCHEMAS}/officeDocument/2006/relationships"
_PACKAGE, _TYPE = f"{_SCHEMAS}/package/2006", "application/vnd.openxmlformats"
_XML = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
_BOLD, _PERCENT = ' s="1"', ' s="2"'  # places in `cellXfs`
_STYLES = (
    f'<styleSheet xmlns="{_MAIN}"><numFmts><numFmt numFmtId="164" formatCode="0.0%"/></numFmts>'
    '<fonts><font><sz val="11"/><name val="Calibri"/></font>'
    '<font><b/><sz val="11"/><name val="Calibri"/></font></fonts>'
    '<fills><fill><patternFill patternType="none"/></fill>'
    '<fill><patternFill patternType="gray125"/></fill></fills>'
    "<borders><border><left/><right/><top/><bottom/><diagonal/></border></borders>"
    '<cellStyleXfs><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>'
    '<cellXfs><xf numFmtId="0" fontId="0" fillId="0" borderId="0" xfId="0"/>'
    '<xf numFmtId="0" fontId="1" fillId="0" borderId="0" xfId="0" applyFont="1"/>'
    '<xf numFmtId="164" fontId="0" fillId="0" borderId="0" xfId="0" applyNumberFormat="1"/>'
    '</cellXfs><cellStyles><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles>'
    "</styleSheet>"
)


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
            _write_sheet(book, number, fitted(table), widths, table.shares)
        if overflow:
            names.append("Continued")
            _write_sheet(book, len(names), [["id", "column", "continued"], *overflow], [9, 16, 70])
        _write_contents(book, names)
    rows = counted(sum(table.count for table in tables.values()), "row")
    return (
        f"{rows}; the sheet 'Continued' has the rest of {counted(len(overflow), 'long cell')}"
        if overflow
        else rows
    )


def _write_sheet(
    book: ZipFile,
    number: int,
    rows: Iterable[Sequence[Cell]],
    widths: Sequence[int],
    shares: Collection[int] = (),
) -> None:
    """By way of a file, whose size tells the archive whether it needs its 64-bit form."""
    columns = "".join(
        f'<col min="{at}" max="{at}" width="{width}" customWidth="1"/>'
        for at, width in enumerate(widths, 1)
    )
    with TemporaryDirectory() as folder:
        with (draft := Path(folder, "sheet")).open("w", 1 << 20, "utf-8", "replace", "") as file:
            file.write(
                f'{_XML}<worksheet xmlns="{_MAIN}"><sheetViews><sheetView workbookViewId="0">'
                '<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/>'
                f"</sheetView></sheetViews><cols>{columns}</cols><sheetData>"
            )
            file.writelines(_row_xml(str(at), row, shares) for at, row in enumerate(rows, 1))
            file.write("</sheetData></worksheet>")
        book.write(draft, f"xl/worksheets/sheet{number}.xml")


def _row_xml(number: str, row: Sequence[Cell], shares: Collection[int]) -> str:
    cells, font = [], _BOLD * (number == "1")
    for column, cell in enumerate(row):
        place = _letters(column) + number
        if not isinstance(cell, str):
            if isfinite(cell):
                cells.append(f'<c r="{place}"{_PERCENT * (column in shares)}><v>{cell}</v></c>')
        elif cell:
            text = f"<t>{cell}"
            if _NOT_PLAIN.search(cell) or cell != cell.strip():
                coded = _CODED.sub(lambda found: f"_x{ord(found[0]):04X}_", escape(cell, False))
                text = f'<t xml:space="preserve">{coded}'
            cells.append(f'<c r="{place}"{font} t="inlineStr"><is>{text}</t></is></c>')
    return f'<row r="{number}">{"".join(cells)}</row>'


@cache
def _letters(column: int) -> str:
    return "" if column < 0 else _letters(column // 26 - 1) + chr(ord("A") + column % 26)


def _write_contents(book: ZipFile, names: Sequence[str]) -> None:
    """The parts that make a workbook of the sheets."""

    def relations(kinds: dict[str, str]) -> str:
        links = "".join(
            f'<Relationship Id="rId{at}" Type="{_RELATIONS}/{kind}" Target="{part}"/>'
            for at, (part, kind) in enumerate(kinds.items(), 1)
        )
        return f'<Relationships xmlns="{_PACKAGE}/relationships">{links}</Relationships>'

    kinds = {f"worksheets/sheet{at + 1}.xml": "worksheet" for at in range(len(names))}
    kinds["styles.xml"] = "styles"
    types = "".join(
        f'<Override PartName="/xl/{part}" '
        f'ContentType="{_TYPE}-officedocument.spreadsheetml.{kind}+xml"/>'
        for part, kind in (kinds | {"workbook.xml": "sheet.main"}).items()
    )
    sheets = "".join(
        f'<sheet name="{escape(name)}" sheetId="{at}" r:id="rId{at}"/>'
        for at, name in enumerate(names, 1)
    )
    parts = {
        "[Content_Types].xml": f'<Types xmlns="{_PACKAGE}/content-types"><Default Extension="rels" '
        f'ContentType="{_TYPE}-package.relationships+xml"/>{types}</Types>',
        "_rels/.rels": relations({"xl/workbook.xml": "officeDocument"}),
        "xl/_rels/workbook.xml.rels": relations(kinds),
        "xl/workbook.xml": f'<workbook xmlns="{_MAIN}" xmlns:r="{_RELATIONS}">'
        f"<bookViews><workbookView/></bookViews><sheets>{sheets}</sheets></workbook>",
        "xl/styles.xml": _STYLES,
    }
    for name, content in parts.items():
        book.writestr(name, _XML + content)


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
