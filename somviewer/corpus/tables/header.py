"""Which row of a grid is its header, if any."""

from collections.abc import Sequence
from itertools import zip_longest
from statistics import median

from somviewer.corpus.tables import names
from somviewer.corpus.tables.roles import is_number, named
from somviewer.settings import Columns

WITHIN = 30  # rows; a title and some notes may stand above it


def find(rows: Sequence[Sequence[str]], columns: Columns) -> int | None:
    """The header's place among the first rows, none of which is empty."""
    wanted = {names.plain(name) for group in named(columns).values() for name in group}
    sizes = [sum(map(bool, row)) for row in rows]
    by_names = _by_names(rows, sizes, names.KNOWN | wanted)
    return _by_kind(rows, sizes) if by_names is None else by_names


def _by_names(rows: Sequence[Sequence[str]], sizes: list[int], known: frozenset[str]) -> int | None:
    usual = median(sizes)
    scores = {}
    for index, row in enumerate(rows[: WITHIN if usual > 1 else 3]):
        hits = {
            cell
            for place, cell in enumerate(row)
            if names.plain(cell) in known and not _recurs(rows, index, place)
        }
        widest = all(size < sizes[index] for size in sizes[:index])
        if len(hits) > 1 or (hits and (usual == 1 or (widest and sizes[index] >= 2))):
            scores[index] = len(hits), sizes[index]
    return max(scores, key=scores.__getitem__, default=None)


def _recurs(rows: Sequence[Sequence[str]], index: int, place: int) -> bool:
    """Whether a cell is a value such as the label 'review', which other rows have too."""
    header = rows[index]
    return any(
        row[place : place + 1] == header[place : place + 1] and row != header
        for row in rows[index + 1 :]
    )


def _by_kind(rows: Sequence[Sequence[str]], sizes: list[int]) -> int | None:
    usual = median(sizes)
    first = next(index for index, size in enumerate(sizes) if size > usual / 2)
    below = zip_longest(*rows[first + 1 :], fillvalue="")
    pairs = [(cell, column) for cell, column in zip(rows[first], below, strict=False) if cell]
    if first >= WITHIN or any(is_number(cell) or cell in column for cell, column in pairs):
        return None
    return first if any(_stands_apart(cell, column) for cell, column in pairs) else None


def _stands_apart(cell: str, column: Sequence[str]) -> bool:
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
