"""Documents that another source, or an earlier call, has brought already."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from somviewer.corpus.marks import DISTINCTIVE, FEW, Mark, Side


class Repeat(NamedTuple):
    new: int
    old: int
    by_id: bool  # the two sources use the same ids, so the text may be a later version


def repeats(old: Side, new: Side, leftover: Iterable[int]) -> Iterator[Repeat]:
    """Within one source, equal documents are all kept."""
    by_source = defaultdict(list)
    for at in leftover:
        by_source[new.marks[at].source].append(at)
    for source, rows in by_source.items():
        others = [at for at, mark in enumerate(old.marks) if source < 0 or mark.source != source]
        found = list(_with_ids(old, new, others, [at for at in rows if new.marks[at].id]))
        yield from found
        rest = sorted(set(rows) - {repeat.new for repeat in found})
        documents, tables = new.documents.take(rest), defaultdict(list)
        for at, id_, file in zip(
            rest, documents.column("id"), documents.column("file"), strict=True
        ):
            if not new.marks[at].id:
                tables[new.marks[at].file].append(at)
            elif id_ == file:  # whole files, whose ids depend on the path that leads to them
                tables[0].append(at)
        for table in tables.values():
            yield from _without_ids(old, new, others, table)


def _with_ids(old: Side, new: Side, others: list[int], rows: list[int]) -> Iterator[Repeat]:
    """Two surveys may both count from 1, so ids are believed if their documents mostly agree."""
    holders = defaultdict(list)
    for at in others if rows else ():
        holders[old.marks[at].id].append(at)
    same, other = [], []
    for at in rows:
        candidates = holders[new.marks[at].id]
        if equal := [each for each in candidates if old.marks[each].hash == new.marks[at].hash]:
            candidates.remove(equal[0])
            same.append((at, equal[0]))
        elif candidates:
            other.append((at, candidates[-1]))
    copies = Counter(new.marks[at].hash for at in rows)
    telling = sum(copies[new.marks[at].hash] == 1 for at, _ in same)
    agree = not other or telling > len(other)
    for at, twin in same:
        if agree or _is_distinctive(new, at):
            yield Repeat(at, twin, agree)
    overlapping = {old.marks[twin].source for _, twin in same}
    for at, twin in other if agree and telling > 1 else ():
        if new.marks[at].source >= 0 and old.marks[twin].source in overlapping:
            yield Repeat(at, twin, True)


def _without_ids(old: Side, new: Side, others: list[int], rows: list[int]) -> Iterator[Repeat]:
    """Two people can give the same short answer. It repeats only where the tables overlap."""
    holders = defaultdict(list)
    for at in reversed(others):
        holders[old.marks[at].hash].append(at)
    overlap = _overlap(old.marks, holders, [new.marks[at].hash for at in rows])
    for at in rows:
        candidates = holders.get(new.marks[at].hash, [])
        usable = (
            place
            for place in reversed(range(len(candidates)))
            if candidates[place] in overlap or _is_distinctive(new, at)
        )
        if (place := next(usable, None)) is not None:
            yield Repeat(at, candidates.pop(place), False)


def _overlap(old: Sequence[Mark], holders: dict[int, list[int]], hashes: list[int]) -> range:
    """The stretch of old documents that the table repeats, if its unique rows show one."""
    counts = Counter(hashes)
    unique = [hash_ for hash_, count in counts.items() if count == 1]
    anchors = sorted(holders[h][0] for h in unique if len(holders.get(h, ())) == 1)
    if len(anchors) < FEW:
        files = Counter(mark.file for mark in old)
        is_whole = all(len(holders.get(hash_, ())) >= count for hash_, count in counts.items())
        is_same = is_whole and files[old[holders[hashes[0]][0]].file] == len(hashes) > 1
        return range(len(old) if is_same else 0)
    first, stop = anchors[0], anchors[-1] + 1
    between = sum(len(holders.get(mark.hash, ())) == 1 for mark in old[first:stop])
    if 2 * len(anchors) < min(between, len(unique)):
        return range(0)
    counts.subtract(mark.hash for mark in old[first:stop])
    while first > 0 and counts[old[first - 1].hash] > 0:
        first -= 1
        counts[old[first].hash] -= 1
    while stop < len(old) and counts[old[stop].hash] > 0:
        counts[old[stop].hash] -= 1
        stop += 1
    return range(first, stop)


def _is_distinctive(side: Side, at: int) -> bool:
    return bool(side.documents.lengths[at] >= DISTINCTIVE)
