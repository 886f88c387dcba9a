"""Arrays as checksummed pieces of one page each, so that any rows can be read alone."""

import json
import math
import sqlite3
import zlib
from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from somviewer.progress import Progress
from somviewer.store.database import PAGE_SIZE, Database, insert
from somviewer.store.rows import DiskArray
from somviewer.util.arrays import Ints, Lookup, ascending, ranges
from somviewer.util.parallel import chunks, in_order

SCHEMA = """
    CREATE TABLE arrays (
        name TEXT PRIMARY KEY, type TEXT NOT NULL, shape TEXT NOT NULL, first_piece INTEGER NOT NULL
    );
    CREATE TABLE pieces (piece INTEGER PRIMARY KEY, crc32 INTEGER NOT NULL, data BLOB NOT NULL);
"""

_PIECE_BYTES = PAGE_SIZE - 64  # SQLite needs the rest of the page
_PIECES_AT_ONCE = 256
_KEPT_PIECES = 6000  # of each array: 100 MB


def write_arrays(
    connection: sqlite3.Connection,
    arrays: Mapping[str, Lookup[NDArray[Any]]],
    seed: int,
    progress: Progress,
) -> None:
    """The checksums start from `seed`, so that another map's pieces never pass for these."""
    first = 0
    for name, array in arrays.items():
        blank, shape = array[:0], json.dumps(list(map(int, array.shape)))
        insert(connection, "arrays", 4, [(name, blank.dtype.str, shape, first)])
        row_bytes = max(1, math.prod(blank.shape[1:]) * blank.itemsize)
        # So many rows fill whole pieces.
        parts = chunks(array.shape[0], _PIECE_BYTES * max(1, _PIECES_AT_ONCE // row_bytes))
        for pieces in in_order(partial(_pieces_of, array, seed), parts):
            progress.check()
            insert(connection, "pieces", 3, [(n, *own) for n, own in enumerate(pieces, first)])
            first += len(pieces)


def _pieces_of(array: Lookup[NDArray[Any]], seed: int, rows: slice) -> list[tuple[int, memoryview]]:
    data = np.ascontiguousarray(array[rows]).reshape(-1).view(np.uint8).data
    return [(zlib.crc32(data[part], seed), data[part]) for part in chunks(len(data), _PIECE_BYTES)]


def stored_arrays(database: Database, seed: int) -> dict[str, "StoredArray"]:
    return {
        name: StoredArray(database, np.dtype(kind), tuple(json.loads(shape)), int(first), seed)
        for name, kind, shape, first in database.rows("SELECT * FROM arrays")
    }


class StoredArray(DiskArray):
    """Reads the pieces that it is asked for, and keeps the latest."""

    def __init__(
        self,
        database: Database,
        dtype: np.dtype[Any],
        shape: tuple[int, ...],
        first: int,
        seed: int,
    ) -> None:
        super().__init__(shape, dtype)
        self._size = math.prod(shape) * dtype.itemsize
        room = database.rows("PRAGMA page_count")[0][0] * PAGE_SIZE
        if dtype.kind not in "fiu" or min(shape) < 0 or self._size > room:
            raise ValueError("an array has an impossible type or shape")
        self._database, self._first, self._seed = database, first, seed
        self._kept: dict[int, bytes] = {}

    def read_spans(self, starts: Ints, stops: Ints, into: memoryview) -> None:
        wanted = ascending(ranges(starts // _PIECE_BYTES, -(-stops // _PIECE_BYTES))).tolist()
        kept = self._kept
        pieces = self._read([piece for piece in wanted if piece not in kept])
        done = 0
        for start, stop in zip(starts.tolist(), stops.tolist(), strict=True):
            while start < stop:
                piece, place = divmod(start, _PIECE_BYTES)
                data = memoryview(pieces.get(piece) or kept[piece])[place : place + stop - start]
                into[done : done + len(data)] = data
                start, done = start + len(data), done + len(data)
        if len(starts) > 1:  # a long stretch is seldom wanted twice
            self._kept = kept | pieces if len(kept) < _KEPT_PIECES else pieces

    def _read(self, pieces: list[int]) -> dict[int, bytes]:
        query = "SELECT crc32, data FROM json_each(?) CROSS JOIN pieces ON piece = value + ?"
        found = self._database.rows(query, json.dumps(pieces), self._first) if pieces else []
        try:
            for piece, (checksum, data) in zip(pieces, found, strict=True):
                length = min(_PIECE_BYTES, self._size - piece * _PIECE_BYTES)
                if len(data) != length or zlib.crc32(data, self._seed) != checksum:
                    raise ValueError("a piece fails its checksum")
        except (TypeError, ValueError) as error:
            raise self._database.broken() from error
        return {piece: data for piece, (_, data) in zip(pieces, found, strict=True)}
