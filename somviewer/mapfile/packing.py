"""A model to the named values and arrays of a map file."""

import os
from contextlib import suppress
from dataclasses import asdict, astuple, dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from somviewer.corpus.collection import Collection, Source
from somviewer.model.encoder import Encoder
from somviewer.model.model import Model
from somviewer.model.rows import Rows
from somviewer.store.documents import Documents
from somviewer.store.rows import SparseRows
from somviewer.util.arrays import FIXED_POINT, Floats, Ints, Lookup, Sparse, chosen_from
from somviewer.util.parallel import chunks

Arrays = dict[str, Lookup[NDArray[Any]]]


@dataclass(frozen=True)
class Packed:
    properties: dict[str, Any]
    arrays: Arrays


def pack(model: Model, folder: Path) -> Packed:
    """For a file in that folder."""
    collection, encoder = model.collection, model.encoder
    analyser = encoder.vocabulary.analyser
    properties: dict[str, Any] = {
        "collection": _about(collection, folder),
        "settings": asdict(encoder.settings),
        "languages": encoder.languages,
        "shared": dict(analyser.shared),
        "nouns": sorted(analyser.nouns),
        "as_format_1": analyser.as_format_1,
        "spared": sorted(analyser.spared),
        "terms": encoder.vocabulary.terms,
        "words": encoder.vocabulary.words,
        "accented": encoder.vocabulary.accented,
        "capitals": model.capitals,
        "smoothing": asdict(encoder.smoothing),
        "regions.descriptions": list(map(asdict, model.regions.descriptions)),
    }
    documents, own = all_documents(collection), collection.ungrouped or collection
    if collection.ungrouped:
        properties["ungrouped"] = _about(collection.ungrouped, folder)
    arrays: Arrays = {
        "documents.keys": documents.keys,
        "documents.lengths": documents.lengths.astype(np.int32),
        "documents.missing": own.missing,
        "documents.removed": own.removed,
        "documents.apart": own.apart,
        "copies.copies": model.index.found_copies.copies,
        "copies.originals": model.index.found_copies.originals,
        **_encoder_arrays(encoder),
        **_row_arrays(model.index.rows),
        "word_map.terms": model.mapped_terms,
        "word_map.weights": model.word_weights,
        "regions.of_cell": model.regions.of_cell,
        "added": model.added,
        "novel": model.novel,
    }
    if encoder.semantic:
        properties["semantic.model"] = encoder.semantic.model
        properties["semantic.share"] = encoder.semantic.share
    if table := encoder.measurements:
        properties["measurements"] = {
            name: np.asarray(value).tolist() for name, value in vars(table).items()
        }
    if encoder.histogram:
        properties["histogram.size"] = encoder.histogram.size
        properties["histogram.scale"] = encoder.histogram.scale
    for name, trained in (("word_map", model.word_map), ("document_map", model.row_map)):
        properties[f"{name}.size"] = trained.lattice.rows, trained.lattice.columns
        properties[f"{name}.curve"] = trained.curve
        properties[f"{name}.topographic_error"] = trained.topographic_error
        arrays[f"{name}.codebook"] = trained.codebook
        arrays[f"{name}.cells"] = trained.cells
        arrays[f"{name}.distances"] = trained.distances
        arrays[f"{name}.uncounted"] = trained.uncounted
    return Packed(properties, arrays)


def all_documents(collection: Collection) -> Documents:
    """The groups' members, if there are any, follow the groups."""
    if collection.ungrouped:
        return collection.documents.followed_by(collection.ungrouped.documents)
    return collection.documents


def _about(collection: Collection, folder: Path) -> dict[str, Any]:
    return {
        "name": collection.name,
        "documents": len(collection.documents),
        "skipped": [astuple(item) for item in collection.skipped],
        "remarks": collection.remarks,
        "examples": collection.examples,
        "grouped": collection.grouped,
        "sources": [_source(source, folder) for source in collection.sources],
        "layouts": [asdict(layout) for layout in collection.layouts],
    }


def _source(source: Source, folder: Path) -> dict[str, Any]:
    relative = None
    with suppress(ValueError):  # it lies on another drive
        relative = Path(os.path.relpath(source.path, folder)).as_posix()
    return asdict(source) | {"path": str(source.path), "relative": relative}


def _encoder_arrays(encoder: Encoder) -> Arrays:
    boilerplate, latent = encoder.vocabulary.boilerplate, encoder.latent
    arrays: Arrays = {
        "boilerplate.hashes": boilerplate.hashes,
        "boilerplate.documents": boilerplate.documents,
        "latent.terms": latent.terms,
        "latent.weights": latent.weights,
        "latent.axes": latent.axes,
        "latent.centre": latent.centre,
    }
    if encoder.semantic:
        arrays["semantic.centre"] = encoder.semantic.centre
        arrays["semantic.axes"] = encoder.semantic.axes
    if encoder.themes is not None:
        arrays["themes"] = encoder.themes
    if encoder.histogram:
        arrays["histogram.bins"] = encoder.histogram.bins
    return arrays


def _row_arrays(rows: Rows) -> Arrays:
    neighbours, counts, postings = rows.neighbours, rows.counts, rows.postings.weights
    order = neighbours.order
    return {
        "passages.first_rows": rows.passages.first_rows.astype(np.int32, copy=False),
        "passages.starts": rows.passages.starts.astype(np.int32, copy=False),
        "passages.stops": rows.passages.stops.astype(np.int32, copy=False),
        "passages.headings": rows.passages.headings.astype(np.int32, copy=False),
        "passages.are_lists": rows.passages.are_lists.astype(np.uint8),
        "passages.languages": rows.languages.astype(np.int8),
        **sparse_arrays("counts", counts.every),
        **sparse_arrays("repeated", counts.repeated),
        **sparse_arrays("postings", postings, FIXED_POINT),
        "embeddings": fixed_point(chosen_from(rows.embeddings, order)),
        "neighbours.centres": neighbours.centres,
        "neighbours.buckets": neighbours.buckets.astype(np.int32, copy=False),
        "neighbours.crowding": neighbours.crowding,
        "neighbours.links": _narrow(chosen_from(neighbours.links, order), len(rows)),
        "neighbours.similarities": chosen_from(neighbours.similarities, order),
    }


def sparse_arrays(name: str, matrix: "Sparse | SparseRows", scale: int = 1) -> Arrays:
    """Its values, so many times as large, are whole numbers."""
    if isinstance(matrix, SparseRows):
        columns, values, factor = matrix.columns, matrix.values, matrix.unit * scale
    else:
        columns, values, factor = matrix.indices, matrix.data, scale
    most = (
        scale
        if scale > 1
        else max((values[p].max() for p in chunks(matrix.nnz, 1 << 22)), default=0)
    )
    return {
        f"{name}.starts": matrix.indptr,
        f"{name}.columns": _narrow(columns, matrix.shape[1]),
        f"{name}.values": _narrow(values, int(most), factor),
    }


def fixed_point(values: Lookup[Floats]) -> Lookup[NDArray[Any]]:
    return _Converted(values, np.dtype(np.int16), FIXED_POINT)


def _narrow(numbers: Lookup[NDArray[Any]], most: int, factor: float = 1) -> Lookup[NDArray[Any]]:
    narrowest = np.min_scalar_type(most)
    return _Converted(numbers, narrowest if narrowest.itemsize < 4 else np.dtype(np.int32), factor)


@dataclass(frozen=True)
class _Converted:
    source: Lookup[NDArray[Any]]
    kind: np.dtype[Any]
    factor: float

    @property
    def shape(self) -> tuple[int, ...]:
        return self.source.shape

    def __getitem__(self, rows: slice | Ints, /) -> NDArray[Any]:
        values = self.source[rows]
        return (values if self.factor == 1 else values * self.factor).astype(self.kind, copy=False)
