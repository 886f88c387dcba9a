"""Where sentences and paragraphs end."""

import re
from collections.abc import Iterator

_STOPS, _CLOSERS = ".!?。", "\"')”"

SENTENCE_ENDS = tuple(stop + closer for stop in _STOPS for closer in ("", *_CLOSERS))

_AFTER_A_STOP = f"(?:(?<=[{_STOPS}])|(?<=[{_STOPS}][{_CLOSERS}]))"
_SENTENCE_BREAK = re.compile(rf"{_AFTER_A_STOP}\s+|(?<=。)|\n\s*")
_PARAGRAPH_BREAK = re.compile(rf"\n\s*\n|\n(?=[ \t])|{_AFTER_A_STOP}[ \t]*\n")


def sentences(text: str) -> Iterator[str]:
    """A line break ends one too."""
    return filter(None, _SENTENCE_BREAK.split(text))


def paragraphs(text: str) -> Iterator[str]:
    """They end at a blank line, before an indented line, or with a line that ends a sentence."""
    return filter(None, _PARAGRAPH_BREAK.split(text))
