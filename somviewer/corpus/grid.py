"""A grid of cells to records: find the header, if there is one."""

from collections import Counter
from dataclasses import astuple
from itertools import zip_longest
from statistics import median

from somviewer.corpus.records import ROLE_NAMES, is_number, plain_name
from somviewer.settings import Columns

_HEADER_WITHIN = 10  # rows; a title and some notes may stand above it
_KNOWN_NAMES = frozenset(name for names in ROLE_NAMES.values() for name in names)


def to_records(rows: list[list[str]], columns: Columns) -> list[dict[str, str]]:
    rows = [cells for row in rows if any(cells := [cell.strip() for cell in row])]
    header = _header_row(
        rows, _KNOWN_NAMES | {plain_name(n) for n in astuple(columns) if isinstance(n, str)}
    )
    given, body = ([], rows) if header is None else (rows[header], rows[header + 1 :])
    filled = {place for row in [given, *body] for place, cell in enumerate(row) if cell}
    names = _distinct_names(given, sorted(filled))
    return [
        {name: row[place] if place < len(row) else "" for place, name in names.items()}
        for row in body
    ]


def names_roles(rows: list[list[str]]) -> bool:
    """Whether an early row of several cells has a name such as 'id' or 'text' among them."""
    early = (row for row in rows[:_HEADER_WITHIN] if len(row) > 1)
    return any(plain_name(cell) in _KNOWN_NAMES for cell in next(early, []))


def _header_row(rows: list[list[str]], known: frozenset[str]) -> int | None:
    sample = rows[:500]
    sizes = [sum(map(bool, row)) for row in sample]
    for index, row in enumerate(sample[:_HEADER_WITHIN]):
        below = list(zip_longest(*sample[index + 1 :], fillvalue=""))
        if sizes[index] < min(2, max(sizes)):
            continue
        if any(
            plain_name(cell) in known and cell not in column
            for cell, column in zip_longest(row, below, fillvalue="")
        ):
            return index if max(sizes) > 1 or index < 3 else None
    first = next((i for i, size in enumerate(sizes) if size > max(sizes) / 2), 0)
    below = list(zip_longest(*sample[first + 1 :], fillvalue=""))
    pairs = (
        [(cell, column) for cell, column in zip(sample[first], below, strict=False) if cell]
        if sample
        else []
    )
    if first >= _HEADER_WITHIN or any(is_number(cell) or cell in column for cell, column in pairs):
        return None
    return first if any(_stands_apart(cell, column) for cell, column in pairs) else None


def _stands_apart(cell: str, column: tuple[str, ...]) -> bool:
    """Whether a cell is of another kind than those below it: a name or a question."""
    values = [value for value in column if value]
    if not values:
        return False
    if all(map(is_number, values)):
        return True
    if cell.endswith(("?", ":")):
        return sum(value.endswith(cell[-1]) for value in values) < len(values) / 5
    words = len(cell.split())
    typical = median(len(value.split()) for value in values)
    return words <= 3 and cell[-1] not in ".!" and typical >= 4 * words


def _distinct_names(header: list[str], places: list[int]) -> dict[int, str]:
    seen: Counter[str] = Counter()
    names = {}
    for number, place in enumerate(places, 1):
        name = (header[place] if place < len(header) else "") or f"column {number}"
        seen[name] += 1
        names[place] = name if seen[name] == 1 else f"{name} ({seen[name]})"
    return names
