"""A trained map after its collection has been revised. No neuron and no unchanged row moves."""

from dataclasses import replace

import numpy as np

from somviewer.corpus.revision import Revision
from somviewer.errors import SomviewerError
from somviewer.model.index import Index
from somviewer.model.model import Model
from somviewer.model.novelty import fit_nowhere
from somviewer.model.passages import Passages, RowTexts
from somviewer.model.rows import Rows
from somviewer.progress import Progress
from somviewer.som.matching import best_matches
from somviewer.text.vocabulary import Counts
from somviewer.util.arrays import Ints
from somviewer.util.parallel import serial_blas


@serial_blas()
def revised(model: Model, revision: Revision, progress: Progress) -> Model:
    """New and reworded documents are placed, and their words become searchable."""
    collection, kept = revision.collection, revision.kept
    placed = np.concatenate([revision.reworded, revision.added])
    if not len(placed) and len(kept) == len(model.documents):
        return replace(model, index=replace(model.index, collection=collection))

    # The new rows are appended, and then all are put in their documents' order.
    grown = _appended(model, revision, placed, progress) if len(placed) else model
    order = np.concatenate([kept, revision.added])
    order[placed] = len(model.documents) + np.arange(len(placed))
    old, row_map = grown.index.rows, grown.row_map
    chosen = old.passages.rows_of(order)
    if not old.distinct_terms[chosen].any():
        raise SomviewerError("That would leave no document on the map.")
    if len(chosen) == len(old) and not len(revision.reworded):
        rows = old
    else:
        progress.begin("Updating the map")
        rows = Rows(
            passages=old.passages.take(order),
            counts=old.counts[:][chosen],
            distinct_terms=old.distinct_terms[chosen],
            embeddings=old.embeddings[:][chosen],
            neighbours=old.neighbours.take(chosen),
        )
    places = np.full(len(old), -1)
    places[chosen] = np.arange(len(chosen))
    typical = [[int(row) for row in places[own] if row >= 0] for own in model.regions.typical]
    added = np.concatenate([np.flatnonzero(np.isin(kept, model.added)), revision.added])
    novel = np.flatnonzero(np.isin(kept, model.novel))
    return replace(
        model,
        index=Index(collection, grown.encoder, lambda: rows),
        row_map=replace(row_map, cells=row_map.cells[chosen], distances=row_map.distances[chosen]),
        regions=replace(model.regions, typical=typical),
        added=added,
        novel=np.concatenate([novel, _novel(rows, added, revision.added, progress)]),
    )


def _appended(model: Model, revision: Revision, placed: Ints, progress: Progress) -> Model:
    """Its rows and their cells are right, but its collection is still the old one."""
    documents, old = revision.collection.documents.take(placed), model.index.rows
    mapped = None
    if model.settings.split == "train":
        mapped = np.array(list(documents.column("split"))) == "train"
    texts = RowTexts(documents, Passages.of(documents, model.settings.unit, progress), mapped)
    encoder = model.encoder.knowing(texts, progress)
    counts, embeddings = encoder.encode(texts, progress)
    usable = counts.has_words & ~texts.passages.are_lists
    embeddings[~usable] = 0
    points = replace(model.index, encoder=encoder).points_of(counts, embeddings)
    matches = best_matches(points, model.row_map.codebook, check=progress.check)
    progress.begin("Linking similar documents", len(texts))
    passages = old.passages.followed_by(texts.passages)
    all_embeddings = np.vstack([old.embeddings[:], embeddings])
    rows = Rows(
        passages=passages,
        counts=Counts.joined([old.counts[:].widened(len(encoder.vocabulary.terms)), counts]),
        distinct_terms=np.concatenate([old.distinct_terms, np.diff(counts.every.indptr)]),
        embeddings=all_embeddings,
        neighbours=old.neighbours.extended(all_embeddings, passages.documents, progress),
    )
    row_map = replace(
        model.row_map,
        cells=np.concatenate([model.row_map.cells, np.where(usable, matches.winners, -1)]),
        distances=np.concatenate([model.row_map.distances, np.sqrt(matches.errors) * usable]),
    )
    return replace(model, index=Index(model.collection, encoder, lambda: rows), row_map=row_map)


def _novel(rows: Rows, added: Ints, newest: Ints, progress: Progress) -> Ints:
    """Those of the newest documents of which no row fits."""
    passages = rows.passages
    judged = np.intersect1d(passages.rows_of(newest), rows.placeable)
    if not len(judged):
        return judged
    trained_on = np.setdiff1d(rows.placeable, passages.rows_of(added))
    odd = fit_nowhere(rows.counts[:], trained_on, judged, progress)
    return np.setdiff1d(passages.documents[judged[odd]], passages.documents[judged[~odd]])
