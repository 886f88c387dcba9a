"""Reading and writing the container. `docs/map-file.md` describes it."""

import json
import math
import sqlite3
import zlib
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from somviewer.documents import Document
from somviewer.errors import SomviewerError
from somviewer.files import replacing
from somviewer.parallel import chunks
from somviewer.progress import Progress

APPLICATION_ID = int.from_bytes(b"SOMV")
VERSION = 1

_PIECE_BYTES = 1 << 23
_DOCUMENTS_AT_ONCE = 2000
_SCHEMA = f"""
    PRAGMA page_size = 16384;
    PRAGMA journal_mode = OFF;
    PRAGMA synchronous = OFF;
    PRAGMA application_id = {APPLICATION_ID};
    PRAGMA user_version = {VERSION};
    CREATE TABLE properties (name TEXT PRIMARY KEY, json TEXT NOT NULL);
    CREATE TABLE arrays (name TEXT PRIMARY KEY, type TEXT NOT NULL, shape TEXT NOT NULL);
    CREATE TABLE pieces (
        name TEXT, piece INTEGER, crc32 INTEGER NOT NULL, data BLOB NOT NULL,
        PRIMARY KEY (name, piece)
    );
    CREATE TABLE documents (
        position INTEGER PRIMARY KEY, id TEXT NOT NULL, title TEXT NOT NULL, labels TEXT NOT NULL,
        split TEXT NOT NULL, date TEXT NOT NULL, link TEXT NOT NULL, fields TEXT NOT NULL,
        asides TEXT NOT NULL, text TEXT NOT NULL
    );
"""


@dataclass(frozen=True)
class Contents:
    documents: Sequence[Document]
    properties: dict[str, Any]
    arrays: dict[str, NDArray[Any]]


def damaged(path: Path) -> SomviewerError:
    return SomviewerError(f"{path} is damaged or incomplete. Restore a copy, or build it again.")


def check_replaceable(path: Path) -> None:
    """Refuse to put a map where some other file is, or in a folder that is not there."""
    if not path.resolve().parent.is_dir():
        raise SomviewerError(f"Cannot write {path}: there is no folder {path.parent}.")
    if path.exists() and path.stat().st_size and (path.is_dir() or not _has_our_header(path)):
        raise SomviewerError(f"{path} exists and is not a somviewer map. Choose another name.")


def write(path: Path, contents: Contents, progress: Progress) -> None:
    check_replaceable(path)
    parts = chunks(len(contents.documents), _DOCUMENTS_AT_ONCE)
    progress.begin("Saving", len(parts) + len(contents.arrays))
    try:
        with replacing(path) as draft, closing(sqlite3.connect(draft)) as database:
            database.executescript(_SCHEMA)
            for name, value in contents.properties.items():
                database.execute("INSERT INTO properties VALUES (?, ?)", (name, json.dumps(value)))
            for part in parts:
                rows = map(_row, range(part.start, part.stop), contents.documents[part])
                database.executemany(f"INSERT INTO documents VALUES (?{', ?' * 9})", rows)
                progress.advance()
            for name, array in contents.arrays.items():
                _write_array(database, name, array)
                progress.advance()
            database.commit()
    except sqlite3.Error as error:
        raise SomviewerError(f"Cannot write {path}: {error}.") from error


def read(path: Path, progress: Progress) -> Contents:
    if not _has_our_header(path):
        raise SomviewerError(f"{path} is not a somviewer map.")
    progress.begin("Opening")
    try:
        with closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)) as database:
            (version,) = database.execute("PRAGMA user_version").fetchone()
            if version > VERSION:
                raise SomviewerError(f"{path} comes from a newer somviewer. Upgrade to open it.")
            properties = database.execute("SELECT name, json FROM properties")
            arrays = database.execute("SELECT name, type, shape FROM arrays").fetchall()
            size = path.stat().st_size
            return Contents(
                list(_read_documents(database, progress)),
                {name: json.loads(value) for name, value in properties},
                {
                    name: _read_array(database, name, kind, shape, size)
                    for name, kind, shape in arrays
                },
            )
    except SomviewerError:
        raise
    except (sqlite3.Error, ValueError, TypeError, SyntaxError) as error:
        raise damaged(path) from error


def _has_our_header(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            header = file.read(72)
    except OSError as error:
        raise SomviewerError(f"Cannot open {path}: {error.strerror}.") from error
    return header.startswith(b"SQLite format 3") and int.from_bytes(header[68:]) == APPLICATION_ID


def _row(position: int, item: Document) -> tuple[int | str, ...]:
    labels = json.dumps(item.labels) if item.labels else "[]"
    fields = json.dumps(dict(item.fields)) if item.fields else "{}"
    asides = json.dumps(item.asides) if item.asides else "[]"
    return (
        position,
        item.id,
        item.title,
        labels,
        item.split,
        item.date,
        item.link,
        fields,
        asides,
        item.text,
    )


def _read_documents(database: sqlite3.Connection, progress: Progress) -> Iterator[Document]:
    for _, *row in database.execute("SELECT * FROM documents ORDER BY position"):
        progress.check()
        if not all(type(value) is str for value in row):
            raise ValueError("a document's column is not text")
        id_, title, labels, split, date, link, fields, asides, text = row
        spans = tuple((int(start), int(stop)) for start, stop in json.loads(asides))
        yield Document(
            text,
            title,
            id_,
            tuple(json.loads(labels)),
            split,
            dict(json.loads(fields)),
            date,
            link,
            spans,
        )


def _write_array(database: sqlite3.Connection, name: str, array: NDArray[Any]) -> None:
    layout = name, array.dtype.str, json.dumps(array.shape)
    database.execute("INSERT INTO arrays VALUES (?, ?, ?)", layout)
    data = np.ascontiguousarray(array).reshape(-1).view(np.uint8)
    for number, part in enumerate(chunks(len(data), _PIECE_BYTES)):
        piece = data[part].data
        database.execute(
            "INSERT INTO pieces VALUES (?, ?, ?, ?)", (name, number, zlib.crc32(piece), piece)
        )


def _read_array(
    database: sqlite3.Connection, name: str, kind: str, shape: str, file_size: int
) -> NDArray[Any]:
    dtype, lengths = np.dtype(kind), json.loads(shape)
    if dtype.kind not in "fiu" or math.prod(lengths) * dtype.itemsize > file_size:
        raise ValueError(f"{name} has an impossible type or shape")
    array = np.empty(lengths, dtype)
    data, filled = array.reshape(-1).view(np.uint8), 0
    query = "SELECT crc32, data FROM pieces WHERE name = ? ORDER BY piece"
    for checksum, piece in database.execute(query, (name,)):
        if zlib.crc32(piece) != checksum:
            raise ValueError(f"{name} fails its checksum")
        data[filled : filled + len(piece)] = np.frombuffer(piece, np.uint8)
        filled += len(piece)
    if filled != len(data):
        raise ValueError(f"{name} is incomplete")
    return array
