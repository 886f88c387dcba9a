"""The user's work as SQL tables: a row for each fact."""

import sqlite3
from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import Any

from somviewer.store.database import insert
from somviewer.work.work import Change, Decision, Feedback, Quotation, RegionEdit, Work

_SQL_TYPES = {int: "INTEGER", str: "TEXT", bytes: "BLOB"}

# For each table of `Work`: what makes a fact of its columns, and those, with the subject's first.
_TABLES: dict[str, tuple[Callable[..., Any], dict[str, type]]] = {
    "tags": (int, {"tag": str, "document": int}),
    "rejections": (int, {"tag": str, "document": int}),
    "suggested": (int, {"tag": str, "document": int}),
    "decisions": (
        Decision,
        {"tag": str, "number": int, "document": int, "start": int, "verdict": str},
    ),
    "quotations": (
        Quotation,
        {"tag": str, "document": int, "start": int}
        | dict.fromkeys(("text", "text_before", "text_after", "note"), str),
    ),
    "tag_colours": (str, {"tag": str, "colour": str}),
    "notes": (str, {"document": int, "text": str}),
    "region_edits": (
        RegionEdit,
        {"map": str, "name": str, "colour": str, "noise": int, "known": int, "spans": bytes},
    ),
    "region_counts": (int, {"map": str, "count": int}),
    "hidden_words": (str, {"place": str, "word": str}),
    "searches": (str, {"name": str, "query": str}),
    "queries": (str, {"name": str, "text": str}),
    "feedback": (Feedback, {"terms": str, "document": int, "relevant": int}),
}

SCHEMA = "".join(
    f"""CREATE TABLE {table} (
        {", ".join(f"{name} {_SQL_TYPES[kind]}" for name, kind in columns.items())},
        PRIMARY KEY ({", ".join(columns)})
    ) WITHOUT ROWID;"""
    for table, (_, columns) in _TABLES.items()
)


def read(connection: sqlite3.Connection) -> Work:
    tables: dict[str, Any] = {}
    for table, (fact, columns) in _TABLES.items():
        facts, types = defaultdict(list), list(columns.values())
        for row in connection.execute(f"SELECT * FROM {table}"):
            if list(map(type, row)) != types:
                raise ValueError(f"a row of {table} has the wrong types")
            facts[row[0]].append(fact(*row[1:]))
        tables[table] = {subject: frozenset(own) for subject, own in facts.items()}
    return Work(**tables)


def write(connection: sqlite3.Connection, changes: Iterable[Change]) -> None:
    for table, subject, gone, new in changes:
        columns = _TABLES[table][1]
        matching = " AND ".join(f"{name} = ?" for name in columns)
        connection.executemany(f"DELETE FROM {table} WHERE {matching}", _rows(subject, gone))
        insert(connection, table, len(columns), _rows(subject, new))


def _rows(subject: object, facts: Iterable[Any]) -> Iterable[tuple[object, ...]]:
    return (
        (subject, *fact) if isinstance(fact, tuple) else (subject, fact) for fact in sorted(facts)
    )
