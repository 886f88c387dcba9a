"""What a reader is given: a file on disk or from an archive."""

import io
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import BinaryIO, TypeAlias

from somviewer.corpus.collection import TableLayout
from somviewer.corpus.decoding import decode, encoding_of
from somviewer.corpus.findings import Finding
from somviewer.settings import Columns

BLOCK = 1 << 18  # bytes handled between two reports
LINES_SHARE = 0.6  # of the work on a file; making documents of its lines is the rest
_EVIDENCE = 1 << 23  # bytes that suffice to tell an encoding


def _ignore(share: float) -> None:
    """Nobody is listening."""


@dataclass(frozen=True)
class File:
    name: str  # relative to the folder that the user gave
    content: Path | bytes
    columns: Columns = field(default_factory=Columns)
    report: Callable[[float], None] = _ignore  # takes the share that is done; raises `Cancelled`
    earlier: Sequence[TableLayout] = ()  # those of the map's tables; the likeliest to fit first
    is_alone: bool = False  # whether it is known to be all that there is to map

    @property
    def size(self) -> int:
        return len(self.content) if isinstance(self.content, bytes) else self.content.stat().st_size

    def open(self) -> BinaryIO:
        if isinstance(self.content, bytes):
            return io.BytesIO(self.content)
        return self.content.open("rb")

    def data(self) -> bytes:
        return self.content if isinstance(self.content, bytes) else self.content.read_bytes()

    def text(self) -> str:
        return decode(self.data())

    def opening(self) -> str:
        """The first ASCII characters, by which a format is recognised in any encoding."""
        with self.open() as stream:
            return stream.read(2000).replace(b"\0", b"").decode("ascii", "ignore").lstrip()

    def lines(self) -> Iterator[str]:
        """The lines with their ends, without holding the file in memory."""
        encoding, size = encoding_of(self._evidence()), self.size
        with self.open() as stream, io.TextIOWrapper(stream, encoding, "replace") as text:
            while lines := text.readlines(BLOCK):
                yield from [line.replace("\0", "") for line in lines]
                self.report(LINES_SHARE * stream.tell() / size)

    def _evidence(self) -> bytes:
        """The file, less the later stretches of plain ASCII, which fit every encoding."""
        evidence = b""
        with self.open() as stream:
            while len(evidence) < _EVIDENCE and (block := stream.read(BLOCK) + stream.readline()):
                if not evidence or not block.isascii():
                    evidence += block
                self.report(0)
        return evidence


Reader: TypeAlias = Callable[[File], Iterator[Finding]]
