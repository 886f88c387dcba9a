"""Which files are exports, and whether they are still as they were written.

A CSV file has no room for a checksum, so these are kept with the user's application data. They
give away neither a file's name nor its contents.
"""

import hashlib
import os
from contextlib import suppress
from pathlib import Path

from somviewer.util.files import own_folder


class Exports:
    def __init__(self) -> None:
        self._entries: dict[str, Path] = {}
        with suppress(OSError):
            self._entries = {entry.name: entry for entry in own_folder("exports").iterdir()}

    def __contains__(self, resolved: Path) -> bool:
        return bool(self._entries) and _name(resolved) in self._entries

    def is_untouched(self, path: Path) -> bool:
        entry = self._entries.get(_name(path.resolve()))
        return entry is not None and entry.read_text() == _checksum(path)


def remember(path: Path) -> None:
    with suppress(OSError):
        (own_folder("exports") / _name(path.resolve())).write_text(_checksum(path))


def _name(resolved: Path) -> str:
    return hashlib.sha256(os.fsencode(resolved)).hexdigest()


def _checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
