"""Text to maps: documents, terms, word map, document vectors, document map, regions."""

import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from somviewer.corpus.groups import by_label
from somviewer.documents import Collection
from somviewer.errors import SomviewerError
from somviewer.model.model import Bulk, Model, Vectors
from somviewer.model.neighbours import Neighbours
from somviewer.progress import Progress
from somviewer.settings import Settings, size_for
from somviewer.som import Lattice, Snapshot, TrainedMap
from somviewer.som.matching import best_matches
from somviewer.som.spaces import space_for
from somviewer.som.trained import Frame
from somviewer.som.training import train
from somviewer.text import languages, sentence_model
from somviewer.text.analyser import Analyser
from somviewer.text.contexts import context_distributions
from somviewer.text.features import KINDS
from somviewer.text.latent import Latent
from somviewer.text.semantic import Semantic, embed
from somviewer.text.term_stats import TermStats
from somviewer.text.vocabulary import Counts, TokenStream
from somviewer.util.arrays import Floats, Ints, Matrix, squared_norms
from somviewer.util.parallel import chunks, runner, serial_blas

_MOST_REGIONS = 20
_PROJECTED_AT_ONCE = 4096
_MOST_FRAMES = 100


@dataclass(frozen=True, eq=False)
class Draft:
    """A map in training, as `Progress.preview` receives it."""

    snapshot: Snapshot
    vectors: Vectors | None  # None while it is the word map that trains

    def document_map(self) -> TrainedMap:
        """All documents placed on the map as it stands."""
        assert self.vectors is not None
        with serial_blas():
            return _placed(self.snapshot, self.vectors.points, self.vectors.placeable)


@dataclass(frozen=True)
class Prepared:
    """A collection, read and counted. Any algorithm can train on it."""

    vectors: Vectors
    stats: TermStats

    def with_algorithm(self, algorithm: str) -> "Prepared":
        settings = self.stats.settings.with_algorithm(algorithm)
        return Prepared(
            replace(self.vectors, settings=settings), replace(self.stats, settings=settings)
        )


def build(collection: Collection, settings: Settings, progress: Progress) -> Model:
    return train_maps(prepare(collection, settings, progress), progress)


@serial_blas()
def prepare(collection: Collection, settings: Settings, progress: Progress) -> Prepared:
    if settings.group_by_label:
        collection = by_label(collection, settings.seed)
    if settings.split is None:
        has_split = settings.own_split and any(
            item.split == "train" for item in collection.documents
        )
        settings = replace(settings, split="train" if has_split else "all")
    if settings.features == "semantic":
        if Path(settings.model).is_dir():
            settings = replace(settings, model=str(Path(settings.model).resolve()))
        sentence_model.load(settings.model, download=progress)
    texts = _texts_to_map(collection, settings)
    progress.begin("Finding the language")
    language = settings.language or languages.detect(texts)
    tokens = TokenStream.of(
        texts,
        Analyser(language, settings.stop_words, settings.porter_without_numbers),
        progress,
        settings.find_boilerplate,
    )
    if not tokens.vocabulary.terms:
        raise SomviewerError(
            f"No document in {collection.name} has a usable word: they are empty, or hold only "
            "punctuation and words such as 'the'."
        )
    counts = tokens.counts(progress)
    stats, rng = TermStats(tokens, counts, settings), np.random.default_rng(settings.seed)
    latent = Latent.fit(stats, rng, progress)
    progress.begin("Projecting documents", len(texts))
    topics = np.empty((len(texts), latent.axes.shape[1]), np.float32)
    for wave in chunks(len(texts), 16 * _PROJECTED_AT_ONCE):  # so the counts are never copied whole
        parts = [
            counts[wave.start + part.start : wave.start + part.stop]
            for part in chunks(wave.stop - wave.start, _PROJECTED_AT_ONCE)
        ]
        topics[wave] = np.vstack(list(runner().map(_project, parts, shared=latent)))
        progress.advance(wave.stop - wave.start)
    semantic = None
    if settings.features == "semantic":
        progress.begin("Reading for meaning", len(texts))
        meanings = embed(settings.model, texts, counts, tokens.vocabulary, progress)
        meanings *= (np.diff(counts.every.indptr) > 0)[:, None]
        semantic = Semantic.fit(settings.model, meanings, rng)
        topics = semantic.blend(topics, meanings)
    bulk = Bulk(counts, topics, Neighbours.find(topics, settings.seed, progress))
    return Prepared(
        Vectors(collection, settings, tokens.vocabulary, latent, semantic, lambda: bulk), stats
    )


@serial_blas()
def train_maps(prepared: Prepared, progress: Progress) -> Model:
    stats, latent, settings = prepared.stats, prepared.vectors.latent, prepared.stats.settings
    kind, rng = KINDS[settings.feature_kind], np.random.default_rng(settings.seed)

    progress.begin("Training the word map", settings.epochs)
    zipf = settings.on_distributions
    words = context_distributions(stats) if zipf else kind.word_vectors(stats, latent, rng)
    word_map = _fit(
        space_for(settings.algorithm).points(words),
        np.arange(len(stats.mapped)),
        Lattice(*(settings.word_size or size_for(len(stats.mapped), 3))),
        settings,
        progress,
        lambda snapshot: Draft(snapshot, None),
    )

    progress.begin("Training the document map", settings.epochs)
    histogram = kind.histogram(stats, word_map.cells, word_map.lattice.cells)
    vectors = replace(prepared.vectors, histogram=histogram)
    document_map = _fit(
        vectors.points,
        vectors.placeable,
        Lattice(*(settings.size or size_for(len(vectors.placeable), 6))),
        settings,
        progress,
        lambda snapshot: Draft(snapshot, vectors),
    )

    progress.begin("Naming regions")
    count = min(_MOST_REGIONS, round(document_map.lattice.cells**0.5))
    regions, weights = vectors.regions(document_map, count, progress.check)
    weights = weights[np.searchsorted(latent.terms, stats.mapped)]
    return Model(vectors, stats.mapped, word_map, weights, document_map, regions)


def _project(counts: Counts, latent: Latent) -> Floats:
    return latent.encode(counts.own)


def _texts_to_map(collection: Collection, settings: Settings) -> list[str]:
    documents = collection.documents
    if settings.split == "all":
        return [document.content for document in documents]
    if not any(document.split == "train" for document in documents):
        raise SomviewerError(
            f"{collection.name} marks no document as 'train'. "
            "Give it a column called 'split', or map all documents."
        )
    return [document.content if document.split == "train" else "" for document in documents]


def _fit(
    points: Matrix,
    items: Ints,
    lattice: Lattice,
    settings: Settings,
    progress: Progress,
    draft: Callable[[Snapshot], Draft],
) -> TrainedMap:
    """Train and place `items`. One whose words are all too rare for a vector trains nothing."""
    training = np.flatnonzero(squared_norms(points))
    shown = points if len(training) == points.shape[0] else points[training]
    frames, seconds, stride = [], 0.0, -(-settings.epochs // _MOST_FRAMES)
    resumed = time.perf_counter()
    for epoch, snapshot in enumerate(train(shown, lattice, settings, progress.check)):
        seconds += time.perf_counter() - resumed
        if epoch % stride == 0 or epoch == settings.epochs:
            frames.append(Frame(epoch, snapshot.lattice, snapshot.counts))
        progress.preview(draft(snapshot))
        progress.advance(epoch > 0)
        resumed = time.perf_counter()
    trained = _placed(snapshot, points, items, training)
    return replace(trained, seconds=seconds, replay=tuple(frames))


def _placed(
    snapshot: Snapshot, points: Matrix, items: Ints, matched: Ints | None = None
) -> TrainedMap:
    """`matched` names the rows that the snapshot has matched already."""
    cells = np.full(points.shape[0], -1, np.int32)
    errors = np.zeros(points.shape[0], np.float32)
    if matched is not None:
        cells[matched], errors[matched] = snapshot.matches.winners, snapshot.matches.errors
    rest = items[cells[items] < 0]
    matches = best_matches(points[rest], snapshot.codebook)
    cells[rest], errors[rest] = matches.winners, matches.errors
    return TrainedMap(
        snapshot.lattice,
        snapshot.codebook,
        cells,
        np.sqrt(errors),
        snapshot.curve,
        snapshot.topographic_error,
    )
