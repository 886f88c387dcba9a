"""Short transactions on a map file that other programs may be using, or replacing."""

import os
import sqlite3
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from somviewer.errors import SomviewerError
from somviewer.mapfile import layout, version_1
from somviewer.mapfile.layout import Head
from somviewer.store.database import address, connect, damaged, is_damage
from somviewer.util.files import in_use

PATIENCE = 30  # seconds

_PAUSE = 0.005
_HEADS = {1: version_1.read_head, layout.VERSION: layout.read_head}


@contextmanager
def transaction(path: Path, kind: str = "DEFERRED") -> Iterator[tuple[sqlite3.Connection, Head]]:
    """It ends with the block, and changes nothing unless the block commits it."""
    try:
        connection, head = _begun(path, kind)
        with closing(connection):
            yield connection, head
    except OSError as error:
        raise SomviewerError(f"Cannot open {path}: {error.strerror}.") from error
    except sqlite3.Error as error:
        if _is_busy(error):
            raise in_use(path) from error
        if is_damage(error):
            raise damaged(path) from error
        verb = "open" if kind == "DEFERRED" else "write"
        raise SomviewerError(f"Cannot {verb} {path}: {error}.") from error


def _begun(path: Path, kind: str) -> tuple[sqlite3.Connection, Head]:
    """Each try connects anew, as the file may have been replaced while it was locked."""
    deadline = time.monotonic() + PATIENCE
    while True:
        before = path.stat()
        if path.is_dir():
            raise _foreign(path)
        with ExitStack() as unless_returned:
            connection = unless_returned.enter_context(closing(connect(address(path))))
            try:
                connection.execute("PRAGMA fullfsync = ON")  # macOS would not flush the drive
                connection.execute("PRAGMA secure_delete = ON")
                connection.execute(f"BEGIN {kind}")
                head = _head(connection, path)
                if os.path.samestat(before, path.stat()):
                    connection.execute(f"PRAGMA busy_timeout = {PATIENCE * 1000}")
                    unless_returned.pop_all()
                    return connection, head
            except sqlite3.Error as error:
                if _name(error) == "SQLITE_NOTADB":
                    raise _foreign(path) from error
                if not _is_busy(error) or time.monotonic() > deadline:
                    raise
        time.sleep(_PAUSE)


def _head(connection: sqlite3.Connection, path: Path) -> Head:
    if connection.execute("PRAGMA application_id").fetchone()[0] != layout.APPLICATION_ID:
        raise _foreign(path)
    (version,) = connection.execute("PRAGMA user_version").fetchone()
    if version > layout.VERSION:
        raise SomviewerError(f"{path} comes from a newer somviewer. Upgrade to open it.")
    try:
        return _HEADS[version](connection)
    except (KeyError, ValueError) as error:
        raise damaged(path) from error


def _foreign(path: Path) -> SomviewerError:
    return SomviewerError(f"{path} is not a somviewer map.")


def _is_busy(error: sqlite3.Error) -> bool:
    return _name(error).startswith("SQLITE_BUSY")


def _name(error: sqlite3.Error) -> str:
    return getattr(error, "sqlite_errorname", "")
