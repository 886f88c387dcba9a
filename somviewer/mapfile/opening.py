"""Opening a map file. It changes nothing on disk."""

import sqlite3
import weakref
from dataclasses import dataclass
from pathlib import Path

from somviewer.corpus.collection import Collection
from somviewer.mapfile import layout, version_1, work_tables
from somviewer.mapfile.layout import Head
from somviewer.mapfile.locking import transaction
from somviewer.mapfile.parts import Parts, checked
from somviewer.mapfile.unpacking import unpack
from somviewer.model.model import Model
from somviewer.progress import Progress
from somviewer.store.arrays import stored_arrays
from somviewer.store.database import Database, damaged
from somviewer.work.work import Work

COPIED_UP_TO = 500_000_000  # bytes, which take under a second


@dataclass(frozen=True)
class Saved:
    """What a file held when we last read or wrote it: the base of the next merge."""

    head: Head
    work: Work
    model: weakref.ref[Model]
    collection: weakref.ref[Collection]
    outdated: bool = False  # another program has put another model there since

    @classmethod
    def of(cls, head: Head, model: Model, work: Work) -> "Saved":
        return cls(head, work, weakref.ref(model), weakref.ref(model.collection))


def open_map(path: Path, progress: Progress, briefly: bool = False) -> tuple[Model, Saved]:
    """Unless it is large or only needed `briefly`, the model then depends on the file no more."""
    progress.begin("Opening")
    with transaction(path) as (connection, head):
        database = Database.of_file(path)
        work = read_work(connection, path) if head.version > 1 else Work()
        if head.version == 1 or (not briefly and path.stat().st_size <= COPIED_UP_TO):
            database.make_private()
        else:
            database.rows("SELECT * FROM stamps")  # reads the schema while nobody writes
    with checked(database.broken):
        if head.version == 1:
            parts = version_1.read_parts(database)
        else:
            properties = layout.read_properties(database.rows("SELECT * FROM properties"))
            parts = Parts(properties, stored_arrays(database, head.seed), database.broken)
        model = unpack(parts, database, path.resolve().parent)
        if head.version == 1:
            work = version_1.read_work(parts, model)
    return model, Saved.of(head, model, work)


def read_work(connection: sqlite3.Connection, path: Path) -> Work:
    try:
        return work_tables.read(connection)
    except ValueError as error:
        raise damaged(path) from error
