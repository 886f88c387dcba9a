"""The passages, matches and quotations of some documents, one at a time."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice

import numpy as np

from somviewer.model.model import Model
from somviewer.search.excerpts import Excerpt
from somviewer.search.snippets import Highlighter
from somviewer.util.arrays import Ints
from somviewer.util.strings import one_line
from somviewer.work.quotations import span_in
from somviewer.work.work import Work

_OPENING = 200  # characters
_BRIEF = 30  # a longer title would leave no room for the passage


def passages(model: Model, rows: Ints) -> Iterator[Excerpt]:
    for row, position in zip(rows, model.documents_of(rows), strict=True):
        span = model.passages.span(row)
        yield Excerpt.of(model.documents[position], int(position), model.passages, *span)


def matches(model: Model, highlighter: Highlighter, rows: Ints) -> Iterator[Excerpt]:
    """Where a document's first row has none, those in its title, as empty spans at 0."""
    for row, position in zip(rows.tolist(), model.documents_of(rows).tolist(), strict=True):
        document, (first, stop) = model.documents[position], model.passages.span(row)
        spans, title = highlighter.spans(document.text[first:stop]), document.title
        for start, end in spans:
            yield Excerpt.of(document, position, model.passages, first + start, first + end)
        if not spans and row == model.passages.first_rows[position]:
            for start, end in highlighter.spans(title):
                yield Excerpt(position, 0, 0, title[start:end], title[:start], title[end:], row=row)


def quotations(
    model: Model, work: Work, documents: Ints, tags: Collection[str] = ()
) -> Iterator[Excerpt]:
    """Those with one of the tags, or with any. Each document's come in the order of its text."""
    keys = model.documents.keys[documents].tolist()
    for position, key in zip(documents.tolist(), keys, strict=True):
        own = [(tag, q) for tag, q in work.quotations_in(key) if tag in tags or not tags]
        if not own:
            continue
        document, found = model.documents[position], []
        for tag, quotation in own:
            if span := span_in(document.text, quotation):
                excerpt = Excerpt.of(document, position, model.passages, *span)
            else:
                excerpt = Excerpt(
                    position, -1, -1, quotation.text, quotation.before, quotation.after
                )
            found.append(replace(excerpt, tag=tag, note=quotation.note))
        yield from sorted(found, key=lambda excerpt: (excerpt.start, excerpt.end))


def all_quotations(model: Model, work: Work, tags: Collection[str] = ()) -> Iterator[Excerpt]:
    """The same in all the documents, in their order."""
    keys = {
        own.document for tag in tags or work.quotations for own in work.facts("quotations", tag)
    }
    return quotations(model, work, model.documents.positions_of(keys), tags)


def captions(model: Model, rows: Ints) -> list[str]:
    """A line for each row: a passage's heading or opening, and a whole document's title."""
    positions = model.documents_of(rows)
    found = [document.heading for document in model.documents.take(positions).previews()]
    cut = np.flatnonzero(model.passages.are_cut(positions)) if model.unit == "passage" else rows[:0]
    for at, passage in zip(cut, passages(model, rows[cut]), strict=True):
        own = passage.place.heading or one_line(passage.text[:_OPENING])
        found[at] = f"{found[at]} › {own}" if len(found[at]) < _BRIEF else own
    return found


def captions_of_each(model: Model, groups: Sequence[Sequence[int]]) -> list[list[str]]:
    """For several groups of rows at once."""
    every = iter(captions(model, np.fromiter(chain.from_iterable(groups), int)))
    return [list(dict.fromkeys(islice(every, len(rows)))) for rows in groups]
