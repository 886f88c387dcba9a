"""SQLite connections: to a private database on disk, or to the unchanging part of a map file."""

import os
import sqlite3
import threading
import weakref
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import quote

from somviewer.errors import Overwritten, SomviewerError

PAGE_SIZE = 16384

_CACHE_KILOBYTES = 32_000
_DAMAGE = "SQLITE_CORRUPT", "SQLITE_NOTADB", "SQLITE_ERROR"

_reading_files: weakref.WeakSet["Database"] = weakref.WeakSet()


def address(path: Path, options: str = "") -> str:
    """A URI that never creates the file. `Path.as_uri` would make a host of a Windows share."""
    return f"file:{quote(os.fsencode(path.absolute()), safe='')}?mode=rw{options}"


def connect(uri: str) -> sqlite3.Connection:
    """Without waiting for locks, and without transactions but those that are asked for."""
    return sqlite3.connect(
        uri, 0, uri=True, cached_statements=16, isolation_level=None, check_same_thread=False
    )


def damaged(path: Path | None) -> SomviewerError:
    return SomviewerError(f"{path} is damaged or incomplete. Restore it from a copy.")


def is_damage(error: Exception) -> bool:
    """As opposed to a full disk, a lock or a missing permission."""
    return getattr(error, "sqlite_errorname", "SQLITE_CORRUPT").startswith(_DAMAGE)


def _private_connection() -> sqlite3.Connection:
    """SQLite keeps it in a temporary file that no other process sees and that never outlives us."""
    connection = connect("")
    connection.executescript(
        f"""PRAGMA page_size = {PAGE_SIZE}; PRAGMA cache_size = -{_CACHE_KILOBYTES};
        PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF"""
    )
    return connection


class Database:
    """One connection that any thread may use. It closes when nothing refers to it any more."""

    def __init__(self, connection: sqlite3.Connection, origin: Path | None = None) -> None:
        self._origin, self._lock = origin, threading.RLock()
        self._opened: os.stat_result | None = None  # the origin's, while it is read from
        self._take(connection)

    @classmethod
    def private(cls) -> "Database":
        return cls(_private_connection())

    @classmethod
    def of_file(cls, path: Path) -> "Database":
        """Takes no locks, which is safe for the tables that are never written in place."""
        database = cls(connect(address(path, "&immutable=1")), path)
        database._opened = path.stat()
        _reading_files.add(database)
        return database

    @property
    def is_private(self) -> bool:
        return self._opened is None

    def make_private(self) -> None:
        """Go on with a copy, whatever becomes of the file."""
        copy = _private_connection()
        with self.using() as connection:
            connection.backup(copy)
            self._close()
            self._take(copy)
            self._opened = None

    def rows(self, query: str, *values: object) -> list[Any]:
        with self.using() as connection:
            return connection.execute(query, values).fetchall()

    @contextmanager
    def using(self) -> Iterator[sqlite3.Connection]:
        with self._lock:
            try:
                yield self._connection
            except sqlite3.Error as error:
                if is_damage(error):
                    raise self.broken() from error
                raise SomviewerError(f"The documents cannot be read or kept: {error}.") from error

    def broken(self) -> SomviewerError:
        """The error for contents that are not what they should be."""
        if self._origin and self._opened and self._origin.exists():
            now = self._origin.stat()
            if os.path.samestat(now, self._opened) and now.st_ctime_ns != self._opened.st_ctime_ns:
                return Overwritten(f"{self._origin} was overwritten while it was open.")
        return damaged(self._origin)

    def _take(self, connection: sqlite3.Connection) -> None:
        self._connection = connection
        self._close = weakref.finalize(self, connection.close)


def insert(
    connection: sqlite3.Connection, table: str, width: int, rows: Iterable[Sequence[Any]]
) -> None:
    connection.executemany(f"INSERT INTO {table} VALUES ({', '.join('?' * width)})", rows)


def let_go_of(path: Path) -> None:
    """Move whatever in this process still reads from the file to private copies."""
    status = path.stat()
    for database in list(_reading_files):
        if database._opened and os.path.samestat(database._opened, status):
            database.make_private()
