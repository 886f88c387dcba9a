"""A model's two maps as pictures."""

import textwrap
from collections.abc import Sequence
from functools import cache

import numpy as np

from somviewer.drawing.picture import Label, Picture
from somviewer.explore.annotated import AnnotatedModel
from somviewer.explore.excerpts import captions
from somviewer.model.model import Model
from somviewer.model.regions import names_from
from somviewer.som import Lattice
from somviewer.util.arrays import Ints, every_nth

_SPOTS = 25  # where a region's name may stand


def document_picture(annotated: AnnotatedModel) -> Picture:
    model = annotated.model
    trained, regions = model.row_map, model.regions.of_cell
    return Picture(
        trained.lattice,
        trained.counts,
        model.unit,
        regions,
        _region_labels(trained.lattice, regions, annotated.names),
        contents=cache(lambda cell: captions(model, trained.members(cell)[:4])),
    )


def finer_labels(annotated: AnnotatedModel) -> list[Label]:
    """Slow the first time: the finer regions have to be found."""
    regions = annotated.model.finer_regions
    names = names_from(regions.candidates, annotated.work.hidden_from_names)
    return _region_labels(annotated.model.row_map.lattice, regions.of_cell, names)


def word_picture(model: Model) -> Picture:
    trained = model.word_map
    telling = np.argsort(-model.word_weights, kind="stable")
    firsts = telling[np.sort(np.unique(trained.cells[telling], return_index=True)[1])]
    return Picture(
        trained.lattice,
        trained.counts,
        "word",
        labels=[Label(model.words[word], [int(trained.cells[word])]) for word in firsts],
        contents=lambda cell: [model.words[at] for at in trained.members(cell)[:8]],
    )


def _region_labels(lattice: Lattice, regions: Ints, names: Sequence[str]) -> list[Label]:
    labels = []
    for region in np.argsort(np.bincount(regions), kind="stable"):
        cells = np.flatnonzero(regions == region)
        places = lattice.positions[cells]
        central = cells[np.argsort(((places - places.mean(0)) ** 2).sum(1), kind="stable")]
        spots = central[every_nth(len(central), (2 * _SPOTS))][:_SPOTS].tolist()
        lines = [
            line for part in names[region][:80].split(", ") for line in textwrap.wrap(part, 18)
        ]
        labels.append(Label("\n".join(lines), spots, strong=True))
    return labels
