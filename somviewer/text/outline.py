"""What a long text shows of its own structure: headings, and the lists at its front and back."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain

from somviewer.documents import Spans
from somviewer.util.strings import one_line

_NUMBERED = r"(?:\d{1,2}|[A-Z](?=\.\d))(?:\.\d{1,3}){0,5}\.?"
_NAMED = (
    r"(?i:chapter|part|section|appendix|annex|article|kapitel|chapitre|capítulo) [\dA-Z][\w.]{0,5}"
)
_TITLE = r"[^\W\d_a-z][^\n:]{0,78}[^\s.,;:!]"
_HEADING = re.compile(
    rf"""\n(?:
        \#{{1,6}}[ ][^\n]{{1,120}}                       # Markdown
        | (?:{_NAMED.replace(" ", "[ ]")})(?:[ :.—–-]+{_TITLE})?
        | \d{{1,2}}(?:\.\d{{1,3}}){{1,5}}\.?[ ]+{_TITLE}     # 5.8.5 Title
        | [^\n]{{3,80}}(?=\n(?:={{4,}}|-{{4,}})\n)          # underlined
        | (?<=\n\n)(?:{_NUMBERED}[ ]+)?{_TITLE}(?=\n\n[^\n]{{60}})  # alone above a paragraph
    )(?=[ ]*\n)""",
    re.VERBOSE,
)
_FENCED = re.compile(r"\n```(?:[^`]|`(?!``)){1,20000}+```")

_LEAD = rf"\n[# ]*(?:(?:{_NAMED}|{_NUMBERED})\W+)?"
_CONTENTS_OR_INDEX = re.compile(
    _LEAD + r"(?:(?:table of )?contents|inhalt(?:sverzeichnis)?|sommaire|table des matières|"
    r"[ií]ndice|(?:\w+ )?index|register|目次|目录)[ :]*(?=\n)",
    re.IGNORECASE,
)
_REFERENCES = re.compile(
    _LEAD + r"(?:references|bibliography|(?:works|literature) cited|literatur(?:verzeichnis)?|"
    r"bibliographie|références|referencias|referências|bibliograf[ií]a|参考文献)[ :]*(?=\n)",
    re.IGNORECASE,
)
_PAGES = r"(?:\d{1,4}|[ivxl]{1,6})(?:(?:, ?|[–-])\d{1,4})*+ *(?=\n|$)"
_LEADER_LINE = re.compile(rf"(?:\. ?\. ?\.|…) ?{_PAGES}")
_PAGED_LINE = re.compile(
    rf"{_LEADER_LINE.pattern}|[^\W\d_][^\w\n]{{1,9}}{_PAGES}|\n *[-*] [^\n]{{1,80}}[^.\n](?=\n)"
)
_YEAR = re.compile(r"\b(?:1[6-9]|20)\d\d[a-z]?\b[^\n]{0,200}(?:\n[^\n]{0,100}\.(?=\n|$))?")
_TIME = r"(\d{1,2}:[0-5]\d(?::[0-5]\d)?)(?:[.,]\d+)?"
_STAMP = re.compile(
    rf"""\n(?:
        [\[(]?{_TIME}[\])]?(?=[ \t\r\n])          # [12:34] Ann
        | [^\n]{{1,40}}?[\[(]{_TIME}[\])](?=:|\r?\n)  # Ann (12:34):
        | [^\n]{{1,40}}[ ][ ]{_TIME}(?=[ \r]*\n)      # Ann  12:34
    )""",
    re.VERBOSE,
)
_TURN = 3000  # characters that one time stamp can stand for
_NEAR = 300  # characters between two entries of one list; twice as many for references
_FEWEST_ENTRIES = 4
_MOST_OF_A_TEXT = 0.8  # a text with more of such lists is one itself


def headings_in(text: str, is_printed: bool) -> list[int]:
    """Where the lines start that look like one. In print or in a fence, '#' starts a comment."""
    prose = _FENCED.sub(lambda code: " " * len(code[0]), text)
    starts = (match.start() - 1 for match in _HEADING.finditer(f"\n\n{prose}\n"))
    return [start for start in starts if not (is_printed and text.startswith("#", start))]


def heading_at(text: str, start: int) -> str:
    return one_line(text[start : start + 125].partition("\n")[0].strip("# "))


def time_at(text: str, place: int) -> str:
    """In a transcript, the last time stamp before a place. One that stands alone is none."""
    first = max(0, place - _TURN)
    stamps = list(_STAMP.finditer(f"\n{text[first : place + _TURN]}"))
    earlier = [stamp for stamp in stamps if first + stamp.start() <= place]
    return "".join(earlier[-1].groups("")) if earlier and len(stamps) > 1 else ""


def lists_in(text: str) -> Spans:
    """Tables of contents, indexes and reference lists, ascending and apart."""
    found = chain(
        _runs(text, _LEADER_LINE.finditer(text)),
        _under(text, _CONTENTS_OR_INDEX, _PAGED_LINE, _NEAR),
        _under(text, _REFERENCES, _YEAR, 2 * _NEAR),
    )
    spans: list[tuple[int, int]] = []
    for start, stop in sorted(found):
        if spans and start <= spans[-1][1] + _NEAR:
            spans[-1] = spans[-1][0], max(stop, spans[-1][1])
        else:
            spans.append((start, stop))
    is_most = sum(stop - start for start, stop in spans) > _MOST_OF_A_TEXT * len(text)
    return () if is_most else tuple(spans)


def _runs(text: str, entries: Iterable[re.Match[str]]) -> Iterator[tuple[int, int]]:
    first = last = count = 0
    for start, stop in chain((entry.span() for entry in entries), [(len(text) + _NEAR + 1, 0)]):
        if not count or start > last + _NEAR:
            if count >= _FEWEST_ENTRIES:
                yield text.rfind("\n", 0, first) + 1, last
            first, count = start, 0
        last, count = stop, count + 1


def _under(
    text: str, heading: re.Pattern[str], entry: re.Pattern[str], near: int
) -> Iterator[tuple[int, int]]:
    """From each such heading for as long as entries follow."""
    stop = 0
    for title in heading.finditer(f"\n{text}"):
        if title.start() >= stop:
            stop, count = title.end() - 1, 0
            while (
                found := entry.search(text, stop, stop + 2 * near)
            ) and found.start() < stop + near:
                stop, count = found.end(), count + 1
            if count >= _FEWEST_ENTRIES:
                yield title.start(), stop
