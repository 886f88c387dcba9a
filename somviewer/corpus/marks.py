"""What documents are known by when they are read again."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np

from somviewer.documents import Document
from somviewer.store.documents import Documents, digest
from somviewer.util.arrays import Ints
from somviewer.util.strings import one_line

DISTINCTIVE = 100  # characters; two people can give the same shorter answer
FEW = 5  # rows; fewer show no pattern
OPENING = 2000  # characters by which two texts are compared


class Mark(NamedTuple):
    """It gives none of the document away."""

    source: int
    file: int
    id: int  # 0 if it is only numbered
    hash: int


class Gist(NamedTuple):
    """A closer look, for the few documents that their marks do not settle."""

    text: int
    values: int  # of all its cells, whatever their columns and roles
    opening: str = ""
    cells: Mapping[str, str] = {}


GRAVE_WIDTH = len(Mark._fields) + 2  # a removed document leaves its mark and two hashes


@dataclass(frozen=True)
class Side:
    """The documents on a map, and then the removed ones; or the documents just read."""

    marks: Sequence[Mark]
    documents: Documents
    graves: Ints

    @classmethod
    def of(cls, documents: Documents, graves: Ints | None = None) -> "Side":
        if graves is None:
            graves = np.zeros((0, GRAVE_WIDTH), np.int64)
        file_of = cache(lambda source, name: digest(f"{source}/{name}"))
        columns = documents.origins(), documents.column("file"), documents.column("hash")
        marks = [
            Mark(
                source,
                file_of(source, file),
                0 if _is_only_numbered(id_, file) else digest(id_),
                hash_,
            )
            for (source, _, id_), file, hash_ in zip(*columns, strict=True)
        ]
        return cls(marks + [Mark(*grave[:-2]) for grave in graves.tolist()], documents, graves)

    def gists(self, positions: Iterable[int]) -> dict[int, Gist]:
        count, wanted = len(self.documents), list(positions)
        living = [at for at in wanted if at < count]
        gists = dict(zip(living, map(_gist, self.documents.take(living)), strict=True))
        return gists | {
            at: Gist(*self.graves[at - count, -2:].tolist()) for at in wanted if at >= count
        }

    def graves_for(self, positions: Iterable[int]) -> Ints:
        rows = [(*self.marks[at], *gist[:2]) for at, gist in self.gists(positions).items()]
        return np.array(rows, np.int64).reshape(-1, GRAVE_WIDTH)


def _is_only_numbered(id_: str, file: str) -> bool:
    """As 'inbox.mbox, message 7' is."""
    return not id_ or id_.startswith(f"{file}, ")


def _gist(document: Document) -> Gist:
    text, cells = one_line(document.content), {n: v for n, v in document.fields.items() if v}
    words = " ".join([document.title, document.text, *cells.values()]).split()
    return Gist(
        digest(text), digest(" ".join(sorted(set(words)))), text[:OPENING].casefold(), cells
    )
