"""What a worker makes of the open document for the reader."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from somviewer.corpus import SUFFIXES
from somviewer.documents import Document
from somviewer.drawing import scheme
from somviewer.explore import excerpts
from somviewer.gui.panels.reader.sheet import Highlight, Sheet
from somviewer.gui.state.view import ViewState
from somviewer.model.model import Model
from somviewer.progress import Progress
from somviewer.search.excerpts import Excerpt, Place
from somviewer.search.snippets import Highlighter
from somviewer.util.arrays import Ints, ascending
from somviewer.work import tags
from somviewer.work.quotations import quotation_of, span_in

_SEARCHED_AT_ONCE = 20_000  # characters


@dataclass(frozen=True, eq=False)
class Reading:
    model: Model
    position: int
    document: Document
    rows: Ints
    regions: Ints  # of each of them
    matching: Ints  # those of them that may hold a match
    highlighter: Highlighter
    quotations: list[Excerpt]
    colours: dict[str, str]  # of the tags

    @classmethod
    def of(cls, view: ViewState) -> "Reading":
        """The words to find are marked or, without any, those that earned the hits."""
        assert view.annotated
        assert view.position is not None
        model, only = view.annotated.model, np.array([view.position])
        highlighter = view.annotated.highlighter(view.choice.words)
        if not highlighter and view.highlighter:
            highlighter = replace(highlighter, terms=view.highlighter.terms)
        rows = matching = model.passages.rows_of(only)
        if len(rows) > 1 and not highlighter.marks:
            numbers = model.encoder.vocabulary.numbers
            terms = np.array([numbers[term] for term in highlighter.terms if term in numbers], int)
            matching = rows[model.index.holding(terms)[rows]]
        return cls(
            model,
            view.position,
            model.documents[view.position],
            rows,
            view.annotated.division.of_row[rows],
            matching,
            highlighter,
            list(excerpts.quotations(model, view.work, only)),
            {tag: scheme.CLASSES[hue] for tag, hue in tags.colours(view.work).items()},
        )

    def row_at(self, place: int) -> int:
        return self.model.passages.row_at(self.position, place)

    def place_at(self, place: int) -> Place:
        return Place.of(self.document, self.model.passages, self.row_at(place), place)

    def place_of(self, earlier: "Reading", place: int) -> int:
        """Where a place is now, after any edit of the document."""
        text = earlier.document.text
        if earlier.model is self.model or not 0 < place < len(text):
            return place
        span = span_in(self.document.text, quotation_of(0, text, place, min(len(text), place + 60)))
        return span[0] if span else place

    def sheet(self, place: int, landing: int) -> Sheet:
        """The passage that the user landed in is marked."""
        passages, text = self.model.passages, self.document.text
        near = np.arange(self.row_at(max(0, place - 30_000)), self.row_at(place + 30_000) + 1)
        marks = [
            Highlight(start, start + len(text[start : start + 125].partition("\n")[0]), "heading")
            for start in ascending(passages.headings[near]).tolist()
            if start >= 0
        ]
        if landing and len(self.rows) > 1:
            marks.append(Highlight(*passages.span(self.row_at(landing)), "passage"))
        for each in self.quotations:
            tip = f"{each.tag}: {each.note}" if each.note else each.tag
            marks.append(Highlight(each.start, each.end, self.colours[each.tag], tip))
        return Sheet.around(self.document, place, self.highlighter, marks)

    def match_from(self, place: int, step: int, progress: Progress) -> tuple[int, int] | None:
        """The next match that starts after a place, or with a step of -1 before it. It wraps."""
        stretches = [
            (start, min(stop, start + _SEARCHED_AT_ONCE + 100))
            for first, stop in map(self.model.passages.span, self.matching)
            for start in range(first, stop, _SEARCHED_AT_ONCE)
        ][::step]
        ahead = [(a, b) for a, b in stretches if (b > place if step > 0 else a < place)]
        for number, (start, stop) in enumerate(ahead + stretches):
            progress.check()
            for low, high in self.highlighter.spans(self.document.text[start:stop])[::step]:
                if number >= len(ahead) or (start + low - place) * step > 0:
                    return start + low, start + high
        return None


def original_of(model: Model, position: int) -> Path | None:
    """The document's file, if it is still there and of a kind that is read, never run."""
    only = model.documents.take([position])
    (origin,), (file,) = only.origins(), only.column("file")
    path = model.collection.sources[origin.source].locate(file) if origin.source >= 0 else None
    return path if path and path.suffix.lower() in SUFFIXES else None
