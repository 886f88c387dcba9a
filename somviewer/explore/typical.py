"""Sentences that speak for a theme."""

from collections.abc import Iterator, Sequence

import numpy as np

from somviewer.documents import blanked
from somviewer.model.model import Model
from somviewer.search.excerpts import Excerpt
from somviewer.text.boundaries import running_sentences
from somviewer.util.arrays import Ints, largest

_READ = 150  # rows, the most central
_REACH = 1500  # characters of each
_SHORT, _LONG = 60, 240  # characters of a good quotation
_SAME = 0.6  # of the shorter one's terms


def typical_quotations(
    model: Model, rows: Ints, phrases: Sequence[str], count: int = 3, reach: int | None = None
) -> list[Excerpt]:
    """From central rows, with the theme's phrases, and each saying something else.

    They lie within `reach` characters of a row's start.
    """
    if not len(rows):
        return []
    weights: dict[str, float] = {}
    for rank, phrase in enumerate(phrases):
        for term in model.encoder.vocabulary.terms_in(phrase):
            weights.setdefault(term, 1 / (1 + rank / 2))
    central = model.index.namer.central(rows, max(count, min(_READ, len(rows) // 2)))
    found = [each for row in central.tolist() for each in _stretches(model, row, reach or _REACH)]
    terms = [set(model.encoder.vocabulary.terms_in(each.text)) for each in found]
    lengths = np.array([len(each.text) for each in found])
    scores = np.array([0.2 + sum(weights.get(term, 0) for term in own) for own in terms])
    scores *= np.minimum(lengths / _SHORT, 1) * np.minimum(_LONG / lengths, 1) ** 3 / lengths**0.3
    chosen: list[int] = []
    for at in largest(scores, 20 * count).tolist():
        if not any(
            found[at].row == found[other].row
            or len(terms[at] & terms[other]) >= _SAME * min(len(terms[at]), len(terms[other]))
            for other in chosen
        ):
            chosen.append(at)
    return [found[at] for at in chosen[:count]]


def _stretches(model: Model, row: int, reach: int) -> Iterator[Excerpt]:
    """All of a short text, or else its first sentences. A title stands for a missing text."""
    position = int(model.documents_of(np.array([row]))[0])
    first, stop = model.passages.span(row)
    document = model.documents[position]
    part = document.excerpt(first, min(stop, first + reach))
    text = blanked(part.text, part.asides)
    spans = (
        [(0, len(text))]
        if len(text) <= _LONG
        else running_sentences(text)[: -1 if stop > first + reach else None]
    )
    for start, end in spans:
        if own := text[start:end].strip():
            start = first + text.index(own, start)
            if document.text.startswith(own, start):
                yield Excerpt.of(document, position, model.passages, start, start + len(own))
    if document.title and not document.text.strip():
        yield Excerpt(position, 0, 0, document.title, "", "", row=row)
