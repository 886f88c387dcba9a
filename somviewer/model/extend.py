"""A trained map after its collection has been revised. No neuron and no unchanged row moves."""

from dataclasses import replace

import numpy as np

from somviewer.corpus.revision import Revision
from somviewer.errors import SomviewerError
from somviewer.model.copies import Copies
from somviewer.model.index import Index
from somviewer.model.model import Model
from somviewer.model.novelty import fit_nowhere
from somviewer.model.passages import Passages
from somviewer.model.prepare import texts_to_map
from somviewer.model.rows import Rows
from somviewer.progress import Progress
from somviewer.som import TrainedMap
from somviewer.som.matching import Matches, best_matches
from somviewer.store.scratch import copied
from somviewer.text.counts import collected, parts_of
from somviewer.util.arrays import Ints, Matrix, chosen_from, even_parts, excluding, offsets, stacked
from somviewer.util.parallel import chunks, serial_blas

_AT_ONCE, _PLACED_AT_ONCE = 1_000_000, 20_000  # pairs of a row and a term; rows


@serial_blas()
def revised(model: Model, revision: Revision, progress: Progress) -> Model:
    """New and reworded documents are placed, and their words become searchable."""
    collection, kept = revision.collection, revision.kept
    placed = np.concatenate([revision.reworded, revision.added])
    if not len(placed) and len(kept) == len(model.documents):
        return _recounted(model, replace(model.index, collection=collection), progress)

    # The new rows are appended, and then all are put in their documents' order.
    grown = _appended(model, revision, placed, progress) if len(placed) else model
    order = np.concatenate([kept, revision.added])
    order[placed] = len(model.documents) + np.arange(len(placed))
    old, row_map = grown.index.rows, grown.row_map
    chosen = old.passages.rows_of(order)
    if not old.distinct_terms[chosen].any():
        raise SomviewerError("That would leave no document on the map.")
    progress.begin("Updating the map")
    neighbours = old.neighbours.take(chosen)
    sizes = offsets(old.distinct_terms[chosen])
    rows = Rows(
        passages=old.passages.take(order),
        languages=old.languages[chosen],
        counts=collected(old.counts[chosen[part]] for part in even_parts(sizes, _AT_ONCE)),
        embeddings=copied(chosen_from(old.embeddings, chosen), neighbours.places, neighbours.order),
        neighbours=neighbours,
    )
    places = np.full(len(old), -1)
    places[chosen] = np.arange(len(chosen))
    descriptions = [
        replace(own, typical=[int(row) for row in places[own.typical] if row >= 0])
        for own in model.regions.descriptions
    ]
    added = np.concatenate([np.flatnonzero(np.isin(kept, model.added)), revision.added])
    novel = np.flatnonzero(np.isin(kept, model.novel))
    model = replace(
        model,
        row_map=replace(row_map, cells=row_map.cells[chosen], distances=row_map.distances[chosen]),
        regions=replace(model.regions, descriptions=descriptions),
        added=added,
    )
    model = _recounted(model, Index(collection, grown.encoder, lambda: rows), progress)
    newest = _novel(model, added, revision.added, progress)
    return replace(model, novel=np.concatenate([novel, newest]))


def overruled(model: Model, apart: Ints) -> Model:
    """With other keys of the documents that are no copies, whatever they look like."""
    index = replace(model.index, collection=replace(model.collection, apart=apart))
    return replace(model, index=index, row_map=with_copies(model.row_map, index))


def with_copies(trained: TrainedMap, index: Index) -> TrainedMap:
    """Each lies where its original does, and does not count."""
    cells = index.copies.followed(trained.cells, index.rows.passages)
    return replace(trained, cells=cells, uncounted=np.flatnonzero(~index.counted))


def _recounted(model: Model, index: Index, progress: Progress) -> Model:
    if model.settings.find_copies:
        found = Copies.find(index.collection, index.rows.passages, index.rows.counts, progress)
        index = replace(index, found_copies=found)
    return replace(model, index=index, row_map=with_copies(model.row_map, index))


def _appended(model: Model, revision: Revision, placed: Ints, progress: Progress) -> Model:
    """Its rows and their cells are right, but its collection is still the old one."""
    documents, old = revision.collection.documents.take(placed), model.index.rows
    table = model.encoder.measurements
    cut = Passages.of(documents, model.settings.unit, progress)
    texts = texts_to_map(documents, cut, model.settings, table)
    encoder, languages = model.encoder.knowing(texts, progress)
    counts, embeddings = encoder.encode(texts, progress, languages, cut.are_lists)
    usable = counts.has_words & ~cut.are_lists
    index = replace(model.index, encoder=encoder)

    def matched(part: slice) -> Matches:
        if table:
            points: Matrix = table.encode(documents.take(part))
        else:
            points = index.points_of(counts[part], embeddings[part])
        return best_matches(points, model.row_map.codebook, progress.check)

    matches = Matches.joined(list(map(matched, chunks(len(texts), _PLACED_AT_ONCE))))
    progress.begin("Linking similar documents", len(texts))
    passages = old.passages.followed_by(cut)
    all_embeddings = stacked(old.embeddings, embeddings)
    all_counts = collected(
        own[part].widened(len(encoder.vocabulary.terms))
        for own in (old.counts, counts)
        for part in parts_of(own)
    )
    counted = np.append(model.index.counted, np.ones(len(texts), bool))
    rows = Rows(
        passages=passages,
        languages=np.concatenate([old.languages, languages]),
        counts=all_counts,
        embeddings=all_embeddings,
        neighbours=old.neighbours.extended(
            encoder.vectors(all_counts, all_embeddings), passages.documents, counted, progress
        ),
    )
    row_map = replace(
        model.row_map,
        cells=np.concatenate([model.row_map.cells, np.where(usable, matches.winners, -1)]),
        distances=np.concatenate([model.row_map.distances, np.sqrt(matches.errors) * usable]),
    )
    return replace(model, index=Index(model.collection, encoder, lambda: rows), row_map=row_map)


def _novel(model: Model, added: Ints, newest: Ints, progress: Progress) -> Ints:
    """Those of the newest documents of which no row fits."""
    index, distances = model.index, model.row_map.distances
    rows, passages = index.rows, index.rows.passages
    counted = index.counted_rows
    judged = np.intersect1d(passages.rows_of(newest), counted)
    if not len(judged):
        return judged
    trained_on = excluding(counted, passages.rows_of(added))
    if index.encoder.measurements:  # a map fits its own rows more closely than it does new ones
        odd = distances[judged] > 1.5 * distances[trained_on].max(initial=0)
    else:
        odd = fit_nowhere(rows.counts, trained_on, judged, progress)
    return excluding(passages.documents[judged[odd]], passages.documents[judged[~odd]])
