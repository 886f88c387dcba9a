"""Which row of a grid is its header, if any."""

from collections.abc import Sequence
from itertools import zip_longest
from statistics import median

import regex

from somviewer.corpus.tables import names
from somviewer.corpus.tables.numbers import NO_ANSWER, is_number
from somviewer.corpus.tables.roles import named
from somviewer.settings import ReadOptions
from somviewer.util.strings import UNSPACED

WITHIN = 30  # rows; a title and some notes may stand above it

THIRD_ROW = '{"ImportId"'  # how the last of the header rows starts that Qualtrics writes

_OPEN_QUESTION = "Open-Ended Response"  # in the second row of SurveyMonkey's header
_UNSPACED = regex.compile(f"[{UNSPACED}]")


def find(grid: Sequence[Sequence[str]], options: ReadOptions) -> int | None:
    """The header's place among the first rows, none of which is empty."""
    wanted = {names.plain(name) for group in named(options).values() for name in group}
    known = names.KNOWN | wanted
    rows = [list(map(str.strip, row)) for row in grid]
    for place, row in enumerate(rows[1:WITHIN]):
        if _OPEN_QUESTION in row:
            return place
    widths = list(map(_width, grid))
    usual, least = median(widths), min(widths[len(widths) // 2 :])
    first = next(
        place for place, width in enumerate(widths) if width >= least and width > usual / 2
    )
    scores = {}
    for place, row in enumerate(rows[: WITHIN if usual > 1 else 3]):
        hits = {
            cell
            for column, cell in enumerate(row)
            if names.plain(cell) in known and not _recurs(rows, place, column)
        }
        widest = all(width < widths[place] for width in widths[:place])
        sure = (
            widest
            and widths[place] > 1
            and any(names.plain(cell) in names.FULL_TEXT for cell in hits)
        )
        if len(hits) > 1 or sure or (hits and (usual == 1 or (widest and widths[place] >= least))):
            scores[place] = len(hits), widths[place]
    if scores:
        return max(scores, key=scores.__getitem__)
    return first if first < WITHIN and _is_of_another_kind(rows[first], rows[first + 1 :]) else None


def goes_on(header: Sequence[str], row: Sequence[str], below: Sequence[Sequence[str]]) -> bool:
    """Whether the row under a header is a second one, of a survey's questions or of units."""
    if _OPEN_QUESTION in row or any(each[0].startswith(THIRD_ROW) for each in below[:1]):
        return True
    columns = zip_longest(*below, fillvalue="")
    cells = [each for each in zip(header, row, columns, strict=False) if each[1].strip()]
    same = sum(names.plain(cell) == names.plain(name) for name, cell, _ in cells)
    has_values = any(is_number(cell) or cell in column for _, cell, column in cells)
    if list(row) == list(header) or (has_values and same < 2):
        return False
    asking = sum(" " not in name and _asks(cell, column) for name, cell, column in cells)
    typed = sum(_heads_numbers(cell, column) for _, cell, column in cells)
    if len(header) == 1:
        return bool(asking) and any(map(str.isdigit, header[0]))
    if same:
        return same + asking + typed > 1
    return asking > 1 or asking + typed >= len(cells) > 1 or typed > max(1, len(cells) / 2)


def joined(header: Sequence[str], second: Sequence[str]) -> list[str]:
    """Names such as 'Q2: Why?'. A blank in the first row continues the question before it."""
    found, question = [], ""
    for name, more in zip_longest(header, second, fillvalue=""):
        question = name.strip() or question
        says_nothing = more.strip() in ("", "Response", _OPEN_QUESTION)
        is_settled = names.plain(name) in (names.plain(more), *names.ID, *names.DATE)
        found.append(name if says_nothing or is_settled else f"{question}: {more}".lstrip(": "))
    return found


def _asks(cell: str, column: Sequence[str]) -> bool:
    values = [value for value in column if value]
    ends = sum(value.endswith(cell[-1]) for value in values)
    return cell.endswith(("?", ":", "\uff1f")) and ends < len(values) / 5


def _heads_numbers(cell: str, column: Sequence[str]) -> bool:
    values = [value for value in column if value and not NO_ANSWER.fullmatch(value)]
    others = sum(not is_number(value) for value in values)
    return others <= len(values) // 10 < len(values) and not NO_ANSWER.fullmatch(cell)


def _width(row: Sequence[str]) -> int:
    """Up to the last filled cell. A cell that starts with a space only continues a sentence."""
    filled = [column for column, cell in enumerate(row) if cell.strip()]
    return 1 + filled[-1] - sum(row[column].startswith(" ") for column in filled if column)


def _recurs(rows: Sequence[Sequence[str]], place: int, column: int) -> bool:
    """Whether a cell is a value such as the label 'review', which other rows have too."""
    header = rows[place]
    return any(
        header[column] in row[column : column + 1] and row != header for row in rows[place + 1 :]
    )


def _is_of_another_kind(row: Sequence[str], below: Sequence[Sequence[str]]) -> bool:
    columns = zip_longest(*below, fillvalue="")
    pairs = [(cell, column) for cell, column in zip(row, columns, strict=False) if cell]
    if any(is_number(cell) or cell in column for cell, column in pairs):
        return False
    return any(_stands_apart(cell, column) for cell, column in pairs)


def _stands_apart(cell: str, column: Sequence[str]) -> bool:
    """Whether a cell is of another kind than those below it: a name or a question."""
    values = [value for value in column if value]
    if not values:
        return False
    if _heads_numbers(cell, values):
        return True
    if cell.endswith(("?", ":")):
        return _asks(cell, values)
    words = _words(cell)
    typical = median(map(_words, values))
    return words <= 3 and cell[-1] not in ".!" and typical >= 4 * words


def _words(cell: str) -> int:
    """Roughly, also in scripts that are written without spaces."""
    return max(len(cell.split()), len(_UNSPACED.findall(cell[:200])) // 2)
