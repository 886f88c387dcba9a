"""A text's way to a vector, as in the first paper's Figure 6."""

from dataclasses import dataclass

import numpy as np

from somviewer.model.model import Model
from somviewer.som.significance import ZipfTest, fitted_theta, zipf_law
from somviewer.text.analyser import stem_of
from somviewer.util.arrays import Floats, Ints, squared_norms, sums_by


@dataclass(frozen=True)
class Explanation:
    stems: list[str]  # in the order of the text
    word_cells: Ints  # how many of its words fall in each cell of the word map
    cell_words: dict[int, str]  # its commonest word in each of them, the fullest cell first
    frequencies: Floats  # of its stems, relative and descending
    theta: float  # the exponent of the Zipf law that fits them best
    vector: Floats  # as the map takes it
    distances: Floats  # from it to each neuron
    test: ZipfTest | None  # on a Zipf map

    @property
    def winner(self) -> int:
        return int(self.distances.argmin())

    @property
    def fitted(self) -> Floats:
        law: Floats = zipf_law(np.array([self.theta]), len(self.frequencies))[0]
        return law


def explain(model: Model, text: str) -> Explanation:
    vocabulary, trained = model.encoder.vocabulary, model.word_map
    counts = vocabulary.count([text])[:].own
    uses = counts[:, model.mapped_terms].toarray()[0]
    frequencies = -np.sort(-counts.data) / max(1, counts.data.sum())
    word_cells = sums_by(trained.cells, uses, trained.lattice.cells).astype(int)
    cell_words: dict[int, str] = {}
    for word in np.lexsort((-uses, -word_cells[trained.cells])).tolist():
        if uses[word]:
            cell_words.setdefault(
                int(trained.cells[word]), vocabulary.words[model.mapped_terms[word]]
            )
    vector = model.index.queries([text])[0].point
    return Explanation(
        [stem_of(term) for term in vocabulary.terms_in(text) if term in vocabulary.numbers],
        word_cells,
        cell_words,
        frequencies,
        fitted_theta(frequencies) if len(frequencies) else 0,
        vector,
        np.sqrt(squared_norms(model.row_map.codebook - vector)),
        ZipfTest.of(model.row_map, vector) if model.settings.on_distributions else None,
    )
