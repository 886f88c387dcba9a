"""The named values and arrays of a map file to a model."""

import os
from collections.abc import Callable, Mapping
from dataclasses import astuple, replace
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from somviewer.corpus.collection import Collection, Source, TableLayout
from somviewer.corpus.marks import GRAVE_WIDTH
from somviewer.documents import Skipped
from somviewer.mapfile.parts import Parts, checked, require
from somviewer.model.copies import Copies
from somviewer.model.encoder import Encoder
from somviewer.model.index import Index
from somviewer.model.measurements import Measurements
from somviewer.model.model import Model
from somviewer.model.neighbours import Neighbours, places_of
from somviewer.model.passages import Passages
from somviewer.model.regions import Description, Regions
from somviewer.model.rows import Postings, Rows
from somviewer.model.smoothing import Smoothing
from somviewer.settings import LANGUAGES, Form, ReadOptions, Settings, parse_size
from somviewer.som import Lattice, TrainedMap
from somviewer.store.database import Database
from somviewer.store.documents import Documents
from somviewer.text.analyser import Analyser
from somviewer.text.boilerplate import Boilerplate
from somviewer.text.counts import StoredCounts
from somviewer.text.histograms import Histogram
from somviewer.text.latent import Latent
from somviewer.text.semantic import Semantic
from somviewer.text.vocabulary import Vocabulary
from somviewer.util.arrays import FIXED_POINT, Lazy, Lookup

READ_AT_ONCE = 60_000  # rows; up to here a query looks at every one


def unpack(parts: Parts, database: Database, folder: Path) -> Model:
    collection, encoder = _collection(parts, database, folder), _encoder(parts)
    count, terms = len(collection.documents), len(encoder.vocabulary.terms)
    kind = encoder.settings.lattice
    row_map = _trained(parts, "document_map", kind, None, _dimensions(encoder))
    rows = len(row_map.cells)

    @cache
    def read_rows() -> Rows:
        with checked(parts.broken):
            return _rows(parts, count, (rows, terms), encoder)

    if rows <= READ_AT_ONCE:
        read_rows()
    descriptions = [_description(rows, **own) for own in parts.properties["regions.descriptions"]]
    copies = parts.indices("copies.copies", None, count)
    originals = parts.indices("copies.originals", len(copies), count)
    mapped = parts.indices("word_map.terms", None, terms)
    return Model(
        index=Index(collection, encoder, read_rows, Copies(copies, originals)),
        mapped_terms=mapped,
        word_map=_trained(parts, "word_map", kind, len(mapped), None),
        word_weights=parts.floats("word_map.weights", len(mapped)),
        row_map=row_map,
        regions=Regions(
            parts.indices("regions.of_cell", row_map.lattice.cells, len(descriptions)),
            descriptions,
        ),
        added=parts.indices("added", None, count),
        novel=parts.indices("novel", None, count),
        capitals=parts.strings("capitals"),
    )


def _description(
    rows: int, candidates: list[str], typical: list[int], parts: int, strength: float
) -> Description:
    require(all(0 <= row < rows for row in typical), "regions")
    return Description(
        list(map(str, candidates)), list(map(int, typical)), int(parts), float(strength)
    )


def _collection(parts: Parts, database: Database, folder: Path) -> Collection:
    keys = parts.array("documents.keys", "i", None)
    documents = Documents.in_database(
        database, keys, parts.array("documents.lengths", "i", len(keys))
    )

    def described(about: Mapping[str, Any], own: Documents, **more: Any) -> Collection:
        require(0 < len(own) == about["documents"], "documents")
        return Collection(
            name=str(about["name"]),
            documents=own,
            skipped=[Skipped(*map(str, item)) for item in about["skipped"]],
            remarks=list(map(str, about["remarks"])),
            examples=list(map(str, about["examples"])),
            sources=[_source(folder, **source) for source in about["sources"]],
            layouts=[_layout(**layout) for layout in about["layouts"]],
            grouped=bool(about["grouped"]),
            **more,
        )

    about, ungrouped = parts.properties["collection"], parts.properties.get("ungrouped")
    history = {
        "missing": parts.indices("documents.missing", None, (ungrouped or about)["documents"]),
        "removed": parts.array("documents.removed", "i", None, GRAVE_WIDTH),
        "apart": parts.array("documents.apart", "i", None),
    }
    if not ungrouped:
        return described(about, documents, **history)
    members = described(ungrouped, documents.take(slice(about["documents"], None)), **history)
    return described(about, documents.take(slice(about["documents"])), ungrouped=members)


def _source(
    folder: Path, path: str, relative: str | None, options: dict[str, Any], **rest: Any
) -> Source:
    """One that has moved with the map is found beside it."""
    beside = Path(os.path.normpath(folder / (relative or "")))
    moved = relative and beside.drive == folder.drive and os.path.exists(beside)  # noqa: PTH110 (Path.exists can raise)
    forms = {name: Form(**form) for name, form in dict(options["per_file"]).items()}
    settled = replace(ReadOptions(**options), per_file=forms)
    return Source(beside if moved else Path(path), settled, **rest)


def _layout(columns: list[str], roles: dict[str, list[str]], **rest: Any) -> TableLayout:
    rest |= {name: tuple(map(str, rest[name])) for name in ("questions", "adjustable")}
    return TableLayout(
        columns=tuple(columns), roles={r: tuple(own) for r, own in dict(roles).items()}, **rest
    )


def _encoder(parts: Parts) -> Encoder:
    properties, terms = parts.properties, parts.strings("terms")
    settings = Settings.of(**properties["settings"])
    hashes = parts.array("boilerplate.hashes", "u", None)
    vocabulary = Vocabulary(
        analyser=_analyser(parts, settings, terms),
        terms=terms,
        words=parts.strings("words", len(terms)),
        boilerplate=Boilerplate(hashes, parts.array("boilerplate.documents", "i", len(hashes))),
        accented=parts.strings("accented"),
    )
    shaping = parts.indices("latent.terms", None, len(terms))
    axes = parts.floats("latent.axes", len(shaping), None)
    latent = Latent(
        terms=shaping,
        weights=parts.floats("latent.weights", len(shaping)),
        axes=axes,
        centre=parts.floats("latent.centre", axes.shape[1]),
    )
    semantic = histogram = None
    if settings.features == "semantic":
        centre = parts.floats("semantic.centre", None)
        semantic = Semantic(
            str(properties.get("semantic.model", settings.model)),
            centre,
            parts.floats("semantic.axes", len(centre), None),
            float(properties["semantic.share"]),
        )
    if "histogram.size" in properties:
        size = int(properties["histogram.size"])
        bins = parts.indices("histogram.bins", len(terms), size, -1)
        histogram = Histogram(bins, size, properties["histogram.scale"])
    smoothing = Smoothing(**properties["smoothing"])
    require(smoothing.steps in range(1, 10) and min(astuple(smoothing)) >= 0, "smoothing")
    encoder = Encoder(settings, vocabulary, latent, smoothing, semantic, histogram)
    if settings.features == "numbers":
        return replace(encoder, measurements=_measurements(**properties["measurements"]))
    if "themes" in parts.arrays:
        return replace(encoder, themes=parts.floats("themes", None, encoder.width))
    return encoder


def _analyser(parts: Parts, settings: Settings, terms: list[str]) -> Analyser:
    languages, shared = parts.strings("languages"), dict(parts.properties["shared"])
    require(bool(languages) and set(languages) <= set(LANGUAGES), "languages")
    require(not shared or set(shared.values()) <= set(terms), "shared")
    return Analyser(
        tuple(languages),
        settings.stop_words,
        settings.porter_without_numbers,
        shared,
        frozenset(parts.strings("nouns")),
        bool(parts.properties["as_format_1"]),
        frozenset(parts.strings("spared")),
    )


def _dimensions(encoder: Encoder) -> int:
    if encoder.measurements:
        return len(encoder.measurements.columns)
    return encoder.histogram.size if encoder.histogram else encoder.width


def _measurements(columns: list[str], decimal_commas: list[bool], **numbers: Any) -> Measurements:
    arrays, count = {name: np.array(own, float) for name, own in numbers.items()}, len(columns)
    table = Measurements(list(map(str, columns)), list(map(bool, decimal_commas)), **arrays)
    require(all(np.isfinite(own).all() and len(own) == count for own in arrays.values()), "numbers")
    require(table.precision.shape == (count, len(decimal_commas)), "numbers")
    return table


def _rows(parts: Parts, documents: int, shape: tuple[int, int], encoder: Encoder) -> Rows:
    (rows, terms), width = shape, encoder.width
    centres = parts.floats("neighbours.centres", None, width)
    buckets = parts.indices("neighbours.buckets", rows, len(centres), -1)
    places = places_of(buckets, len(centres))

    def kept(lookup: Lookup[Any]) -> Any:
        return lookup[:] if rows <= READ_AT_ONCE else lookup

    def by_row(
        name: str, kinds: str, columns: int | None, decode: Callable[[NDArray[Any]], NDArray[Any]]
    ) -> Any:
        stored = parts.unread(name, kinds, rows, columns)
        return kept(Lazy(stored.shape, lambda some: decode(stored[places[some]])))

    counts = StoredCounts(parts.sparse("counts", shape), parts.sparse("repeated", shape))
    weights = parts.sparse("postings", (terms, rows), 1 / FIXED_POINT)
    links = parts.unread("neighbours.links", "iu", rows, None).shape[1]
    first_rows = parts.starts("passages.first_rows", documents, rows)
    require(bool(np.diff(first_rows).all()), "passages")
    return Rows(
        passages=Passages(
            first_rows=first_rows,
            starts=parts.array("passages.starts", "i", rows),
            stops=parts.array("passages.stops", "i", rows),
            headings=parts.array("passages.headings", "i", rows),
            are_lists=parts.array("passages.are_lists", "u", rows) > 0,
        ),
        languages=parts.indices("passages.languages", rows, len(encoder.languages)),
        counts=kept(counts),
        embeddings=by_row(
            "embeddings", "i", width, lambda fixed: fixed * np.float32(1 / FIXED_POINT)
        ),
        neighbours=Neighbours(
            centres,
            buckets,
            by_row("neighbours.links", "iu", links, lambda own: parts.within(own, rows)),
            by_row("neighbours.similarities", "f", links, lambda own: own),
            parts.array("neighbours.crowding", "f", rows),
        ),
        stored_postings=Postings(kept(weights)),
    )


def _trained(
    parts: Parts, name: str, kind: str, items: int | None, dimensions: int | None
) -> TrainedMap:
    lattice = Lattice(*parse_size(parts.properties[f"{name}.size"]), kind)
    curve = tuple(map(float, parts.properties[f"{name}.curve"]))
    require(bool(curve), name)
    cells = parts.indices(f"{name}.cells", items, lattice.cells, -1)
    return TrainedMap(
        lattice=lattice,
        codebook=parts.floats(f"{name}.codebook", lattice.cells, dimensions),
        cells=cells,
        distances=parts.floats(f"{name}.distances", len(cells)),
        curve=curve,
        topographic_error=float(parts.properties[f"{name}.topographic_error"]),
        uncounted=parts.indices(f"{name}.uncounted", None, len(cells)),
    )
