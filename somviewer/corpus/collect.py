"""Whatever a user gives, as one collection."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeAlias

from somviewer.corpus import jsonl, records, smart
from somviewer.corpus.file import File, Finding, Note, Unreadable
from somviewer.corpus.formats import READERS
from somviewer.corpus.walk import Entry, walk
from somviewer.documents import Collection, Document, Skipped
from somviewer.errors import SomviewerError, counted
from somviewer.progress import Progress
from somviewer.settings import Columns

Source: TypeAlias = (
    str | os.PathLike[str] | Iterable[str | os.PathLike[str] | Document | Mapping[str, Any]]
)


def read(source: Source, columns: Columns, progress: Progress) -> Collection:
    """Read a path, several paths, or texts, records and documents that are already in memory."""
    items: list[Any] = [Path(source)] if isinstance(source, str | os.PathLike) else list(source)
    if items and all(map(_is_path, items)):
        paths = [Path(item).expanduser() for item in items]
        name = paths[0].resolve().name + (f" and {len(paths) - 1} more" if paths[1:] else "")
        return gather(_storable(name), _from_paths(paths, columns, progress))
    try:
        return gather("Documents", _from_memory(items, columns))
    except Unreadable as reason:
        raise SomviewerError(f"The table cannot be used: {reason}.") from None


def read_text(path: Path) -> str:
    """Everything in a file as one text, to serve as a query."""
    return "\n\n".join(item.content for item in read(path, Columns(), Progress()).documents)


def gather(name: str, findings: Iterable[Finding]) -> Collection:
    documents: list[Document] = []
    skipped, notes = [], []
    ids: set[str] = set()
    copies: Counter[str] = Counter()
    for finding in findings:
        if isinstance(finding, Document):
            given = unique = finding.id or str(len(documents) + 1)
            while unique in ids:
                copies[given] += 1
                unique = f"{given} ({copies[given] + 1})"
            ids.add(unique)
            documents.append(_finished(finding, unique))
        elif isinstance(finding, Note):
            notes.append(finding.text)
        else:
            skipped.append(finding)
    if not documents:
        raise SomviewerError(_nothing_found(name, skipped))
    return Collection(name, documents, skipped, notes)


def _is_path(item: object) -> bool:
    """In a list, a string is a text unless it names a file or is spelled like one."""
    if isinstance(item, str) and 0 < len(item) < 1000 and item.strip("./"):
        spelled = " " not in item and (Path(item).suffix.lower() in READERS or item.endswith("/"))
        return spelled or os.path.exists(item)  # noqa: PTH110 (Path.exists raises on long texts)
    return isinstance(item, os.PathLike)


def _from_memory(items: list[Any], columns: Columns) -> Iterator[Finding]:
    if items and all(isinstance(item, Mapping) for item in items):
        yield from records.to_documents(list(map(jsonl.as_record, items)), columns, "The table")
        return
    for place, item in enumerate(items):
        if not isinstance(item, str | Document):
            raise SomviewerError(f"Item {place} is {item!r:.60}, not a text or a Document.")
        yield Document(item) if isinstance(item, str) else item


def _from_paths(paths: list[Path], columns: Columns, progress: Progress) -> Iterator[Finding]:
    progress.begin("Finding files")
    entries = []
    for entry in walk(paths):
        progress.check()
        entries.append(entry)
    progress.begin("Reading", len(entries))
    for entry in entries:
        name = _storable(entry.name)
        try:
            for finding in _from_file(entry, name, columns):
                progress.check()
                yield finding
        except Unreadable as reason:
            yield Skipped(name, str(reason))
        except OSError as error:
            yield Skipped(name, f"it cannot be opened ({error.strerror})")
        progress.advance()


def _from_file(entry: Entry, name: str, columns: Columns) -> Iterator[Finding]:
    suffix = entry.path.suffix.lower()
    if not entry.path.is_file():
        raise Unreadable("it is not a file or a folder that can be opened")
    if not entry.path.stat().st_size:
        raise Unreadable("it is empty")
    with entry.path.open("rb") as file:
        reader = smart.read if smart.recognises(file.read(100)) else READERS.get(suffix)
    if reader is None:
        raise Unreadable(f"{suffix} files are not read" if suffix else "its name has no suffix")
    label = _storable(entry.label)
    for finding in reader(File(name, entry.path.read_bytes(), columns)):
        if label and isinstance(finding, Document) and not finding.labels:
            yield replace(finding, labels=(label,), fields={**finding.fields, "label": label})
        else:
            yield finding


def _finished(document: Document, unique_id: str) -> Document:
    return replace(
        document,
        text=_storable(document.text),
        title=_storable(document.title),
        id=_storable(str(unique_id)),
        labels=(document.labels,) if isinstance(document.labels, str) else tuple(document.labels),
    )


def _storable(text: str) -> str:
    """Without the lone surrogates that JSON escapes and file names can hold."""
    return text if text.isascii() else text.encode(errors="replace").decode()


def _nothing_found(name: str, skipped: list[Skipped]) -> str:
    lines = [f"There are no readable documents in {name}."]
    lines += [f"  {item.source}: {item.reason}" for item in skipped[:5]]
    if skipped[5:]:
        lines.append(f"  and {counted(len(skipped) - 5, 'other')}")
    return "\n".join([*lines, f"These formats are read: {' '.join(READERS)}"])
