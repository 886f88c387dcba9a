"""Reading a map file. A large one stays open, and gives its parts when they are asked for."""

import json
import math
import sqlite3
import threading
import weakref
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, overload

import numpy as np
from numpy.typing import NDArray

from somviewer.documents import Document
from somviewer.errors import SomviewerError
from somviewer.progress import Progress
from somviewer.store.layout import VERSION, Contents, damaged, has_our_header
from somviewer.util.parallel import chunks

_READ_AT_ONCE = 200_000_000  # bytes


def read(path: Path, progress: Progress) -> Contents:
    if not has_our_header(path):
        raise SomviewerError(f"{path} is not a somviewer map.")
    progress.begin("Opening")
    file = _File(path)
    with file.reading():
        if file.rows("PRAGMA user_version")[0][0] > VERSION:
            raise SomviewerError(f"{path} comes from a newer somviewer. Upgrade to open it.")
        properties = {
            name: json.loads(value) for name, value in file.rows("SELECT * FROM properties")
        }
        documents, arrays = StoredDocuments(file), _StoredArrays(file)
    if file.size > _READ_AT_ONCE:
        return Contents(documents, properties, arrays)
    contents = Contents(documents.detach(progress), properties, dict(arrays))
    file.close()
    return contents


class _File:
    def __init__(self, path: Path) -> None:
        self.path, self.size, self._lock = path, path.stat().st_size, threading.Lock()
        with self.reading():
            address = f"{path.resolve().as_uri()}?mode=ro"
            self._database = sqlite3.connect(address, uri=True, check_same_thread=False)
        self.close = weakref.finalize(self, self._database.close)

    def rows(self, query: str, *values: object) -> list[Any]:
        with self._lock:
            return self._database.execute(query, values).fetchall()

    @contextmanager
    def reading(self) -> Iterator[None]:
        try:
            yield
        except SomviewerError:
            raise
        except (sqlite3.Error, ValueError, TypeError, SyntaxError) as error:
            raise damaged(self.path) from error


class StoredDocuments(Sequence[Document]):
    def __init__(self, file: _File) -> None:
        self.file = file
        self._count = int(file.rows("SELECT max(position) + 1 FROM documents")[0][0])
        self._detached: list[Document] | None = None
        if not 0 < self._count < file.size:
            raise ValueError("the documents are misnumbered")

    def __len__(self) -> int:
        return self._count

    @overload
    def __getitem__(self, at: int) -> Document: ...
    @overload
    def __getitem__(self, at: slice) -> list[Document]: ...
    def __getitem__(self, at: int | slice) -> Document | list[Document]:
        if self._detached is not None:
            return self._detached[at]
        if not isinstance(at, slice):
            position = range(self._count)[at]
            return self._between(position, position + 1)[0]
        places = range(self._count)[at]
        return (
            self._between(places.start, places.stop)
            if places.step == 1
            else [self[p] for p in places]
        )

    def __iter__(self) -> Iterator[Document]:
        for part in chunks(self._count, 500):
            yield from self[part]

    def detach(self, progress: Progress) -> list[Document]:
        """Read them all, so that the file is no longer needed."""
        documents = []
        for document in self:
            progress.check()
            documents.append(document)
        self._detached = documents
        return documents

    def _between(self, start: int, stop: int) -> list[Document]:
        with self.file.reading():
            rows = self.file.rows(
                "SELECT * FROM documents WHERE position >= ? AND position < ?", start, stop
            )
            if len(rows) != max(0, stop - start):
                raise ValueError("a document is missing")
            return [_document(*row[1:]) for row in rows]


def _document(*columns: Any) -> Document:
    if set(map(type, columns)) != {str}:
        raise ValueError("a document's column is not text")
    id_, title, labels, split, date, link, fields, asides, text = columns
    return Document(
        text,
        title,
        id_,
        () if labels == "[]" else tuple(json.loads(labels)),
        split,
        {} if fields == "{}" else dict(json.loads(fields)),
        date,
        link,
        ()
        if asides == "[]"
        else tuple((int(start), int(stop)) for start, stop in json.loads(asides)),
    )


class _StoredArrays(Mapping[str, NDArray[Any]]):
    def __init__(self, file: _File) -> None:
        self._file = file
        self._layouts = {name: layout for name, *layout in file.rows("SELECT * FROM arrays")}

    def __iter__(self) -> Iterator[str]:
        return iter(self._layouts)

    def __len__(self) -> int:
        return len(self._layouts)

    def __getitem__(self, name: str) -> NDArray[Any]:
        kind, shape = self._layouts[name]
        with self._file.reading():
            dtype, lengths = np.dtype(kind), json.loads(shape)
            if dtype.kind not in "fiu" or math.prod(lengths) * dtype.itemsize > self._file.size:
                raise ValueError(f"{name} has an impossible type or shape")
            array = np.empty(lengths, dtype)
            data, filled, number = array.reshape(-1).view(np.uint8), 0, 0
            while filled < len(data):
                query = "SELECT crc32, data FROM pieces WHERE name = ? AND piece = ?"
                ((checksum, piece),) = self._file.rows(query, name, number)
                if zlib.crc32(piece) != checksum:
                    raise ValueError(f"{name} fails its checksum")
                data[filled : filled + len(piece)] = np.frombuffer(piece, np.uint8)
                filled, number = filled + len(piece), number + 1
            return array
