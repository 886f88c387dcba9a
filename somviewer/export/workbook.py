"""The XML of an Excel workbook. XlsxWriter takes five times as long for each cell."""

import re
from collections.abc import Collection, Iterable, Sequence
from functools import cache
from html import escape
from math import isfinite
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZipFile

from somviewer.export.table_rows import Cell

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


def write_sheet(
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


def write_contents(book: ZipFile, names: Sequence[str]) -> None:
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
