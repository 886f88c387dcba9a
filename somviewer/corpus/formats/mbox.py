"""Mailboxes: messages one after another, each after a 'From ' line."""

import re
from collections.abc import Iterator
from itertools import chain, pairwise

from somviewer.corpus.file import File
from somviewer.corpus.findings import Finding, Remark, guarded
from somviewer.corpus.formats import mail
from somviewer.util.strings import counted

SIGNATURE = re.compile(r"From (?:\S.* \d\d?:\d\d.*|-? ?\r?)\n[\w-]+:")

# A sentence may start with "From" too, but has no such date, and no header after it.
_CERTAIN = re.compile(rb"From \S+ +[A-Z][a-z]{2} [A-Z][a-z]{2} +\d\d? \d\d:\d\d\S* (?:\S+ )?\d{4}")
_POSSIBLE = re.compile(rb"From (?:.{0,200} [A-Z][a-z]{2},? .{0,20}\d:\d\d|\S* *\r?$)")
_HEADER = re.compile(
    rb"(?:X-[\w-]+|From|To|Date|Subject|Received|Return-Path|Delivered-To|\w+-[\w-]+):", re.I
)
_ESCAPED = re.compile(rb">+From ")
# Thunderbird keeps a deleted message in the file, with bit 8 of its status set.
_DELETED = re.compile(rb"(?:.+\n){0,5}X-Mozilla-Status: [\da-f]{3}[89a-f]", re.IGNORECASE)


def read(file: File) -> Iterator[Finding]:
    deleted = 0
    for number, data in enumerate(_messages(file), 1):
        place = f"message {number}"
        if _DELETED.match(data):
            deleted += 1
        else:
            name = f"{file.name}, {place}"
            yield from guarded(name, mail.read_message(data, name, place))
    if deleted:
        yield Remark(file.name, "deleted messages are left out", [counted(deleted, "message")])


def _messages(file: File) -> Iterator[bytes]:
    lines: list[bytes] = []
    size = file.size
    with file.open() as stream:
        for line, following in pairwise(chain(stream, [b""])):
            if not (_POSSIBLE.match(line) and (_CERTAIN.match(line) or _HEADER.match(following))):
                lines.append(line[1:] if _ESCAPED.match(line) else line)
                continue
            if message := b"".join(lines).strip():
                yield message
            lines.clear()
            file.report(stream.tell() / size)
    yield b"".join(lines)
