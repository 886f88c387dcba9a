"""Where sentences and paragraphs end."""

import re
from collections.abc import Iterator

STOPS, CLOSERS = ".!?。", "\"')”"

SENTENCE_ENDS = tuple(stop + closer for stop in STOPS for closer in ("", *CLOSERS))

_AFTER_A_STOP = f"(?:(?<=[{STOPS}])|(?<=[{STOPS}][{CLOSERS}]))"
_SENTENCE_BREAK = re.compile(rf"{_AFTER_A_STOP}\s+|(?<=。)|\n\s*")
_RUNNING_BREAK = re.compile(rf"{_AFTER_A_STOP}\s+|(?<=。)|\n\s*\n\s*")  # in wrapped text
_ABBREVIATION = re.compile(r"\b(?:\w|Mr|Mrs|Ms|Dr|St|vs|al)\.\Z")
_PARAGRAPH_BREAK = re.compile(rf"\n\s*\n|\n(?=[ \t])|{_AFTER_A_STOP}[ \t]*\n")


def sentences(text: str) -> Iterator[str]:
    """A line break ends one too."""
    return filter(None, _SENTENCE_BREAK.split(text))


def running_sentences(text: str) -> list[tuple[int, int]]:
    """Where each starts and ends, in text whose lines may be wrapped."""
    gaps = [gap for gap in _RUNNING_BREAK.finditer(text) if not _goes_on(text, *gap.span())]
    starts, ends = [0, *(gap.end() for gap in gaps)], [*(gap.start() for gap in gaps), len(text)]
    return list(zip(starts, ends, strict=True))


def _goes_on(text: str, start: int, end: int) -> bool:
    """After a stop such as that of 'U.S.' or 'e.g.'."""
    return (
        bool(_ABBREVIATION.search(text, max(0, start - 5), start))
        and text[start:end].count("\n") < 2
    )


def sentence_start(text: str, place: int, reach: int) -> int | None:
    """Of the sentence that holds a place, unless that is further back than `reach`."""
    gaps = _RUNNING_BREAK.finditer(text, max(0, place - reach), place)
    return max((gap.end() for gap in gaps), default=0 if place <= reach else None)


def paragraphs(text: str) -> Iterator[str]:
    """They end at a blank line, before an indented line, or with a line that ends a sentence."""
    return filter(None, _PARAGRAPH_BREAK.split(text))
