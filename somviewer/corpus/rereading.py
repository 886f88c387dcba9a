"""Going back to a collection's sources, and on to more of them."""

from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path, PurePosixPath
from typing import Any

import numpy as np

from somviewer.corpus.collect import Input, paths_or_items, read_items
from somviewer.corpus.collection import Collection, Source, TableLayout
from somviewer.corpus.findings import Remark
from somviewer.corpus.gather import checked, gather
from somviewer.corpus.listing import Entry
from somviewer.corpus.reading import Wishes, read_entries
from somviewer.corpus.revision import Revision, merged
from somviewer.corpus.tables.names import plain
from somviewer.corpus.tables.roles import named
from somviewer.corpus.walk import fingerprints, sources_at, walk
from somviewer.errors import SomviewerError
from somviewer.progress import Progress
from somviewer.settings import ROLES, Form, ReadOptions
from somviewer.util.arrays import excluding


def have_changed(sources: Sequence[Source], progress: Progress) -> bool:
    """By their files' names, sizes and times. One that is out of reach has not."""
    here = {n: source for n, source in enumerate(sources) if source.path.exists()}
    prints = fingerprints(walk(here, progress))
    return any(prints[number] != source.fingerprint for number, source in here.items())


def refreshed(old: Collection, progress: Progress) -> Revision:
    return _reread(old, dict(enumerate(old.sources)), (), ReadOptions(), progress)


def in_other_form(
    old: Collection, options: ReadOptions, worked_on: Container[int], progress: Progress
) -> Revision:
    """Read again, and from now on, in that form. What it replaces goes, unless it bears work.

    The documents take their files' order, so they must be mapped afresh.
    """
    if lost := [str(source.path) for source in old.sources if not source.path.exists()]:
        raise SomviewerError(f"{lost[0]} is out of reach, so it cannot be read in another way.")
    sources = [replace(each, options=each.options.with_forms_of(options)) for each in old.sources]
    again = refreshed(replace(old, sources=sources), progress)
    new = again.collection
    if new.documents is old.documents or not again.as_read:
        return again
    replaced = {
        at
        for at in excluding(new.missing, old.missing).tolist()
        if int(new.documents.keys[at]) not in worked_on
    }
    order = [
        at
        for at in dict.fromkeys([*again.as_read, *range(len(new.documents))])
        if at not in replaced
    ]
    missing = np.flatnonzero(np.isin(order, new.missing))
    return replace(
        again,
        collection=replace(new, documents=new.documents.take(order), missing=missing),
        kept=excluding(again.kept, list(replaced)),
    )


def one_table(old: Collection, table: TableLayout, form: Form, progress: Progress) -> Collection:
    """As it would be read in that form."""
    source = old.sources[table.source]
    options = ReadOptions(per_file={table.name: form})
    options = ReadOptions().with_forms_of(source.options).with_forms_of(options)
    holding = [
        entry
        for entry in walk({table.source: source}, progress)
        if isinstance(entry, Entry)
        and (
            table.name == entry.name or table.name.startswith((f"{entry.name}/", f"{entry.name}, "))
        )
    ]
    if "numbers" in table.roles:
        options = replace(options, text=())
    findings = read_entries(holding, lambda _: (options, [table]), progress)
    return checked(gather(table.name, findings), ReadOptions())


def added(old: Collection, given: Input, options: ReadOptions, progress: Progress) -> Revision:
    """A path inside a source is read as part of it, so that its documents are known."""
    paths, items = paths_or_items(given)
    if not paths:
        read = read_items(items, options, old.tables[::-1], progress)
        return merged(old, read, np.zeros(0, int), True, progress)
    sources, chosen = list(old.sources), set[int]()
    alike = [n for n in range(len(sources)) if _has_text(old, n, options)]
    for source in sources_at(paths, options):
        path = source.path.resolve()
        around = [n for n in alike if path.is_relative_to(sources[n].path.resolve())]
        chosen.update(around, (n for n in alike if sources[n].path.resolve().is_relative_to(path)))
        if not around:
            chosen.add(len(sources))
            sources.append(source)
    wanted = {number: sources[number] for number in sorted(chosen)}
    return _reread(replace(old, sources=sources), wanted, paths, options, progress)


def _has_text(collection: Collection, source: int, options: ReadOptions) -> bool:
    """Another column of the same table gives other documents."""
    wanted = set(map(plain, named(options).get("text", ())))
    texts = [t.roles.get("text", ()) for t in collection.tables if t.source == source]
    return not wanted or not texts or any(wanted == set(map(plain, own)) for own in texts)


def _reread(
    old: Collection,
    sources: Mapping[int, Source],
    only: Sequence[Path],
    options: ReadOptions,
    progress: Progress,
) -> Revision:
    """These sources or, if paths are given, only what lies at those."""
    progress.begin("Finding files")
    listed = list(walk(sources, progress))
    homes = list(_homes(old))
    on_the_map, targets = set(homes), [path.resolve() for path in only]

    def is_wanted(entry: Entry | Remark) -> bool:
        if isinstance(entry, Remark) or not entry.path:
            return True
        path = entry.path.resolve()
        if entry.exported and path not in targets:
            return (entry.source, entry.name) in on_the_map
        return not targets or any(map(path.is_relative_to, targets))

    name = ", ".join(path.name for path in only) or old.name
    wanted = list(filter(is_wanted, listed))
    read = gather(name, read_entries(wanted, _wishes(old, options), progress))
    if only:
        checked(read, options)
    files, unread = set(_homes(read)), {item.source for item in read.skipped}

    @cache
    def is_looked_for(source: int, file: str) -> bool:
        if source < 0:
            return False
        was_read = (source, file) in files
        is_unread = not unread.isdisjoint([file, *map(str, PurePosixPath(file).parents)])
        if source in sources and (was_read or not (only or is_unread)):
            return True
        return old.sources[source].locate(file) is None

    looked_for = np.flatnonzero([is_looked_for(*home) for home in homes])
    prints, updated = fingerprints(listed), list(old.sources)
    for number, source in sources.items():
        names = (e.name for e in wanted if isinstance(e, Entry) and e.source == number)
        updated[number] = _with_form(source, names, options)
        if not only or any(map(source.path.resolve().is_relative_to, targets)):
            updated[number] = replace(updated[number], fingerprint=prints[number])
    return merged(replace(old, sources=updated), read, looked_for, bool(only), progress)


def _homes(collection: Collection) -> Iterator[tuple[int, str]]:
    """Each document's source and file."""
    documents = collection.documents
    return zip(documents.column("source"), documents.column("file"), strict=True)


def _wishes(old: Collection, options: ReadOptions) -> Wishes:
    """A table keeps the roles that it had, unless the options name others."""
    own = {(table.source, table.name): table for table in old.tables}
    kinds = list({repr(table.roles): table for table in old.tables}.values())[::-1]

    def wishes(entry: Entry) -> tuple[ReadOptions, Sequence[TableLayout]]:
        earlier = [table] if (table := own.get((entry.source, entry.name))) else []
        if entry.suffix.startswith((".xl", ".ods")):
            siblings = (each for each in old.tables if each.source == entry.source)
            earlier += [each for each in siblings if each.name.startswith(f"{entry.name}, ")]
        settled = old.sources[entry.source].options.with_forms_of(options)
        roles: dict[str, Any] = dict.fromkeys(ROLES) if earlier else {}
        return replace(settled, **roles | options.roles), earlier + kinds

    return wishes


def _with_form(source: Source, files: Iterable[str], options: ReadOptions) -> Source:
    """A form that is given for some of a source's files holds for those alone."""
    settled = source.options
    if settled.with_forms_of(options) == settled:
        return source
    forms = {name: settled.form_of(name).changed(options) for name in files}
    return replace(source, options=settled.with_forms_of(ReadOptions(per_file=forms)))
