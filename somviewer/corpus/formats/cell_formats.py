"""The number formats of an XLSX sheet that change what a cell says: 25%, and 02134."""

import re
from zipfile import ZipFile

from somviewer.corpus.formats import office

_BOOK, _STYLES = "xl/workbook.xml", "xl/styles.xml"
_BUILT_IN = {"9": "0%", "10": "0.00%"}
_TELLING = re.compile(r"[#,]*0(?:\.(0*)#*)?[\\ \xa0]*%|(0{2,}(?:\\?[- ]0+)*)")
_STYLED_CELL = r'<(?:\w+:)?c (?=[^>]*\bs="({})")[^>]*?\br="([A-Z]{{1,3}})(\d+)"'


def of_sheet(parts: ZipFile, name: str) -> dict[tuple[int, int], str]:
    """By row and column, from 0. The spreadsheet library does not tell them."""
    if not {_BOOK, _STYLES} <= set(parts.namelist()):
        return {}
    styles = office.parse(parts, _STYLES)
    codes = _BUILT_IN | {
        n.get("numFmtId", ""): n.get("formatCode", "") for n in styles.iter("numFmt")
    }
    used = (codes.get(style.get("numFmtId", ""), "") for style in styles.iterfind("cellXfs/xf"))
    firsts = (code.partition(";")[0] for code in used)  # for positive numbers
    telling = {str(n): code for n, code in enumerate(firsts) if _TELLING.fullmatch(code)}
    if not telling:
        return {}
    sheets = {
        each.get("name"): each.get("id", "") for each in office.parse(parts, _BOOK).iter("sheet")
    }
    sheet = parts.read(office.related(parts, _BOOK)[sheets[name]]).decode(errors="replace")
    cells = re.findall(_STYLED_CELL.format("|".join(telling)), sheet)
    return {(int(row) - 1, _number(column) - 1): telling[style] for style, column, row in cells}


def shown(number: float, code: str) -> str:
    decimals, digits = map(str, _TELLING.findall(code)[0])
    if not digits:
        return f"{number:.{len(decimals)}%}"
    if number < 0 or not float(number).is_integer():
        return f"{number:.15g}"
    pattern, padded = digits.replace("\\", ""), f"{number:0{digits.count('0')}.0f}"
    extra = len(padded) - pattern.count("0")
    return padded[:extra] + pattern.replace("0", "{}").format(*padded[extra:])


def _number(column: str) -> int:
    return sum((ord(letter) - 64) * 26**place for place, letter in enumerate(column[::-1]))
