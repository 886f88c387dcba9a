"""Which of the documents just read is which of those on the map.

A wrong pair puts the user's work on another document, while a missed one only leaves a document
listed as missing. So each rule asks for evidence that chance would hardly give.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence

import numpy as np

from somviewer.corpus.marks import DISTINCTIVE, FEW, Gist, Mark, Side
from somviewer.progress import Progress
from somviewer.util.arrays import Sparse, tally

_ALIKE = 0.6  # the share of their runs of five characters that two versions have in common
_TELLING = 30  # characters; the likeness of shorter texts needs other support
_COMPARED = 2000  # texts with each other at a time
_STEADY = 0.9  # of its rows keep their value in a column that can be gone by
_ID = "\0"  # the id, as one column among the others

Key = Callable[[Mark, Gist], Hashable]  # false where a rule does not apply


def pair(old: Side, new: Side, among: Iterable[int], progress: Progress) -> dict[int, int]:
    """For the new documents that are versions of some of the old ones: which."""
    pairing = _Pairing(old, new, among, progress)
    pairing.run()
    return pairing.pairs


class _Unread(dict[int, Gist]):
    """Stands for the gists while the first rule, which needs none, pairs most documents."""

    def __missing__(self, _: int) -> Gist:
        return Gist(0, 0)


class _Pairing:
    """Rules from the surest to the least sure. Each sees only what the earlier ones left."""

    def __init__(self, old: Side, new: Side, among: Iterable[int], progress: Progress) -> None:
        self.pairs: dict[int, int] = {}
        self._sides, self._progress = (old, new), progress
        self._left = [{at: old.marks[at] for at in among}, dict(enumerate(new.marks))]
        self._gists: list[Mapping[int, Gist]] = [_Unread(), _Unread()]

    def run(self) -> None:
        old, new = self._left
        renamed = _renamed(old.values(), new.values())
        for at, mark in old.items():
            if mark.file in renamed:
                old[at] = mark._replace(file=renamed[mark.file])
        lasting = {mark.file for mark in old.values()} & {mark.file for mark in new.values()}
        ids_before = {(mark.file, mark.id) for mark in old.values() if mark.id}
        self._by(lambda mark, _: (mark.file, mark.id, mark.hash))
        if not (old and new):
            return
        self._gists = [side.gists(left) for side, left in zip(self._sides, self._left, strict=True)]
        untrusted = self._renumbered(ids_before) | self._reworked()
        replaced = self._replaced()
        untrusted |= replaced
        loose = untrusted | {
            mark.file for side in self._left for mark in side.values() if not mark.id
        }
        free = (loose - replaced) | set(renamed.values())
        self._by(lambda mark, _: mark.file in free and (mark.file, mark.hash))
        self._by(lambda mark, gist: mark.id and (mark.file, mark.id, gist.values))
        self._by(lambda mark, gist: mark.file in free and (mark.file, gist.values))
        self._by(lambda _, gist: len(gist.opening) >= DISTINCTIVE and gist.text, only_single=True)
        self._by(
            lambda mark, _: mark.id and mark.file not in untrusted and (mark.file, mark.id),
            only_single=True,
        )
        self._by_cells(loose - untrusted)
        self._take_back(replaced)
        for olds, news in self._groups(
            lambda mark, gist: (
                gist.opening and (mark.file not in lasting or (mark.file in loose and mark.file))
            )
        ):
            blocks = -(-max(len(olds), len(news)) // _COMPARED)
            for some, others in zip(
                np.array_split(olds, blocks), np.array_split(news, blocks), strict=True
            ):
                self._by_likeness(some.tolist(), others.tolist())

    def _groups(self, key: Key) -> list[tuple[list[int], list[int]]]:
        """The old and the new documents that share a key, unless it is false."""
        self._progress.check()
        groups: dict[Hashable, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
        for side, left in enumerate(self._left):
            gists = self._gists[side]
            for at, mark in left.items():
                if value := key(mark, gists[at]):
                    groups[value][side].append(at)
        return [group for group in groups.values() if all(group)]

    def _by(self, key: Key, *, only_single: bool = False) -> None:
        """Several documents with one key are paired in their order."""
        for olds, news in self._groups(key):
            if not only_single or len(olds) == len(news) == 1:
                for old, new in zip(olds, news, strict=False):
                    self._join(old, new)

    def _join(self, old: int, new: int) -> None:
        self.pairs[new] = old
        del self._left[0][old], self._left[1][new]

    def _renumbered(self, ids_before: set[tuple[int, int]]) -> set[int]:
        """Pair the rows that have taken other rows' ids. Gives the files with several such."""
        shifts: Counter[int] = Counter()
        for olds, news in self._groups(lambda mark, _: mark.id and (mark.file, mark.hash)):
            marks = [self._left[1][at] for at in news]
            shifted = [mark.file for mark in marks if (mark.file, mark.id) in ids_before]
            shifts.update(shifted)
            if shifted and len(olds) == len(news) == 1:
                self._join(olds[0], news[0])
        return {file for file, count in shifts.items() if count > 1}

    def _reworked(self) -> set[int]:
        """Pair rows by their text where most of a file's are the same but for some columns.

        The texts that stand once show which columns have stayed, and those tell the others apart.
        Gives the files whose ids have not stayed.
        """
        twins = defaultdict(list)
        for olds, news in self._groups(lambda mark, gist: gist.opening and (mark.file, gist.text)):
            if len(olds) == len(news) == 1:
                twins[self._left[1][news[0]].file].append(
                    (self._cells(0, olds[0]), self._cells(1, news[0]))
                )
        texts = Counter(
            (m.file, self._gists[0][at].text)
            for at, m in self._left[0].items()
            if self._gists[0][at].opening
        )
        unique, steady = Counter(file for (file, _), count in texts.items() if count == 1), {}
        for file, rows in twins.items():
            if len(rows) >= FEW and 2 * len(rows) > unique[file]:
                names = {name for before, _ in rows for name in before}
                same = {
                    n: sum(before.get(n) == after.get(n) for before, after in rows) for n in names
                }
                steady[file] = [name for name in names if same[name] >= _STEADY * len(rows)]

        def with_steady_cells(mark: Mark, gist: Gist) -> Hashable:
            cells = {**gist.cells, _ID: mark.id}
            if mark.file not in steady:
                return False
            return mark.file, gist.text, *map(cells.get, steady[mark.file])

        self._by(with_steady_cells)
        self._by_text_of_graves(steady.keys())
        without_ids = {file for file, names in steady.items() if _ID not in names}
        self._by(
            lambda mark, gist: (
                (mark.file in without_ids or (mark.file in steady and not mark.id))
                and (mark.file, gist.text)
            ),
            only_single=True,
        )
        return without_ids

    def _by_text_of_graves(self, files: Collection[int]) -> None:
        """A removed document's cells are not kept, so its text has to do."""
        for olds, news in self._groups(
            lambda mark, gist: mark.file in files and (mark.file, gist.text)
        ):
            graves = [at for at in olds if at >= len(self._sides[0].documents)]
            for old, new in zip(graves, news, strict=False):
                self._join(old, new)

    def _cells(self, side: int, at: int) -> dict[str, object]:
        return {**self._gists[side][at].cells, _ID: self._left[side][at].id}

    def _replaced(self) -> set[int]:
        """The files in which most ids now stand for other rows, as in next month's survey."""
        balance, unlike = self._unchanged(), Counter[int]()
        for (old, *_), (new, *_) in self._groups(
            lambda mark, gist: gist.opening and mark.id and (mark.file, mark.id)
        ):
            file = self._left[1][new].file
            if _are_unlike(self._gists[0][old], self._gists[1][new]):
                unlike[file] += 1
            else:
                balance[file] += 1
        return {file for file, count in unlike.items() if count >= FEW and count > balance[file]}

    def _unchanged(self) -> Counter[int]:
        """How many of each file's rows are paired, without those that stand in it twice."""
        marks = self._sides[1].marks
        copies = Counter((mark.file, mark.hash) for mark in marks)
        return Counter(
            marks[at].file for at in self.pairs if copies[marks[at].file, marks[at].hash] == 1
        )

    def _take_back(self, files: set[int]) -> None:
        """In a file that was replaced, the same short answer under the same id is chance."""
        side = self._sides[1]
        for at in list(self.pairs):
            if side.marks[at].file in files and side.documents.lengths[at] < DISTINCTIVE:
                del self.pairs[at]

    def _by_cells(self, files: set[int]) -> None:
        """In files that are mostly unchanged, and whose other columns tell all rows apart."""
        side, unchanged, cells = self._sides[1], self._unchanged(), defaultdict(list)
        rows = [at for at, mark in enumerate(side.marks) if mark.file in files]
        for at, fields in zip(rows, side.documents.take(rows).column("fields"), strict=True):
            cells[side.marks[at].file].append(hash(frozenset(fields.items())))
        keyed = {
            f for f, own in cells.items() if FEW <= len(set(own)) == len(own) < 2 * unchanged[f]
        }

        def by_cells(mark: Mark, gist: Gist) -> Hashable:
            return mark.file in keyed and gist.cells and (mark.file, frozenset(gist.cells.items()))

        claimed = {news[0] for _, news in self._groups(by_cells)}
        for olds, news in self._groups(
            lambda mark, gist: mark.file in keyed and (mark.file, gist.text)
        ):
            if len(olds) == len(news) == 1 and news[0] in claimed:  # the cells were a row number
                self._join(olds[0], news[0])
        self._by(by_cells, only_single=True)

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
        if 2 * count > before[gone] and (count >= FEW or 2 * count > after[heir])
    }


def _are_unlike(one: Gist, other: Gist) -> bool:
    """In their texts, or in most of their other cells."""
    before, after = set(_runs(one.opening)), set(_runs(other.opening))
    changed = [one.cells[name] != other.cells[name] for name in one.cells.keys() & other.cells]
    is_stock = len(one.opening) < _TELLING and 2 * sum(changed) > len(changed) > 0
    return is_stock or len(before & after) < _ALIKE * min(len(before), len(after))


def _runs(text: str) -> list[str]:
    return [text[at : at + 5] for at in range(max(1, len(text) - 4))]


def _run_matrix(texts: Sequence[str]) -> Sparse:
    numbers: dict[str, int] = {}
    own = [{numbers.setdefault(run, len(numbers)) for run in _runs(text)} for text in texts]
    rows = np.repeat(np.arange(len(own)), list(map(len, own)))
    columns = np.fromiter((number for each in own for number in each), np.int64)
    return tally(rows, columns, (len(own), len(numbers)))
