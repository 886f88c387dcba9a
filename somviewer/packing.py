"""A model to the named values and arrays of a map file, and back."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, astuple
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from somviewer.documents import Collection, Skipped
from somviewer.model.model import Bulk, Model, Vectors
from somviewer.model.neighbours import Neighbours
from somviewer.model.regions import Regions
from somviewer.settings import LANGUAGES, Settings, parse_size
from somviewer.som import Lattice, TrainedMap
from somviewer.store import Contents, damaged
from somviewer.text.analyser import Analyser
from somviewer.text.boilerplate import Boilerplate
from somviewer.text.histograms import Histogram
from somviewer.text.latent import Latent
from somviewer.text.semantic import Semantic
from somviewer.text.vocabulary import Counts, Vocabulary
from somviewer.util.arrays import Floats, Ints, Sparse


def pack(model: Model) -> Contents:
    vectors = model.vectors
    collection, vocabulary, latent = vectors.collection, vectors.vocabulary, vectors.latent
    properties: dict[str, Any] = {
        "name": collection.name,
        "skipped": [astuple(item) for item in collection.skipped],
        "notes": collection.remarks,
        "examples": collection.examples,
        "settings": asdict(vectors.settings),
        "grouped": collection.grouped,
        "language": vocabulary.analyser.language,
        "terms": vocabulary.terms,
        "words": vocabulary.words,
        "regions.candidates": model.regions.candidates,
        "regions.typical": model.regions.typical,
    }
    arrays: dict[str, NDArray[Any]] = {
        "boilerplate.hashes": vocabulary.boilerplate.hashes,
        "boilerplate.documents": vocabulary.boilerplate.documents,
        **_sparse_parts("counts", vectors.counts.every),
        **_sparse_parts("repeated", vectors.counts.repeated),
        "latent.terms": latent.terms,
        "latent.weights": latent.weights,
        "latent.axes": latent.axes,
        "latent.centre": latent.centre,
        "neighbours.centres": vectors.neighbours.centres,
        "neighbours.buckets": vectors.neighbours.buckets,
        "neighbours.links": vectors.neighbours.links,
        "neighbours.similarities": vectors.neighbours.similarities,
        "topics": vectors.topics,
        "word_map.terms": model.mapped_terms,
        "word_map.weights": model.word_weights,
        "regions.of_cell": model.regions.of_cell,
        "added": model.added,
        "novel": model.novel,
    }
    if vectors.semantic:
        arrays |= {
            "semantic.centre": vectors.semantic.centre,
            "semantic.axes": vectors.semantic.axes,
        }
    if vectors.histogram:
        properties["histogram.size"] = vectors.histogram.size
        properties["histogram.scale"] = vectors.histogram.scale
        arrays["histogram.bins"] = vectors.histogram.bins
    for name, trained in (("word_map", model.word_map), ("document_map", model.document_map)):
        properties[f"{name}.size"] = astuple(trained.lattice)
        properties[f"{name}.curve"] = trained.curve
        properties[f"{name}.topographic_error"] = trained.topographic_error
        arrays[f"{name}.codebook"] = trained.codebook
        arrays[f"{name}.cells"] = trained.cells
        arrays[f"{name}.distances"] = trained.distances
    return Contents(collection.documents, properties, arrays)


@contextmanager
def checked(path: Path) -> Iterator[None]:
    """Around `unpack`: parts that do not fit together mean that the file is damaged."""
    try:
        yield
    except (KeyError, TypeError, ValueError) as error:
        raise damaged(path) from error


def unpack(contents: Contents, path: Path) -> Model:
    parts, properties = _Parts(contents), contents.properties
    collection = Collection(
        str(properties["name"]),
        contents.documents,
        [Skipped(*item) for item in properties["skipped"]],
        parts.strings("notes"),
        parts.strings("examples"),
        grouped=bool(properties["grouped"]),
    )
    settings = Settings.of(**properties["settings"])
    _require(properties["language"] in LANGUAGES, "language")
    analyser = Analyser(
        properties["language"], settings.stop_words, settings.porter_without_numbers
    )
    terms = parts.strings("terms")
    shape = len(contents.documents), len(terms)
    hashes = parts.array("boilerplate.hashes", "u", None)
    boilerplate = Boilerplate(hashes, parts.array("boilerplate.documents", "i", len(hashes)))
    vocabulary = Vocabulary(analyser, terms, parts.strings("words", len(terms)), boilerplate)

    shaping = parts.indices("latent.terms", None, len(terms))
    axes = parts.floats("latent.axes", len(shaping), None)
    dimensions = axes.shape[1]
    latent = Latent(
        shaping,
        parts.floats("latent.weights", len(shaping)),
        axes,
        parts.floats("latent.centre", dimensions),
    )
    semantic = None
    if settings.features == "semantic":
        centre = parts.floats("semantic.centre", None)
        semantic = Semantic(
            settings.model, centre, parts.floats("semantic.axes", len(centre), None)
        )
        dimensions += semantic.axes.shape[1]
    bulk = cache(checked(path)(partial(_bulk, parts, shape, dimensions)))
    if isinstance(contents.arrays, dict):
        bulk()
    histogram = None
    if "histogram.size" in properties:
        dimensions = int(properties["histogram.size"])
        histogram = Histogram(
            parts.indices("histogram.bins", len(terms), dimensions, -1),
            dimensions,
            properties["histogram.scale"],
        )

    mapped = parts.indices("word_map.terms", None, len(terms))
    document_map = parts.trained("document_map", shape[0], dimensions)
    candidates = [list(map(str, offered)) for offered in properties["regions.candidates"]]
    typical = [list(map(int, own)) for own in properties["regions.typical"]]
    _require(
        len(typical) == len(candidates)
        and all(0 <= at < shape[0] for own in typical for at in own),
        "regions",
    )
    return Model(
        Vectors(collection, settings, vocabulary, latent, semantic, bulk, histogram),
        mapped,
        parts.trained("word_map", len(mapped), None),
        parts.floats("word_map.weights", len(mapped)),
        document_map,
        Regions(
            parts.indices("regions.of_cell", document_map.lattice.cells, len(candidates)),
            candidates,
            typical,
        ),
        parts.indices("added", None, shape[0]),
        parts.indices("novel", None, shape[0]),
    )


def _bulk(parts: "_Parts", shape: tuple[int, int], dimensions: int) -> Bulk:
    counts = Counts(parts.sparse("counts", shape), parts.sparse("repeated", shape))
    topics = parts.floats("topics", shape[0], dimensions)
    centres = parts.floats("neighbours.centres", None, dimensions)
    similarities = parts.array("neighbours.similarities", "f", shape[0], None)
    buckets = parts.indices("neighbours.buckets", shape[0], len(centres), -1)
    links = parts.array("neighbours.links", "i", *similarities.shape)
    _require(0 <= links.min() <= links.max() < shape[0], "neighbours.links")
    return Bulk(counts, topics, Neighbours(centres, buckets, links, similarities))


def _sparse_parts(name: str, counts: Sparse) -> dict[str, NDArray[Any]]:
    return {
        f"{name}.starts": counts.indptr,
        f"{name}.terms": counts.indices,
        f"{name}.uses": counts.data.astype(np.min_scalar_type(int(counts.data.max(initial=0)))),
    }


class _Parts:
    """A file's values, each checked before anything indexes with it. None is any length."""

    def __init__(self, contents: Contents) -> None:
        self._arrays, self._properties = contents.arrays, contents.properties

    def array(self, name: str, kinds: str, *shape: int | None) -> NDArray[Any]:
        array = self._arrays[name]
        fits = all(want in (None, got) for want, got in zip(shape, array.shape, strict=True))
        _require(fits and array.dtype.kind in kinds, name)
        return array

    def floats(self, name: str, *shape: int | None) -> Floats:
        return self.array(name, "f", *shape).astype(np.float32, copy=False)

    def indices(self, name: str, length: int | None, stop: int, start: int = 0) -> Ints:
        array = self.array(name, "i", length)
        _require(not array.size or start <= array.min() <= array.max() < stop, name)
        return array

    def strings(self, name: str, length: int | None = None) -> list[str]:
        values = list(self._properties[name])
        _require(length in (None, len(values)) and set(map(type, values)) <= {str}, name)
        return values

    def sparse(self, name: str, shape: tuple[int, int]) -> Sparse:
        terms = self.indices(f"{name}.terms", None, shape[1])
        starts = self.indices(f"{name}.starts", shape[0] + 1, len(terms) + 1)
        _require(bool((np.diff(starts) >= 0).all()), name)
        uses = self.array(f"{name}.uses", "u", len(terms)).astype(np.float32)
        return csr_array((uses, terms, starts), shape=shape)

    def trained(self, name: str, items: int, dimensions: int | None) -> TrainedMap:
        lattice = Lattice(*parse_size(self._properties[f"{name}.size"]))
        curve = tuple(map(float, self._properties[f"{name}.curve"]))
        _require(bool(curve), name)
        return TrainedMap(
            lattice,
            self.floats(f"{name}.codebook", lattice.cells, dimensions),
            self.indices(f"{name}.cells", items, lattice.cells, -1),
            self.floats(f"{name}.distances", items),
            curve,
            float(self._properties[f"{name}.topographic_error"]),
        )


def _require(condition: bool, name: str) -> None:
    if not condition:
        raise ValueError(f"{name} does not fit the rest of the map")
