"""What a reader is given, and what it gives back."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import TypeAlias

import chardet

from somviewer.documents import Document, Skipped
from somviewer.settings import Columns


class Unreadable(Exception):
    """The file is skipped. The message completes 'skipped because…'."""


@dataclass(frozen=True)
class Note:
    """A choice that a reader made, to tell the user."""

    text: str


@dataclass(frozen=True)
class File:
    name: str  # relative to the folder that the user gave
    data: bytes
    columns: Columns = field(default_factory=Columns)

    def text(self) -> str:
        encoding = chardet.detect(
            self.data,
            max_bytes=max(1, len(self.data)),
            encoding_era=chardet.EncodingEra.MODERN_WEB,
            prefer_superset=True,
        )["encoding"]
        if encoding is None:
            raise Unreadable("it is not text")
        return self.data.decode(encoding, "replace").replace("\r\n", "\n").replace("\r", "\n")


Finding: TypeAlias = Document | Skipped | Note
Reader: TypeAlias = Callable[[File], Iterator[Finding]]
