"""An atlas's two maps as pictures."""

import numpy as np

from somviewer.atlas import Atlas
from somviewer.gui.hexmap import Label, Picture

_SPOTS = 25  # where a region's name may stand


def document_picture(atlas: Atlas) -> Picture:
    trained, regions = atlas.document_map, atlas.model.regions
    labels = []
    for region in np.argsort(np.bincount(regions.of_cell), kind="stable"):
        cells = np.flatnonzero(regions.of_cell == region)
        places = trained.lattice.positions[cells]
        central = cells[np.argsort(((places - places.mean(0)) ** 2).sum(1), kind="stable")]
        spots = central[:: 1 + len(central) // (2 * _SPOTS)][:_SPOTS].tolist()
        labels.append(Label(regions.names[region].replace(", ", "\n"), spots, strong=True))
    return Picture(trained.lattice, trained.counts, "document", regions.of_cell, labels)


def word_picture(atlas: Atlas) -> Picture:
    trained = atlas.word_map
    telling = np.argsort(-atlas.model.word_weights, kind="stable")
    firsts = telling[np.sort(np.unique(trained.cells[telling], return_index=True)[1])]
    labels = [Label(atlas.words[word], [int(trained.cells[word])]) for word in firsts]
    return Picture(trained.lattice, trained.counts, "word", labels=labels)
