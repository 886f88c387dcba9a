"""The part of a document that the reader lays out at one time, however long the document is."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from somviewer.documents import Document
from somviewer.search.snippets import Highlighter
from somviewer.util.arrays import Ints

REACH = 9000  # characters on each side of the place being read: two screens of the largest

_HEADING = 40  # characters of a title that the panel's heading has room for
_WRAPPED_LINE = range(45, 151)  # lengths at which a line break is probably not the author's
_LIST_ITEM = re.compile(r"\s*(?:[-*•#|>]|\d+[.)]|[^\W\d][\w .]{0,30}: )")
_BREAKS = dict.fromkeys(map(ord, "\r\f\v\x85\u2028\u2029"), "\n")
_BREAKS |= dict.fromkeys(map(ord, "\0\ufdd0\ufdd1\ufffc"), " ")  # which Qt takes as its own


class Highlight(NamedTuple):
    start: int  # in the document's text
    end: int
    style: str  # 'match', 'heading', 'aside', 'passage', or a colour
    tip: str = ""


@dataclass(frozen=True, eq=False)
class Sheet:
    start: int
    stop: int
    text: str  # all of the document's
    shown: str
    sources: Ints  # for each UTF-16 unit that is shown, and for the end: its place in the text
    marks: Sequence[Highlight]
    lead: int = 0  # how many units come before the text

    @classmethod
    def around(
        cls, document: Document, place: int, highlighter: Highlighter, marks: Sequence[Highlight]
    ) -> "Sheet":
        text = document.text
        start = _line_start(text, max(0, min(place - REACH, len(text) - 2 * REACH)))
        stop = (
            len(text)
            if start + 3 * REACH > len(text)
            else _line_start(text, start + 5 * REACH // 2)
        )
        own = [mark for mark in marks if mark.start < stop and mark.end > start]
        if document.pages:
            asides = document.excerpt(start, stop).asides
            own += [Highlight(start + low, start + high, "aside") for low, high in asides]
        alone = {mark.start - start for mark in own if mark.style in ("heading", "aside")}
        shown, sources = unwrapped(text[start:stop], alone)
        matches = highlighter.spans(text[start:stop])
        own += [Highlight(start + low, start + high, "match") for low, high in matches]
        above, below = _above(document) * (not start), _below(document) * (stop == len(text))
        parts = np.zeros(len(above), int), sources + start, np.full(len(below) + 1, stop)
        shown = f"{above}{shown}{below}".translate(_BREAKS)
        units = 1 + (np.frombuffer(f"{shown} ".encode("utf-32-le", "replace"), np.uint32) > 0xFFFF)
        lead = int(units[: len(above)].sum())
        return cls(start, stop, text, shown, np.concatenate(parts).repeat(units), own, lead)

    @property
    def length(self) -> int:
        return len(self.text)

    def unit_at(self, place: int) -> int:
        return min(
            self.lead + int(self.sources[self.lead :].searchsorted(place)), len(self.sources) - 1
        )

    def place_at(self, unit: int) -> int:
        return int(self.sources[min(unit, len(self.sources) - 1)])


def unwrapped(text: str, alone: set[int]) -> tuple[str, Ints]:
    """With lines rejoined that were only broken to fit a width, and each character's old place.

    The lines that start at the places in `alone` stay apart.
    """
    signs, kept = list(text), np.ones(len(text), bool)
    kept[[match.start() for match in re.finditer("\r\n", text)]] = False
    for above, line in pairwise(re.finditer(r"^.*$", text, re.MULTILINE)):
        previous, own = above[0].rstrip(), line[0].rstrip()
        if alone.isdisjoint((above.start(), line.start())) and _runs_on(previous, own):
            signs[above.end()] = " "
            kept[above.start() + len(previous) : above.end()] = False
            kept[line.start() : line.start() + _indent(own)] = False
    places = np.flatnonzero(kept)
    return "".join(map(signs.__getitem__, places.tolist())), places


def _runs_on(previous: str, line: str) -> bool:
    deeper = _indent(line) - _indent(previous)
    is_open = not previous.endswith((".", ":", "!", "?")) and deeper <= 0
    is_table = "   " in line.lstrip() or "   " in previous.lstrip() or ". . ." in previous
    return (
        bool(line)
        and len(previous) in _WRAPPED_LINE
        and (is_open or (deeper == 0 and len(previous) > 62))
        and not (is_table or _LIST_ITEM.match(line))
    )


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _line_start(text: str, place: int) -> int:
    """Nearby, so that the sheets break their lines alike."""
    low = max(0, place - REACH // 4)
    gaps = (text.rfind(gap, low, place) + 1 for gap in ("\n\n", "\n", " "))
    return next(filter(None, gaps), place) if low else 0


def _above(document: Document) -> str:
    is_cut = len(document.title) > _HEADING and not document.text.startswith(document.title)
    return f"{document.title}\n\n" if is_cut or not document.text else ""


def _below(document: Document) -> str:
    """The source's other columns."""
    shown = "", "; ".join(document.labels), document.split, document.link
    lines = [f"\n{name}: {cell}" for name, cell in document.fields.items() if cell not in shown]
    return "".join(["\n", *lines]) if lines else ""
