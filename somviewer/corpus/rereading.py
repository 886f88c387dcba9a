"""Going back to a collection's sources, and on to more of them."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from functools import cache
from pathlib import Path, PurePosixPath

import numpy as np

from somviewer.corpus.collect import Input, paths_or_items, read_items
from somviewer.corpus.collection import Collection, Source, TableLayout
from somviewer.corpus.findings import Remark
from somviewer.corpus.gather import checked, gather
from somviewer.corpus.listing import Entry
from somviewer.corpus.reading import read_entries
from somviewer.corpus.revision import Revision, merged
from somviewer.corpus.tables.names import plain
from somviewer.corpus.tables.roles import named
from somviewer.corpus.walk import fingerprints, sources_at, walk
from somviewer.progress import Progress
from somviewer.settings import Columns


def have_changed(sources: Sequence[Source], progress: Progress) -> bool:
    """By their files' names, sizes and times. One that is out of reach has not."""
    here = {n: source for n, source in enumerate(sources) if source.path.exists()}
    prints = fingerprints(walk(here, progress))
    return any(prints[number] != source.fingerprint for number, source in here.items())


def refreshed(old: Collection, progress: Progress) -> Revision:
    return _reread(old, dict(enumerate(old.sources)), (), Columns(), progress)


def added(old: Collection, given: Input, columns: Columns, progress: Progress) -> Revision:
    """A path inside a source is read as part of it, so that its documents are known."""
    paths, items = paths_or_items(given)
    if not paths:
        read = read_items(items, columns, old.tables[::-1], progress)
        return merged(old, read, np.zeros(0, int), True, progress)
    sources, chosen = list(old.sources), set[int]()
    alike = [n for n in range(len(sources)) if _has_text(old, n, columns)]
    for source in sources_at(paths, columns):
        path = source.path.resolve()
        around = [n for n in alike if path.is_relative_to(sources[n].path.resolve())]
        chosen.update(around, (n for n in alike if sources[n].path.resolve().is_relative_to(path)))
        if not around:
            chosen.add(len(sources))
            sources.append(source)
    wanted = {number: sources[number] for number in sorted(chosen)}
    return _reread(replace(old, sources=sources), wanted, paths, columns, progress)


def _has_text(collection: Collection, source: int, columns: Columns) -> bool:
    """Another column of the same table gives other documents."""
    wanted = set(map(plain, named(columns).get("text", ())))
    texts = [t.roles.get("text", ()) for t in collection.tables if t.source == source]
    return not wanted or not texts or any(wanted == set(map(plain, own)) for own in texts)


def _reread(
    old: Collection,
    sources: Mapping[int, Source],
    only: Sequence[Path],
    columns: Columns,
    progress: Progress,
) -> Revision:
    """These sources or, if paths are given, only what lies at those."""
    progress.begin("Finding files")
    listed = list(walk(sources, progress))
    homes = list(zip(old.documents.column("source"), old.documents.column("file"), strict=True))
    on_the_map, targets = set(homes), [path.resolve() for path in only]

    def is_wanted(entry: Entry | Remark) -> bool:
        if isinstance(entry, Remark) or not entry.path:
            return True
        path = entry.path.resolve()
        if entry.exported and path not in targets:
            return (entry.source, entry.name) in on_the_map
        return not targets or any(map(path.is_relative_to, targets))

    own = {(table.source, table.name): table for table in old.tables}
    kinds = list({repr(table.roles): table for table in old.tables}.values())[::-1]

    def wishes(entry: Entry) -> tuple[Columns, Sequence[TableLayout]]:
        """A table keeps the roles that it had, unless this very call names others."""
        table = own.get((entry.source, entry.name))
        sheets = (
            [t for t in old.tables if t.name.startswith(f"{entry.name}, ")]
            if entry.suffix.startswith((".xl", ".ods"))
            else []
        )
        settled = {} if table or sheets else asdict(sources[entry.source].columns)
        named_now = {role: name for role, name in asdict(columns).items() if name is not None}
        return Columns(**settled | named_now), [*filter(None, [table]), *sheets, *kinds]

    name = ", ".join(path.name for path in only) or old.name
    read = gather(name, read_entries(list(filter(is_wanted, listed)), wishes, progress))
    if only:
        checked(read, columns)
    files = set(zip(read.documents.column("source"), read.documents.column("file"), strict=True))

    unread = {item.source for item in read.skipped}

    @cache
    def is_looked_for(source: int, file: str) -> bool:
        is_unread = not unread.isdisjoint([file, *map(str, PurePosixPath(file).parents)])
        if source < 0 or (
            is_unread and (source, file) not in files and old.sources[source].locate(file)
        ):
            return False
        if source in sources and (not only or (source, file) in files):
            return True
        return old.sources[source].locate(file) is None

    looked_for = np.flatnonzero([is_looked_for(*home) for home in homes])
    prints, updated = fingerprints(listed), list(old.sources)
    for number, source in sources.items():
        if not only or any(map(source.path.resolve().is_relative_to, targets)):
            updated[number] = replace(source, fingerprint=prints[number])
    return merged(replace(old, sources=updated), read, looked_for, bool(only), progress)
