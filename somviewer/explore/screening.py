"""Finding the rest of a tag: what has been read, what to read next, and whether to stop."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from somviewer.errors import SomviewerError, check_choice
from somviewer.explore import excerpts
from somviewer.model.model import Model
from somviewer.search import RANKERS, stopping
from somviewer.search.learning import Examples, Learner
from somviewer.util.arrays import Flags, Floats, Ints, distinct, largest, sizes_of
from somviewer.util.parallel import serial_blas
from somviewer.work.quotations import quotation_of
from somviewer.work.work import SUGGESTED, Decision, Work

VERDICTS = "yes", "no", "skip"

_DETOUR = 20  # every so many suggestions, one is from a cell in which nothing has been read
_QUERY_COUNTS = 3  # finds, after which the examples alone rank
_FEWEST = 5  # of each verdict, to estimate a precision


class Suggestion(NamedTuple):
    position: int
    row: int
    terms: Ints  # that speak for it
    is_detour: bool


class Advice(NamedTuple):
    may_stop: bool
    p_value: float  # of 'the recall is below the target'
    more: int  # that would have to be read without a find


class Acceptance(NamedTuple):
    rows: Ints
    precision: float  # estimated


class _Log(NamedTuple):
    """The decisions, in their order."""

    rows: Ints
    verdicts: NDArray[np.str_]
    are_passages: Flags


@dataclass(frozen=True, eq=False)
class Screening:
    """What is read is a row: a short document, or a passage of a long one. Copies are left out."""

    model: Model
    work: Work
    tag: str
    query: str = ""  # to start from

    # What has been read

    @cached_property
    def verdicts(self) -> Ints:
        """By row: 1 for wanted, -1 for not, 0 for unread."""
        work, verdicts = self.work, np.zeros(len(self.model.row_map.cells), np.int8)
        verdicts[self._rows_of(work.facts("rejections", self.tag))] = -1
        verdicts[self._logged("no", passages_only=True)] = -1
        verdicts[self._rows_of(work.confirmed(self.tag))] = 1
        verdicts[self._quoted] = 1
        return verdicts * self._pool

    @property
    def found(self) -> int:
        return int(np.count_nonzero(self.verdicts > 0))

    @property
    def read(self) -> int:
        return int(np.count_nonzero(self.verdicts))

    @property
    def total(self) -> int:
        return int(np.count_nonzero(self._pool))

    @cached_property
    def history(self) -> Flags:
        """Whether each was wanted, in the order of deciding. It lacks what was tagged otherwise."""
        rows = distinct(self._log.rows[self._log.verdicts != "skip"])
        return np.asarray(self.verdicts[rows[self.verdicts[rows] != 0]] > 0)

    @property
    def curve(self) -> tuple[Ints, Ints]:
        """How many had been read, and how many found."""
        steps, finds = np.arange(len(self.history) + 1), np.append(0, np.cumsum(self.history))
        return self.read - steps[-1] + steps, self.found - finds[-1] + finds

    def p_value(self, recall: float) -> float:
        """Of 'less than that share has been found'."""
        return stopping.chance_of_missing(*self._course, recall)

    def advice(self, recall: float = 0.95, confidence: float = 0.95) -> Advice:
        for name, share in (("recall", recall), ("confidence", confidence)):
            if not 0 < share < 1:
                raise SomviewerError(f"The {name} lies between 0 and 1, unlike {share}.")
        more = stopping.more_to_read(*self._course, recall, 1 - confidence)
        return Advice(not more, self.p_value(recall), more)

    @property
    def _course(self) -> tuple[Flags, int, int]:
        return self.history, self.found - int(self.history.sum()), self.total - self.read

    # What to read next

    @cached_property
    @serial_blas()
    def scores(self) -> Floats:
        """By row. All are 0 while there is neither a find nor a query."""
        model, scores = self.model, np.zeros(len(self.verdicts), np.float32)
        if self._weights is not None:
            scores = self._learner.scores(self._weights)
        if self.query.strip() and (share := 1 - self.found / _QUERY_COUNTS) > 0:
            (query,) = model.index.queries([self.query])
            asked = RANKERS["blend"](model.index, model.row_map, query)
            learnt = (1 - share) * scores / (scores.std() + 1e-9)
            scores = learnt + share * asked / (asked.std() + 1e-9)
        return scores

    def likeliest(self, count: int) -> Ints:
        """Unread rows. Those that were skipped come last, in their order."""
        skipped = distinct(self._logged("skip")[::-1])[::-1]
        is_open = self._unread.copy()
        is_open[skipped] = False
        rows = np.flatnonzero(is_open)
        best = rows[largest(self.scores[rows], count)]
        return np.append(best, skipped[self._unread[skipped]])[:count]

    def documents(self, count: int) -> Ints:
        """Those that are neither tagged nor rejected, by their likeliest row."""
        best = self.model.passages.best(np.where(self._unread, self.scores, -np.inf))
        best[self.model.originals_of(self.work.bearers_of(self.tag))] = -np.inf
        positions = largest(best, count)
        return positions[np.isfinite(best[positions])]

    def next(self) -> Suggestion | None:
        if not len(rows := self.likeliest(1)):
            return None
        cells, trained = self.model.row_map.cells, self.model.row_map
        is_detour = len(self._log.rows) % _DETOUR == _DETOUR - 1 or not self.scores.any()
        if is_detour:
            seen = np.append(np.flatnonzero(self.verdicts), self._log.rows)
            unseen = np.append(sizes_of(cells[seen], trained.lattice.cells) == 0, False)
            far = np.flatnonzero(self._unread & unseen[cells])
            merits = (
                self.scores[far]
                if self.scores.any()
                else trained.counts[cells[far]] - trained.distances[far]
            )
            rows, is_detour = (far[largest(merits, 1)], True) if len(far) else (rows, False)
        row, terms = int(rows[0]), np.zeros(0, int)
        if self._weights is not None:
            terms = self._learner.reasons(self._weights, row, 8)
        elif self.query.strip():
            asked = self.model.encoder.vocabulary.count([self.query])[:].every.indices
            terms = np.intersect1d(asked, self.model.index.rows.counts[rows].every.indices)[:8]
        return Suggestion(int(self.model.documents_of(rows)[0]), row, terms, is_detour)

    def acceptance(self, threshold: float) -> Acceptance:
        """The unread rows that are wanted with at least that chance."""
        chances = self._chances
        rows = np.flatnonzero(self._unread & (chances >= threshold))
        return Acceptance(rows, float(chances[rows].mean()) if len(rows) else 0)

    # Deciding. Each gives the work after it

    def decided(self, row: int, verdict: str, whole: bool = False) -> Work:
        """A yes to a passage quotes it, unless its `whole` document is meant."""
        check_choice("verdict", verdict, VERDICTS)
        model, work, tag = self.model, self.work, self.tag
        position = model.documents_of(np.array([row]))
        key, (start, stop) = int(model.documents.keys[position[0]]), model.passages.span(row)
        if whole or not model.passages.are_cut(position)[0]:
            start, keys = -1, model.documents.keys[model.index.copies.with_twins(position)].tolist()
            if verdict != "skip":
                work = work.tagged(keys, tag) if verdict == "yes" else work.rejecting(keys, tag)
        elif verdict != "skip":
            quotation = quotation_of(key, model.documents[position[0]].text, start, stop)
            work = work.quoting(quotation, tag, verdict == "yes")
        order = max(work.facts("decisions", tag), default=(0,))[0] + 1
        return work.changed("decisions", tag, new=[Decision(order, key, start, verdict)])

    def accepted(self, rows: Ints) -> Work:
        """They get the tag, stay marked as suggested, and teach nothing."""
        model, positions = self.model, self.model.documents_of(rows)
        is_cut, keys = model.passages.are_cut(positions), model.documents.keys[positions]
        cut = zip(*(own[is_cut].tolist() for own in (rows, positions, keys)), strict=True)
        quotations = (
            quotation_of(key, model.documents[at].text, *model.passages.span(row), SUGGESTED)
            for row, at, key in cut
        )
        work = self.work.changed("quotations", self.tag, new=quotations)
        whole = keys[~is_cut].tolist()
        return work.tagged(whole, self.tag).changed("suggested", self.tag, new=whole)

    # Rows

    @cached_property
    def _pool(self) -> Flags:
        """A record with no usable word is to be read too; a table of contents is not."""
        model = self.model
        pool = model.index.counted & ~model.passages.are_lists
        if model.settings.split == "train":
            pool &= model.row_map.cells >= 0
        return pool

    @cached_property
    def _unread(self) -> Flags:
        flags: Flags = self._pool & (self.verdicts == 0)
        return flags

    def _rows_of(self, keys: frozenset[int]) -> Ints:
        return self.model.passages.rows_of(self.model.originals_of(keys))

    @cached_property
    def _quoted(self) -> Ints:
        found = excerpts.all_quotations(self.model, self.work, [self.tag])
        rows = np.array([own.row for own in found if own.row >= 0 and own.note != SUGGESTED], int)
        return self.model.index.copies.original_rows(rows, self.model.passages)

    @cached_property
    def _log(self) -> _Log:
        log = sorted(self.work.facts("decisions", self.tag))
        keys, starts = np.array([own[1:3] for own in log], np.int64).reshape(-1, 2).T
        positions = self.model.documents.find(keys)
        known = positions >= 0
        originals = self.model.index.copies.original_of(positions[known])
        rows = self.model.passages.rows_at(originals, starts[known].clip(0))
        return _Log(rows, np.array([own.verdict for own in log], str)[known], starts[known] >= 0)

    def _logged(self, verdict: str, passages_only: bool = False) -> Ints:
        rows, verdicts, are_passages = self._log
        return np.asarray(rows[(verdicts == verdict) & (are_passages | (not passages_only))])

    # Learning

    @property
    def _learner(self) -> Learner:
        return self.model.index.derived(Learner)

    @cached_property
    def _examples(self) -> Examples:
        rows, passages = np.flatnonzero(self.verdicts), self.model.passages
        sizes = np.diff(passages.first_rows)[passages.documents[rows]]
        is_own = np.isin(rows, np.append(self._quoted, self._logged("no", passages_only=True)))
        return Examples(rows, self.verdicts[rows] > 0, np.where(is_own, 1, 1 / sizes))

    @cached_property
    def _weights(self) -> Floats | None:
        return self._learner.fit(self._examples) if self.found else None

    @cached_property
    @serial_blas()
    def _chances(self) -> Floats:
        if min(self.found, self.read - self.found) < _FEWEST:
            raise SomviewerError(
                f"Say yes to at least {_FEWEST} and no to at least {_FEWEST} first. "
                "Before that, no precision can be estimated."
            )
        return self._learner.chances(self._examples)
