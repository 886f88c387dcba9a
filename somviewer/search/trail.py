"""A long text's way across the map, paragraph by paragraph."""

from dataclasses import dataclass
from itertools import groupby

import numpy as np

from somviewer.model.index import Index
from somviewer.som import TrainedMap
from somviewer.text import boundaries
from somviewer.util.arrays import Ints

_SHORTEST, _MOST_STOPS = 150, 20
_MOST_WAYPOINTS = 10


@dataclass(frozen=True)
class Stop:
    text: str
    cell: int


def waypoints(cells: Ints) -> list[int]:
    """A document's way through its passages' cells, in few enough steps to follow."""
    placed = cells[cells >= 0]
    parts = np.array_split(placed, max(1, min(len(placed), _MOST_WAYPOINTS)))
    commonest = [int(np.bincount(part).argmax()) for part in parts if len(part)]
    return [cell for cell, _ in groupby(commonest)]


def trail(index: Index, trained: TrainedMap, text: str) -> list[Stop]:
    """Short paragraphs join the next. A text of one paragraph has no trail."""
    paragraphs = [""]
    for part in boundaries.paragraphs(text):
        if len(paragraphs[-1]) >= max(_SHORTEST, len(text) / _MOST_STOPS):
            paragraphs.append("")
        paragraphs[-1] = f"{paragraphs[-1]} {part}".strip()
    if len(paragraphs) < 2:
        return []
    lengths = np.where(trained.counts > 0, trained.lengths**2, np.inf)
    return [
        Stop(paragraph, int(np.argmin(lengths - 2 * (trained.codebook @ query.point))))
        for paragraph, query in zip(paragraphs, index.queries(paragraphs), strict=True)
        if query.point.any()
    ]
