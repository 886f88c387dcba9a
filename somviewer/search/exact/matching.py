"""The documents that a search finds. The index narrows them down, and their texts decide."""

import operator
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import reduce

import numpy as np

from somviewer.errors import SomviewerError
from somviewer.model.index import Index
from somviewer.progress import Progress
from somviewer.search.exact.expression import (
    ATTRIBUTES,
    CONTENT,
    TEXT,
    Expression,
    Group,
    HasTag,
    Near,
    Not,
    Range,
    Words,
)
from somviewer.search.exact.fields import DATE
from somviewer.search.exact.parsing import parse
from somviewer.search.exact.patterns import APART, Span, Text, pattern_for
from somviewer.search.snippets import Highlighter
from somviewer.util.arrays import Flags, Floats, Ints

_COMPARE = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_MOST_RANKED = 200  # terms


@dataclass(frozen=True)
class Facts:
    """What a search can ask for besides text."""

    tags: Collection[str]
    tagged: Callable[[str], Flags]
    values: Callable[[str], Floats]  # of a column; of 'date', in days since 1970


class Search:
    def __init__(self, text: str, index: Index, facts: Facts) -> None:
        self._index, self._facts = index, facts
        columns = [*index.collection.columns, *filter(None, [index.language_field])]
        self.expression = parse(text, columns, facts.tags)
        self._patterns = {
            words: pattern_for(words, index.encoder.vocabulary)
            for words in _words_in(self.expression)
        }
        self._bounds: dict[Expression, tuple[Flags, Flags]] = {}

    def __str__(self) -> str:
        return str(self.expression)

    def find(self, among: Flags, progress: Progress) -> Flags:
        return self._matching(self.expression, among, progress)

    def best_first(self, documents: Ints) -> Ints:
        """By BM25 over the words that are wanted."""
        index, wanted = self._index, self._wanted(self.expression)
        own = (self._patterns[words] for part in wanted for words in _words_in(part))
        terms = sorted({term for each in own for term in each.telling})[:_MOST_RANKED]
        scores = index.bm25(np.array(terms, int), np.ones(len(terms), np.float32))
        return documents[np.argsort(-index.rows.passages.best(scores)[documents], kind="stable")]

    @property
    def highlighter(self) -> Highlighter:
        """It marks what is wanted in a text, and nothing that is excluded."""
        vocabulary, wanted = self._index.encoder.vocabulary, self._wanted(self.expression)
        indexed = [p for p in wanted if isinstance(p, Words) and self._patterns[p].is_indexed]
        others = [part for part in wanted if part not in indexed]

        def marks(text: str) -> Iterator[Span]:
            own = Text(text)
            return (own.original(span) for part in others for span in self._spans(part, own))

        terms = (vocabulary.terms[term] for part in indexed for term in self._patterns[part].forms)
        return Highlighter(vocabulary.analyser, frozenset(terms), marks if others else None)

    def rows_in(self, documents: Ints, progress: Progress) -> Ints:
        """Of documents that were found, the rows with something that is wanted, in their order."""
        index, passages = self._index, self._index.rows.passages
        rows, wanted = passages.rows_of(documents), self._wanted(self.expression)
        if passages.are_documents or not wanted:
            return rows
        matching = ~passages.are_cut(passages.documents)
        for part in wanted:
            sure, possible = self._rows_with(part)
            matching |= sure
            left = np.sort(rows[possible[rows] & ~matching[rows]])
            for row, content in zip(left.tolist(), index.texts.of(left), strict=True):
                progress.check()
                matching[row] = any(self._spans(part, Text(content)))
        return rows[matching[rows]]

    def _wanted(self, part: Expression, is_wanted: bool = True) -> list[Words | Near]:
        if isinstance(part, Group):
            return [own for each in part.parts for own in self._wanted(each, is_wanted)]
        if isinstance(part, Not):
            return self._wanted(part.part, not is_wanted)
        if is_wanted and isinstance(part, Words | Near) and TEXT in _places(part):
            return [part]
        return []

    # What the index can tell

    def _limits(self, part: Expression) -> tuple[Flags, Flags]:
        """The documents that surely match, and those that may."""
        if isinstance(part, Not):
            sure, possible = self._limits(part.part)
            return ~possible, ~sure
        if isinstance(part, Group):
            join = operator.and_ if part.operator == "AND" else operator.or_
            sures, possibles = zip(*map(self._limits, part.parts), strict=True)
            return reduce(join, sures), reduce(join, possibles)
        if part not in self._bounds:
            self._bounds[part] = self._leaf_limits(part)
        return self._bounds[part]

    def _leaf_limits(self, part: Words | Near | HasTag | Range) -> tuple[Flags, Flags]:
        if isinstance(part, HasTag | Range):
            flags = self._facts.tagged(part.tag) if isinstance(part, HasTag) else self._within(part)
            return flags, flags
        passages, places = self._index.rows.passages, set(_places(part))
        if isinstance(part, Near):
            possible = self._limits(part.first)[1] & self._limits(part.second)[1]
            return np.zeros_like(possible), possible
        pattern, everything = self._patterns[part], np.ones(len(passages.first_rows) - 1, bool)
        sure = passages.any(self._holding(pattern.forms))
        needs = (
            [sure]
            if pattern.is_indexed
            else [passages.any(self._holding(n)) for n in pattern.needs]
        )
        possible = reduce(operator.and_, needs if places <= set(CONTENT) else [], everything)
        return sure & (places >= set(CONTENT)), possible

    def _rows_with(self, part: Words | Near) -> tuple[Flags, Flags]:
        nothing = np.zeros(len(self._index.rows), bool)
        if isinstance(part, Near):
            any_of = [self._rows_with(words)[1] for words in _words_in(part.first)]
            return nothing, reduce(operator.or_, any_of)
        pattern = self._patterns[part]
        possible = reduce(operator.and_, map(self._holding, pattern.needs), ~nothing)
        return self._holding(pattern.forms), possible

    def _holding(self, terms: set[int]) -> Flags:
        return self._index.holding(np.array(sorted(terms), int))

    def _within(self, part: Range) -> Flags:
        values = self._facts.values(part.column)
        flags = np.ones(len(values), bool)
        for sign, text in part.comparisons:
            flags &= _COMPARE[sign](
                values, _day(text, sign) if part.column == DATE else float(text)
            )
        return flags

    # What only the texts can tell

    def _matching(self, part: Expression, among: Flags, progress: Progress) -> Flags:
        sure, possible = self._limits(part)
        found, open_ = among & sure, among & possible & ~sure
        if not open_.any():
            return found
        if isinstance(part, Not):
            return found | open_ & ~self._matching(part.part, open_, progress)
        if isinstance(part, Group):
            by_rarity = sorted(part.parts, key=lambda each: np.count_nonzero(self._limits(each)[1]))
            for each in by_rarity:
                own = self._matching(each, open_, progress)
                if part.operator == "AND":
                    open_ = own
                else:
                    found, open_ = found | own, open_ & ~own
            return found | open_ if part.operator == "AND" else found
        assert isinstance(part, Words | Near)
        left, holds = np.flatnonzero(open_), self._test(part)
        progress.begin("Reading the texts", len(left))
        verdicts = []
        for texts in self._texts(left, _places(part)):
            progress.advance()
            verdicts.append(any(map(holds, texts)))
        found[left] = verdicts
        return found

    def _test(self, part: Words | Near) -> Callable[[str], bool]:
        if isinstance(part, Words):
            return self._patterns[part].is_in
        return lambda text: any(self._spans(part, Text(text)))

    def _texts(self, positions: Ints, places: tuple[str, ...]) -> Iterator[Iterable[str]]:
        documents = self._index.collection.documents.take(positions)

        def column(place: str) -> Iterator[str]:
            if place == "label":
                return map(APART.join, documents.column("labels"))
            if place == self._index.language_field:
                return map(self._index.language_of, positions.tolist())
            if place in ATTRIBUTES:
                return documents.column(place)
            return (cells.get(place, "") for cells in documents.column("fields"))

        if places == CONTENT:
            return documents.titles_and_texts()
        return zip(*map(column, places), strict=True)

    def _spans(self, part: Expression, text: Text) -> Iterable[Span]:
        if isinstance(part, Words):
            return self._patterns[part].spans(text)
        if isinstance(part, Group):
            return sorted({span for each in part.parts for span in self._spans(each, text)})
        assert isinstance(part, Near)
        ones, others = (list(self._spans(side, text)) for side in (part.first, part.second))
        if not (ones and others):
            return []
        orders = [(ones, others)] + [(others, ones)] * (not part.in_order)
        return sorted({span for pair in orders for span in _followed(text, *pair, part.gap)})


def _followed(text: Text, firsts: list[Span], seconds: list[Span], gap: int) -> Iterator[Span]:
    """Both spans of each pair in which the second starts within `gap` words after the first."""
    ends, starts = text.numbers(firsts)[:, 1], text.numbers(seconds)[:, 0]
    lows = np.searchsorted([start for start, _ in seconds], [end for _, end in firsts])
    highs = np.searchsorted(starts, ends + gap, "right")
    for first, low, high in zip(firsts, lows.tolist(), highs.tolist(), strict=True):
        if low < high:
            yield from (first, *seconds[low:high])


def _words_in(part: Expression) -> Iterator[Words]:
    match part:
        case Words():
            yield part
        case Not():
            yield from _words_in(part.part)
        case Near() | Group():
            for each in part.parts if isinstance(part, Group) else (part.first, part.second):
                yield from _words_in(each)


def _places(part: Words | Near) -> tuple[str, ...]:
    first, *others = (words.places for words in _words_in(part))
    return tuple(place for place in first if all(place in own for own in others))


def _day(date: str, sign: str) -> int:
    """The period's last for 'after' and 'up to', and otherwise its first."""
    try:
        period = np.datetime64(date)
    except ValueError:
        raise SomviewerError(f"There is no such date as {date}.") from None
    days = np.arange(period, period + 1, dtype="datetime64[D]").astype(int)
    return int(days[-1 if sign in (">", "<=") else 0])
