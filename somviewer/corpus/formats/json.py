"""JSON and JSON Lines."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

from somviewer.corpus.exports import known
from somviewer.corpus.exports.trees import Tree
from somviewer.corpus.file import File
from somviewer.corpus.findings import Finding, Remark, Unreadable
from somviewer.corpus.tables import grid, names, records
from somviewer.corpus.tables.flattening import as_text, flattened
from somviewer.corpus.tables.records import Row
from somviewer.documents import Skipped
from somviewer.util.strings import storable

SIGNATURE = re.compile(r'(?:\[\s*)?\{\s*"[^"\n]*"\s*:')

_OPEN = re.compile(r"\[|\{$")  # the first line of a value that fills the file
_AS_TYPED: dict[str, Any] = {  # 007 and 1E5 stay as they are
    "parse_int": str,
    "parse_float": str,
    "parse_constant": lambda _: None,
    "strict": False,
}
_parse = json.JSONDecoder(**_AS_TYPED).decode
_TEXT_NAMES = frozenset(names.FULL_TEXT + names.ABSTRACT + names.TITLE + names.LIKELY_TEXT)


def read(file: File) -> Iterator[Finding]:
    """One value, or one a line, whatever the suffix."""
    first, lines = _peek(file)
    by_line = len(first) > 1 and _value(first[0]) is not None
    if file.name.lower().endswith((".jsonl", ".ndjson")) and not (first and _OPEN.match(first[0])):
        by_line = True
    value = list(map(_value, first)) if by_line else _loaded(lines, file)
    if layout := next((each for each in known.JSON if each.fits(value)), None):
        rows = _in_layout(layout, lines, file) if by_line else layout.rows([value], file)
        yield from layout.documents(rows, file)
    else:
        rows = _lines(lines, file) if by_line else _whole(value, file)
        yield from records.to_documents(rows, file)


def _in_layout(layout: Tree, lines: Iterable[str], file: File) -> Iterator[Row]:
    for number, value in _values(lines):
        if isinstance(value, dict):
            yield from layout.rows([value], file)
        else:
            yield _row(None, file, "line", number)


def _peek(file: File) -> tuple[list[str], Iterator[str]]:
    """The first two lines that are not blank, and all the lines."""
    lines = file.lines()
    head = list(islice(lines, 20))
    return list(filter(None, map(str.strip, head)))[:2], chain(head, lines)


def _value(line: str) -> Any:
    try:
        return _parse(line)
    except (ValueError, RecursionError):
        return None


def _values(lines: Iterable[str]) -> Iterator[tuple[int, Any]]:
    for number, line in enumerate(lines, 1):
        if not line.isspace():
            value = _value(line)
            if value is None:  # files that were joined keep their byte-order marks
                value = _value(line.strip("\ufeff, \n"))
            yield number, value


def _lines(lines: Iterable[str], file: File) -> Iterator[Row]:
    return (_row(value, file, "line", number) for number, value in _values(lines))


def _row(value: Any, file: File, unit: str, number: int) -> Row:
    if isinstance(value, dict):
        try:
            return flattened(value)
        except RecursionError:
            return Skipped(f"{file.name}, {unit} {number}", "it is nested too deeply")
    if isinstance(value, str):
        return {"text": storable(value).strip()}
    return Skipped(f"{file.name}, {unit} {number}", "it is not a JSON object")


def _loaded(lines: Iterable[str], file: File) -> Any:
    def checked(value: dict[str, Any]) -> dict[str, Any]:
        file.report(0)  # also lets other threads run during a long parse
        return value

    try:
        return json.loads("".join(lines), object_hook=checked, **_AS_TYPED)
    except json.JSONDecodeError as error:
        raise Unreadable(f"it is not valid JSON on line {error.lineno} ({error.msg})") from None
    except RecursionError:
        raise Unreadable("it is nested too deeply") from None


def _whole(value: Any, file: File) -> Iterator[Row]:
    try:
        if isinstance(value, dict):
            value, path = _items_of(value)
            if path:
                yield Remark(file.name, f"the records are those under '{storable('.'.join(path))}'")
        items = value if isinstance(value, list) else [value]
        if items and all(isinstance(item, list) for item in items):
            cells = ([storable(as_text(cell)) for cell in item] for item in items)
            yield from grid.to_records(cells, file)
            return
    except RecursionError:
        raise Unreadable("it is nested too deeply") from None
    items.reverse()  # and taken off the end, so that each is freed once it is a record
    for number in range(1, len(items) + 1):
        file.report(0)
        yield _row(items.pop(), file, "item", number)


def _items_of(value: dict[str, Any]) -> tuple[list[Any], list[str]]:
    """The records in an object, and the keys that lead to them."""
    cells = list(value.values())
    texts = [cell for key, cell in value.items() if names.plain(key) in _TEXT_NAMES]
    if texts and all(isinstance(cell, list) and not _holds_objects(cell) for cell in cells):
        value = {key: dict(enumerate(cell)) for key, cell in value.items()}
    if texts and all(isinstance(cell, dict) for cell in value.values()):
        rows = dict.fromkeys(chain.from_iterable(value.values()))
        if all(str(row).isdigit() for row in rows):  # by column, as data frames are saved
            return [{key: cell.get(row) for key, cell in value.items()} for row in rows], []
    if isinstance(value.get("columns"), list) and isinstance(value.get("data"), list):
        return [value["columns"], *value["data"]], []
    items, path = _longest_list(value)
    own = {names.plain(key): len(cell) for key, cell in value.items() if isinstance(cell, str)}
    length = sum(own.get(name, 0) for name in _TEXT_NAMES)
    if any(map(own.get, names.FULL_TEXT + names.ABSTRACT)) or length > len(str(items[:20])) / 2:
        return [value], []  # one document, with a list such as its authors
    if len(cells) > 1 and all(_is_like(cell, cells[0]) for cell in cells) and not texts:
        return [
            {"key": key, **(cell if isinstance(cell, dict) else {"text": cell})}
            for key, cell in value.items()
        ], []
    return (items, path) if items else ([value], [])


def _is_like(cell: Any, first: Any) -> bool:
    """Whether two values are records of one kind, or both are sentences."""
    if isinstance(cell, dict) and isinstance(first, dict):
        return not cell.keys().isdisjoint(first)
    return isinstance(cell, str) and isinstance(first, str) and " " in cell


def _holds_objects(cell: list[Any]) -> bool:
    return any(isinstance(item, dict) for item in cell[:10])


def _longest_list(value: dict[str, Any]) -> tuple[list[Any], list[str]]:
    found: list[tuple[list[Any], list[str]]] = [([], [])]
    for key, cell in value.items():
        if isinstance(cell, list) and (_holds_objects(cell) or len(value) == 1):
            found.append((cell, [key]))
        elif isinstance(cell, dict):
            items, path = _longest_list(cell)
            found.append((items, [key, *path]))
    return max(found, key=lambda pair: len(pair[0]))
