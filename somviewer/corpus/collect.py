"""Whatever a user gives, as one collection."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any, TypeAlias

from somviewer.corpus.collection import Collection, TableLayout
from somviewer.corpus.file import File
from somviewer.corpus.findings import Finding, Unreadable
from somviewer.corpus.gather import checked, gather
from somviewer.corpus.reading import SUFFIXES, read_entries
from somviewer.corpus.tables import records
from somviewer.corpus.tables.flattening import as_text, flattened
from somviewer.corpus.walk import fingerprints, sources_at, walk
from somviewer.documents import ASIDES_FOLLOW, Document, Skipped
from somviewer.errors import SomviewerError
from somviewer.progress import Progress
from somviewer.settings import ReadOptions
from somviewer.util.strings import storable

Input: TypeAlias = (
    str | os.PathLike[str] | Iterable[str | os.PathLike[str] | Document | Mapping[str, Any]]
)


def read(given: Input, options: ReadOptions, progress: Progress) -> Collection:
    """Read a path, several paths, or texts, records and documents."""
    paths, items = paths_or_items(given)
    if not paths:
        return read_items(items, options, (), progress)
    sources = sources_at(paths, options)
    progress.begin("Finding files")
    listed = list(walk(dict(enumerate(sources)), progress))
    name = paths[0].resolve().name + (f" and {len(paths) - 1} more" if paths[1:] else "")
    findings = read_entries(listed, lambda _: (options, ()), progress)
    reasons: set[str] = set()

    def noted(finding: Finding) -> Finding:
        if isinstance(finding, Skipped):
            reasons.add(finding.reason)
        return finding

    try:
        collection = checked(gather(storable(name), map(noted, findings)), options)
    except SomviewerError:
        if records.ONLY_NUMBERS not in reasons or options.text == ():
            raise
        return read(paths, replace(options, text=()), progress)  # there is nothing but numbers
    prints = fingerprints(listed)
    return replace(
        collection, sources=[replace(each, fingerprint=prints[n]) for n, each in enumerate(sources)]
    )


def paths_or_items(given: Input) -> tuple[list[Path], Iterable[Any]]:
    """One of the two is empty. Items are only looked at until one is no path."""
    items = iter([Path(given)] if isinstance(given, str | os.PathLike) else given)
    paths: list[Any] = []
    for item in items:
        if not _is_path(item):
            return [], chain(paths, [item], items)
        paths.append(item)
    return [Path(path).expanduser() for path in paths], ()


def read_items(
    items: Iterable[Any], options: ReadOptions, earlier: Sequence[TableLayout], progress: Progress
) -> Collection:
    table = File(
        "The table", b"", options, lambda _: progress.check(), earlier, is_alone=not earlier
    )
    try:
        return checked(gather("Documents", _from_memory(items, table)), options)
    except Unreadable as reason:
        raise SomviewerError(f"The table cannot be used: {reason}.") from None


def read_text(path: Path) -> str:
    """Everything in a file but its asides as one text, to serve as a query."""
    documents = read(path, ReadOptions(), Progress()).documents
    return "\n\n".join(item.content.partition(ASIDES_FOLLOW)[0] for item in documents)


def _is_path(item: object) -> bool:
    """In a list, a string is a text unless it names a file or is spelled like one."""
    if isinstance(item, str) and 0 < len(item) < 1000 and item.strip("./"):
        spelled = " " not in item and (Path(item).suffix.lower() in SUFFIXES or item.endswith("/"))
        return spelled or os.path.exists(item)  # noqa: PTH110 (Path.exists raises on long texts)
    return isinstance(item, os.PathLike)


def _from_memory(items: Iterable[Any], table: File) -> Iterator[Finding]:
    def refused(place: int, item: object, wanted: str) -> SomviewerError:
        return SomviewerError(f"Item {place} is {item!r:.60}, not {wanted}.")

    def as_records(numbered: Iterable[tuple[int, Any]]) -> Iterator[records.Record]:
        for place, item in numbered:
            if not isinstance(item, Mapping):
                raise refused(place, item, "a dictionary, as the first is")
            yield flattened(item)

    numbered = enumerate(items)
    for place, item in numbered:
        table.report(0)
        if isinstance(item, str):
            yield Document(storable(item))
        elif isinstance(item, Document):
            yield _mended(item)
        elif isinstance(item, Mapping) and place == 0:
            yield from records.to_documents(as_records(chain([(0, item)], numbered)), table)
        else:
            raise refused(place, item, "a text or a Document")


def _mended(document: Document) -> Document:
    """With the types that a caller may have been loose about."""
    labels = [document.labels] if isinstance(document.labels, str) else document.labels
    return replace(
        document,
        text=storable(document.text),
        title=storable(document.title),
        id=storable(str(document.id or "")),
        labels=tuple(storable(str(label)) for label in labels),
        fields={storable(str(n)): storable(as_text(v)) for n, v in document.fields.items()},
    )
