"""Text to maps: documents, terms, word map, document vectors, document map, regions."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from somviewer import regions
from somviewer.arrays import Ints, Matrix, squared_norms
from somviewer.documents import Collection
from somviewer.errors import SomviewerError
from somviewer.model import Model, Vectors
from somviewer.parallel import serial_blas
from somviewer.progress import Progress
from somviewer.settings import Settings, size_for
from somviewer.som import Lattice, Snapshot, TrainedMap
from somviewer.som.matching import best_matches
from somviewer.som.spaces import space_for
from somviewer.som.training import train
from somviewer.text.contexts import context_distributions
from somviewer.text.features import KINDS
from somviewer.text.latent import Latent
from somviewer.text.usage import Usage
from somviewer.text.vocabulary import Reading


@dataclass(frozen=True)
class Draft:
    """A map in training, as `Progress.preview` receives it."""

    snapshot: Snapshot
    vectors: Vectors | None  # None while it is the word map that trains

    def document_map(self) -> TrainedMap:
        """All documents placed on the map as it stands."""
        assert self.vectors is not None
        with serial_blas():
            return _placed(self.snapshot, self.vectors.points, self.vectors.placeable)


@serial_blas()
def build(collection: Collection, settings: Settings, progress: Progress) -> Model:
    rng = np.random.default_rng(settings.seed)
    reading = Reading.of(_texts_to_map(collection, settings), progress)
    if not reading.vocabulary.terms:
        raise SomviewerError(
            f"No document in {collection.name} has a usable word: they are empty, or hold only "
            "punctuation and words such as 'the'."
        )
    counts = reading.counts(progress)
    usage = Usage(reading, counts.own)
    latent = Latent.fit(usage, rng, progress)
    kind = KINDS[settings.feature_kind]

    progress.begin("Training the word map", settings.epochs)
    zipf = settings.algorithm == "zipf"
    words = context_distributions(usage) if zipf else kind.word_vectors(usage, latent, rng)
    word_map = _fit(
        space_for(settings.algorithm).points(words),
        np.arange(len(usage.mapped)),
        Lattice(*(settings.word_size or size_for(len(usage.mapped), 3))),
        settings,
        progress,
        lambda snapshot: Draft(snapshot, None),
    )

    progress.begin("Training the document map", settings.epochs)
    histogram = kind.histogram(usage, word_map.cells, word_map.lattice.cells)
    topics = latent.encode(counts.own)
    vectors = Vectors(collection, settings, reading.vocabulary, counts, latent, topics, histogram)
    document_map = _fit(
        vectors.points,
        vectors.placeable,
        Lattice(*(settings.size or size_for(len(vectors.placeable), 6))),
        settings,
        progress,
        lambda snapshot: Draft(snapshot, vectors),
    )

    progress.begin("Naming regions")
    of_cell = regions.divide(document_map, progress.check)
    groups = np.append(of_cell, -1)[document_map.cells]
    salience = vectors.salience
    scores = np.array([salience.scores(np.flatnonzero(groups == g)) for g in np.unique(of_cell)])
    weights = scores.max(0)[np.searchsorted(latent.terms, usage.mapped)]
    named = regions.Regions(of_cell, salience.names(scores))
    return Model(vectors, usage.mapped, word_map, weights, document_map, named)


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
    for snapshot in train(shown, lattice, settings, progress.check):
        progress.preview(draft(snapshot))
        progress.advance(len(snapshot.curve) > 1)
    return _placed(snapshot, points, items, training)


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
