"""Whatever a user gives, as one collection."""

import gc
import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeAlias

from somviewer.corpus.decoding import storable
from somviewer.corpus.file import File
from somviewer.corpus.findings import Finding, Unreadable
from somviewer.corpus.gather import gather
from somviewer.corpus.reading import READERS, read_paths
from somviewer.corpus.tables import records
from somviewer.documents import ASIDES_FOLLOW, Collection, Document
from somviewer.errors import SomviewerError
from somviewer.progress import Progress
from somviewer.settings import Columns

Source: TypeAlias = (
    str | os.PathLike[str] | Iterable[str | os.PathLike[str] | Document | Mapping[str, Any]]
)


@contextmanager
def _cycles_uncollected() -> Iterator[None]:
    """Documents form no cycles, and each search of a million for them stalls every thread."""
    if not gc.isenabled():
        yield
        return
    gc.disable()
    try:
        yield
    finally:
        if not gc.get_freeze_count():  # move the new objects to the oldest generation, unsearched
            gc.freeze()
            gc.unfreeze()
        gc.enable()


@_cycles_uncollected()
def read(source: Source, columns: Columns, progress: Progress) -> Collection:
    """Read a path, several paths, or texts, records and documents that are already in memory."""
    items: list[Any] = [Path(source)] if isinstance(source, str | os.PathLike) else list(source)
    if items and all(map(_is_path, items)):
        paths = [Path(item).expanduser() for item in items]
        name = paths[0].resolve().name + (f" and {len(paths) - 1} more" if paths[1:] else "")
        return gather(storable(name), read_paths(paths, columns, progress), columns)
    try:
        return gather("Documents", _from_memory(items, columns, progress), columns)
    except Unreadable as reason:
        raise SomviewerError(f"The table cannot be used: {reason}.") from None


def read_text(path: Path) -> str:
    """Everything in a file but its asides as one text, to serve as a query."""
    documents = read(path, Columns(), Progress()).documents
    return "\n\n".join(item.content.partition(ASIDES_FOLLOW)[0] for item in documents)


def _is_path(item: object) -> bool:
    """In a list, a string is a text unless it names a file or is spelled like one."""
    if isinstance(item, str) and 0 < len(item) < 1000 and item.strip("./"):
        spelled = " " not in item and (Path(item).suffix.lower() in READERS or item.endswith("/"))
        return spelled or os.path.exists(item)  # noqa: PTH110 (Path.exists raises on long texts)
    return isinstance(item, os.PathLike)


def _from_memory(items: list[Any], columns: Columns, progress: Progress) -> Iterator[Finding]:
    if items and all(isinstance(item, Mapping) for item in items):
        table = File("The table", b"", columns, lambda _: progress.check())
        yield from records.to_documents(map(records.flattened, items), table)
        return
    for place, item in enumerate(items):
        progress.check()
        if isinstance(item, str):
            yield Document(storable(item), id=str(place + 1), fields=records.NO_FIELDS)
        elif isinstance(item, Document):
            yield _mended(item)
        else:
            raise SomviewerError(f"Item {place} is {item!r:.60}, not a text or a Document.")


def _mended(document: Document) -> Document:
    """With the types that a caller may have been loose about."""
    return replace(
        document,
        text=storable(document.text),
        title=storable(document.title),
        id=storable(str(document.id or "")),
        labels=(document.labels,) if isinstance(document.labels, str) else tuple(document.labels),
    )
