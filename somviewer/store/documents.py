"""Documents on disk, read one by one, in runs, or a column at a time.

A stored document never changes. A selection or a revision is another list of the same rows.
"""

import json
import secrets
from array import array
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from operator import attrgetter
from pathlib import Path
from typing import Any, NamedTuple, overload

import numpy as np
from xxhash import xxh3_64_intdigest

from somviewer.documents import Document, content_of
from somviewer.progress import Progress
from somviewer.store.database import Database, address
from somviewer.util.arrays import Ints
from somviewer.util.parallel import in_background

_COLUMNS = {
    "key": "INTEGER NOT NULL",
    "hash": "INTEGER NOT NULL",
    "source": "INTEGER NOT NULL",
    "layout": "INTEGER NOT NULL",
    "given_id": "TEXT",  # NULL: the same as id
    **dict.fromkeys(("id", "title", "labels", "split", "fields", "date", "link"), "TEXT NOT NULL"),
    **dict.fromkeys(("file", "structure"), "TEXT NOT NULL"),
    "opening": "TEXT",  # of a long text, for lists
    "text": "TEXT NOT NULL",
}
_FILLED = {"labels": "labels != '[]'", "date": "date != ''"}
SCHEMA = f"""CREATE TABLE documents (
    position INTEGER PRIMARY KEY, {", ".join(" ".join(each) for each in _COLUMNS.items())}
);""" + "".join(
    f"CREATE INDEX with_{n} ON documents (position) WHERE {c};" for n, c in _FILLED.items()
)

# 0 stands for NULL, which sqlite3 is slow to bind.
_ROW = f"(?, {', '.join('nullif(?, 0)' if kind == 'TEXT' else '?' for kind in _COLUMNS.values())})"
_OF_A_DOCUMENT = "title, id, labels, split, fields, date, link, file, structure"
_STRUCTURE = "asides", "pages", "headings", "text_cells"  # what the column `structure` holds
_structure_of = attrgetter(*_STRUCTURE)
_LONG, _OPENING = 20_000, 2000  # characters
_AT_HAND = 100_000_000  # characters
_ROWS_AT_ONCE, _CHARACTERS_AT_ONCE = 1000, 2_000_000  # keep the lock short and memory small

_as_json = json.JSONEncoder(ensure_ascii=False, check_circular=False, separators=(",", ":")).encode


class Origin(NamedTuple):
    """Where a document came from."""

    source: int = -1  # among the collection's sources; -1 for none
    layout: int = -1  # among its tables' layouts
    given_id: str = ""  # before it was made distinct; empty if the document is only numbered


def digest(text: str) -> int:
    """The same 64 bits in every process."""
    return xxh3_64_intdigest(text.encode(errors="replace")) - 2**63


def content_hash(document: Document) -> int:
    """Of what a document says. Its id and its folder's label depend on where it lies."""
    parts = [document.title, document.text, document.date, document.link]
    if document.fields:
        label = "label", "; ".join(document.labels)
        parts += sorted(f"{n}\0{v}" for n, v in document.fields.items() if v and (n, v) != label)
    return digest("\0".join(parts))


@dataclass(frozen=True, eq=False)
class Documents(Sequence[Document]):
    databases: tuple[Database, ...]
    homes: Ints  # which database holds each
    places: Ints  # and at which position
    keys: Ints  # each one's for life, whatever happens to its text, id or position
    lengths: Ints  # of their texts

    @classmethod
    def in_database(cls, database: Database, keys: Ints, lengths: Ints) -> "Documents":
        return cls(
            (database,),
            np.zeros(len(keys), np.int32),
            np.arange(len(keys), dtype=np.int32),
            keys,
            lengths,
        )

    @property
    def are_private(self) -> bool:
        """Whether no other program can take them away."""
        return all(database.is_private for database in self.databases)

    def __len__(self) -> int:
        return len(self.keys)

    @overload
    def __getitem__(self, at: int) -> Document: ...
    @overload
    def __getitem__(self, at: slice) -> list[Document]: ...
    def __getitem__(self, at: int | slice) -> Document | list[Document]:
        if isinstance(at, slice):
            return list(self.take(at))
        if not (document := self._at_hand.get(at)):
            document = next(iter(self.take([at])))
            if len(document.text) > _LONG:
                if sum(self.lengths[list(self._at_hand)]) > _AT_HAND:
                    self._at_hand.clear()
                self._at_hand[at] = document
        return document

    def __iter__(self) -> Iterator[Document]:
        return self._documents("text")

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and list(self) == list(other)

    def previews(self) -> Iterator[Document]:
        """With long texts cut short, and so quick whatever their size."""
        return self._documents("coalesce(opening, text)")

    def preview(self, at: int) -> Document:
        return next(self.take([at]).previews())

    def contents(self) -> Iterator[str]:
        for _, text, title, structure in self._select("text, title, structure"):
            yield content_of(text, title, json.loads(structure).get("asides") if structure else ())

    def titles_and_texts(self) -> Iterator[Sequence[str]]:
        return (row[1:] for row in self._select("title, text"))

    def column(self, name: str) -> Iterator[Any]:
        """One attribute of every document, or 'hash'."""
        read = {"labels": _labels, "fields": _fields}.get(name)
        values = (value for _, value in self._select(name, is_brief=name != "text"))
        return self._decoded(map(read, values)) if read else values

    def having(self, column: str) -> Ints:
        """The positions of those with 'labels', or with a 'date'. Quick where they are few."""
        query = f"SELECT json_group_array(position) FROM documents WHERE {_FILLED[column]}"
        flags = np.zeros(len(self), bool)
        for home, database in enumerate(self.databases):
            flags |= (self.homes == home) & np.isin(
                self.places, json.loads(database.rows(query)[0][0])
            )
        return np.flatnonzero(flags)

    def origins(self) -> Iterator[Origin]:
        rows = self._select("source, layout, coalesce(given_id, id)", is_brief=True)
        return (Origin(*row[1:]) for row in rows)

    def with_origins(self) -> Iterator[tuple[Document, Origin]]:
        return zip(self, self.origins(), strict=True)

    def take(self, positions: slice | Ints | Sequence[int]) -> "Documents":
        at = positions if isinstance(positions, slice) else np.asarray(positions, np.int64)
        return Documents(
            self.databases, self.homes[at], self.places[at], self.keys[at], self.lengths[at]
        )

    def followed_by(self, more: "Documents") -> "Documents":
        homes = np.concatenate([self.homes, more.homes + len(self.databases)])
        used, homes = np.unique(homes, return_inverse=True)
        databases = self.databases + more.databases
        return Documents(
            tuple(databases[home] for home in used),
            homes,
            np.concatenate([self.places, more.places]),
            np.concatenate([self.keys, more.keys]),
            np.concatenate([self.lengths, more.lengths]),
        )

    def find(self, keys: Ints) -> Ints:
        """Each key's position, or -1."""
        positions = self._by_key[np.searchsorted(self.keys, keys, sorter=self._by_key) % len(self)]
        return np.where(self.keys[positions] == keys, positions, -1)

    def positions_of(self, keys: Iterable[int]) -> Ints:
        """Ascending. The keys of other documents are left out."""
        positions = self.find(np.sort(np.fromiter(keys, np.int64)))
        return np.sort(positions[positions >= 0])

    def copy_to(self, path: Path, progress: Progress) -> None:
        """Into the empty table of another database file, without passing through Python."""
        name = f"copy_{secrets.token_hex(4)}"
        copying = f"""INSERT INTO {name}.documents SELECT ? + wanted.key, {
            ", ".join(f"d.{column}" for column in _COLUMNS)
        } FROM json_each(?) AS wanted CROSS JOIN documents AS d ON position = wanted.value
        RETURNING key"""
        for home, database in enumerate(self.databases):
            database.rows(f"ATTACH ? AS {name}", address(path))
            try:
                database.rows(f"PRAGMA {name}.journal_mode = OFF")
                database.rows(f"PRAGMA {name}.synchronous = OFF")
                for run in self._runs(10):
                    own = self.homes[run] == home
                    places = np.where(own, self.places[run], -1)
                    keys = database.rows(copying, run.start, json.dumps(places.tolist()))
                    if sorted(key for (key,) in keys) != sorted(self.keys[run][own].tolist()):
                        raise database.broken()
                    progress.advance(len(keys))
            finally:
                database.rows(f"DETACH {name}")

    @cached_property
    def _at_hand(self) -> dict[int, Document]:
        """Long ones, whose passages are asked for one by one."""
        return {}

    @cached_property
    def _by_key(self) -> Ints:
        return np.argsort(self.keys, kind="stable")

    def _documents(self, text: str) -> Iterator[Document]:
        rows = self._select(f"{text}, {_OF_A_DOCUMENT}")
        return self._decoded(document_from(*row[1:]) for row in rows)

    def _decoded(self, values: Iterator[Any]) -> Iterator[Any]:
        try:
            yield from values
        except (json.JSONDecodeError, TypeError) as error:
            raise self.databases[0].broken() from error

    def _select(self, columns: str, is_brief: bool = False) -> Iterator[Sequence[Any]]:
        """For each document, its key and these columns."""
        wanted = f"documents.key, {columns}"
        if is_brief:  # as one value, since sqlite3 passes the GIL to and fro for every row
            wanted = f"json_group_array(json_array({wanted}))"
        query = f"""SELECT {wanted} FROM
            (SELECT value AS wanted FROM json_each(?)) CROSS JOIN documents ON position = wanted"""
        for run in self._runs():
            homes, keys, rows = self.homes[run], self.keys[run].tolist(), []
            used = set(homes.tolist())
            for home in used:
                places = json.dumps(self.places[run][homes == home].tolist())
                found = self.databases[home].rows(query, places)
                rows += json.loads(found[0][0]) if is_brief else found
            if len(used) > 1:
                by_key = {row[0]: row for row in rows}
                rows = [by_key[key] for key in keys if key in by_key]
            if [row[0] for row in rows] != keys:
                raise self.databases[homes[0]].broken()
            yield from rows

    def _runs(self, scale: int = 1) -> Iterator[slice]:
        start = 0
        while start < len(self):
            sizes = np.cumsum(self.lengths[start : start + scale * _ROWS_AT_ONCE])
            stop = start + max(1, int(np.searchsorted(sizes, scale * _CHARACTERS_AT_ONCE)))
            yield slice(start, stop)
            start = stop


class Shelf:
    """Takes documents in as they are read, and keeps them in a private database."""

    def __init__(self) -> None:
        self._database = Database.private()
        with self._database.using() as connection:
            connection.executescript(SCHEMA)
        self._first_key = secrets.randbits(62)  # so that no two programs give out the same keys
        self._keys, self._lengths = array("q"), array("i")
        self._waiting: list[object] = []  # the values of some rows
        self._written: Callable[[], object] = lambda: None  # waits for the last rows
        self._characters = 0

    def __len__(self) -> int:
        return len(self._keys)

    def put(
        self,
        document: Document,
        id_: str,
        origin: tuple[int, int, str],
        key: int | None = None,
        file: str = "",
    ) -> None:
        """Under that id. Without a key, it is a new document."""
        text, position = document.text, len(self._keys)
        source, layout, given_id = origin
        if key is None:
            key = self._first_key + position
        structure = ""
        if any(parts := _structure_of(document)):
            structure = _as_json({name: p for name, p in zip(_STRUCTURE, parts, strict=True) if p})
        self._waiting.extend(
            (
                position,
                key,
                content_hash(document),
                source,
                layout,
                given_id if given_id != id_ else 0,
                id_,
                document.title,
                _as_json(document.labels) if document.labels else "[]",
                document.split,
                _as_json(dict(document.fields)) if document.fields else "{}",
                document.date,
                document.link,
                file or document.file,
                structure,
                text[:_OPENING] if len(text) > _LONG else 0,
                text,
            )
        )
        self._keys.append(key)
        self._lengths.append(len(text))
        self._characters += len(text)
        if len(self._keys) % _ROWS_AT_ONCE == 0 or self._characters >= _CHARACTERS_AT_ONCE:
            self._flush()

    def rename(self, ids: Mapping[int, str]) -> None:
        """Other ids, by position, for documents that `documents` has given out but nobody uses."""
        with self._database.using() as connection:
            connection.executemany(
                "UPDATE documents SET given_id = coalesce(given_id, id), id = ? WHERE position = ?",
                [(id_, at) for at, id_ in ids.items()],
            )

    def documents(self) -> Documents:
        self._flush()
        self._written()
        keys, lengths = np.array(self._keys, np.int64), np.array(self._lengths, np.int64)
        return Documents.in_database(self._database, keys, lengths)

    def _flush(self) -> None:
        """One statement for all the rows, so that it runs beside us without the GIL."""
        self._written()
        if rows := len(self._waiting) // (len(_COLUMNS) + 1):
            query = f"INSERT INTO documents VALUES {', '.join([_ROW] * rows)}"
            self._written = in_background(self._database.rows, query, *self._waiting)
        self._waiting, self._characters = [], 0


def document_from(*columns: Any) -> Document:
    """From its text and the columns `_OF_A_DOCUMENT`."""
    if set(map(type, columns)) != {str}:
        raise TypeError("a document's column is not text")
    text, title, id_, labels, split, fields, date, link, file, structure = columns
    more = (
        {name: _tuples(value) for name, value in json.loads(structure).items()} if structure else {}
    )
    return Document(
        text, title, id_, _labels(labels), split, _fields(fields), date, link, file=file, **more
    )


def _tuples(value: Any) -> Any:
    return tuple(map(_tuples, value)) if isinstance(value, list) else value


def _labels(column: str) -> tuple[str, ...]:
    return () if column == "[]" else tuple(json.loads(column))


def _fields(column: str) -> dict[str, str]:
    return {} if column == "{}" else dict(json.loads(column))
