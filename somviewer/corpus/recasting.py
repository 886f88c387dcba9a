"""Giving a collection's columns other roles. The stored documents suffice for that."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from somviewer.corpus.collection import Collection, TableLayout
from somviewer.corpus.revision import Revision, Version, rewritten
from somviewer.corpus.tables import records
from somviewer.corpus.tables.roles import check_named, matching, named
from somviewer.errors import SomviewerError
from somviewer.progress import Progress
from somviewer.settings import ReadOptions

_ATTRIBUTES = {"label": "labels", "date": "date", "link": "link", "split": "split"}
_PREVIEW_ROWS, _PREVIEW_CHARACTERS = 8, 200


def recast(collection: Collection, options: ReadOptions, progress: Progress) -> Revision:
    """In every table that has the named columns. The other roles stay as they are."""
    if not collection.layouts:
        raise SomviewerError(f"{collection.name} was not read from a table, so it has no columns.")
    check_named(options, collection.tables)
    progress.begin("Changing the columns' roles")
    layouts, changed = list(collection.layouts), {}
    for number, rows in _rows_by_layout(collection).items():
        old = layouts[number]
        if (roles := _roles(old, options)) != old.roles:
            changed[number] = rows
            layouts[number] = records.with_roles(old, roles, _records(collection, old, rows), old)

    def versions() -> Iterator[Version]:
        for number, rows in changed.items():
            old, new = collection.layouts[number], layouts[number]
            make, documents = records.maker(new), collection.documents.take(rows)
            same = [
                attribute
                for role, attribute in _ATTRIBUTES.items()
                if old.roles.get(role, ()) == new.roles.get(role, ())
            ]
            for at, (document, origin) in zip(rows, documents.with_origins(), strict=True):
                made = make(records.record_of(document, origin.given_id, old))
                kept = {name: getattr(document, name) for name in [*same, "file"]}
                if made.text == document.text:
                    kept["asides"] = document.asides
                yield at, replace(made, **kept), origin._replace(given_id=made.id)

    remarks = list(collection.remarks)
    for number in changed:
        before = f": {records.described(collection.layouts[number])}"
        remarks = [remark for remark in remarks if not remark.endswith(before)]
        remarks.append(f"{layouts[number].name}: {records.described(layouts[number])}")
    positions = [at for rows in changed.values() for at in rows]
    revised = replace(collection, layouts=layouts, remarks=remarks)
    return replace(rewritten(revised, positions, versions(), progress), updated=len(positions))


def previews(collection: Collection, most: int) -> list[tuple[TableLayout, list[list[str]]]]:
    """Some tables, each with the start of its first rows."""
    found = []
    for number, rows in islice(_rows_by_layout(collection).items(), most):
        layout = collection.layouts[number]
        cells = [
            [record.get(name, "")[:_PREVIEW_CHARACTERS] for name in layout.columns]
            for record in _records(collection, layout, rows[:_PREVIEW_ROWS])
        ]
        found.append((layout, cells))
    return found


def _rows_by_layout(collection: Collection) -> dict[int, list[int]]:
    rows = defaultdict(list)
    for at, number in enumerate(collection.documents.column("layout")):
        if number >= 0:
            rows[number].append(at)
    return rows


def _records(
    collection: Collection, layout: TableLayout, rows: list[int]
) -> Iterator[records.Record]:
    for document, origin in collection.documents.take(rows).with_origins():
        yield records.record_of(document, origin.given_id, layout)


def _roles(layout: TableLayout, options: ReadOptions) -> dict[str, tuple[str, ...]]:
    wished = {}
    for role, wanted in named(options).items():
        found = tuple(filter(None, (matching(name, layout.columns) for name in wanted)))
        if found or (not wanted and layout.roles.get(role)):
            wished[role] = found
    taken = {name for group in wished.values() for name in group}
    roles = {
        role: wished.get(role, tuple(name for name in group if name not in taken))
        for role, group in layout.roles.items()
    } | wished
    if roles.get("text"):
        roles.pop("numbers", None)
    if not any(map(roles.get, ("text", "title", "numbers"))):
        raise SomviewerError(f"{layout.name} would have no column for its text or its title.")
    return roles
