"""Stretches of text that the user has tagged. They are found again by their words."""

import re

from somviewer.errors import SomviewerError
from somviewer.util.strings import shared_start, storable
from somviewer.work.work import Quotation

_CONTEXT = 40  # characters on each side
_TELLING = 20  # characters; a shorter text, such as 'Yes.', is only known by what surrounds it


def quotation_of(key: int, text: str, start: int, stop: int, note: str = "") -> Quotation:
    if not 0 <= start < stop <= len(text):
        raise SomviewerError(
            f"A quotation lies within its document's {len(text):,} characters, "
            f"not from {start} to {stop}."
        )
    before, after = text[max(0, start - _CONTEXT) : start], text[stop : stop + _CONTEXT]
    return Quotation(key, int(start), text[start:stop], before, after, storable(note).strip())


def span_in(text: str, quotation: Quotation) -> tuple[int, int] | None:
    """Where it stands now: among the same words, and nearest its old place. None if in doubt."""
    length = len(quotation.text)

    def fit(start: int) -> tuple[int, int]:
        before = text[max(0, start - _CONTEXT) : start][::-1], quotation.before[::-1]
        after = text[start + length : start + length + _CONTEXT], quotation.after
        return shared_start(*before) + shared_start(*after), -abs(start - quotation.start)

    if text.startswith(
        quotation.before + quotation.text + quotation.after, quotation.start - len(quotation.before)
    ):
        return quotation.start, quotation.start + length
    starts = [match.start() for match in re.finditer(re.escape(quotation.text), text)]
    if not starts:
        return None
    start = max(starts, key=fit)
    keeps_a_side = (quotation.before and text.endswith(quotation.before, 0, start)) or (
        quotation.after and text.startswith(quotation.after, start + length)
    )
    is_unmistakable = len(starts) == 1 and length >= _TELLING
    keeps_most = 2 * fit(start)[0] > len(quotation.before + quotation.after)
    return (start, start + length) if keeps_a_side or keeps_most or is_unmistakable else None
