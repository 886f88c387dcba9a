"""A stretch of a document, with where it stands: a passage, a match or a quotation."""

from dataclasses import dataclass

from somviewer.documents import Document
from somviewer.model.passages import Passages
from somviewer.text.outline import heading_at, time_at

_CONTEXT = 200  # characters on each side


@dataclass(frozen=True)
class Place:
    page: int | None = None
    heading: str = ""
    time: str = ""

    @classmethod
    def of(cls, document: Document, passages: Passages, row: int, at: int) -> "Place":
        heading = int(passages.headings[row])
        return cls(
            document.page_at(at),
            heading_at(document.text, heading) if heading >= 0 else "",
            time_at(document.text, at),
        )

    @property
    def brief(self) -> str:
        return f"p. {self.page}" if self.page else self.time

    def __str__(self) -> str:
        return " · ".join(filter(None, [self.brief, self.heading]))


@dataclass(frozen=True)
class Excerpt:
    position: int  # of the document
    start: int  # in its text; -1 for a quotation that an edit has taken out of it
    end: int
    text: str
    before: str
    after: str
    place: Place = Place()
    row: int = -1  # that it starts in
    tag: str = ""  # of a quotation
    note: str = ""

    @classmethod
    def of(
        cls, document: Document, position: int, passages: Passages, start: int, end: int
    ) -> "Excerpt":
        text, row = document.text, passages.row_at(position, start)
        before, after = text[max(0, start - _CONTEXT) : start], text[end : end + _CONTEXT]
        place = Place.of(document, passages, row, start)
        return cls(position, start, end, text[start:end], before, after, place, row)
