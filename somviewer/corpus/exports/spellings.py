"""The ways in which exports spell a cell that take more than a path or a pattern to undo."""

import re
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

from somviewer.corpus.dates import UNIX_TIME
from somviewer.corpus.exports.trees import Spelling, select, text_of
from somviewer.corpus.file import File
from somviewer.corpus.tables.records import Record

_REFERENCE = re.compile(r"<([@#!]?)([^<>|]+)(?:\|([^<>]*))?>")
_DIRECTION = re.compile(r"[\u200e\u200f\u202a-\u202e\u2066-\u2069]")
_BYLINE = re.compile(r"(?:By|Von|Par|Por|Di|Door) ")


def dated(record: Record) -> Record:
    """With a date made of its year and its month, where it has no date of its own."""
    year, date = record.get("year", ""), record.get("date", "")
    if year and year[:4] not in date:
        if date:
            record["other date"] = date
        month = record.get("month", "")
        record["date"] = month if year in month else f"{year} {month}".strip()
    return record


def completed(record: Record) -> Record:
    """A reference. A whole book has no title but the book's."""
    for name, stand_in in ("title", "book title"), ("abstract", "other abstract"):
        if not record.get(name) and stand_in in record:
            record[name] = record.pop(stand_in)
    if record.get("pmid"):
        record["url"] = f"https://pubmed.ncbi.nlm.nih.gov/{record['pmid']}/"
    return dated(record)


def headlined(record: Record) -> Record:
    """Of the unnamed lines above an article, the longest is the headline."""
    if lines := list(filter(None, record.pop("above", "").split("\n"))):
        place = max(
            range(len(lines)), key=lambda at: len(lines[at]) * (not _BYLINE.match(lines[at]))
        )
        record = {"title": lines[place], "author": "; ".join(lines[place + 1 :])} | record
    return record


def unmarked(record: Record) -> Record:
    """Without the unseen marks of direction around names, numbers and the parts of a date."""
    return {name: _DIRECTION.sub("", cell) for name, cell in record.items()}


def parts(*paths: str, between: str = ", ") -> Spelling:
    """Each node as these parts of it, such as a family name and a given one."""

    def whole(node: Any) -> str:
        return between.join(text_of(part) for path in paths for part in select(node, path))

    return lambda nodes, _: "; ".join(filter(None, map(whole, nodes)))


def pieces(nodes: list[Any], _: File) -> str:
    """A text whose styled stretches are objects."""
    return "".join(str(each.get("text", "") if isinstance(each, dict) else each) for each in nodes)


def from_positions(nodes: list[Any], _: File) -> str:
    """A text that is given as each word's positions."""
    if not isinstance(index := nodes[0] if nodes else "", dict):
        return text_of(index)
    places = ((str(at), word) for word, own in index.items() if isinstance(own, list) for at in own)
    return " ".join(word for *_, word in sorted((len(at), at, word) for at, word in places))


def date_from_parts(nodes: list[Any], _: File) -> str:
    first = nodes[0] if nodes else ""
    return "-".join(map(str, first)) if isinstance(first, list) else text_of(first)


def moment(nodes: list[Any], _: File) -> str:
    """From the seconds or milliseconds since 1970, in UTC."""
    found = UNIX_TIME.fullmatch(text_of(nodes[0]) if nodes else "")
    return f"{datetime.fromtimestamp(int(found[1]), UTC):%Y-%m-%d %H:%M}" if found else ""


def unescaped(nodes: list[Any], _: File) -> str:
    """Meta writes each byte of UTF-8 as a character of its own."""
    text = "\n".join(map(str, nodes))
    with suppress(UnicodeError):
        return text.encode("latin-1").decode()
    return text


def person(nodes: list[Any], file: File) -> str:
    name = text_of(nodes[0]) if nodes else ""
    return file.people.get(name, name)


def with_names(nodes: list[Any], file: File) -> str:
    """Slack's '<@U01>' and '<https://…|words>' as it shows them."""

    def shown(reference: re.Match[str]) -> str:
        sign, target, words = reference.groups()
        return sign.replace("!", "@") + (words or file.people.get(target, target))

    return _REFERENCE.sub(shown, "\n".join(map(text_of, nodes)))
