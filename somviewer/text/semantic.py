"""Meanings from a sentence model, blended with the latent vectors of the collection's own words."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from somviewer.documents import ASIDES_FOLLOW
from somviewer.progress import Progress
from somviewer.text import sentence_model
from somviewer.text.boundaries import sentences
from somviewer.text.counts import Counts
from somviewer.text.languages import stop_words
from somviewer.text.latent import centred, common_part
from somviewer.text.term_stats import TermStats
from somviewer.text.vocabulary import Vocabulary
from somviewer.util.arrays import Floats, unit_rows
from somviewer.util.linalg import main_axes

_COMPONENTS = 128
# The meanings' share by a typical row's distinct terms; from the `themes` benchmark.
_TERMS, _SHARES = (10, 50, 120), (0.85, 0.35, 0.08)
_FOREIGN_SHARE = 0.05  # in a language that the model cannot read


@dataclass(frozen=True)
class Semantic:
    model: str  # with its revision
    centre: Floats
    axes: Floats
    share: float  # of the squared length; the latent vector has the rest

    @classmethod
    def fit(cls, meanings: Floats, stats: TermStats, rng: np.random.Generator) -> "Semantic":
        model, centre = stats.settings.model, common_part(meanings)
        share = float(np.interp(np.log(stats.typical_terms), np.log(_TERMS), _SHARES))
        return cls(
            sentence_model.with_revision(model),
            centre,
            main_axes(centred(meanings, centre), _COMPONENTS, rng)[0],
            share if _reads(model, stats.tokens.vocabulary) else _FOREIGN_SHARE,
        )

    def blend(self, latent: Floats, meanings: Floats) -> Floats:
        reduced = unit_rows(centred(meanings, self.centre) @ self.axes)
        return unit_rows(np.hstack([latent * (1 - self.share) ** 0.5, reduced * self.share**0.5]))


def embed(
    model: str, texts: Sequence[str], counts: Counts, vocabulary: Vocabulary, progress: Progress
) -> Floats:
    """Of each text without its boilerplate. Zero where neither we nor the model know a word."""
    encoder, own = sentence_model.load(model), counts.own
    kept = [text.partition(ASIDES_FOLLOW)[0].strip() or text for text in texts]
    for row in np.flatnonzero(np.diff(counts.repeated.indptr)).tolist():
        progress.check()
        terms = {
            vocabulary.terms[term] for term in own.indices[own.indptr[row] : own.indptr[row + 1]]
        }
        kept[row] = (
            " ".join(p for p in sentences(kept[row]) if _is_own(p, terms, vocabulary)) or kept[row]
        )
    usable = counts.has_words
    for row in np.flatnonzero(~usable).tolist():
        words = vocabulary.analyser.spelled(vocabulary.analyser.split(kept[row][:1000]))
        stems = vocabulary.analyser.terms(words)
        usable[row] = any(
            stem and encoder.knows(word) for word, stem in zip(words, stems, strict=True)
        )
    meanings = encoder.embed(
        [text if use else "" for text, use in zip(kept, usable, strict=True)], progress
    )
    return np.asarray(meanings * usable[:, None], np.float32)


def _reads(model: str, vocabulary: Vocabulary) -> bool:
    """A model has a token for most of the commonest words of a language that it was taught."""
    words = stop_words(vocabulary.analyser.languages[0]) or vocabulary.words[:100]
    return 2 * sum(map(sentence_model.load(model).knows, words)) > len(words)


def _is_own(passage: str, own_terms: set[str], vocabulary: Vocabulary) -> bool:
    terms = vocabulary.terms_in(passage)
    return 2 * sum(term in own_terms for term in terms) >= len(terms)
