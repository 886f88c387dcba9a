"""Records of lines that start with a tag."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from somviewer.corpus.exports.layout import Layout
from somviewer.corpus.file import File
from somviewer.corpus.findings import Finding, Unreadable
from somviewer.corpus.tables import grid
from somviewer.corpus.tables.records import Record
from somviewer.util.strings import one_line

_PROSE = ("title", "abstract")


@dataclass(frozen=True, kw_only=True)
class Tagged(Layout):
    suffixes: str
    signature: re.Pattern[str]
    line: re.Pattern[str]  # gives a tag and its value
    first: str  # the tag that opens a record
    names: Mapping[str, str]  # for tags; other tags name their own columns
    ends: tuple[str, ...] = ()  # tags that close a record or stand outside any
    listed: tuple[str, ...] = ()  # tags whose further lines are further values

    def read(self, file: File) -> Iterator[Finding]:
        yield from self.documents(self._records(file), file)

    def read_tabbed(self, file: File) -> Iterator[Finding]:
        """The same tags as a table's header. Cells are never quoted."""
        rows = (line.rstrip("\n").split("\t") for line in file.lines())
        named = ([self.names.get(t, t) for t in r] if r[0] == self.first else r for r in rows)
        yield from self.documents(grid.to_records(named, file), file)

    def _records(self, file: File) -> Iterator[Record]:
        values: dict[str, list[list[str]]] = {}  # each value's lines, by tag
        tag, found = "", False
        for line in file.lines():
            if tagged := self.line.fullmatch(line.lstrip("\ufeff").replace("\xa0", " ").rstrip()):
                tag, found = tagged[1], found or tagged[1] == self.first
                if values and (tag == self.first or tag in self.ends):
                    yield from self._record(values)
                    values = {}
                if tag not in self.ends:
                    values.setdefault(tag, []).append([tagged[2] or ""])
            elif tag in values and tag in self.listed:
                values[tag].append([line])
            elif tag in values:
                values[tag][-1].append(line)
        if not found:
            raise Unreadable(f"it holds no {self.kind}")
        yield from self._record(values)

    def _record(self, values: Mapping[str, list[list[str]]]) -> Iterator[Record]:
        """None for the stray tags that some exports have between their records."""
        record: Record = {}
        for tag, entries in values.items():
            name = self.names.get(tag, tag)
            cells = filter(None, (one_line(" ".join(lines)) for lines in entries))
            cell = (" " if name in _PROSE else "; ").join(cells)
            record[tag if record.get(name) else name] = cell
        if self.first in values or any(map(record.get, _PROSE)):
            yield record
