"""What a reader is given: a file on disk or from an archive."""

import codecs
import io
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import BinaryIO, TypeAlias

from somviewer.corpus.collection import TableLayout
from somviewer.corpus.decoding import NOT_TEXT, tidied
from somviewer.corpus.findings import NOT_UTF_8, Finding, Remark, Unreadable, guarded
from somviewer.settings import Form, ReadOptions
from somviewer.util.files import encoding_of

BLOCK = 1 << 18  # bytes handled between two reports
LINES_SHARE = 0.6  # of the work on a file; making documents of its lines is the rest
_EVIDENCE, _OPENING = 1 << 23, 1 << 14  # bytes that suffice to tell an encoding; of plain ones


def _ignore(share: float) -> None:
    """Nobody is listening."""


@dataclass(frozen=True)
class File:
    name: str  # relative to the folder that the user gave
    content: Path | bytes
    options: ReadOptions = field(default_factory=ReadOptions)
    report: Callable[[float], None] = _ignore  # takes the share that is done; raises `Cancelled`
    earlier: Sequence[TableLayout] = ()  # those of the map's tables; the likeliest to fit first
    is_alone: bool = False  # whether it is known to be all that there is to map
    people: Mapping[str, str] = field(default_factory=dict)  # names by id, from a file beside it
    remarks: list[Remark] = field(default_factory=list)  # that decoding it gives
    is_named: bool = False  # by the user, and not merely in their folder
    consulted: set[str] = field(default_factory=set)  # those of the form's options that had a say

    @property
    def form(self) -> Form:
        return self.options.form_of(self.name)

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
        data = self.data()
        return tidied(data.decode(self._encoding(data), "replace")).removeprefix("\ufeff")

    def opening(self) -> str:
        """The first ASCII characters, by which a format is recognised in any encoding."""
        with self.open() as stream:
            return stream.read(2000).replace(b"\0", b"").decode("ascii", "ignore").lstrip()

    def lines(self) -> Iterator[str]:
        """The lines with their ends, without holding the file in memory."""
        encoding, size = self._encoding(self._evidence()), self.size
        with self.open() as stream, io.TextIOWrapper(stream, encoding, "replace") as text:
            while lines := text.readlines(BLOCK):
                yield from [line.replace("\0", "") for line in lines]
                self.report(LINES_SHARE * stream.tell() / size)

    def _encoding(self, evidence: bytes) -> str:
        """The report names any but UTF-8, with a word by which the user can judge it."""
        self.consulted.add("encoding")
        name = given = self.form.encoding
        if not given:
            name = encoding_of(evidence)
        elif not (self.is_named or self.name in self.options.per_file):
            found = encoding_of(evidence)  # a folder's encoding is for the files that need one
            name = found if found and found.lower().startswith("utf") else given
        if not name:
            raise Unreadable(NOT_TEXT)
        codec = codecs.lookup(name).name
        if codec.startswith("utf-8"):
            return "utf-8-sig"
        if evidence.isascii() and b"\0" not in evidence:
            return name
        text, words = f"read as {name}", []
        if not (given or codec.startswith("utf")):
            text = f"{NOT_UTF_8}, so {text}; set the encoding if these words look wrong"
            words = [word.decode(name, "replace") for word in _foreign_words(evidence)]
        self.remarks.append(Remark(self.name, text, words))
        return name

    def _evidence(self) -> bytes:
        """The file, less the later stretches of plain ASCII, which fit every encoding."""
        evidence = b""
        with self.open() as stream:
            while len(evidence) < _EVIDENCE and (block := stream.read(BLOCK) + stream.readline()):
                if not block.isascii():
                    evidence += block
                elif not evidence:
                    evidence = block[:_OPENING]
                self.report(0)
        return evidence


Reader: TypeAlias = Callable[[File], Iterator[Finding]]


def read_with(reader: Reader, file: File) -> Iterator[Finding]:
    yield from guarded(file.name, reader(file))
    yield from file.remarks


def _foreign_words(data: bytes) -> list[bytes]:
    """The word around the first byte that is not UTF-8."""
    try:
        data.decode()
    except UnicodeDecodeError as error:
        before = re.findall(rb"\w*\Z", data[max(0, error.start - 20) : error.start])[0]
        return [before + re.split(rb"[\s,;]", data[error.start : error.start + 20])[0]]
    return []
