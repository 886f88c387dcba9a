"""The kinds of features: what each one trains the word map and the document map on."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from somviewer.arrays import Floats, Ints
from somviewer.text.contexts import average_contexts
from somviewer.text.histograms import Histogram
from somviewer.text.latent import Latent
from somviewer.text.usage import Usage


@dataclass(frozen=True)
class Kind:
    word_vectors: Callable[[Usage, Latent, np.random.Generator], Floats]
    # From each mapped word's cell and the number of cells. None: documents use the latent space.
    histogram: Callable[[Usage, Ints, int], Histogram | None]


def _latent_words(usage: Usage, latent: Latent, _: np.random.Generator) -> Floats:
    return latent.word_vectors(usage.mapped)


KINDS = {
    "latent": Kind(_latent_words, lambda *_: None),
    "semantic": Kind(_latent_words, lambda *_: None),
    "categories": Kind(lambda usage, _, rng: average_contexts(usage, rng), Histogram.of_categories),
    "stems": Kind(_latent_words, lambda usage, *_: Histogram.of_stems(usage)),
}
