"""A prepared collection to a model: the word map, the document map and the regions."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import csr_array

from somviewer.corpus.collection import Collection
from somviewer.errors import SomviewerError
from somviewer.model import regions
from somviewer.model.extend import with_copies
from somviewer.model.index import Index
from somviewer.model.model import Model
from somviewer.model.passages import Passages
from somviewer.model.prepare import Prepared, meanings_would_help, prepare
from somviewer.progress import Progress
from somviewer.settings import Settings, size_for
from somviewer.som import Lattice, Snapshot, TrainedMap
from somviewer.som.matching import best_matches
from somviewer.som.spaces import space_for
from somviewer.som.training import train
from somviewer.text.contexts import context_distributions
from somviewer.text.features import KINDS
from somviewer.util.arrays import (
    Ints,
    Lookup,
    Matrix,
    chosen_from,
    members_of,
    squared_norms,
)
from somviewer.util.parallel import by_block, serial_blas

__all__ = ["Draft", "Prepared", "Watch", "build", "meanings_would_help", "prepare", "train_maps"]

_MOST_REGIONS = 16  # unless more are asked for
_CELLS_PER_REGION = 8  # at least; fewer would often hold two themes
_MOST_FRAMES = 100
_MOST_REPLAYED = 130_000  # values of a codebook
_TRIES = 4  # sizes of the map, until enough of its cells are in use


@dataclass(frozen=True, eq=False)
class Draft:
    """The maps while they train: first the word map, and then the map of the index's rows."""

    words: Snapshot
    rows: Snapshot | None = None
    index: Index | None = None

    @serial_blas()
    def row_map(self) -> TrainedMap:
        """All rows placed on the map as it stands."""
        assert self.rows and self.index
        trained = _placed(self.rows, self.index.points, self.index.rows.placeable)
        return with_copies(trained, self.index)


Watch = Callable[[Draft], None]


def build(
    collection: Collection,
    settings: Settings,
    progress: Progress,
    watch: Watch = lambda _: None,
    passages: Passages | None = None,
) -> Model:
    """`passages` are the ones to map, if not all that the documents would be cut into."""
    return train_maps(prepare(collection, settings, progress, passages), progress, watch)


@serial_blas()
def train_maps(prepared: Prepared, progress: Progress, watch: Watch = lambda _: None) -> Model:
    stats, encoder = prepared.stats, prepared.index.encoder
    settings, latent = stats.settings, encoder.latent
    kind, rng = KINDS[settings.feature_kind], np.random.default_rng(settings.seed)

    progress.begin("Training the word map", settings.epochs)
    if settings.on_distributions:
        words: Matrix = context_distributions(stats)
    else:
        words = kind.word_vectors(stats, latent, rng)
    word_map, last = _fit(
        space_for(settings.algorithm).points(words),
        np.arange(len(stats.mapped)),
        np.arange(len(stats.mapped)),
        Lattice(*(settings.word_size or size_for(len(stats.mapped), 3)), settings.lattice),
        settings,
        progress,
        lambda snapshot: watch(Draft(snapshot)),
    )

    progress.begin("Training the document map", settings.epochs)
    histogram = kind.histogram(stats, word_map.cells, word_map.lattice.cells)
    index = replace(prepared.index, encoder=replace(encoder, histogram=histogram))
    lattice = _lattice(settings, len(stats.rows))
    count = settings.regions or min(_MOST_REGIONS, round(0.7 * lattice.cells**0.5))
    index.prepare_points(progress)
    centres = regions.find_themes(
        index.points, stats.rows, count, progress.check, not encoder.measurements
    )
    if not (histogram or encoder.measurements):
        index = index.with_themes(centres)
    for _ in range(_TRIES):
        row_map, _ = _fit(
            index.points,
            index.rows.placeable,
            stats.rows,
            lattice,
            settings,
            progress,
            lambda snapshot: watch(Draft(last, snapshot, index)),
        )
        row_map = with_copies(row_map, index)
        if np.count_nonzero(row_map.counts) >= (settings.regions or 1):
            break
        size = size_for(1, 1, max(2 * lattice.cells, 4 * (settings.regions or 1)))
        lattice = Lattice(*size, settings.lattice)
        progress.begin("Training a larger document map", settings.epochs)
    else:
        raise SomviewerError(
            f"The documents of {index.collection.name} are too few or too alike for "
            f"{settings.regions:,} regions: they fill {np.count_nonzero(row_map.counts):,} cells."
        )

    progress.begin("Naming regions")
    of_cell = regions.divide(row_map, index.points, centres, count, progress.check)
    of_row = np.append(of_cell, -1)[row_map.counted_cells]
    descriptions, weights = [], np.zeros(1, np.float32)
    for rows in members_of(of_row, of_cell.max() + 1):
        progress.check()
        descriptions.append(index.namer.describe(rows))
        weights = np.maximum(weights, index.salience.scores(rows))
    return Model(
        index=replace(index),  # without the points, which are large and seldom needed again
        mapped_terms=stats.mapped,
        word_map=word_map,
        word_weights=weights[np.searchsorted(latent.terms, stats.mapped)],
        row_map=row_map,
        regions=regions.Regions(of_cell, descriptions),
        capitals=index.namer.capitals(),
    )


def _lattice(settings: Settings, rows: int) -> Lattice:
    """A size that was asked for only grows if it cannot hold the regions."""
    regions = settings.regions or 1
    if settings.size and math.prod(settings.size) >= regions:
        return Lattice(*settings.size, settings.lattice)
    size = size_for(rows, 6, _CELLS_PER_REGION * regions if settings.regions else 0)
    return Lattice(*size, settings.lattice)


def _fit(
    points: Lookup[Matrix],
    items: Ints,
    teachers: Ints,
    lattice: Lattice,
    settings: Settings,
    progress: Progress,
    watch: Callable[[Snapshot], None],
) -> tuple[TrainedMap, Snapshot]:
    """Train on `teachers`, but those too rare in their words for a vector, and place `items`."""
    training = teachers[by_block(squared_norms, points)[teachers] > 0]
    shown = points if len(training) == points.shape[0] else _some(points, training)
    frames, seconds, stride = [], 0.0, -(-settings.epochs // _MOST_FRAMES)
    resumed = time.perf_counter()
    snapshots = train(shown, lattice, settings, progress.check)
    for epoch in range(settings.epochs + 1):
        snapshot = next(snapshots)
        seconds += time.perf_counter() - resumed
        if epoch % stride == 0 or epoch == settings.epochs:
            is_small = lattice.cells * shown.shape[1] <= _MOST_REPLAYED
            frames.append(snapshot.frame if is_small else replace(snapshot.frame, codebook=None))
        watch(snapshot)
        progress.advance(min(epoch, 1))
        if epoch < settings.epochs:
            del snapshot  # its codebook may be large
        resumed = time.perf_counter()
    trained = _placed(snapshot, points, items, training)
    return replace(trained, seconds=seconds, replay=tuple(frames)), snapshot


def _some(points: Lookup[Matrix], rows: Ints) -> Lookup[Matrix]:
    """Rules read them many times, so those in memory are copied once."""
    return points[rows] if isinstance(points, np.ndarray | csr_array) else chosen_from(points, rows)


def _placed(
    snapshot: Snapshot, points: Lookup[Matrix], items: Ints, matched: Ints | None = None
) -> TrainedMap:
    """`matched` names the rows that the snapshot has matched already."""
    cells = np.full(points.shape[0], -1, np.int32)
    errors = np.zeros(points.shape[0], np.float32)
    if matched is not None:
        cells[matched], errors[matched] = snapshot.matches.winners, snapshot.matches.errors
    rest = items[cells[items] < 0]
    matches = best_matches(chosen_from(points, rest), snapshot.codebook)
    cells[rest], errors[rest] = matches.winners, matches.errors
    return TrainedMap(
        snapshot.lattice,
        snapshot.codebook,
        cells,
        np.sqrt(errors),
        snapshot.curve,
        snapshot.topographic_error,
    )
