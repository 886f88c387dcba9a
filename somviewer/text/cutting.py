"""A long text to passages: at headings, paragraphs and speakers' turns where the subject changes.

Every gap between two sentences gets a score, from what kind of gap it is and from how few words
recur across it. The text is halved at its best gap until no part is too long or has a good one.
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from somviewer.documents import Document, blanked
from somviewer.text import outline
from somviewer.text.boundaries import CLOSERS, STOPS
from somviewer.util.arrays import Floats, Ints, ascending
from somviewer.util.parallel import chunks

# In characters. These and the scores were set on meetings and on volumes of Cranfield's abstracts.
SHORTEST, LONGEST = 250, 2400

_HEADING, _PARAGRAPH, _LINE, _SENTENCE, _ANYWHERE = 3.0, 1.0, 0.6, 0.0, -3.0  # the gaps' scores
_CHANGE = 1.5  # is added where no word recurs across a gap
_GOOD = 1.35  # a gap with this score is cut even in a short stretch
_EVENNESS = 0.4  # is taken off for each halving by which the shorter side falls below 600
_REACH = 150  # words within which one recurs
_STEM = 5  # letters by which two words are the same

_STOP, _WIDE_STOP = ord("."), 1
_BYTES = np.frombuffer(bytes(range(256)).lower(), np.uint8).copy()
_BYTES[[ord(stop) for stop in STOPS if stop.isascii()]] = _STOP
_BYTES[[ord(closer) for closer in CLOSERS if closer.isascii()]] = ord(")")


class Cuts(NamedTuple):
    starts: Ints
    stops: Ints
    headings: Ints  # where each one's heading starts; -1 if it has none
    are_lists: NDArray[np.bool_]  # tables of contents, indexes and references


def cut(document: Document) -> Cuts:
    text = blanked(document.text, document.asides).replace("\f", "\n")
    lists = outline.lists_in(text)
    headings = np.array(
        sorted(
            {*document.headings, *outline.headings_in(blanked(text, lists), bool(document.pages))}
        ),
        int,
    )
    data = _as_bytes(text)
    places, scores = _gaps(data, headings)
    scores += _CHANGE * _change_of_subject(data, places)

    bounds = ascending([0, *(bound for span in lists for bound in span), len(text)]).tolist()
    cuts, todo = set(bounds), list(pairwise(bounds))
    while todo:
        start, stop = todo.pop()
        if (place := _best(places, scores, start, stop)) is not None:
            cuts.add(place)
            todo += [(start, place), (place, stop)]
    spans = _trimmed(document.text, text, sorted(cuts))
    starts, stops = np.array(spans or [(0, len(text))]).T
    in_list = np.searchsorted(np.ravel(lists), (starts + stops) // 2, "right") % 2 == 1
    own = np.append(headings, -1)[np.searchsorted(headings, (starts + stops) // 2, "right") - 1]
    return Cuts(starts, stops, np.where(in_list, -1, own), in_list)


def _best(places: Ints, scores: Floats, start: int, stop: int) -> int | None:
    """Where to cut this stretch, if anywhere."""
    if stop - start < 2 * SHORTEST:
        return None
    margin = max(SHORTEST, (stop - start) // 16 if stop - start > 50 * LONGEST else 0)  # no peeling
    within = slice(*places.searchsorted([start + margin, stop - margin]))
    if within.start == within.stop:
        return (start + stop) // 2 if stop - start > LONGEST else None
    shorter = np.minimum(places[within] - start, stop - places[within])
    fair = scores[within] + _EVENNESS * np.log2(np.minimum(shorter / 600, 1))
    best = int(fair.argmax())
    return int(places[within][best]) if stop - start > LONGEST or fair[best] >= _GOOD else None


def _gaps(data: NDArray[np.uint8], headings: Ints) -> tuple[Ints, Floats]:
    """Where a passage could start, and what speaks for that apart from the words."""
    blank = np.concatenate([[True], data <= 32, [True]])
    starts, ends = np.flatnonzero(blank[1:] != blank[:-1]).reshape(-1, 2).T  # of the words
    if len(starts) < 2:
        return starts[:0], np.zeros(0)
    before, places = ends[:-1], starts[1:]
    breaks = np.diff(np.flatnonzero(data == ord("\n")).searchsorted(starts))
    last = np.where(data[before - 1] == ord(")"), data[before - 2], data[before - 1])
    ends_sentence = (last == _STOP) | (data[before] == _WIDE_STOP)
    scores = np.select(
        [(breaks > 1) & ends_sentence, (breaks > 0) & ends_sentence, breaks > 1, ends_sentence],
        [_PARAGRAPH, _LINE, _LINE / 2, _SENTENCE],
        _ANYWHERE + breaks,
    )
    at_headings = places.searchsorted(headings[headings > starts[0]]).clip(0, len(places) - 1)
    scores[at_headings] = _HEADING
    line_starts = np.flatnonzero(breaks)  # a heading stays with what follows it
    below = line_starts.searchsorted(places.searchsorted(headings, "right"))
    scores[line_starts[below[below < len(line_starts)]]] = _ANYWHERE
    kept = (scores > _ANYWHERE) | (np.arange(len(places)) % 16 == 0)
    return places[kept], scores[kept]


def _change_of_subject(data: NDArray[np.uint8], places: Ints) -> Floats:
    """1 where no telling word recurs across a place, and 0 where as many do as around it."""
    letters = np.concatenate([[False], (data >= ord("a")) & (data != 127), [False]])
    starts, ends = np.flatnonzero(letters[1:] != letters[:-1]).reshape(-1, 2).T
    starts, lengths = starts[ends - starts > 2], (ends - starts)[ends - starts > 2]
    if len(starts) < 2:
        return np.zeros(len(places))
    stems = np.zeros(len(starts), np.int64)
    for step in range(_STEM):
        stems = stems * 131 + data.take(starts + step, mode="clip") * (lengths > step)
    keyed = np.sort(stems << 27 | np.arange(len(starts)))
    stems, order = keyed >> 27, keyed & (1 << 27) - 1
    firsts = np.flatnonzero(np.diff(stems, prepend=-1))
    uses = np.repeat(np.diff(firsts, append=len(stems)), np.diff(firsts, append=len(stems)))[1:]
    linked = (np.diff(stems) == 0) & (np.diff(order) <= _REACH)
    left, right = order[:-1][linked], order[1:][linked]
    surprise = np.log(len(starts) / (uses[linked] * (right - left))).clip(0, 3)  # 0 for 'the'
    size = len(starts) + 1
    crossing = np.cumsum(
        np.bincount(left + 1, surprise, size) - np.bincount(right + 1, surprise, size)
    )
    totals, at = np.cumsum(crossing), starts.searchsorted(places)
    low, high = (at - _REACH).clip(0), (at + _REACH).clip(0, size - 1)
    usual = (totals[high] - totals[low]) / (high - low)
    change: Floats = (1 - (crossing[at] + 1) / (usual + 1)).clip(-1, 1)
    return change


def _as_bytes(text: str) -> NDArray[np.uint8]:
    """A byte for each character: ASCII in lower case, and other signs folded onto 128 letters."""
    data = np.empty(len(text), np.uint8)
    for part in chunks(len(text), 1 << 20):
        codes = np.frombuffer(text[part].encode("utf-32-le", "replace"), np.uint32)
        data[part] = _BYTES[np.where(codes < 128, codes, codes & 127 | 128)]
        for signs, byte in ((STOPS, _WIDE_STOP), (CLOSERS, ord(")"))):
            for sign in signs:
                if not sign.isascii():
                    data[part][codes == ord(sign)] = byte
    return data


def _trimmed(text: str, own: str, cuts: list[int]) -> list[tuple[int, int]]:
    """Without the white space around each. One of nothing but a page's header is left out."""
    spans = []
    for start, stop in pairwise(cuts):
        part = text[start:stop]
        if not (part.isspace() or (stop - start < SHORTEST and own[start:stop].isspace())):
            spans.append((stop - len(part.lstrip()), start + len(part.rstrip())))
    return spans
