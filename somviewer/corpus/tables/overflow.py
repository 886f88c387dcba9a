"""Rows that are too wide because a text holds the delimiter and was not quoted."""

from collections import Counter
from dataclasses import dataclass
from typing import Self

from somviewer.corpus.tables import names


@dataclass
class Overflow:
    width: int
    text_place: int
    delimiter: str
    mended: int = 0

    @classmethod
    def of(cls, header: list[str], sample: list[list[str]], delimiter: str) -> Self | None:
        """None where wider rows simply have further columns."""
        if not delimiter or not sample:
            return None
        widths = Counter(len(row) - len(_continuations(row)) for row in sample)
        usual = widths.most_common(1)[0][0]
        if header:
            wide = [row for row in sample if len(row) > len(header)]
            quoting = sum(any(delimiter in cell for cell in row) for row in wide) > len(wide) / 2
            if quoting or (usual > len(header) and len(widths) == 1 and len(sample) > 2):
                return None
            width = len(header)
        elif usual > 1:
            width = usual
        else:  # every delimiter has a space after it
            return None
        return cls(width, _text_place(header, sample, width), delimiter)

    def mend(self, row: list[str]) -> list[str]:
        if len(row) <= self.width:
            return row
        places = _continuations(row)
        if len(places) != len(row) - self.width:
            while len(row) > self.width and not row[-1].strip():
                row = row[:-1]
            places = set(range(self.text_place + 1, self.text_place + 1 + len(row) - self.width))
        self.mended += bool(places)
        cells: list[list[str]] = []
        for place, cell in enumerate(row):
            if place in places:
                cells[-1].append(cell)
            else:
                cells.append([cell])
        return list(map(self.delimiter.join, cells))


def _continuations(row: list[str]) -> set[int]:
    """In a sentence, a comma has a space after it."""
    return {place for place, cell in enumerate(row) if place and cell.startswith(" ")}


def _text_place(header: list[str], sample: list[list[str]], width: int) -> int:
    for place, name in enumerate(header):
        if names.plain(name) in names.FULL_TEXT + names.ABSTRACT:
            return place
    rows = [row for row in sample if len(row) == width] or sample
    lengths = [sum(len(row[place]) for row in rows if place < len(row)) for place in range(width)]
    return lengths.index(max(lengths))
