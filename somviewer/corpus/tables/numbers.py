"""Cells as numbers, and which columns hold quantities."""

import re
import unicodedata
from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from somviewer.util.arrays import Floats

NO_ANSWER = re.compile(
    r"#?n/?a|n\.a\.|none|null|nan|missing|unknown|don.t know|[-–?.]", re.IGNORECASE
)
NO_QUANTITY = re.compile(r"(?:.*[\W_])?(?:zip|postcode|code|phone|id|year)", re.IGNORECASE)

_NUMBER = re.compile(r"\(?[$€£¥]? ?[-+−]?\.?\d[\d.,:/ \u00a0'eE+-]*[%$€£¥]?\)?")
_PLAIN = str.maketrans("−", "-", " '%$€£¥")
_OWED = re.compile(r"\((.+)\)|(.+)-")  # as accounts write what is negative
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d+)?")


def is_number(cell: str) -> bool:
    """In any spelling, which includes dates and times."""
    return _NUMBER.fullmatch(cell) is not None


def has_decimal_comma(cells: Sequence[str]) -> bool:
    """Of a whole column. Where all of it reads like '1,234', the choice changes only its scale."""
    commas = [cell.translate(_PLAIN).strip("()-\u00a0") for cell in cells if "," in cell]
    return any(not _GROUPED.fullmatch(cell) and cell[-1:].isdigit() for cell in commas)


def quantities(cells: Sequence[str], decimal_comma: bool) -> Floats:
    """NaN for what is no number."""

    def parsed(cell: str) -> float:
        plain = unicodedata.normalize("NFKC", cell).translate(_PLAIN)
        if owed := _OWED.fullmatch(plain):
            plain = f"-{owed[1] or owed[2]}"
        if not decimal_comma:
            plain = plain.replace(",", "")
        elif "," in plain or _GROUPED.fullmatch(plain.replace(".", ",")):
            plain = plain.replace(".", "").replace(",", ".")
        try:
            return float(plain)
        except ValueError:
            return np.nan

    values = None
    if not (decimal_comma and "." in "".join(cells)):  # which may group thousands
        with suppress(ValueError):
            values = np.array(cells, float)
    if values is None:
        values = np.fromiter(map(parsed, cells), float, len(cells))
    return np.where(np.isfinite(values), values, np.nan)


def is_measured(name: str, cells: Sequence[str]) -> bool:
    """Whether a column's cells are quantities that vary: not codes, and not the rows' numbers."""
    answers = [cell for cell in cells if cell and not NO_ANSWER.fullmatch(cell)]
    if not answers or NO_QUANTITY.fullmatch(name):
        return False
    values = quantities(answers, has_decimal_comma(answers))
    known = values[np.isfinite(values)]
    return len(known) >= 0.9 * len(values) and bool(np.ptp(known)) and not counts_rows(answers)


def counts_rows(cells: Sequence[str]) -> bool:
    if len(set(cells)) < 0.98 * len(cells) or not all(map(str.isdecimal, cells)):
        return False
    return bool(np.mean(np.diff(list(map(float, cells))) > 0) > 0.9)
