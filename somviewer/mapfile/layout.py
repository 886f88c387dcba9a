"""What a map file is."""

import json
import secrets
import sqlite3
from dataclasses import dataclass
from typing import Any

from somviewer.mapfile import work_tables
from somviewer.store import arrays, documents
from somviewer.store.database import PAGE_SIZE

APPLICATION_ID = int.from_bytes(b"SOMV")
VERSION = 2

SCHEMA = f"""
    PRAGMA page_size = {PAGE_SIZE};
    PRAGMA application_id = {APPLICATION_ID};
    PRAGMA user_version = {VERSION};
    CREATE TABLE properties (name TEXT PRIMARY KEY, json TEXT NOT NULL);
    CREATE TABLE stamps (documents INTEGER NOT NULL, model INTEGER NOT NULL);
    CREATE TABLE revisions (number INTEGER PRIMARY KEY, id INTEGER NOT NULL);
    {documents.SCHEMA} {arrays.SCHEMA} {work_tables.SCHEMA}
"""


@dataclass(frozen=True)
class Head:
    """What tells one state of a file from another. The stamps and ids are random numbers."""

    version: int
    documents: int
    model: int
    revision: tuple[int, int]  # the number and the id of the last write

    @property
    def seed(self) -> int:
        """Of the arrays' checksums."""
        return self.model % 2**32


def new_stamp() -> int:
    return secrets.randbits(63)


def read_head(connection: sqlite3.Connection) -> Head:
    ((documents, model),) = connection.execute("SELECT * FROM stamps")
    ((number, id_),) = connection.execute("SELECT * FROM revisions ORDER BY number DESC LIMIT 1")
    return Head(VERSION, documents, model, (number, id_))


def read_properties(rows: list[Any]) -> dict[str, Any]:
    return {name: json.loads(value) for name, value in rows}
