"""The kinds of features: what each one trains the word map and the document map on."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from somviewer.text.contexts import word_contexts
from somviewer.text.histograms import Histogram
from somviewer.text.latent import Latent
from somviewer.text.term_stats import TermStats
from somviewer.util.arrays import Floats, Ints


@dataclass(frozen=True)
class Kind:
    word_vectors: Callable[[TermStats, Latent, np.random.Generator], Floats]
    # From each mapped word's cell and the number of cells. None: documents use their embeddings.
    histogram: Callable[[TermStats, Ints, int], Histogram | None]


def _latent_words(stats: TermStats, latent: Latent, _: np.random.Generator) -> Floats:
    return latent.word_vectors(stats.mapped)


KINDS = {
    "latent": Kind(_latent_words, lambda *_: None),
    "semantic": Kind(_latent_words, lambda *_: None),
    "numbers": Kind(_latent_words, lambda *_: None),
    "categories": Kind(lambda stats, _, rng: word_contexts(stats, rng), Histogram.of_categories),
    "stems": Kind(_latent_words, lambda stats, *_: Histogram.of_stems(stats)),
}
