"""Which of the documents just read is which of those on the map.

A wrong pair puts the user's work on another document, while a missed one only leaves a document
listed as missing. So each rule asks for evidence that chance would hardly give.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np

from somviewer.documents import Document
from somviewer.progress import Progress
from somviewer.store.documents import Documents, digest
from somviewer.util.arrays import Sparse, tally
from somviewer.util.strings import one_line

DISTINCTIVE = 100  # characters; two people can give the same shorter answer

_ALIKE = 0.6  # the share of their runs of five characters that two versions have in common
_TELLING = 30  # characters; the likeness of shorter texts needs other support
_COMPARED = 2000  # characters of each text, and texts with each other at a time
_FEW = 5  # rows; fewer show no pattern


class Mark(NamedTuple):
    """What a document is known by. It gives none of the document away."""

    source: int
    file: int
    id: int  # 0 if it is only numbered
    hash: int


def marks_of(documents: Documents) -> list[Mark]:
    file_of = cache(lambda source, name: digest(f"{source}/{name}"))
    columns = documents.origins(), documents.column("file"), documents.column("hash")
    return [
        Mark(source, file_of(source, file), digest(id_) if id_ else 0, hash_)
        for (source, _, id_), file, hash_ in zip(*columns, strict=True)
    ]


@dataclass(frozen=True)
class Side:
    marks: Sequence[Mark]
    documents: Documents  # the marks past these are of removed documents


class _Gist(NamedTuple):
    text: int
    opening: str
    cells: int  # the other columns


def pair(old: Side, new: Side, among: Iterable[int], progress: Progress) -> dict[int, int]:
    """For the new documents that are versions of some of the old ones: which."""
    pairing = _Pairing(old, new, among, progress)
    pairing.run()
    return pairing.pairs


class _Pairing:
    """Rules from the surest to the least sure. Each sees only what the earlier ones left."""

    def __init__(self, old: Side, new: Side, among: Iterable[int], progress: Progress) -> None:
        self.pairs: dict[int, int] = {}
        self._sides, self._progress = (old, new), progress
        self._left = [{at: old.marks[at] for at in among}, dict(enumerate(new.marks))]
        self._gists: list[dict[int, _Gist]] = []

    def run(self) -> None:
        old, new = self._left
        renamed = _renamed(old.values(), new.values())
        for at, mark in old.items():
            if mark.file in renamed:
                old[at] = mark._replace(file=renamed[mark.file])
        lasting = {mark.file for mark in old.values()} & {mark.file for mark in new.values()}
        ids_before = {(mark.file, mark.id) for mark in old.values() if mark.id}
        self._by(lambda mark, _: mark[1:])
        if not (old and new):
            return
        self._gists = [
            _gists(side, left) for side, left in zip(self._sides, self._left, strict=True)
        ]
        untrusted = self._renumbered(ids_before) | self._replaced()
        loose = untrusted | {
            mark.file for side in self._left for mark in side.values() if not mark.id
        }
        free = loose | set(renamed.values())
        self._by(lambda mark, _: mark.file in free and (mark.file, mark.hash))
        self._by(lambda _, gist: gist and len(gist.opening) >= DISTINCTIVE and gist.text, True)
        self._by(lambda mark, _: mark.id and mark.file not in untrusted and (mark.file, mark.id))
        keyed = self._keyed_by_cells(loose - untrusted)
        self._by(lambda mark, gist: gist and mark.file in keyed and (mark.file, gist.cells), True)
        for olds, news in self._groups(
            lambda mark, gist: (
                gist and (mark.file not in lasting or (mark.file in loose and mark.file))
            )
        ):
            blocks = -(-max(len(olds), len(news)) // _COMPARED)
            for some, others in zip(
                np.array_split(olds, blocks), np.array_split(news, blocks), strict=True
            ):
                self._by_likeness(some.tolist(), others.tolist())

    def _groups(
        self, key: Callable[[Mark, _Gist | None], Hashable]
    ) -> list[tuple[list[int], list[int]]]:
        """The old and the new documents that share a key, unless it is false."""
        self._progress.check()
        groups: dict[Hashable, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
        for side, left in enumerate(self._left):
            gists = self._gists[side] if self._gists else {}
            for at, mark in left.items():
                if value := key(mark, gists.get(at)):
                    groups[value][side].append(at)
        return [group for group in groups.values() if all(group)]

    def _by(self, key: Callable[[Mark, _Gist | None], Hashable], only_single: bool = False) -> None:
        """Several documents with one key are paired in their order."""
        for olds, news in self._groups(key):
            if not only_single or len(olds) == len(news) == 1:
                for old, new in zip(olds, news, strict=False):
                    self._join(old, new)

    def _join(self, old: int, new: int) -> None:
        self.pairs[new] = old
        del self._left[0][old], self._left[1][new]

    def _renumbered(self, ids_before: set[tuple[int, int]]) -> set[int]:
        """The files in which whole rows have taken other rows' ids, as sorting can do."""
        shifts: Counter[int] = Counter()
        for _, news in self._groups(lambda mark, _: mark.id and (mark.file, mark.hash)):
            marks = [self._left[1][at] for at in news]
            shifts.update(mark.file for mark in marks if (mark.file, mark.id) in ids_before)
        return {file for file, count in shifts.items() if count > 1}

    def _replaced(self) -> set[int]:
        """The files in which most ids now stand for other texts, as in next month's survey."""
        unlike: Counter[int] = Counter()
        for (old, *_), (new, *_) in self._groups(lambda mark, gist: gist and mark.id and mark[1:3]):
            before, after = (
                set(_runs(gists[at].opening))
                for gists, at in zip(self._gists, (old, new), strict=True)
            )
            if len(before & after) < _ALIKE * min(len(before), len(after)):
                unlike[self._left[1][new].file] += 1
        sizes = [Counter(mark.file for mark in side.marks) for side in self._sides]
        return {
            file
            for file, count in unlike.items()
            if count >= _FEW and 2 * count > min(sizes[0][file], sizes[1][file])
        }

    def _keyed_by_cells(self, files: set[int]) -> set[int]:
        """Those whose other columns tell all rows apart, as a name and a time do."""
        side = self._sides[1]
        rows = [at for at, mark in enumerate(side.marks) if mark.file in files]
        cells = defaultdict(list)
        for at, fields in zip(rows, side.documents.take(rows).column("fields"), strict=True):
            cells[side.marks[at].file].append(_cells(fields))
        return {file for file, own in cells.items() if len(set(own)) == len(own) >= _FEW}

    def _by_likeness(self, olds: list[int], news: list[int]) -> None:
        """Texts that are much alike, and each other's best match."""
        self._progress.check()
        if not (olds and news):
            return
        gists = [self._gists[0][at] for at in olds], [self._gists[1][at] for at in news]
        runs = _run_matrix([gist.opening for side in gists for gist in side])
        before, after = runs[: len(olds)], runs[len(olds) :]
        shared = (before @ after.T).toarray()
        likeness = shared / (np.diff(before.indptr)[:, None] + np.diff(after.indptr) - shared)
        for row, column in enumerate(likeness.argmax(1).tolist()):
            best = likeness[row, column]
            rivals = (likeness[row] >= best).sum() + (likeness[:, column] >= best).sum() - 2
            old, new, one, other = olds[row], news[column], gists[0][row], gists[1][column]
            in_place = self.pairs.get(new - 1) == old - 1 and self.pairs.get(new + 1) == old + 1
            supported = len(one.opening) >= _TELLING or one.cells == other.cells or in_place
            if best >= _ALIKE and not rivals and supported:
                self._join(old, new)


def _renamed(old: Collection[Mark], new: Collection[Mark]) -> dict[int, int]:
    """For the files that are gone: the new file that holds most of their documents."""
    before, after = Counter(mark.file for mark in old), Counter(mark.file for mark in new)
    homes = defaultdict(list)
    for mark in new:
        if mark.file not in before:
            homes[mark.hash].append(mark.file)
    votes: Counter[tuple[int, int]] = Counter()
    for mark in old:
        if mark.file not in after and homes.get(mark.hash):
            votes[mark.file, homes[mark.hash].pop(0)] += 1
    return {
        gone: heir
        for (gone, heir), count in votes.items()
        if 2 * count > before[gone] and (count >= _FEW or 2 * count > after[heir])
    }


def _gists(side: Side, left: Iterable[int]) -> dict[int, _Gist]:
    def gist(document: Document) -> _Gist:
        text = one_line(document.content)
        return _Gist(digest(text), text[:_COMPARED].casefold(), _cells(document.fields))

    positions = [at for at in left if at < len(side.documents)]
    return dict(zip(positions, map(gist, side.documents.take(positions)), strict=True))


def _cells(fields: Mapping[str, str]) -> int:
    return hash(frozenset(item for item in fields.items() if item[1]))


def _runs(text: str) -> list[str]:
    return [text[at : at + 5] for at in range(max(1, len(text) - 4))]


def _run_matrix(texts: Sequence[str]) -> Sparse:
    numbers: dict[str, int] = {}
    own = [{numbers.setdefault(run, len(numbers)) for run in _runs(text)} for text in texts]
    rows = np.repeat(np.arange(len(own)), list(map(len, own)))
    columns = np.fromiter((number for each in own for number in each), np.int64)
    return tally(rows, columns, (len(own), len(numbers)))
