"""Records in JSON, XML and HTML, whose cells are found by paths.

A path is keys with dots between them in JSON, an ElementTree path in XML, and a CSS selector in
HTML, where '@name' after it takes an attribute. '|' separates alternatives.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import islice
from typing import Any, TypeAlias
from xml.etree.ElementTree import Element

from somviewer.corpus import pagetext
from somviewer.corpus.exports.layout import Layout
from somviewer.corpus.file import File
from somviewer.corpus.tables.flattening import as_text
from somviewer.corpus.tables.records import Record
from somviewer.util.strings import storable

Spelling: TypeAlias = Callable[[list[Any], File], str]  # from what a path finds to the cell
Cell: TypeAlias = str | tuple[str, Spelling]

_TRIED = 50  # records, one of which must have the signs


def text_of(node: Any) -> str:
    if isinstance(node, Element):
        return "".join(node.itertext()).strip()
    return pagetext.of_node(node) if hasattr(node, "query_selector") else as_text(node).strip()


def joined(separator: str) -> Spelling:
    return lambda nodes, _: separator.join(filter(None, map(text_of, nodes)))


@dataclass(frozen=True, kw_only=True)
class Tree(Layout):
    within: str = ""  # the path to the conversations, where a file can have several
    records: str  # from there
    signs: Mapping[str, str] = field(default_factory=dict)  # patterns that a record's paths match
    cells: Mapping[str, Cell]
    shared: Mapping[str, Cell] = field(default_factory=dict)  # the cells of a whole conversation
    carried: tuple[str, ...] = ()  # cells that are left out where they stay the same
    notices: Mapping[str, str] = field(default_factory=dict)  # like the signs; nobody wrote these
    keeps_the_rest: bool = False  # of a JSON record's plain values

    def fits(self, root: Any) -> bool:
        nodes = (
            node for group in select(root, self.within) for node in select(group, self.records)
        )
        return any(_matches(node, self.signs) for node in islice(nodes, _TRIED))

    def rows(self, roots: Iterable[Any], file: File) -> Iterator[Record]:
        for group in (group for root in roots for group in select(root, self.within)):
            shared, last = _cells(group, self.shared, file), dict[str, str]()
            for node in select(group, self.records):
                file.report(0)
                record = _cells(node, self.cells, file) | shared
                record |= {name: record[name] or last.get(name, "") for name in self.carried}
                if self.notices and _matches(node, self.notices):
                    record["text"] = ""
                if self.keeps_the_rest and isinstance(node, dict):
                    record |= self._rest(node)
                yield (last := record)

    def _rest(self, node: dict[str, Any]) -> Record:
        paths = (path if isinstance(path, str) else path[0] for path in self.cells.values())
        used = {*self.cells, *(each for path in paths for each in path.split("|"))}
        plain = (item for item in node.items() if isinstance(item[1], str | bool))
        return {storable(key): storable(as_text(cell)) for key, cell in plain if key not in used}


def select(node: Any, path: str) -> list[Any]:
    """What the first alternative finds that finds anything."""
    return next(filter(None, (_select(node, each) for each in path.split("|"))), [])


def _select(node: Any, path: str) -> list[Any]:
    if isinstance(node, Element):
        return node.findall(path or ".")
    if hasattr(node, "query_selector"):
        selector, _, attribute = path.partition("@")
        found = pagetext.select(node, selector) if selector else [node]
        return [each.getattr(attribute) for each in found] if attribute else found
    nodes = node if isinstance(node, list) else [node]
    for key in filter(None, path.split(".")):
        values = [each[key] for each in nodes if isinstance(each, dict) and each.get(key)]
        nodes = [item for each in values for item in (each if isinstance(each, list) else [each])]
    return nodes


def _matches(node: Any, patterns: Mapping[str, str]) -> bool:
    return all(
        any(re.match(pattern, text_of(each)) for each in select(node, path)[:1])
        for path, pattern in patterns.items()
    )


def _cells(node: Any, cells: Mapping[str, Cell], file: File) -> Record:
    record = {}
    for name, cell in cells.items():
        path, spelling = (cell, joined("; ")) if isinstance(cell, str) else cell
        record[name] = storable(spelling(select(node, path), file)).strip()
    return record
