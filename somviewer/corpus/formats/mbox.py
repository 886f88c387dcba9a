"""Mailboxes: messages one after another, each after a 'From ' line."""

import re
from collections.abc import Iterator

from somviewer.corpus.file import File
from somviewer.corpus.findings import Finding, guarded
from somviewer.corpus.formats import mail

SIGNATURE = re.compile(r"From \S.* \d\d?:\d\d.*\n[\w-]+:")

# A sentence may start with "From" too, but has no weekday and time after it.
_SEPARATOR = re.compile(rb"From (?:.{0,200} [A-Z][a-z]{2},? .{0,20}\d:\d\d|\S* *\r?$)")
_ESCAPED = re.compile(rb">+From ")


def read(file: File) -> Iterator[Finding]:
    for number, data in enumerate(_messages(file), 1):
        name = f"{file.name}, message {number}"
        yield from guarded(name, mail.read_message(data, name, file.name))


def _messages(file: File) -> Iterator[bytes]:
    lines: list[bytes] = []
    size = file.size
    with file.open() as stream:
        for line in stream:
            if not _SEPARATOR.match(line):
                lines.append(line[1:] if _ESCAPED.match(line) else line)
                continue
            if message := b"".join(lines).strip():
                yield message
            lines.clear()
            file.report(stream.tell() / size)
    yield b"".join(lines)
