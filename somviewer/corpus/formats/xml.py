"""XML in a known layout, and the XML spreadsheets that web sites save as .xls."""

import re
from collections.abc import Iterator
from itertools import chain, dropwhile
from typing import Any
from xml.etree.ElementTree import Element, ParseError, XMLPullParser

from somviewer.corpus.exports import known
from somviewer.corpus.exports.trees import text_of
from somviewer.corpus.file import File
from somviewer.corpus.findings import Finding, Unreadable
from somviewer.corpus.tables import grid, records
from somviewer.documents import Skipped

_SHEET = "{urn:schemas-microsoft-com:office:spreadsheet}"
_ROW, _MOST_COLUMNS = f"{_SHEET}Row", 16_384
SIGNATURE = re.compile(rf"<.*(?:<PubmedArticle|<records>\s*<record|{_SHEET[1:-1]})", re.DOTALL)


def read(file: File) -> Iterator[Finding]:
    faults: list[Skipped] = []
    elements = _elements(file, faults)
    if (first := next(elements, None)) is None:
        raise Unreadable(faults[0].reason if faults else "it is XML of a kind that is not read")
    elements = chain([first], elements)
    if first.tag == _ROW:
        yield from records.to_documents(grid.to_records(map(_cells, elements), file), file)
    else:
        layout = known.XML[first.tag]
        yield from layout.documents(layout.rows(elements, file), file)
    yield from faults


def _elements(file: File, faults: list[Skipped]) -> Iterator[Element]:
    """The records, one in memory at a time, up to any fault."""
    parser: Any = XMLPullParser()
    try:
        lines = dropwhile(str.isspace, file.lines())
        for line in chain([next(lines, "").lstrip()], lines):
            parser.feed(line)
            for _, element in parser.read_events():
                layout = known.XML.get(element.tag)
                if element.tag == _ROW or (layout and layout.fits(element)):
                    yield element
                    element.clear()
        parser.close()
    except ParseError as error:
        faults.append(Skipped(file.name, f"it is not valid XML from line {error.position[0]} on"))


def _cells(row: Element) -> list[str]:
    cells: list[str] = []
    for cell in row.iterfind(f"{_SHEET}Cell"):
        place = cell.get(f"{_SHEET}Index", "")  # after blank cells
        if place.isdecimal():
            cells += [""] * (min(int(place), _MOST_COLUMNS) - 1 - len(cells))
        cells.append("".join(map(text_of, cell.iterfind(f"{_SHEET}Data"))))
    return cells
