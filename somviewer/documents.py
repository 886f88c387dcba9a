"""Documents, as every reader gives them and every other package takes them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

_HEADING_LENGTH = 90


@dataclass(frozen=True, slots=True)
class Document:
    text: str
    title: str = ""
    id: str = ""
    labels: tuple[str, ...] = ()
    split: str = ""  # "train", "test" or empty
    fields: Mapping[str, str] = field(default_factory=dict)  # the source's other columns

    @property
    def content(self) -> str:
        """All that the maps and the search see of the document."""
        if self.title in self.text[: len(self.title) + 10]:
            return self.text
        return f"{self.title}\n\n{self.text}"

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
class Collection:
    name: str
    documents: Sequence[Document]
    skipped: Sequence[Skipped] = ()
    notes: Sequence[str] = ()  # choices that the readers made, such as the text column
    examples: Sequence[str] = ()  # queries to offer a new user
