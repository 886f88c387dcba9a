"""The parts of the view: what the user has asked for, and what workers have made of it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from somviewer.explore.difference import Difference
from somviewer.explore.fields import TAG
from somviewer.explore.flow import Flow
from somviewer.explore.layers import Layer
from somviewer.explore.screening import Advice, Screening, Suggestion
from somviewer.explore.themes import Theme
from somviewer.gui.state.lines import Lines
from somviewer.search import Answer
from somviewer.search.snippets import Highlighter
from somviewer.search.trail import Stop
from somviewer.util.arrays import Flags, Floats, Ints

Side = Literal["documents", "words"]


@dataclass(frozen=True)
class Choice:
    """What the user has picked out: cells, words to find, and groups of fields. All must hold."""

    side: Side = "documents"
    cells: frozenset[int] = frozenset()
    regions: frozenset[int] = frozenset()  # whose cells those are, if they were chosen as such
    words: str = ""
    filters: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    sort_by: str = ""  # a column of the list; otherwise the most typical come first
    descending: bool = False

    @property
    def narrows(self) -> bool:
        return bool(self.words.strip() or self.filters)

    @property
    def has_place(self) -> bool:
        return bool(self.cells or self.regions)

    def holds(self, theme: Theme) -> bool:
        if theme.regions:
            return not self.regions.isdisjoint(theme.regions)
        return theme.name in self.filters.get(TAG, ())


@dataclass(frozen=True, eq=False)
class Listing:
    """What a choice comes to."""

    choice: Choice
    side: Side
    items: Ints  # documents or words
    linked_cells: Floats  # how strongly each cell of the other map is involved
    lines: Lines  # of the list
    rows: Ints  # of the map, that are the reason for those documents
    found: Floats | None = None  # in each document cell, by words and filters alone
    keywords: str = ""
    read_as: str = ""  # the search
    problem: str = ""  # with it


@dataclass(frozen=True, eq=False)
class Landing:
    """A place to show in the reader. Each one is a new request, even for the same place."""

    start: int
    end: int  # what lies between is picked out


@dataclass(frozen=True)
class Contrast:
    """Some groups of a field against others."""

    field: str
    first: tuple[str, ...]
    second: tuple[str, ...]  # none: all the others


@dataclass(frozen=True, eq=False)
class Colouring:
    layer: Layer | None  # None: density
    difference: Difference | None = None
    problem: str = ""


@dataclass(frozen=True, eq=False)
class Verdicts:
    relevant: Flags  # by document
    ranks: Floats  # of those, without the user's feedback


@dataclass(frozen=True, eq=False)
class Reply:
    asked: object  # while this stays, so do the hits that the user has seen
    answer: Answer
    terms: frozenset[str]  # the query's
    starred: list[int]  # the documents that steered it
    crossed_out: list[int]
    is_in_order: bool  # as the marks would now have it
    unrefined: Floats  # the scores without the user's feedback, which that can then judge
    snippets: list[list[tuple[str, bool]]]
    highlighter: Highlighter
    word_cells: Floats  # how much of the query falls in each
    trail: list[Stop]
    examined: float  # the share of the collection that the ranking has to look at
    itself: int | None  # the document whose text the query is
    verdicts: Verdicts | None  # if it is one of the judged queries


@dataclass(frozen=True, eq=False)
class ScreeningStep:
    """Where finding the rest stands."""

    screening: Screening
    suggestion: Suggestion | None
    highlighter: Highlighter
    advice: Advice
    flow: Flow
    layer: Layer  # what has been read
    likely: Floats  # in each cell
    finds: dict[int, int]  # by cell
