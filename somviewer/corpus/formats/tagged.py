"""What RIS, PubMed and Web of Science exports share: records of lines that start with a tag."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from somviewer.corpus.file import File
from somviewer.corpus.findings import Unreadable
from somviewer.corpus.tables.records import Record

_PROSE = ("title", "abstract")


@dataclass(frozen=True)
class Tagging:
    kind: str
    line: re.Pattern[str]  # gives a tag and its value
    first: str  # the tag that opens a record
    names: Mapping[str, str]  # for tags; other tags name their own columns
    ends: tuple[str, ...] = ()  # tags that close a record or stand outside any
    listed: tuple[str, ...] = ()  # tags whose further lines are further values

    def records(self, file: File) -> Iterator[Record]:
        values: dict[str, list[list[str]]] = {}  # each value's lines, by tag
        tag, found = "", False
        for line in file.lines():
            if tagged := self.line.fullmatch(line.lstrip("\ufeff").rstrip()):
                tag, found = tagged[1], found or tagged[1] == self.first
                if values and (tag == self.first or tag in self.ends):
                    yield self._record(values)
                    values = {}
                if tag not in self.ends:
                    values.setdefault(tag, []).append([tagged[2] or ""])
            elif tag in values and tag in self.listed:
                values[tag].append([line])
            elif tag in values:
                values[tag][-1].append(line)
        if not found:
            raise Unreadable(f"it holds no {self.kind} records")
        if values:
            yield self._record(values)

    def _record(self, values: Mapping[str, list[list[str]]]) -> Record:
        record: Record = {}
        for tag, entries in values.items():
            name = self.names.get(tag, tag)
            cells = filter(None, (" ".join(" ".join(lines).split()) for lines in entries))
            cell = (" " if name in _PROSE else "; ").join(cells)
            record[tag if record.get(name) else name] = cell
        return record


def dated(record: Record) -> Record:
    """With a date made of its year and its month, where it has no date of its own."""
    year, date = record.get("year", ""), record.get("date", "")
    if year and year[:4] not in date:
        if date:
            record["other date"] = date
        month = record.get("month", "")
        record["date"] = month if year in month else f"{year} {month}".strip()
    return record
