"""A model's two maps as pictures."""

import textwrap
from collections.abc import Sequence
from functools import cache

import numpy as np

from somviewer.drawing.picture import Label, Picture
from somviewer.explore.annotated import AnnotatedModel
from somviewer.explore.excerpts import captions
from somviewer.model.model import Model
from somviewer.som import Lattice
from somviewer.text.words import lowered
from somviewer.util.arrays import Ints, every_nth, spread

_SPOTS, _TRIED = 25, 500  # where a region's name may stand, of so many cells


def document_picture(annotated: AnnotatedModel) -> Picture:
    model = annotated.model
    trained, regions = model.row_map, annotated.division.of_cell
    return Picture(
        trained.lattice,
        trained.counts,
        model.unit,
        annotated.division.borders,
        _region_labels(trained.lattice, regions, annotated.names),
        contents=cache(lambda cell: captions(model, trained.members(cell)[:4])),
    )


def finer_labels(annotated: AnnotatedModel) -> list[Label]:
    """Slow the first time: the finer regions have to be named. Edited regions keep their names."""
    model, now = annotated.model, len(annotated.division)
    count = max(now, min(4 * now, int(np.count_nonzero(model.row_map.counts)) // 2))
    work = annotated.editor.at_level(min(count, model.most_regions))
    finer = AnnotatedModel(model, work, annotated.finer)
    return _region_labels(model.row_map.lattice, finer.division.of_cell, finer.names)


def word_picture(model: Model) -> Picture:
    trained = model.word_map
    telling = np.argsort(-model.word_weights, kind="stable")
    firsts = telling[np.sort(np.unique(trained.cells[telling], return_index=True)[1])]
    written = {
        lowered(word, code): word for word in model.capitals for code in model.encoder.languages
    }
    words = {int(trained.cells[word]): model.words[word] for word in firsts}
    return Picture(
        trained.lattice,
        trained.counts,
        "word",
        labels=[Label(written.get(word, word), [cell]) for cell, word in words.items()],
        contents=lambda cell: [model.words[at] for at in trained.members(cell)[:8]],
    )


def _region_labels(lattice: Lattice, regions: Ints, names: Sequence[str]) -> list[Label]:
    labels = []
    for region in np.argsort(np.bincount(regions), kind="stable"):
        if not len(cells := np.flatnonzero(regions == region)):
            continue
        # The middle of its largest patch: the cells with the most of the region around them.
        area, cells = len(cells), cells[spread(len(cells), _TRIED)]
        (x, y), some = lattice.positions[cells].T, spread(len(cells), 200)
        gaps = (x[:, None] - x[some]) ** 2 + (y[:, None] - y[some]) ** 2
        central = cells[np.argsort(-np.exp(-3 * gaps / area).sum(1), kind="stable")]
        spots = central[every_nth(len(central), 2 * _SPOTS)][:_SPOTS].tolist()
        lines = [
            line for part in names[region][:80].split(", ") for line in textwrap.wrap(part, 18)
        ]
        labels.append(Label("\n".join(lines), spots, strong=True))
    return labels
