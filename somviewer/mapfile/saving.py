"""Writing a map file, and merging with what other programs have written to it.

Work changes in place, a small transaction at a time. Documents and models never do: a new file
is written beside the old one, takes over its latest work under its lock, and is renamed over it.
"""

import json
import sqlite3
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from pathlib import Path

from somviewer.errors import Conflict, Outpaced, SomviewerError
from somviewer.mapfile import layout, work_tables
from somviewer.mapfile.layout import Head, new_stamp
from somviewer.mapfile.locking import PATIENCE, transaction
from somviewer.mapfile.opening import Saved, open_map, read_work
from somviewer.mapfile.packing import all_documents, pack
from somviewer.model.model import Model
from somviewer.progress import Progress
from somviewer.store.arrays import write_arrays
from somviewer.store.database import address, connect, insert, let_go_of
from somviewer.util.files import drafting, flush, in_use
from somviewer.util.parallel import in_background
from somviewer.work.work import Work


def check_replaceable(path: Path) -> tuple[Model, Saved] | None:
    """The map that is there, if any. What cannot be opened may hold work, and is refused."""
    if not path.resolve().parent.is_dir():
        raise SomviewerError(f"Cannot write {path}: there is no folder {path.parent}.")
    if not _is_there(path):
        return None
    try:
        return open_map(path, Progress(), briefly=True)
    except SomviewerError as error:
        raise SomviewerError(f"{path} exists and was not replaced: {error}") from error


def replace_with(
    path: Path, model: Model, work: Work, progress: Progress, expected: Head | None = None
) -> Saved:
    """In place of any map that is there; if a head is `expected`, only of the map in that state."""
    head = Head(layout.VERSION, new_stamp(), new_stamp(), (0, new_stamp()))
    with drafting(path) as draft:
        _write_model(draft, path, model, head, progress)
        _write_work(draft, [head.revision], work)
        deadline = time.monotonic() + PATIENCE
        while True:
            with ExitStack() as lock:
                if _is_there(path):
                    _, found = lock.enter_context(transaction(path, "EXCLUSIVE"))
                    if expected and found.revision != expected.revision:
                        raise Conflict(f"{path} was changed meanwhile, so it was not replaced.")
                else:
                    Path(f"{path.resolve()}-journal").unlink(missing_ok=True)
                if _put_in_place(draft, path, lock, deadline):
                    return Saved.of(head, model, work)


def update(path: Path, saved: Saved, model: Model, work: Work, progress: Progress) -> Saved:
    """Write what has changed since `saved`, and take in what others have written since."""
    if not _is_there(path):
        return replace_with(path, model, work, progress)
    if model is saved.model():
        changes = list(work.since(saved.work))
        with transaction(path, "IMMEDIATE" if changes else "DEFERRED") as (connection, head):
            theirs = _their_work(connection, path, head, saved)
            if head.version == layout.VERSION or not changes:
                merged = work if theirs is saved.work else theirs.applying(changes)
                revision = head.revision
                if changes and merged is not theirs:
                    unwritten = changes if merged is work else merged.since(theirs)
                    work_tables.write(connection, unwritten)
                    revision = head.revision[0] + 1, new_stamp()
                    insert(connection, "revisions", 2, [revision])
                    connection.execute("COMMIT")
                return replace(
                    saved,
                    head=replace(saved.head, revision=revision),
                    work=merged,
                    outdated=head.model != saved.head.model,
                )
    rewritten = _rewrite(path, saved, model, work, progress)
    return rewritten or update(path, saved, model, work, progress)


def _rewrite(
    path: Path, saved: Saved, model: Model, work: Work, progress: Progress
) -> Saved | None:
    """None if the file was only to be upgraded, and another program has done that."""
    upgrading = model is saved.model()
    head = replace(saved.head, version=layout.VERSION)
    if not upgrading:
        head = replace(head, model=new_stamp())
    if model.collection is not saved.collection():
        head = replace(head, documents=new_stamp())
    with drafting(path) as draft:
        _write_model(draft, path, model, head, progress)
        deadline = time.monotonic() + PATIENCE
        while True:
            with ExitStack() as lock:
                connection, found = lock.enter_context(transaction(path, "EXCLUSIVE"))
                theirs = _their_work(connection, path, found, saved)
                merged = theirs.applying(work.since(saved.work))
                if upgrading and found.version == layout.VERSION:
                    return None
                if found.documents != saved.head.documents:
                    raise Outpaced(
                        f"Another program has changed the documents of {path} since it was opened. "
                        "Open it again, or save under another name."
                    )
                revisions = [found.revision]
                if found.version == layout.VERSION:
                    revisions = connection.execute("SELECT * FROM revisions").fetchall()
                head = replace(head, revision=(found.revision[0] + 1, new_stamp()))
                _write_work(draft, [*revisions, head.revision], merged)
                if _put_in_place(draft, path, lock, deadline):
                    return Saved.of(head, model, merged)


def _their_work(connection: sqlite3.Connection, path: Path, head: Head, saved: Saved) -> Work:
    if head.revision == saved.head.revision:
        return saved.work
    query = "SELECT 1 FROM revisions WHERE number = ? AND id = ?"
    if (
        head.version < layout.VERSION
        or not connection.execute(query, saved.head.revision).fetchall()
    ):
        raise Conflict(
            f"{path} has been replaced by another map, or another copy of this one, since it was "
            "opened. Save under another name."
        )
    return read_work(connection, path)


def _write_model(draft: Path, path: Path, model: Model, head: Head, progress: Progress) -> None:
    documents = all_documents(model.collection)
    progress.begin("Saving", len(documents))
    with _writing(draft, path) as connection:
        connection.executescript(layout.SCHEMA)
    packing = in_background(pack, model, path.resolve().parent)
    documents.copy_to(draft, progress)
    packed = packing()
    with _writing(draft, path) as connection:
        connection.execute("BEGIN")
        insert(connection, "stamps", 2, [(head.documents, head.model)])
        insert(
            connection, "properties", 2, [(n, json.dumps(v)) for n, v in packed.properties.items()]
        )
        write_arrays(connection, packed.arrays, head.seed, progress)
        connection.execute("COMMIT")
    flush(draft)


def _write_work(draft: Path, revisions: list[tuple[int, int]], work: Work) -> None:
    with _writing(draft, draft.parent) as connection:
        connection.execute("BEGIN")
        work_tables.write(connection, work.since(work_tables.read(connection)))
        connection.execute("DELETE FROM revisions")
        insert(connection, "revisions", 2, revisions)
        connection.execute("COMMIT")
    flush(draft)


@contextmanager
def _writing(draft: Path, shown: Path) -> Iterator[sqlite3.Connection]:
    """Nobody else knows of a draft, and a broken one is thrown away, so it needs no journal."""
    try:
        with closing(connect(address(draft))) as connection:
            connection.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF")
            yield connection
    except sqlite3.Error as error:
        raise SomviewerError(f"Cannot write {shown}: {error}.") from error


def _put_in_place(draft: Path, path: Path, lock: ExitStack, deadline: float) -> bool:
    """False if it has to be tried again: Windows cannot replace a file that anyone has open."""
    if sys.platform == "win32" and path.exists():
        let_go_of(path)
        lock.close()
    try:
        draft.replace(path.resolve())
    except PermissionError as error:
        if time.monotonic() > deadline:
            raise in_use(path) from error
        lock.close()
        time.sleep(0.1)
        return False
    flush(path.resolve().parent)
    return True


def _is_there(path: Path) -> bool:
    try:
        return path.stat().st_size > 0
    except FileNotFoundError:
        return False
    except OSError as error:
        raise SomviewerError(f"Cannot open {path}: {error.strerror}.") from error
