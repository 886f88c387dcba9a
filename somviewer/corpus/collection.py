"""Documents, with where they came from and how they were read."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from random import Random

import numpy as np

from somviewer.corpus.marks import GRAVE_WIDTH
from somviewer.documents import Document, Skipped
from somviewer.settings import Form, ReadOptions
from somviewer.store.documents import Documents, Origin, Shelf
from somviewer.util.arrays import Ints, every_nth, excluding

_SAMPLE, _FEW = 2000, 50


@dataclass(frozen=True)
class Source:
    """A file or folder that the user gave."""

    path: Path  # absolute
    options: ReadOptions = field(default_factory=ReadOptions)  # those that they settled
    among_folders: bool = False  # then its name leads its files' names, and labels them
    fingerprint: int = 0  # of its files' names, sizes and times, when it was last read

    def locate(self, file: str) -> Path | None:
        """Where a document's file, or the archive that holds it, is now."""
        path = self.path
        for part in file.split("/")[1 if self.among_folders else 0 :]:
            if not path.is_dir() or part == "..":
                break
            path /= part
        return path if path.is_file() else None


@dataclass(frozen=True)
class TableLayout:
    """How a table or a file of records was read."""

    name: str  # the file's, with the sheet's
    columns: tuple[str, ...]
    roles: Mapping[str, tuple[str, ...]]  # the columns of each role; empty if the user wants none
    day_first: bool | None = None
    source: int = -1
    questions: tuple[str, ...] = ()  # a survey's open ones, if it has several
    adjustable: tuple[str, ...] = ()  # the options of a `Form` that bear on it

    @property
    def fields(self) -> set[str]:
        """The columns but those of the text, the title and the id."""
        own = (self.roles.get(role, ()) for role in ("text", "title", "id"))
        return set(self.columns).difference(*own)

    @property
    def has_unmapped_answers(self) -> bool:
        return not set(self.questions) <= set(self.roles.get("text", ()))


@dataclass(frozen=True, eq=False)
class Collection:
    name: str
    documents: Documents
    skipped: Sequence[Skipped] = ()
    remarks: Sequence[str] = ()  # choices that the readers made, such as the text column
    examples: Sequence[str] = ()  # queries to offer a new user
    sources: Sequence[Source] = ()
    layouts: Sequence[TableLayout] = ()  # a table has several if its columns have changed
    # The positions of the documents that their sources no longer hold.
    missing: Ints = field(default_factory=lambda: np.zeros(0, np.int64))
    # What those that the user removed are known by, so that refreshing leaves them out.
    removed: Ints = field(default_factory=lambda: np.zeros((0, GRAVE_WIDTH), np.int64))
    # The keys of those that look like copies, but that the user says are none.
    apart: Ints = field(default_factory=lambda: np.zeros(0, np.int64))
    grouped: bool = False  # each document is a group of others
    ungrouped: "Collection | None" = None  # those others

    @cached_property
    def sampled(self) -> list[int]:
        positions = range(len(self.documents))
        return sorted(Random(0).sample(positions, min(len(positions), _SAMPLE)))

    @property
    def is_of_numbers(self) -> bool:
        return bool(self.layouts) and all("numbers" in table.roles for table in self.tables)

    @cached_property
    def sample(self) -> Sequence[Document]:
        """Enough documents to tell what kinds of labels and fields there are."""
        some = list(self.documents.take(self.sampled).previews())
        for column in ("labels", "date"):
            if sum(bool(getattr(document, column)) for document in some) < _FEW:
                rare = excluding(self.documents.having(column), self.sampled)
                some += self.documents.take(rare[every_nth(len(rare), _FEW)]).previews()
        return some

    @cached_property
    def columns(self) -> list[str]:
        """The names of the documents' fields."""
        names = [name for document in self.sample for name in document.fields]
        for layout in self.layouts:
            names += sorted(layout.fields)
        return list(dict.fromkeys(names))

    @cached_property
    def labelled(self) -> bool:
        return any(document.labels for document in self.sample)

    @cached_property
    def tables(self) -> list[TableLayout]:
        """Each table's latest layout."""
        return list({(layout.source, layout.name): layout for layout in self.layouts}.values())

    @cached_property
    def files_tell(self) -> bool:
        """Whether the documents' files differ, and say more than their ids do."""
        files = {document.file for document in self.sample}
        return len(files) > 1 and any(each.file not in ("", each.id) for each in self.sample)

    def form_of(self, table: TableLayout) -> Form:
        return self.sources[table.source].options.form_of(table.name).changed(Form())

    def is_like(self, other: "Collection") -> bool:
        """Whether reading its sources again has brought nothing at all."""
        lists = ("skipped", "remarks", "sources", "layouts")
        return (
            self.documents is other.documents
            and all(list(getattr(self, name)) == list(getattr(other, name)) for name in lists)
            and np.array_equal(self.missing, other.missing)
            and np.array_equal(self.removed, other.removed)
        )

    def part(self, positions: Ints) -> "Collection":
        """Some documents, and no trace of the others."""
        chosen = self.documents.take(positions)
        return replace(
            self.holding(chosen, chosen.keys.tolist()),
            name=f"{self.name} (selection)",
            apart=np.intersect1d(self.apart, chosen.keys),
        )

    def holding(self, documents: Iterable[Document], keys: Iterable[int] = ()) -> "Collection":
        """The same name for other documents, whose ids are distinct already."""
        shelf, given = Shelf(), iter(keys)
        for document in documents:
            shelf.put(document, document.id, Origin(given_id=document.id), next(given, None))
        return Collection(self.name, shelf.documents(), grouped=self.grouped)
