"""How any text becomes numbers."""

from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from somviewer.model.measurements import Measurements
from somviewer.model.neighbours import Vectors
from somviewer.model.regions.dividing import Points, gathered
from somviewer.model.smoothing import Smoothing
from somviewer.progress import Progress
from somviewer.settings import Settings
from somviewer.store.scratch import Scratch, allocate
from somviewer.text.counts import AllCounts, Counts
from somviewer.text.histograms import Histogram
from somviewer.text.latent import Latent
from somviewer.text.semantic import Semantic, embed
from somviewer.text.term_stats import TermStats
from somviewer.text.vocabulary import Texts, Vocabulary
from somviewer.util.arrays import Flags, Floats, Ints, Lookup, every_nth, round_to_fixed_point
from somviewer.util.parallel import chunks, runner

_ROWS_AT_ONCE, _ENOUGH_MEANINGS = 4096, 50_000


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
    def fit(
        cls, texts: Texts, stats: TermStats, are_lists: Flags, progress: Progress
    ) -> tuple["Encoder", Scratch]:
        """With the embeddings of those texts."""
        settings, counts = stats.settings, stats.counts
        rng = np.random.default_rng(0)  # the seed lays the map out, but leaves the themes alone
        smoothing = Smoothing.for_texts(stats.typical_terms, settings.features == "semantic")
        latent = Latent.fit(stats, rng, progress)
        encoder = cls(settings, stats.tokens.vocabulary, latent, smoothing)
        meanings = encoder._meanings(texts, counts, progress)
        if meanings is not None:
            some = every_nth(len(texts), _ENOUGH_MEANINGS)
            usable = meanings[some] * counts.has_words[some, None]
            encoder = replace(encoder, semantic=Semantic.fit(usable, stats, rng))
        return encoder, encoder._embeddings(counts, meanings, are_lists, progress)

    def encode(
        self,
        texts: Texts,
        progress: Progress,
        languages: Ints | None = None,
        are_lists: Flags | None = None,
    ) -> tuple[AllCounts, Scratch]:
        counts = self.vocabulary.count(texts, languages)
        meanings = self._meanings(texts, counts, progress)
        return counts, self._embeddings(counts, meanings, are_lists, progress)

    def vectors(self, counts: Lookup[Counts], embeddings: Lookup[Floats]) -> Vectors:
        return Vectors(
            embeddings,
            lambda rows: self.latent.weighted(counts[rows].own),
            self.smoothing.word_share,
            self.smoothing.is_for_short,
        )

    def gathered(self, points: Points) -> Points:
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

    def _meanings(self, texts: Texts, counts: AllCounts, progress: Progress) -> Scratch | None:
        if self.settings.features != "semantic":
            return None
        progress.begin("Reading for meaning", len(texts))
        unread, meanings = iter(texts), None
        model = self.semantic.model if self.semantic else self.settings.model
        for part in chunks(len(texts), _ROWS_AT_ONCE):
            some = list(islice(unread, _ROWS_AT_ONCE))
            block = embed(model, some, counts[part], self.vocabulary, progress)
            if meanings is None:
                meanings = allocate((len(texts), block.shape[1]), np.float32)
            meanings[part] = block
        return meanings

    def _embeddings(
        self,
        counts: AllCounts,
        meanings: Scratch | None,
        are_lists: Flags | None,
        progress: Progress,
    ) -> Scratch:
        """Where it is known which rows are lists, those and the rows without a word get none."""
        rows = counts.shape[0]
        progress.begin("Projecting documents", rows)
        embeddings = allocate((rows, self.width), np.float32)
        are_void = np.zeros(rows, bool) if are_lists is None else are_lists | ~counts.has_words
        parts = chunks(rows, _ROWS_AT_ONCE)
        blocks = runner().map(_projected, (counts[part] for part in parts), shared=self.latent)
        for part, block in zip(parts, blocks, strict=True):
            if self.semantic and meanings is not None:
                block = round_to_fixed_point(self.semantic.blend(block, meanings[part]))
            embeddings[part] = np.where(are_void[part, None], 0, block)
            progress.advance(len(block))
        return embeddings


def detects(settings: Settings) -> bool:
    """Whether each text is read in its own language."""
    return settings.language is None and settings.features != "numbers"


def _projected(counts: Counts, latent: Latent) -> Floats:
    return round_to_fixed_point(latent.encode(counts.own))
