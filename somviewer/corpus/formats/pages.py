"""A text that comes in pages: where each starts, and the headers and footers that run along."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise

from somviewer.documents import Spans

_EDGE = 2  # lines at the top and at the foot of a page
_REPEATS = 3  # pages that have the same line there
_LONGEST = 150  # characters of such a line
_OPENING = 16  # characters
_NUMBER = re.compile(r"^\W*(?:\w+ )?(\d{1,5})\b(?!\.)|(?<![\w.])(\d{1,5})\W*$")
_ROMAN = re.compile(r"(?=.)l?x{0,3}(?:i[vx]|v?i{0,3})")
_DIGITS = re.compile(r"(?<![\d.])\d+(?![\d.])")  # but not a section's number
_LEADER = re.compile(r"(?:\. ?){4}")  # as in a table of contents


def starts_of(pages: Sequence[str]) -> tuple[int, ...]:
    return tuple(accumulate(map(len, pages[:-1]), initial=0))


def running_lines(text: str, starts: Sequence[int]) -> Spans:
    """Lines at a page's edge that many pages have, or whose number goes up with the pages."""
    edges = [sorted(set(_edge_lines(text, *page))) for page in pairwise([*starts, len(text)])]

    def wording(span: tuple[int, int]) -> str:
        return _DIGITS.sub("", text[slice(*span)]).strip()

    def shifts(span: tuple[int, int], page: int) -> set[int]:
        found = _NUMBER.findall(text[slice(*span)])
        return {int(first or last) - page for first, last in found}

    tops = [text[slice(*lines[0])] if lines else "" for lines in edges]

    def names_a_chapter(page: int) -> bool:
        """As 'CHAPTER 6. TOOLS   6.5. WHAT …' does, whose end changes with the section."""
        opening, near = tops[page][:_OPENING], tops[max(0, page - 2) : page + 3]
        return (
            opening.isupper()
            and ":" not in opening
            and sum(t.startswith(opening) for t in near) > 1
        )

    repeats = Counter(words for lines in edges for words in set(map(wording, lines)))
    numbered = defaultdict(set)
    for page, lines in enumerate(edges):
        for span in lines:
            for shift in shifts(span, page):
                numbered[shift].add(page)
    return tuple(
        span
        for page, lines in enumerate(edges)
        for span in lines
        if repeats[wording(span)] >= _REPEATS
        or (span == lines[0] and names_a_chapter(page))
        or _ROMAN.fullmatch(text[slice(*span)].strip())
        or any(len(numbered[shift]) >= _REPEATS for shift in shifts(span, page))
    )


def _edge_lines(text: str, start: int, stop: int) -> Iterator[tuple[int, int]]:
    lines = [line.span() for line in re.compile(r"\S[^\n\f]*").finditer(text, start, stop)]
    if len(lines) > 2 * _EDGE:  # or the page would have no text of its own
        for low, high in lines[:_EDGE] + lines[-_EDGE:]:
            if high - low <= _LONGEST and not _LEADER.search(text, low, high):
                yield low, high
