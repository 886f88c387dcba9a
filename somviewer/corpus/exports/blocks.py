"""Records in running text, whatever kind of file that text came from."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import pairwise

from somviewer.corpus.exports.layout import Layout
from somviewer.corpus.file import File
from somviewer.corpus.findings import Remark
from somviewer.corpus.tables.records import Record, Row
from somviewer.util.strings import one_line

_TRIED = 200  # blocks, half of which must have one of the shapes
_LABELLED = "head", "tail"


@dataclass(frozen=True, kw_only=True)
class Blocks(Layout):
    """The patterns see lines without their indents. A shape's named groups are the cells."""

    sign: re.Pattern[str]  # quick to look for, as every text is searched for it
    proof: re.Pattern[str] | None = None  # opens a text that has the layout, whatever follows
    edge: re.Pattern[str]  # stands in each record
    opens: bool  # whether the edge is a record's start, and not its end
    shapes: tuple[re.Pattern[str], ...]  # the first that fits counts
    label: re.Pattern[str] | None = None  # names what follows it in the groups 'head' and 'tail'
    names: Mapping[str, str] = field(default_factory=dict)  # for labels
    noise: re.Pattern[str] | None = None  # in the text

    def rows(self, text: str, file: File) -> Iterator[Row] | None:
        """None if the text has another layout."""
        if not self.sign.search(text):
            return None
        text = "\n".join(map(str.strip, text.replace("\xa0", " ").split("\n"))) + "\n"
        cuts = [edge.start() if self.opens else edge.end() for edge in self.edge.finditer(text)]
        spans = list(pairwise([0, *cuts, len(text)]))
        outside = text[slice(*spans.pop(0 if self.opens else -1))]
        if not self.opens and self._shaped(outside):  # a record that is cut short
            spans, outside = [*spans, (len(text) - len(outside), len(text))], ""
        tried = [self._shaped(text[start:stop]) for start, stop in spans[:_TRIED]]
        fitting = sum(bool(cells and "text" in cells) for cells in tried)
        if not spans or (fitting < len(tried) / 2 and not (self.proof and self.proof.match(text))):
            return None
        return self._rows(text, spans, one_line(outside), file)

    def _rows(
        self, text: str, spans: list[tuple[int, int]], outside: str, file: File
    ) -> Iterator[Row]:
        if outside:
            yield Remark(file.name, "text outside the records is not read", [outside[:60]])
        for start, stop in spans:
            file.report(0)
            yield self._record(self._shaped(text[start:stop]) or {"text": text[start:stop]})

    def _shaped(self, block: str) -> dict[str, str] | None:
        block = block.lstrip("\n")
        found = next(filter(None, (shape.match(block) for shape in self.shapes)), None)
        return found.groupdict("") if found else None

    def _record(self, cells: dict[str, str]) -> Record:
        text = cells.pop("text", "")
        labelled = [cells.pop(name, "") for name in _LABELLED]
        record = {name: cell.strip() for name, cell in cells.items()}
        for parts in map(self.label.split, labelled) if self.label else ():
            for label, cell in zip(parts[1::2], parts[2::2], strict=True):
                name = self.names.get(label, label.lower())
                record[name] = record.get(name) or one_line(cell)
        for name in record.keys() & {"title", "authors", "source"}:
            record[name] = one_line(record[name])
        record["text"] = (self.noise.sub("", text) if self.noise else text).strip()
        return record
