"""Arrays as checksummed pieces of one page each, so that any rows can be read alone."""

import json
import math
import sqlite3
import threading
import zlib
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from somviewer.progress import Progress
from somviewer.store.database import PAGE_SIZE, Database, insert
from somviewer.util.arrays import Ints, ranges
from somviewer.util.parallel import chunks

SCHEMA = """
    CREATE TABLE arrays (
        name TEXT PRIMARY KEY, type TEXT NOT NULL, shape TEXT NOT NULL, first_piece INTEGER NOT NULL
    );
    CREATE TABLE pieces (piece INTEGER PRIMARY KEY, crc32 INTEGER NOT NULL, data BLOB NOT NULL);
"""

_PIECE_BYTES = PAGE_SIZE - 64  # SQLite needs the rest of the page
_PIECES_AT_ONCE = 256


def write_arrays(
    connection: sqlite3.Connection,
    arrays: Mapping[str, NDArray[Any]],
    seed: int,
    progress: Progress,
) -> None:
    """The checksums start from `seed`, so that another map's pieces never pass for these."""
    first = 0
    for name, array in arrays.items():
        insert(connection, "arrays", 4, [(name, array.dtype.str, json.dumps(array.shape), first)])
        data = np.ascontiguousarray(array).reshape(-1).view(np.uint8).data
        pieces = [data[part] for part in chunks(len(data), _PIECE_BYTES)]
        for part in chunks(len(pieces), _PIECES_AT_ONCE):
            progress.check()
            numbered = enumerate(pieces[part], first + part.start)
            insert(connection, "pieces", 3, [(n, zlib.crc32(p, seed), p) for n, p in numbered])
        first += len(pieces)


def stored_arrays(database: Database, seed: int) -> dict[str, "StoredArray"]:
    return {
        name: StoredArray(database, np.dtype(kind), tuple(json.loads(shape)), int(first), seed)
        for name, kind, shape, first in database.rows("SELECT * FROM arrays")
    }


class StoredArray:
    """Reads the pieces that it is asked for, and keeps them. The rest takes up no memory."""

    def __init__(
        self,
        database: Database,
        dtype: np.dtype[Any],
        shape: tuple[int, ...],
        first: int,
        seed: int,
    ) -> None:
        size = math.prod(shape) * dtype.itemsize
        if dtype.kind not in "fiu" or size > database.rows("PRAGMA page_count")[0][0] * PAGE_SIZE:
            raise ValueError("an array has an impossible type or shape")
        self.dtype, self.shape = dtype, shape
        self._database, self._first, self._seed = database, first, seed
        self._row_bytes = math.prod(shape[1:]) * dtype.itemsize
        self._values = np.empty(shape, dtype)
        self._unread = np.ones(-(-size // _PIECE_BYTES), bool)
        self._lock = threading.Lock()

    def __getitem__(self, rows: slice | Ints) -> NDArray[Any]:
        if isinstance(rows, slice):
            start, stop, _ = rows.indices(self.shape[0])
            self.fetch(np.array([start]), np.array([stop]))
            return self._values[rows]
        return self.fetch(rows, rows + 1).take(rows, 0)

    def fetch(self, starts: Ints, stops: Ints) -> NDArray[Any]:
        """The whole array, in which only these ranges of rows are sure to be filled."""
        if self._unread.any():
            firsts = starts.astype(np.int64) * self._row_bytes // _PIECE_BYTES
            ends = -(-stops.astype(np.int64) * self._row_bytes // _PIECE_BYTES)
            wanted = np.zeros(len(self._unread), bool)
            wanted[ranges(firsts, ends)] = True
            with self._lock:
                missing = np.flatnonzero(wanted & self._unread)
                for part in chunks(len(missing), _PIECES_AT_ONCE):
                    self._read(missing[part])
        return self._values

    def _read(self, pieces: Ints) -> None:
        found = self._database.rows(
            "SELECT crc32, data FROM json_each(?) CROSS JOIN pieces ON piece = value",
            json.dumps((pieces + self._first).tolist()),
        )
        target = self._values.reshape(-1).view(np.uint8).data
        try:
            for piece, (checksum, data) in zip(pieces.tolist(), found, strict=True):
                if zlib.crc32(data, self._seed) != checksum:
                    raise ValueError("a piece fails its checksum")
                target[piece * _PIECE_BYTES : (piece + 1) * _PIECE_BYTES] = data
        except (TypeError, ValueError) as error:
            raise self._database.broken() from error
        self._unread[pieces] = False
