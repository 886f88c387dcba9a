"""Documents, as every reader gives them and every other package takes them."""

from bisect import bisect_left, bisect_right
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import chain, pairwise
from operator import itemgetter

from somviewer.util.strings import one_line

ASIDES_FOLLOW = "\ufdd0"  # a code point that Unicode keeps out of texts

_HEADING_LENGTH = 90

Spans = tuple[tuple[int, int], ...]


@dataclass(frozen=True, slots=True)
class Document:
    text: str
    title: str = ""
    id: str = ""
    labels: tuple[str, ...] = ()
    split: str = ""  # "train", "test" or empty
    fields: Mapping[str, str] = field(default_factory=dict)  # the source's other columns
    date: str = ""  # YYYY, YYYY-MM or YYYY-MM-DD
    link: str = ""
    asides: Spans = ()  # ascending spans of `text`, such as quoted replies
    pages: tuple[int, ...] = ()  # where each starts in `text`
    headings: tuple[int, ...] = ()  # where those start that the file itself names
    file: str = field(default="", compare=False)  # that it was read from
    # Where several of a table's cells were joined as the text: the length of each.
    text_cells: tuple[int, ...] = field(default=(), compare=False, repr=False)

    @property
    def content(self) -> str:
        return content_of(self.text, self.title, self.asides)

    def excerpt(self, start: int, stop: int) -> "Document":
        """The same document with only that stretch of its text. The title goes with its start."""
        first = bisect_right(self.asides, start, key=itemgetter(1))
        touched = self.asides[first : bisect_left(self.asides, stop, key=itemgetter(0))]
        asides = tuple((max(low, start) - start, min(high, stop) - start) for low, high in touched)
        return Document(self.text[start:stop], "" if start else self.title, self.id, asides=asides)

    def running_text(self, start: int, stop: int) -> str:
        """That stretch, with spaces for its pages' headers and numbers."""
        part = self.excerpt(start, stop)
        return blanked(part.text, part.asides if self.pages else ())

    def page_at(self, place: int) -> int | None:
        """From 1, as a viewer counts them."""
        return max(1, bisect_right(self.pages, place)) if self.pages else None

    @property
    def heading(self) -> str:
        """One line that stands for the document in a list."""
        if self.title:
            return one_line(self.title)
        opening = one_line(self.text[: 4 * _HEADING_LENGTH])
        if len(opening) > _HEADING_LENGTH:
            return opening[:_HEADING_LENGTH].rsplit(" ", 1)[0] + "…"
        return opening or self.id


@dataclass(frozen=True, slots=True)
class Skipped:
    """A file or record that could not be read."""

    source: str
    reason: str


def content_of(text: str, title: str, asides: Spans | None) -> str:
    """All that the maps and the search see. The asides come last, after `ASIDES_FOLLOW`."""
    if asides:
        bounds = [0, *chain.from_iterable(asides), len(text)]
        parts = [text[start:stop] for start, stop in pairwise(bounds)]
        text = "\n".join([*parts[::2], ASIDES_FOLLOW, *parts[1::2]])
    if not title:
        return text
    opening = text[: len(title) + 10].lstrip("# \n")
    if opening.startswith(title) and not opening[len(title) :][:1].isalnum():
        return text
    return f"{title}\n\n{text}"


def blanked(text: str, spans: Spans) -> str:
    """With as many spaces in their place."""
    parts: list[str] = []
    done = 0
    for start, stop in spans:
        parts += text[done:start], " " * len(text[start:stop])
        done = stop
    return "".join([*parts, text[done:]])
