"""How any text becomes numbers."""

from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from somviewer.model.measurements import Measurements
from somviewer.model.neighbours import Vectors
from somviewer.model.regions import gathered
from somviewer.model.smoothing import Smoothing
from somviewer.progress import Progress
from somviewer.settings import Settings
from somviewer.text.histograms import Histogram
from somviewer.text.latent import Latent
from somviewer.text.semantic import Semantic, embed
from somviewer.text.term_stats import TermStats
from somviewer.text.vocabulary import Counts, Texts, Vocabulary
from somviewer.util.arrays import Floats, Ints, Lookup, round_to_fixed_point
from somviewer.util.parallel import chunks, runner

_ROWS_AT_ONCE = 4096


@dataclass(frozen=True, eq=False)
class Encoder:
    settings: Settings
    vocabulary: Vocabulary
    latent: Latent
    smoothing: Smoothing
    semantic: Semantic | None = None  # if a sentence model's meanings are blended in
    histogram: Histogram | None = None  # how texts reach the map, unless by their embeddings
    themes: Floats | None = None  # the centres that the map's points are drawn towards
    measurements: Measurements | None = None  # if a table's numbers are mapped, and not its words

    @classmethod
    def fit(cls, texts: Texts, stats: TermStats, progress: Progress) -> tuple["Encoder", Floats]:
        """With the embeddings of those texts."""
        settings, counts = stats.settings, stats.counts
        rng = np.random.default_rng(0)  # the seed lays the map out, but leaves the themes alone
        smoothing = Smoothing.for_texts(stats.typical_terms, settings.features == "semantic")
        latent = Latent.fit(stats, rng, progress)
        encoder = cls(settings, stats.tokens.vocabulary, latent, smoothing)
        meanings = encoder._meanings(texts, counts, progress)
        if meanings is not None:
            usable = meanings * counts.has_words[:, None]
            encoder = replace(encoder, semantic=Semantic.fit(usable, stats, rng))
        return encoder, encoder._embeddings(counts, meanings, progress)

    def encode(
        self, texts: Texts, progress: Progress, languages: Ints | None = None
    ) -> tuple[Counts, Floats]:
        counts = self.vocabulary.count(texts, languages)
        return counts, self._embeddings(counts, self._meanings(texts, counts, progress), progress)

    def vectors(self, counts: Lookup[Counts], embeddings: Lookup[Floats]) -> Vectors:
        return Vectors(
            embeddings,
            lambda rows: self.latent.weighted(counts[rows].own),
            self.smoothing.word_share,
            self.smoothing.is_for_short,
        )

    def gathered(self, points: Floats) -> Floats:
        return points if self.themes is None else gathered(points, self.themes)

    def knowing(self, texts: Texts, progress: Progress) -> tuple["Encoder", Ints]:
        """With these texts' words, which can then be found but shape nothing; their languages."""
        vocabulary, languages = self.vocabulary.extended(texts, detects(self.settings), progress)
        histogram = self.histogram and self.histogram.widened(len(vocabulary.terms))
        return replace(self, vocabulary=vocabulary, histogram=histogram), languages

    @property
    def width(self) -> int:
        """Of an embedding."""
        return sum(part.axes.shape[1] for part in (self.latent, self.semantic) if part)

    @property
    def languages(self) -> tuple[str, ...]:
        return self.vocabulary.analyser.languages

    @property
    def language(self) -> str | None:
        """If there is only one."""
        return self.languages[0] if len(self.languages) == 1 else None

    def _meanings(self, texts: Texts, counts: Counts, progress: Progress) -> Floats | None:
        if self.settings.features != "semantic":
            return None
        progress.begin("Reading for meaning", len(texts))
        unread, blocks = iter(texts), []
        for part in chunks(len(texts), _ROWS_AT_ONCE):
            some = list(islice(unread, _ROWS_AT_ONCE))
            blocks.append(embed(self.settings.model, some, counts[part], self.vocabulary, progress))
        return np.vstack(blocks)

    def _embeddings(self, counts: Counts, meanings: Floats | None, progress: Progress) -> Floats:
        rows = counts.every.shape[0]
        progress.begin("Projecting documents", rows)
        embeddings = np.empty((rows, self.latent.axes.shape[1]), np.float32)
        parts = chunks(rows, _ROWS_AT_ONCE)
        blocks = runner().map(_projected, (counts[part] for part in parts), shared=self.latent)
        for part, block in zip(parts, blocks, strict=True):
            embeddings[part] = block
            progress.advance(len(block))
        if self.semantic and meanings is not None:
            return round_to_fixed_point(self.semantic.blend(embeddings, meanings))
        return embeddings


def detects(settings: Settings) -> bool:
    """Whether each text is read in its own language."""
    return settings.language is None and settings.features != "numbers"


def _projected(counts: Counts, latent: Latent) -> Floats:
    return round_to_fixed_point(latent.encode(counts.own))
