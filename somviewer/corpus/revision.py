"""A collection after adding, refreshing or removing, and what became of each document."""

import itertools
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from somviewer.corpus.collection import Collection, TableLayout
from somviewer.corpus.identity import pair
from somviewer.corpus.marks import Side
from somviewer.corpus.overlap import repeats
from somviewer.documents import Document, Skipped
from somviewer.progress import Progress
from somviewer.store.documents import Documents, Origin, Shelf
from somviewer.util.arrays import Ints, ascending, excluding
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
    as_read: Sequence[int] = ()  # the positions of those that were just read, in their files' order

    @property
    def added(self) -> Ints:
        return np.arange(len(self.kept), len(self.collection.documents))


def without(collection: Collection, positions: Ints) -> Revision:
    kept = excluding(np.arange(len(collection.documents)), positions)
    still_there = Side.of(collection.documents.take(excluding(positions, collection.missing)))
    graves = still_there.graves_for(
        at for at, mark in enumerate(still_there.marks) if mark.source >= 0
    )
    revised = replace(
        collection,
        documents=collection.documents.take(kept),
        missing=np.flatnonzero(np.isin(kept, collection.missing)),
        removed=np.vstack([collection.removed, graves]),
    )
    return Revision(revised, kept, kept[:0])


def merged(
    old: Collection, read: Collection, looked_for: Ints, adding: bool, progress: Progress
) -> Revision:
    """Take in what was read. Those `looked_for` are missing if it does not hold them.

    `adding` says that the user named these files, which then bring back removed documents.
    """
    progress.begin("Comparing with the map")
    before, after = Side.of(old.documents, old.removed), Side.of(read.documents)
    count, sources = len(old.documents), {mark.source for mark in after.marks}
    buried = [at for at in range(count, len(before.marks)) if before.marks[at].source in sources]
    pairs = pair(before, after, [*looked_for.tolist(), *buried], progress)
    known = _settle_repeats(before, after, pairs, set(looked_for.tolist()), adding)

    risen = {new: pairs.pop(new) for new, twin in list(pairs.items()) if twin >= count}
    graves = np.delete(old.removed, [twin - count for twin in risen.values()], 0)
    if not adding:
        known |= risen.keys()
        graves = np.vstack([graves, after.graves_for(risen)])
    layouts, numbers = _joined_layouts(old.layouts, read.layouts)
    missing = excluding(ascending(looked_for, old.missing), list(pairs.values()))
    collection = replace(old, layouts=layouts, missing=missing.astype(np.int64), removed=graves)

    old_facts = _facts(old.documents, range(len(layouts)))
    new_facts = _facts(read.documents, numbers)
    changed = {
        new: twin
        for new, twin in sorted(pairs.items())
        if (before.marks[twin], old_facts[twin]) != (after.marks[new], new_facts[new])
    }
    wanted = [n for n in range(len(after.marks)) if n in changed or not (n in pairs or n in known)]
    chosen = read.documents.take(wanted).with_origins()
    versions = (
        (changed.get(new, -1), document, origin._replace(layout=new_facts[new][0]))
        for new, (document, origin) in zip(wanted, chosen, strict=True)
    )
    revision = rewritten(collection, list(changed.values()), versions, progress)

    skipped, remarks = read.skipped, read.remarks
    if adding:
        ids = read.documents.take(sorted(known)).column("id")
        repeated = [Skipped(id_, "it is on the map already") for id_ in ids]
        skipped = list(dict.fromkeys([*old.skipped, *skipped, *repeated]))
        remarks = list(dict.fromkeys([*old.remarks, *remarks]))
    marks = [(before.marks[twin], after.marks[new]) for new, twin in changed.items()]
    positions = pairs | dict(zip((n for n in wanted if n not in changed), itertools.count(count)))
    return replace(
        revision,
        as_read=[positions[new] for new in sorted(positions)],
        collection=replace(revision.collection, skipped=skipped, remarks=remarks),
        updated=sum(one.hash != other.hash for one, other in marks),
        moved=sum(one.hash == other.hash and one != other for one, other in marks),
    )


def _settle_repeats(
    before: Side, after: Side, pairs: dict[int, int], looked_for: set[int], adding: bool
) -> set[int]:
    """Of what other sources have brought already, some is paired and the rest is returned."""
    claimed, known = set(pairs.values()), set()
    leftover = [at for at in range(len(after.marks)) if at not in pairs]
    for new, twin, by_id in repeats(before, after, leftover):
        has_source = after.marks[new].source >= 0
        is_homeless = twin in looked_for or (before.marks[twin].source < 0 and has_source)
        is_superseded = adding and (twin >= len(before.documents) or (by_id and has_source))
        if twin not in claimed and (is_homeless or is_superseded):
            pairs[new] = twin
            claimed.add(twin)
        else:
            known.add(new)
    return known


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
    names = DistinctNames(
        id_ for at, id_ in enumerate(ids) if at not in replaced and at not in stale
    )
    unused_numbers = itertools.filterfalse(
        set(ids).__contains__, map(str, itertools.count(count + 1))
    )
    shelf, order, reworded = Shelf(), list(range(count)), []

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
    for document, origin in newcomers.documents().with_origins():
        progress.check()
        put(-1, document, origin)
    for at in sorted(stale):
        if ids[at] in names.taken:
            put(at, *next(documents.take([at]).with_origins()))
    revised = documents.followed_by(shelf.documents()).take(order) if len(shelf) else documents
    return Revision(
        replace(collection, documents=revised), np.arange(count), np.array(sorted(reworded), int)
    )


def for_training(revision: Revision, progress: Progress) -> Revision:
    """With the added documents in the training split, for a map that holds only that."""
    positions = revision.added.tolist()
    added = revision.collection.documents.take(positions).with_origins()
    versions = (
        (at, replace(document, split="train"), origin)
        for at, (document, origin) in zip(positions, added, strict=True)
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
