"""How a selection on one map lights the other."""

import numpy as np

from somviewer.model.index import Query
from somviewer.model.model import Model
from somviewer.text.folding import folded
from somviewer.util.arrays import Floats, Ints, sums_by


def word_cells_of_rows(model: Model, rows: Ints) -> Floats:
    """How much each word cell's words set these rows apart."""
    places = np.searchsorted(model.encoder.latent.terms, model.mapped_terms)
    scores = np.maximum(model.index.salience.scores(rows)[places], 0)
    return sums_by(model.word_map.cells, scores, model.word_map.lattice.cells)


def word_cells_of_query(model: Model, query: Query) -> Floats:
    _, asked, mapped = np.intersect1d(query.terms, model.mapped_terms, return_indices=True)
    weights = query.uses[asked] * model.index.rarity[query.terms[asked]]
    return sums_by(model.word_map.cells[mapped], weights, model.word_map.lattice.cells)


def document_cells_of_words(model: Model, words: Ints) -> Floats:
    """How much each document cell's documents use these items of the word map."""
    trained = model.row_map
    scores = model.index.bm25(model.mapped_terms[words], np.ones(len(words), np.float32))
    return sums_by(trained.counted_cells, scores, trained.lattice.cells) / (trained.counts + 1)


def words_like(model: Model, typed: str) -> Ints:
    """Of the word map: these words in any of their forms, or else those that start so."""
    vocabulary, start = model.encoder.vocabulary, folded(typed.strip())
    words = vocabulary.analyser.split(typed)
    terms = [term for word in words for term in vocabulary.close_forms_of(word)]
    found = np.isin(model.mapped_terms, terms)
    if len(start) > 1 and not found.any():
        found = np.array([folded(word).startswith(start) for word in model.words], bool)
    return np.flatnonzero(found & (model.word_map.cells >= 0))
