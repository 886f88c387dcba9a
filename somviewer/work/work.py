"""The user's work as an immutable value: a few tables of facts.

A fact is there or not, so two lines of work always merge without loss. Where both sides have
written a note on one document, it then has two.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Any, NamedTuple

from somviewer.errors import SomviewerError
from somviewer.util.strings import one_line, storable

STARRED = "starred"  # the tag of the hits that the user has starred
SUGGESTED = "suggested"  # the note on a quotation that was accepted unread
JOINER = " / "  # between texts that two sides gave the same thing

_NOTHING: frozenset[Any] = frozenset()


class Quotation(NamedTuple):
    document: int
    start: int  # where it stood when it was made; the three texts find it after an edit
    text: str
    before: str
    after: str
    note: str


class Feedback(NamedTuple):
    document: int
    relevant: bool


class Decision(NamedTuple):
    """A step in finding the rest of a tag. For a document, the tags and rejections have the say."""

    order: int
    document: int
    start: int  # of a passage; -1 for the whole document
    verdict: str  # 'yes', 'no' or 'skip'


class RegionEdit(NamedTuple):
    """A region that the user has changed, and that therefore keeps its rows."""

    name: str  # empty: the automatic one
    colour: str  # the same
    noise: bool
    known: int  # how many rows the map had
    spans: bytes  # int64 triples: a document's key, and a start and a stop in its text


class Change(NamedTuple):
    table: str
    subject: Any
    gone: frozenset[Any]
    new: frozenset[Any]


@dataclass(frozen=True)
class Work:
    """Each table maps a subject to its facts. A subject without any is left out."""

    tags: Mapping[str, frozenset[int]] = field(default_factory=dict)  # the documents with each
    rejections: Mapping[str, frozenset[int]] = field(default_factory=dict)  # seen, and not that
    suggested: Mapping[str, frozenset[int]] = field(default_factory=dict)  # tagged, but unread
    decisions: Mapping[str, frozenset[Decision]] = field(default_factory=dict)  # by tag
    quotations: Mapping[str, frozenset[Quotation]] = field(default_factory=dict)  # by tag
    tag_colours: Mapping[str, frozenset[str]] = field(default_factory=dict)  # that were chosen
    notes: Mapping[int, frozenset[str]] = field(default_factory=dict)  # by document
    region_edits: Mapping[str, frozenset[RegionEdit]] = field(default_factory=dict)  # by map
    region_counts: Mapping[str, frozenset[int]] = field(default_factory=dict)  # the same
    hidden_words: Mapping[str, frozenset[str]] = field(default_factory=dict)  # by what hides them
    searches: Mapping[str, frozenset[str]] = field(default_factory=dict)  # by name
    queries: Mapping[str, frozenset[str]] = field(default_factory=dict)  # the same, to find similar
    feedback: Mapping[str, frozenset[Feedback]] = field(default_factory=dict)  # by query's terms

    # Reading

    def facts(self, table: str, subject: Any) -> frozenset[Any]:
        found: frozenset[Any] = getattr(self, table).get(subject, _NOTHING)
        return found

    def tags_of(self, document: int) -> list[str]:
        """Its own, and those of its quotations."""
        own = {tag for tag, documents in self.tags.items() if document in documents}
        return sorted(own.union(tag for tag, _ in self.quotations_in(document)))

    @property
    def tag_names(self) -> list[str]:
        return sorted({*self.tags, *self.quotations})

    @cached_property
    def touched(self) -> frozenset[int]:
        """The documents that the user has tagged, quoted, rejected or noted."""
        marked = [*self.tags.values(), *self.rejections.values(), self._quotations_by_document]
        return frozenset(self.notes).union(*marked)

    def bearers_of(self, tag: str) -> frozenset[int]:
        """The documents that have the tag, as a whole or on a quotation."""
        quoted = [quotation.document for quotation in self.facts("quotations", tag)]
        return self.facts("tags", tag).union(quoted) if quoted else self.facts("tags", tag)

    def confirmed(self, tag: str) -> frozenset[int]:
        """The documents that have the tag as a whole, and were not just accepted unread."""
        return self.facts("tags", tag) - self.facts("suggested", tag)

    def quotations_in(self, document: int) -> list[tuple[str, Quotation]]:
        return self._quotations_by_document.get(document, [])

    @cached_property
    def _quotations_by_document(self) -> dict[int, list[tuple[str, Quotation]]]:
        found = defaultdict(list)
        for tag, quotations in sorted(self.quotations.items()):
            for quotation in sorted(quotations):
                found[quotation.document].append((tag, quotation))
        return dict(found)

    def note_on(self, document: int) -> str:
        return JOINER.join(sorted(self.notes.get(document, ())))

    @property
    def hidden_from_names(self) -> frozenset[str]:
        return self.facts("hidden_words", "names")

    # Changing

    def changed(
        self, table: str, subject: Any, gone: Iterable[Any] = (), new: Iterable[Any] = ()
    ) -> "Work":
        return self.applying([Change(table, subject, frozenset(gone), frozenset(new))])

    def applying(self, changes: Iterable[Change]) -> "Work":
        tables: dict[str, Any] = {}
        for table, subject, gone, new in changes:
            before = tables.get(table, getattr(self, table)).get(subject, _NOTHING)
            if new <= before and before.isdisjoint(gone - new):
                continue
            if table not in tables:
                tables[table] = dict(getattr(self, table))
            tables[table][subject] = (before - gone if gone else before) | new
            if not tables[table][subject]:
                del tables[table][subject]
        return replace(self, **tables) if tables else self

    def tagged(self, documents: Collection[int], tag: str, present: bool = True) -> "Work":
        tag = tag_name(tag)
        work = self.changed("suggested", tag, gone=documents)
        if not present:
            return work.changed("tags", tag, gone=documents)
        return work.changed("tags", tag, new=documents).changed("rejections", tag, gone=documents)

    def rejecting(self, documents: Collection[int], tag: str) -> "Work":
        tag = tag_name(tag)
        return self.tagged(documents, tag, False).changed("rejections", tag, new=documents)

    def quoting(self, quotation: Quotation, tag: str, present: bool = True) -> "Work":
        """In place of the same stretch under that tag, whatever its note."""
        tag = tag_name(tag)
        same = [own for own in self.facts("quotations", tag) if own[:3] == quotation[:3]]
        return self.changed("quotations", tag, same, [quotation] if present else ())

    def with_text(self, table: str, subject: Any, text: str) -> "Work":
        """A note or a saved search, in place of any other. An empty one is none."""
        return self.changed(
            table, subject, self.facts(table, subject), filter(None, [storable(text).strip()])
        )

    def hiding(self, word: str, hidden: bool) -> "Work":
        words = [storable(word).strip().lower()]
        return self.changed("hidden_words", "names", words, words if hidden else ())

    def handed_on(self, heirs: Mapping[int, int]) -> "Work":
        """With the tags and rejections of some documents on others too."""
        return self.applying(
            Change(table, tag, _NOTHING, frozenset(heirs[key] for key in own if key in heirs))
            for table in ("tags", "rejections", "suggested")
            for tag, own in getattr(self, table).items()
        )

    def only_on(self, stays: Callable[[int], bool]) -> "Work":
        """Without what refers to the documents that do not stay."""
        changes = []
        for table, document_of in _DOCUMENT_OF.items():
            for subject, facts in getattr(self, table).items():
                gone = frozenset(fact for fact in facts if not stays(document_of(subject, fact)))
                changes.append(Change(table, subject, gone, _NOTHING))
        return self.applying(changes)

    # Comparing

    def since(self, earlier: "Work") -> Iterator[Change]:
        """As quick as the difference is small, for values that share what has not changed."""
        for table in _TABLES:
            before, after = getattr(earlier, table), getattr(self, table)
            for subject in before.keys() | after.keys() if before is not after else ():
                old, new = before.get(subject, _NOTHING), after.get(subject, _NOTHING)
                if old is not new and old != new:
                    yield Change(table, subject, old - new, new - old)

    def documents_since(self, earlier: "Work") -> Iterator[int]:
        """Those that have gained some work."""
        for table, subject, _, new in self.since(earlier):
            if table in _DOCUMENT_OF:
                yield from (_DOCUMENT_OF[table](subject, fact) for fact in new)


_TABLES = tuple(table.name for table in fields(Work))

_DOCUMENT_OF: dict[str, Callable[[Any, Any], int]] = {
    "tags": lambda _, document: document,
    "rejections": lambda _, document: document,
    "suggested": lambda _, document: document,
    "decisions": lambda _, decision: decision.document,
    "quotations": lambda _, quotation: quotation.document,
    "notes": lambda document, _: document,
    "feedback": lambda _, feedback: feedback.document,
}


def tag_name(typed: str) -> str:
    if not (name := one_line(storable(typed))):
        raise SomviewerError("A tag needs a name.")
    return name
