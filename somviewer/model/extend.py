"""Placing more documents on a trained map, and telling which of them fit nowhere."""

from collections import Counter
from dataclasses import replace

import numpy as np

from somviewer.documents import Collection, Document, Skipped
from somviewer.errors import SomviewerError
from somviewer.model.model import Bulk, Model
from somviewer.progress import Progress
from somviewer.som.matching import best_matches
from somviewer.text.tf_idf import inverse_frequencies, tf_idf
from somviewer.text.vocabulary import Counts
from somviewer.util.arrays import (
    Flags,
    Floats,
    Ints,
    Sparse,
    every_nth,
    row_sums,
    squared_norms,
    tally,
)
from somviewer.util.parallel import chunks, in_order, serial_blas

_NEAREST = 10
_ODD_SHARE = 0.07  # of the map's own documents fit as badly as one that is called new
_COMPARED_WITH, _CALIBRATED_ON = 20_000, 2000  # documents, at most
_COPY = 0.9
_DISTINCTIVE = 100  # characters; two people can give the same shorter answer


@serial_blas()
def add(model: Model, more: Collection, progress: Progress) -> Model:
    """No neuron and no earlier document moves. New words become searchable."""
    old = model.vectors
    if old.collection.grouped:
        raise SomviewerError(
            "This map holds the Zipf preset's groups, so documents cannot be added to it."
        )
    documents, repeats = _not_yet_there(old.collection, more, old.settings.split == "train")
    collection = replace(
        old.collection,
        documents=[*old.collection.documents, *documents],
        skipped=[*old.collection.skipped, *more.skipped, *repeats],
        remarks=list(dict.fromkeys([*old.collection.remarks, *more.remarks])),
    )
    if not documents:
        return replace(model, vectors=replace(old, collection=collection))

    texts = [document.content for document in documents]
    vocabulary = old.vocabulary.extended(texts, progress)
    histogram = old.histogram and old.histogram.widened(len(vocabulary.terms))
    reader = replace(old, vocabulary=vocabulary, histogram=histogram)
    progress.begin("Placing documents", len(texts))
    counts, topics = reader.read(texts, progress)
    usable = np.diff(counts.every.indptr) > 0
    topics *= usable[:, None]
    matches = best_matches(
        reader.points_of(counts, topics), model.document_map.codebook, check=progress.check
    )
    all_counts = Counts.joined([old.counts.widened(len(vocabulary.terms)), counts])
    all_topics = np.vstack([old.topics, topics])
    progress.begin("Linking similar documents", len(texts))
    neighbours = old.neighbours.extended(all_topics, progress)
    trained = replace(
        model.document_map,
        cells=np.concatenate([model.document_map.cells, np.where(usable, matches.winners, -1)]),
        distances=np.concatenate([model.document_map.distances, np.sqrt(matches.errors) * usable]),
    )
    added = len(old.topics) + np.arange(len(documents))
    trained_on = np.setdiff1d(old.placeable, model.added)
    odd = _fit_nowhere(all_counts, trained_on, added[usable], progress)
    bulk = Bulk(all_counts, all_topics, neighbours)
    return replace(
        model,
        vectors=replace(reader, collection=collection, bulk=lambda: bulk),
        document_map=trained,
        added=np.concatenate([model.added, added]),
        novel=np.concatenate([model.novel, added[usable][odd]]),
    )


def _not_yet_there(
    old: Collection, more: Collection, as_training: bool
) -> tuple[list[Document], list[Skipped]]:
    """Where ids are only row numbers, a row is known by all its cells instead."""

    def cells(document: Document) -> tuple[str, ...]:
        return document.content, *document.fields.values()

    contents = {document.id: document.content for document in old.documents}
    rows = Counter(map(cells, old.documents))
    shared = (rows & Counter(map(cells, more.documents))).total()
    same_table = shared >= 0.9 * max(len(old.documents), 10) or shared == len(more.documents) > 20
    documents, repeats = [], []
    for number, document in enumerate(more.documents, 1):
        is_numbered, is_there = document.id == str(number), False
        if is_numbered:
            is_there = rows[cells(document)] > 0 and (
                same_table or len(document.content) >= _DISTINCTIVE
            )
            rows[cells(document)] -= 1
        unique, copy = document.id, 1
        while unique in contents and not is_there:
            is_there = not is_numbered and contents[unique] == document.content
            copy += 1
            unique = f"{document.id} ({copy})"
        if is_there:
            repeats.append(Skipped(document.id, "it is on the map already"))
        else:
            contents[unique] = document.content
            documents.append(
                replace(document, id=unique, split="train" if as_training else document.split)
            )
    return documents, repeats


def _fit_nowhere(counts: Counts, old: Ints, new: Ints, progress: Progress) -> Flags:
    """A document's fit is its cosine, over words, with the mean of its nearest old documents.

    Longer documents fit better, so each is held against what old ones of its length reach.
    The latent space cannot tell: it was fitted to the old documents, and drops what is new.
    """
    old = old[every_nth(len(old), _COMPARED_WITH)]
    reference = counts[old].own
    idf = inverse_frequencies(reference, len(old))
    reference = tf_idf(reference, idf)
    postings, nearest = reference.T.tocsr(), min(_NEAREST, len(old))
    judged = np.concatenate([old[every_nth(len(old), _CALIBRATED_ON)], new])

    def fits_of(part: slice) -> Floats:
        rows: Sparse = tf_idf(counts[judged[part]].own, idf)
        cosines = (rows @ postings).toarray()
        has_copy = cosines.max(1) > _COPY
        cosines[cosines > _COPY] = -1
        best = np.argpartition(cosines, -nearest, axis=1)[:, -nearest:]
        means = (
            tally(np.repeat(np.arange(len(best)), nearest), best.ravel(), cosines.shape) @ reference
        )
        fits = row_sums(rows * means) / np.sqrt(squared_norms(means))
        return np.column_stack([fits, np.log1p(np.diff(rows.indptr)), has_copy])

    progress.begin("Looking for what is new", len(judged))
    blocks = []
    for block in in_order(fits_of, chunks(len(judged), 256)):
        blocks.append(block)
        progress.advance(len(block))
    (fits, lengths, has_copy), known = np.vstack(blocks).T, len(judged) - len(new)
    design = np.column_stack([lengths, np.ones(len(fits))])
    usual = design @ np.linalg.lstsq(design[:known], fits[:known])[0]
    relative = fits / np.maximum(usual, fits[:known].mean() / 4 + 1e-9)
    odd: Flags = (relative <= np.quantile(relative[:known], _ODD_SHARE)) & (has_copy == 0)
    return odd[known:]
