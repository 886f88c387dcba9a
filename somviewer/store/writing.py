"""Writing a map file, so that the earlier one stays whole until the new one is."""

import json
import sqlite3
import zlib
from contextlib import closing
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from somviewer.documents import Document
from somviewer.errors import SomviewerError
from somviewer.progress import Progress
from somviewer.store.layout import SCHEMA, Contents, has_our_header
from somviewer.store.reading import StoredDocuments
from somviewer.util.files import replacing
from somviewer.util.parallel import chunks

_PIECE_BYTES = 1 << 23
_DOCUMENTS_AT_ONCE = 2000


def check_replaceable(path: Path) -> None:
    """Refuse to put a map where some other file is, or in a folder that is not there."""
    if not path.resolve().parent.is_dir():
        raise SomviewerError(f"Cannot write {path}: there is no folder {path.parent}.")
    if path.exists() and path.stat().st_size and (path.is_dir() or not has_our_header(path)):
        raise SomviewerError(f"{path} exists and is not a somviewer map. Choose another name.")


def write(path: Path, contents: Contents, progress: Progress) -> None:
    check_replaceable(path)
    stored = contents.documents
    if isinstance(stored, StoredDocuments) and stored.file.path.resolve() == path.resolve():
        stored.detach(progress)
        stored.file.close()  # Windows cannot replace an open file
    parts = chunks(len(contents.documents), _DOCUMENTS_AT_ONCE)
    progress.begin("Saving", len(parts) + len(contents.arrays))
    try:
        with replacing(path) as draft, closing(sqlite3.connect(draft)) as database:
            database.executescript(SCHEMA)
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


def _write_array(database: sqlite3.Connection, name: str, array: NDArray[Any]) -> None:
    layout = name, array.dtype.str, json.dumps(array.shape)
    database.execute("INSERT INTO arrays VALUES (?, ?, ?)", layout)
    data = np.ascontiguousarray(array).reshape(-1).view(np.uint8)
    for number, part in enumerate(chunks(len(data), _PIECE_BYTES)):
        piece = data[part].data
        database.execute(
            "INSERT INTO pieces VALUES (?, ?, ?, ?)", (name, number, zlib.crc32(piece), piece)
        )
