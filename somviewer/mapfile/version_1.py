"""Reading format 1, as format 2. Nothing on disk changes until the map is next written."""

import json
import sqlite3
import zlib
from typing import Any

import numpy as np
from numpy.typing import NDArray

from somviewer.corpus.collection import TableLayout
from somviewer.corpus.marks import GRAVE_WIDTH
from somviewer.mapfile.layout import Head, read_properties
from somviewer.mapfile.packing import fixed_point, sparse_arrays
from somviewer.mapfile.parts import Parts, require
from somviewer.model.model import Model
from somviewer.model.regions import Description
from somviewer.model.rows import Postings
from somviewer.model.smoothing import Smoothing
from somviewer.settings import LANGUAGES
from somviewer.store.database import Database
from somviewer.store.documents import content_hash, digest, document_from
from somviewer.text.analyser import Analyser
from somviewer.text.counts import Counts
from somviewer.text.languages import stop_words
from somviewer.text.vocabulary import accented_among
from somviewer.util.arrays import FIXED_POINT, grouped, round_to_fixed_point
from somviewer.work.region_edits import Editor
from somviewer.work.work import Work

# A document's key is its position. It has no source, and all of them count as one table.
_DOCUMENTS = """CREATE TEMP VIEW documents AS SELECT
    position, position AS key, content_hash(text, title, labels, fields, date, link) AS hash,
    -1 AS source, {layout} AS layout, NULL AS given_id, id, title, labels, split, fields, date,
    link, '' AS file, iif(asides = '[]', '', '{{"asides":' || asides || '}}') AS structure,
    NULL AS opening, text
FROM main.documents"""
_EMPTY = (
    *("documents.missing", "documents.apart", "copies.copies", "copies.originals"),
    *("document_map.uncounted", "word_map.uncounted"),
)


def read_head(connection: sqlite3.Connection) -> Head:
    """Made from the contents, so that all who open the file agree on it."""
    checksums = connection.execute("SELECT crc32 FROM pieces ORDER BY name, piece").fetchall()
    work = connection.execute("SELECT json FROM properties WHERE name = 'annotations'").fetchall()
    stamp = digest(f"{checksums}{work}")
    return Head(1, stamp, stamp, (0, stamp))


def read_parts(database: Database) -> Parts:
    """The database must be private: it gains a view of the documents in their new columns."""
    _add_functions(database)
    properties = read_properties(database.rows("SELECT * FROM properties"))
    arrays = {
        name: _array(database, name, *rest) for name, *rest in database.rows("SELECT * FROM arrays")
    }
    lengths = np.array(
        database.rows("SELECT python_length(text) FROM documents ORDER BY position"), int
    ).ravel()
    count = len(lengths)
    sample = database.rows("SELECT fields FROM documents WHERE position % ? = 0", 1 + count // 2000)
    columns = dict.fromkeys(name for (fields,) in sample for name in json.loads(fields))
    own = {
        role: f"{role} (document)" if role in columns else role for role in ("id", "title", "text")
    }
    layout = TableLayout(
        str(properties["name"]),
        (*own.values(), *columns),
        {role: (name,) for role, name in own.items()},
    )
    layouts = [vars(layout)] if columns else []
    database.rows(_DOCUMENTS.format(layout=len(layouts) - 1))
    properties["collection"] = {
        **{name: properties[name] for name in ("name", "skipped", "examples", "grouped")},
        "documents": count,
        "remarks": properties["notes"],
        "sources": [],
        "layouts": layouts,
    }
    regions = zip(properties["regions.candidates"], properties["regions.typical"], strict=True)
    properties |= {
        "regions.descriptions": [vars(Description(*own)) for own in regions],
        "smoothing": vars(Smoothing(steps=1, sharpness=1, inertia=1, word_share=0)),
        "semantic.share": 0.35,
        "capitals": [],
        **_reading(properties),
        "accented": accented_among(list(map(str, properties["words"]))),
    }
    for name in ("counts", "repeated"):
        arrays[f"{name}.columns"] = arrays.pop(f"{name}.terms")
        arrays[f"{name}.values"] = arrays.pop(f"{name}.uses")
    parts = Parts(properties, arrays, database.broken)
    arrays |= _by_row(parts, count) | {
        "documents.keys": np.arange(count),
        "documents.lengths": lengths,
        **dict.fromkeys(_EMPTY, np.zeros(0, int)),
        "documents.removed": np.zeros((0, GRAVE_WIDTH), int),
        "neighbours.crowding": np.zeros(count, np.float16),
        "passages.first_rows": np.arange(count + 1),
        "passages.starts": np.zeros(count, int),
        "passages.stops": lengths,
        "passages.headings": np.full(count, -1),
        "passages.languages": np.zeros(count, np.int8),
        "passages.are_lists": np.zeros(count, np.uint8),
    }
    del arrays["topics"]
    return parts


def read_work(parts: Parts, model: Model) -> Work:
    notes, work = parts.properties["annotations"], Work()
    keys = {}
    if notes["tags"] or notes["notes"]:
        keys = {id_: key for key, id_ in enumerate(model.documents.column("id"))}
    for tag, ids in dict(notes["tags"]).items():
        work = work.tagged([keys[id_] for id_ in ids if id_ in keys], tag)
    for id_, note in dict(notes["notes"]).items():
        if id_ in keys:
            work = work.with_text("notes", keys[id_], str(note))
    for word in notes["hidden_words"]:
        work = work.hiding(str(word), True)
    for region, name in notes["names"]:
        work = Editor(model, work).changed([int(region)], name=str(name))
    return work


def _reading(properties: dict[str, Any]) -> dict[str, Any]:
    """Its stop lists were shorter. A function word stays a term if the map shows it as one."""
    language = properties["language"]
    require(language in LANGUAGES, "language")
    common = stop_words(language)
    analyser, words = Analyser((language,), as_format_1=True, spared=common), sorted(common)
    kept = set(analyser.terms(list(common.intersection(properties["words"])))) - {""}
    spared = [word for word, term in zip(words, analyser.terms(words), strict=True) if term in kept]
    return {
        "languages": [language],
        "shared": {},
        "nouns": [],
        "as_format_1": True,
        "spared": spared,
    }


def _add_functions(database: Database) -> None:
    def hash_of(text: str, title: str, labels: str, fields: str, date: str, link: str) -> int:
        return content_hash(document_from(text, title, "", labels, "", fields, date, link, "", ""))

    with database.using() as connection:
        connection.create_function("content_hash", 6, hash_of, deterministic=True)
        connection.create_function("python_length", 1, len)  # SQLite's own stops at a NUL


def _by_row(parts: Parts, count: int) -> dict[str, NDArray[Any]]:
    buckets = len(parts.floats("neighbours.centres", None, None))
    order = grouped(parts.indices("neighbours.buckets", count, buckets, -1), buckets)[0]
    every = parts.sparse("counts", (count, len(parts.properties["terms"])))[:]
    postings = Postings.of(Counts(every, every), np.zeros(count, bool)).weights[:]
    arrays = {
        "embeddings": fixed_point(round_to_fixed_point(parts.floats("topics", count, None))[order]),
        "neighbours.links": parts.array("neighbours.links", "i", count, None)[order],
        "neighbours.similarities": parts.array("neighbours.similarities", "f", count, None)[order],
        **sparse_arrays("postings", postings, FIXED_POINT),
    }
    return {name: array[:] for name, array in arrays.items()}


def _array(database: Database, name: str, kind: str, shape: str) -> NDArray[Any]:
    pieces = database.rows("SELECT crc32, data FROM pieces WHERE name = ? ORDER BY piece", name)
    require(all(zlib.crc32(data) == checksum for checksum, data in pieces), name)
    require(np.dtype(kind).kind in "fiu", name)
    return np.frombuffer(bytearray().join(data for _, data in pieces), kind).reshape(
        json.loads(shape)
    )
