"""A collection after adding, refreshing or removing, and what became of each document."""

import itertools
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from somviewer.corpus.collection import Collection, TableLayout
from somviewer.corpus.identity import Mark, Side, marks_of, pair
from somviewer.corpus.overlap import repeats
from somviewer.documents import Document, Skipped
from somviewer.progress import Progress
from somviewer.store.documents import Documents, Origin, Shelf
from somviewer.util.arrays import Ints
from somviewer.util.strings import DistinctNames

Version = tuple[int, Document, Origin]  # a position, or -1 for a new document, and what goes there


@dataclass(frozen=True, eq=False)
class Revision:
    """The documents that stay keep their keys and their order. New ones come last."""

    collection: Collection
    kept: Ints  # the earlier positions of those that stay
    reworded: Ints  # the positions of those of them whose title or text has changed
    updated: int = 0  # how many say something else now, if only in a field
    moved: int = 0  # how many say the same, in another file or under another id

    @property
    def added(self) -> Ints:
        return np.arange(len(self.kept), len(self.collection.documents))


def without(collection: Collection, positions: Ints) -> Revision:
    kept = np.setdiff1d(np.arange(len(collection.documents)), positions)
    still_there = collection.documents.take(np.setdiff1d(positions, collection.missing))
    marks = [mark for mark in marks_of(still_there) if mark.source >= 0]
    revised = replace(
        collection,
        documents=collection.documents.take(kept),
        missing=np.flatnonzero(np.isin(kept, collection.missing)),
        removed=np.vstack([collection.removed, _as_array(marks)]),
    )
    return Revision(revised, kept, kept[:0])


def merged(
    old: Collection, read: Collection, looked_for: Ints, adding: bool, progress: Progress
) -> Revision:
    """Take in what was read. Those `looked_for` are missing if it does not hold them.

    `adding` says that the user named these files, which then bring back removed documents.
    """
    progress.begin("Comparing with the map")
    count, removed = len(old.documents), list(map(Mark._make, old.removed.tolist()))
    before = Side(marks_of(old.documents) + removed, old.documents)
    after = Side(marks_of(read.documents), read.documents)
    sources = {mark.source for mark in after.marks}
    buried = [at for at, mark in enumerate(removed, count) if mark.source in sources]
    pairs = pair(before, after, [*looked_for.tolist(), *buried], progress)

    lost, known = set(looked_for.tolist()) - set(pairs.values()), set()
    claimed = set(pairs.values())
    for new, twin, by_id in repeats(
        before, after, (n for n in range(len(after.marks)) if n not in pairs)
    ):
        is_homeless = twin in lost or before.marks[twin].source < 0 <= after.marks[new].source
        is_superseded = adding and (twin >= count or (by_id and after.marks[new].source >= 0))
        if twin not in claimed and (is_homeless or is_superseded):
            pairs[new] = twin
            claimed.add(twin)
        else:
            known.add(new)
    graves = dict(enumerate(removed, count))
    for new, twin in list(pairs.items()):
        if twin >= count and adding:
            del graves[twin], pairs[new]
        elif twin >= count:
            graves[twin] = after.marks[new]
            known.add(new)
            del pairs[new]

    layouts, numbers = _joined_layouts(old.layouts, read.layouts)
    old_facts, new_facts = (
        _facts(old.documents, range(len(layouts))),
        _facts(read.documents, numbers),
    )
    same = {
        new
        for new, twin in pairs.items()
        if (before.marks[twin], old_facts[twin]) == (after.marks[new], new_facts[new])
    }
    wanted = [new for new in range(len(after.marks)) if new not in same and new not in known]
    chosen = read.documents.take(wanted)
    versions = (
        (pairs.get(new, -1), document, origin._replace(layout=new_facts[new][0]))
        for new, document, origin in zip(wanted, chosen, chosen.origins(), strict=True)
    )
    missing = (lost | set(old.missing.tolist())) - claimed
    collection = replace(
        old,
        layouts=layouts,
        missing=np.array(sorted(missing), np.int64),
        removed=_as_array(graves.values()),
    )
    twins = [(pairs[new], new) for new in wanted if new in pairs]
    revision = rewritten(collection, [twin for twin, _ in twins], versions, progress)
    updated = sum(before.marks[twin].hash != after.marks[new].hash for twin, new in twins)
    moved = sum(
        before.marks[twin][:3] != after.marks[new][:3]
        and before.marks[twin].hash == after.marks[new].hash
        for twin, new in twins
    )
    report: dict[str, Any] = {"skipped": read.skipped, "remarks": read.remarks}
    if adding:
        ids = read.documents.take(sorted(known)).column("id")
        repeated = [Skipped(id_, "it is on the map already") for id_ in ids]
        report["skipped"] = list(dict.fromkeys([*old.skipped, *read.skipped, *repeated]))
        report["remarks"] = list(dict.fromkeys([*old.remarks, *read.remarks]))
    return replace(
        revision, collection=replace(revision.collection, **report), updated=updated, moved=moved
    )


def rewritten(
    collection: Collection,
    positions: Sequence[int],
    versions: Iterable[Version],
    progress: Progress,
) -> Revision:
    """With other versions at these positions, and the new documents among them at the end."""
    documents, count = collection.documents, len(collection.documents)
    ids, replaced = list(documents.column("id")), set(positions)
    given = [origin.given_id for origin in documents.origins()]
    stale = set(collection.missing.tolist()) - replaced  # whose ids a live document may take
    names, shelf = DistinctNames(), Shelf()
    names.taken = {id_ for at, id_ in enumerate(ids) if at not in replaced and at not in stale}
    unused_numbers = itertools.filterfalse(
        set(ids).__contains__, map(str, itertools.count(count + 1))
    )
    order, reworded = list(range(count)), []

    def put(at: int, document: Document, origin: Origin) -> None:
        if at < 0:
            wanted = origin.given_id or next(unused_numbers)
            order.append(count + len(shelf))
        else:
            wanted = ids[at] if origin.given_id == given[at] else origin.given_id or str(at + 1)
            order[at] = count + len(shelf)
        shelf.put(document, names.take(wanted), origin, None if at < 0 else int(documents.keys[at]))

    newcomers = Shelf()  # they wait, so that they take no id from a document that has it
    for at, document, origin in versions:
        progress.check()
        if at < 0:
            newcomers.put(document, "", origin)
            continue
        earlier = documents[at]
        if (document.text, document.content) != (earlier.text, earlier.content):
            reworded.append(at)
        split = "train" if "train" in (document.split, earlier.split) else document.split
        put(at, replace(document, split=split), origin)
    waiting = newcomers.documents()
    for document, origin in zip(waiting, waiting.origins(), strict=True):
        progress.check()
        put(-1, document, origin)
    for at in sorted(stale):
        if ids[at] in names.taken:
            put(at, documents[at], next(documents.take([at]).origins()))
    revised = documents.followed_by(shelf.documents()).take(order) if len(shelf) else documents
    return Revision(
        replace(collection, documents=revised), np.arange(count), np.array(sorted(reworded), int)
    )


def for_training(revision: Revision, progress: Progress) -> Revision:
    """With the added documents in the training split, for a map that holds only that."""
    positions = revision.added.tolist()
    added = revision.collection.documents.take(positions)
    versions = (
        (at, replace(document, split="train"), origin)
        for at, document, origin in zip(positions, added, added.origins(), strict=True)
    )
    return replace(
        revision,
        collection=rewritten(revision.collection, positions, versions, progress).collection,
    )


def _joined_layouts(
    old: Sequence[TableLayout], new: Sequence[TableLayout]
) -> tuple[list[TableLayout], list[int]]:
    """All layouts, and where each new one stands among them."""
    layouts, numbers = list(old), []
    latest = {(layout.source, layout.name): at for at, layout in enumerate(old)}
    for layout in new:
        at = latest.get((layout.source, layout.name))
        if at is None or layouts[at] != layout:
            at = len(layouts)
            layouts.append(layout)
        numbers.append(at)
    return layouts, numbers


def _facts(documents: Documents, numbers: Sequence[int]) -> list[tuple[int, tuple[str, ...]]]:
    """What can change of a document while its mark does not: its layout and its labels."""
    layouts = (numbers[at] if at >= 0 else -1 for at in documents.column("layout"))
    return list(zip(layouts, documents.column("labels"), strict=True))


def _as_array(marks: Iterable[Mark]) -> Ints:
    return np.array(list(marks), np.int64).reshape(-1, len(Mark._fields))
