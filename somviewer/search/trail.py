"""A long text's way across the map, paragraph by paragraph."""

from dataclasses import dataclass

import numpy as np

from somviewer.model.index import Index
from somviewer.som import TrainedMap
from somviewer.text import boundaries
from somviewer.util.arrays import squared_norms

_SHORTEST, _MOST_STOPS = 150, 20


@dataclass(frozen=True)
class Stop:
    text: str
    cell: int


def trail(index: Index, trained: TrainedMap, text: str) -> list[Stop]:
    """Short paragraphs join the next. A text of one paragraph has no trail."""
    paragraphs = [""]
    for part in boundaries.paragraphs(text):
        if len(paragraphs[-1]) >= max(_SHORTEST, len(text) / _MOST_STOPS):
            paragraphs.append("")
        paragraphs[-1] = f"{paragraphs[-1]} {part}".strip()
    if len(paragraphs) < 2:
        return []
    held = np.flatnonzero(trained.counts)
    neurons = trained.codebook[held]
    return [
        Stop(paragraph, int(held[np.argmin(squared_norms(neurons - query.point))]))
        for paragraph, query in zip(paragraphs, index.queries(paragraphs), strict=True)
        if query.point.any()
    ]
