"""The files of a folder or an archive: their order, their labels, and those to pass over."""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import takewhile
from pathlib import Path, PurePosixPath

from somviewer.corpus.exports.trees import select
from somviewer.corpus.file import File
from somviewer.corpus.findings import Remark, Unreadable
from somviewer.corpus.formats import reuters, smart
from somviewer.settings import MAP_SUFFIX
from somviewer.util.strings import storable

_CLUTTER = (
    ".",
    "~$",
    "__macosx",
    "__pycache__",
    "thumbs.db",
    "ehthumbs.db",
    "desktop.ini",
    "$recycle.bin",
    "system volume information",
    "icon\r",
)
_SLACK_LISTS = {"users.json", "channels.json"}  # beside a folder for each channel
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
    is_named: bool = False  # by the user
    people: Mapping[str, str] = field(default_factory=dict, compare=False)  # names by id

    @property
    def name(self) -> str:
        return storable("/".join(self.parts))

    @property
    def suffix(self) -> str:
        return storable(PurePosixPath(self.parts[-1]).suffix.lower())


def is_clutter(name: str) -> bool:
    name = name.lower()
    return name.startswith(_CLUTTER) or name.endswith((MAP_SUFFIX, f"{MAP_SUFFIX}-journal"))


def arrange(source: str, found: Iterable[Entry]) -> Iterator[Entry | Remark]:
    """The entries by name, labelled by the subfolders below any folders that wrap them all."""
    entries = sorted(found, key=lambda entry: entry.parts)
    depth = _wrapping_folders(entries)
    folders = defaultdict(list)
    for entry in entries:
        folders[entry.parts[:-1]].append(entry)

    passed_over: set[Entry] = set()
    people: dict[str, str] = {}
    for folder, files in folders.items():
        if {entry.parts[-1] for entry in files} >= _SLACK_LISTS and len(folders) > 1:
            lists = [entry for entry in files if entry.suffix == ".json"]
            people |= _people(next(entry for entry in lists if entry.parts[-1] == "users.json"))
            yield _remark(source, "lists of users and channels are not read as documents", lists)
            passed_over.update(lists)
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
        label = storable("".join(entry.parts[:-1][depth : depth + 1]))
        yield replace(entry, label=label, people=people)


def _wrapping_folders(entries: list[Entry]) -> int:
    levels = zip(*{entry.parts[:-1] for entry in entries}, strict=False)
    return len(list(takewhile(lambda names: len(set(names)) == 1, levels)))


def _remark(source: str, text: str, entries: list[Entry]) -> Remark:
    return Remark(source, text, [entry.name for entry in entries])


def _people(users: Entry) -> dict[str, str]:
    try:
        listed = json.loads(File(users.name, users.load()).text())
    except (OSError, ValueError, RecursionError, Unreadable):  # senders then keep their ids
        return {}
    named = (
        select(user, "id") + select(user, "real_name|profile.real_name|name")
        for user in select(listed, "")
    )
    return {str(pair[0]): storable(str(pair[1])) for pair in named if len(pair) == 2}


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
