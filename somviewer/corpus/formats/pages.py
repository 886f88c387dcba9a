"""A text that comes in pages: where each starts, its running lines, and its broken words."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise

import regex

from somviewer.documents import Spans
from somviewer.util.strings import CHINESE_AND_JAPANESE

_BREAK = "\ufffe"  # PDFium's mark for a hyphen and the line end after it
_BROKEN_WORD = re.compile(r"[-\xad\u2010](?<=[^\W\d_].) ?\n+(?=\ufdd3?[^\W\d_])")
PAGE = "\ufdd3"  # our own mark for the start of a page
_WORD_START = re.compile(r"\ufdd3?(\w*)")
_SIGN = rf"[{CHINESE_AND_JAPANESE}\u3001-\u303f\uff01-\uff5e]"  # with their punctuation
_FALSE_SPACE = regex.compile(rf"[ \n](?<={_SIGN}[ \n])(?={_SIGN})")
_LONGEST_WORD = 40
# TeX sets an accent before its letter. People also type an acute for the apostrophe of "it's".
_ACCENTS = dict(
    zip(
        "¨´`ˆ˜ˇ˘˚˙˝¸¯",
        "\u0308\u0301\u0300\u0302\u0303\u030c\u0306\u030a\u0307\u030b\u0327\u0304",
        strict=True,
    )
)
_LOOSE_ACCENT = re.compile(rf"(?!´[sm]\b|(?<!\w)`)([{''.join(_ACCENTS)}])([A-Za-zı])|([cCsS])¸")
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


def rejoined(text: str) -> str:
    """Mend the words that typesetting has broken."""
    if not text.isascii():
        text = _LOOSE_ACCENT.sub(_accented, _FALSE_SPACE.sub("", text))
    first, *pieces = _BROKEN_WORD.sub(_BREAK, text).split(_BREAK)
    compounds = set(re.findall(r"-(?<=(\w\w)-)(\w+)", text.lower())) if pieces else set()
    parts = [first]
    for piece in pieces:
        before, after = parts[-1][-2:], _WORD_START.findall(piece[:_LONGEST_WORD])[0]
        capital = after[:1].isupper() and not before.isupper()
        if capital or after[:1].isdigit() or (before.lower(), after.lower()) in compounds:
            parts.append("-")  # the word has it elsewhere too, or is like 'non-European'
        parts.append(piece)
    return "".join(parts).replace("\xad", "")


def _accented(pair: re.Match[str]) -> str:
    accent, letter = pair[1] or "¸", (pair[2] or pair[3]).replace("ı", "i")
    whole = unicodedata.normalize("NFC", letter + _ACCENTS[accent])
    return whole if len(whole) == 1 else pair[0]
