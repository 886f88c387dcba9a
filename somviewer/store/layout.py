"""What a map file is. `docs/map-file.md` describes it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from numpy.typing import NDArray

from somviewer.documents import Document
from somviewer.errors import SomviewerError

APPLICATION_ID = int.from_bytes(b"SOMV")
VERSION = 1

SCHEMA = f"""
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
    arrays: Mapping[str, NDArray[Any]]


def damaged(path: Path) -> SomviewerError:
    return SomviewerError(f"{path} is damaged or incomplete. Restore a copy, or build it again.")


def has_our_header(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            header = file.read(72)
    except OSError as error:
        raise SomviewerError(f"Cannot open {path}: {error.strerror}.") from error
    return header.startswith(b"SQLite format 3") and int.from_bytes(header[68:]) == APPLICATION_ID
