"""The files of a folder or an archive: their order, their labels, and those to pass over."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import takewhile
from pathlib import Path, PurePosixPath

from somviewer.corpus.file import File
from somviewer.corpus.findings import Remark, Unreadable
from somviewer.corpus.formats import reuters, smart
from somviewer.settings import MAP_SUFFIX
from somviewer.util.strings import storable

_CLUTTER = (".", "~$", "__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini")
_READ_ME = re.compile(r"(read_?me|licen[cs]e|copying)(\.(txt|md))?", re.IGNORECASE)


@dataclass(frozen=True)
class Entry:
    parts: tuple[str, ...]  # the path below the folder or archive
    size: int
    load: Callable[[], Path | bytes]
    label: str = ""
    source: int = -1
    path: Path | None = None  # unless it lies in an archive
    modified: int = 0
    exported: bool = False  # by somviewer, into a folder that is a source

    @property
    def name(self) -> str:
        return storable("/".join(self.parts))

    @property
    def suffix(self) -> str:
        return storable(PurePosixPath(self.parts[-1]).suffix.lower())


def is_clutter(name: str) -> bool:
    return name.startswith(_CLUTTER) or name.lower().endswith((MAP_SUFFIX, f"{MAP_SUFFIX}-journal"))


def arrange(source: str, found: Iterable[Entry]) -> Iterator[Entry | Remark]:
    """The entries by name, labelled by the subfolders below any folders that wrap them all."""
    entries = sorted(found, key=lambda entry: entry.parts)
    depth = _wrapping_folders(entries)
    folders = defaultdict(list)
    for entry in entries:
        folders[entry.parts[:-1]].append(entry)

    passed_over: set[Entry] = set()
    for folder, files in folders.items():
        passed_over.update(_reuters_companions(files))
        if tests := _smart_companions(files):
            yield _remark(source, "test queries and judgements are not read as documents", tests)
            passed_over.update(tests)
        at_top = len(folder) == depth and len(folders) > 1
        if at_top and all(_READ_ME.fullmatch(entry.parts[-1]) for entry in files):
            yield _remark(source, "notes about the collection are not read as documents", files)
            passed_over.update(files)

    entries = [entry for entry in entries if entry not in passed_over]
    depth = _wrapping_folders(entries)
    for entry in entries:
        yield replace(entry, label=storable("".join(entry.parts[:-1][depth : depth + 1])))


def _wrapping_folders(entries: list[Entry]) -> int:
    levels = zip(*{entry.parts[:-1] for entry in entries}, strict=False)
    return len(list(takewhile(lambda names: len(set(names)) == 1, levels)))


def _remark(source: str, text: str, entries: list[Entry]) -> Remark:
    return Remark(source, text, [entry.name for entry in entries])


def _reuters_companions(files: list[Entry]) -> list[Entry]:
    if not any(reuters.DATA_FILE.fullmatch(entry.parts[-1]) for entry in files):
        return []
    return [entry for entry in files if reuters.COMPANION.fullmatch(entry.parts[-1])]


def _smart_companions(files: list[Entry]) -> list[Entry]:
    companions = [entry for entry in files if smart.COMPANION.fullmatch(entry.parts[-1])]
    others = (entry for entry in files if entry not in companions)
    return companions if companions and any(map(_is_smart, others)) else []


def _is_smart(entry: Entry) -> bool:
    try:
        return smart.SIGNATURE.match(File(entry.name, entry.load()).opening()) is not None
    except (OSError, Unreadable):  # reading it will say why
        return False
