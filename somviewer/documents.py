"""Documents, as every reader gives them and every other package takes them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, pairwise
from random import Random

ASIDES_FOLLOW = "\ufdd0"  # a code point that Unicode keeps out of texts

_HEADING_LENGTH = 90
_SAMPLE = 2000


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
    asides: tuple[tuple[int, int], ...] = ()  # ascending spans of `text`, such as quoted replies

    @property
    def content(self) -> str:
        """All that the maps and the search see. The asides come last, after `ASIDES_FOLLOW`."""
        text = self.text
        if self.asides:
            bounds = [0, *chain.from_iterable(self.asides), len(text)]
            parts = [text[start:stop] for start, stop in pairwise(bounds)]
            text = "\n".join([*parts[::2], ASIDES_FOLLOW, *parts[1::2]])
        opening = text[: len(self.title) + 10].lstrip("# \n")
        if not self.title or (
            opening.startswith(self.title) and not opening[len(self.title) :][:1].isalnum()
        ):
            return text
        return f"{self.title}\n\n{text}"

    @property
    def heading(self) -> str:
        """One line that stands for the document in a list."""
        if self.title:
            return " ".join(self.title.split())
        opening = " ".join(self.text[: 4 * _HEADING_LENGTH].split())
        if len(opening) > _HEADING_LENGTH:
            return opening[:_HEADING_LENGTH].rsplit(" ", 1)[0] + "…"
        return opening or self.id


@dataclass(frozen=True, slots=True)
class Skipped:
    """A file or record that could not be read."""

    source: str
    reason: str


@dataclass(frozen=True)
class TableLayout:
    """How a table or a file of records was read."""

    source: str
    columns: Sequence[str]
    rows: Sequence[Sequence[str]]  # the first few, with long cells cut short
    roles: Mapping[str, Sequence[str]]  # the columns that play each role of `Columns`


@dataclass(frozen=True)
class Collection:
    name: str
    documents: Sequence[Document]
    skipped: Sequence[Skipped] = ()
    remarks: Sequence[str] = ()  # choices that the readers made, such as the text column
    examples: Sequence[str] = ()  # queries to offer a new user
    tables: Sequence[TableLayout] = ()
    grouped: bool = False  # each document is a group of the source's, as the Zipf preset makes

    @cached_property
    def sample(self) -> Sequence[Document]:
        """Enough documents to tell what kinds of labels and fields there are."""
        positions = range(len(self.documents))
        return [
            self.documents[at]
            for at in sorted(Random(0).sample(positions, min(len(positions), _SAMPLE)))
        ]

    @cached_property
    def labelled(self) -> bool:
        return any(document.labels for document in self.sample)
