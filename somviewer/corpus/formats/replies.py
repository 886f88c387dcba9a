"""The parts of a message that its sender did not write for it: quotations and signatures."""

import re
from itertools import accumulate, groupby

from somviewer.documents import Spans

_WROTE = re.compile(
    r"\b(wrote|writes|schrieb|a écrit|escribió|ha scritto|escreveu|schreef|skrev)\b.*:$"
    r"|写道[:\uff1a]$"
)
_ON_A_DAY = re.compile(r"(On|Am|Le|El|Il|Em|Op|In article) .*\d")
_ORIGINAL = re.compile(
    r"-{2,} ?(Original Message|Ursprüngliche Nachricht|Message d'origine|Mensaje original)", re.I
)
_SENDER = re.compile(r"\*?(From|Von|De|Van|Da) ?:")
_SENT = re.compile(r"\*?(Sent|Date|Gesendet|Envoyé|Enviado|Enviado el|Verzonden|Inviato) ?:")
_SIGNATURE = re.compile(r"--|_{20,}")
_DEVICE = re.compile(r"(Sent from my|Get Outlook for) [\w ]{1,30}")
_SIGN_OFF = re.compile(
    r"(((best|kind|warm) )?regards|best( wishes)?|cheers|(many )?thanks|(yours )?sincerely"
    r"|(mit freundlichen|viele|beste) grüßen?|cordialement|saludos)[,.!]?",
    re.IGNORECASE,
)
_SENTENCE = re.compile(r"P\.?S\b|(\S+ +){3}.*[.?!]$")
_SIGNATURE_LINES = 10
_NAME_WORDS = 8  # in a line of a name, a post or an address


def asides(text: str, forwarded: bool = False) -> Spans:
    """Ascending spans of whole lines. What a forwarded message passes on is its content."""
    raw = text.split("\n")
    lines = [line.strip() for line in raw]
    end = len(lines) if forwarded else _start_of_history(lines)
    aside = [
        place >= end or (line.startswith(">") and not forwarded) or bool(_DEVICE.fullmatch(line))
        for place, line in enumerate(lines)
    ]
    _mark_attributions(lines, aside)
    _mark_signatures(lines, aside)

    starts = [0, *accumulate(len(line) + 1 for line in raw)]
    filled = (place for place, line in enumerate(lines) if line)
    runs = (list(run) for is_aside, run in groupby(filled, aside.__getitem__) if is_aside)
    return tuple((starts[run[0]], starts[run[-1] + 1] - 1) for run in runs)


def _start_of_history(lines: list[str]) -> int:
    """Where the earlier message follows without quotation marks."""
    for place, line in enumerate(lines):
        following = lines[place + 1 : place + 4]
        if _ORIGINAL.match(line) or (_SENDER.match(line) and any(map(_SENT.match, following))):
            return place
        unquoted = not any(later.startswith(">") for later in following)
        if unquoted and _ON_A_DAY.match(line) and _WROTE.search(line[-200:]) and "@" in line:
            return place
    return len(lines)


def _mark_attributions(lines: list[str], aside: list[bool]) -> None:
    """'On Monday, someone wrote:', which may be wrapped."""
    for place, line in enumerate(lines):
        if line.endswith((":", "\uff1a")) and any(aside[place + 1 : place + 4]):
            dated = bool(_ON_A_DAY.match(line))
            wrapped = place > 0 and not dated and bool(_ON_A_DAY.match(lines[place - 1]))
            start = place - wrapped
            if _WROTE.search(" ".join(lines[start : place + 1])[-200:]) or (dated and "@" in line):
                aside[start] = aside[place] = True


def _mark_signatures(lines: list[str], aside: list[bool]) -> None:
    """From a signature mark or a sign-off to the end of the sender's own words."""
    own = [place for place, line in enumerate(lines) if line and not aside[place]]
    last = own[-2 * _SIGNATURE_LINES :]
    start = next((place for place in last if _SIGNATURE.fullmatch(lines[place])), len(lines))
    for place in reversed([place for place in own[1:] if place < start][-_SIGNATURE_LINES:]):
        words = len(lines[place].split())
        if _SIGN_OFF.fullmatch(lines[place]):
            start = place
        elif words > _NAME_WORDS or _SENTENCE.match(lines[place]):
            break
    aside[start:] = [True] * len(aside[start:])
