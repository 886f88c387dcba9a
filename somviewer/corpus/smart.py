"""The SMART format of the classic test collections, such as CISI and Cranfield."""

import re
from collections import defaultdict
from collections.abc import Iterator

from somviewer.corpus.file import File, Unreadable
from somviewer.documents import Document

_RECORD = re.compile(r"^\.I +(\S+) *$", re.MULTILINE)
_FIELD = re.compile(r"^\.([A-Z]) *$", re.MULTILINE)
_KEPT = {"A": "authors", "B": "published", "K": "keywords"}


def recognises(data: bytes) -> bool:
    """These files have no suffix of their own."""
    return re.match(rb"\s*\.I +\d+\s+\.[A-Z]\s", data[:100]) is not None


def read(file: File) -> Iterator[Document]:
    parts = _RECORD.split(file.text())[1:]
    if not parts:
        raise Unreadable("it holds no SMART records")
    for id_, record in zip(parts[::2], parts[1::2], strict=True):
        pieces = _FIELD.split(record)[1:]
        values = defaultdict(list)
        for letter, value in zip(pieces[::2], pieces[1::2], strict=True):
            values[letter].append(value.strip())
        yield Document(
            text="\n".join(values["W"]),
            title=" ".join(" ".join(values["T"]).split()),
            id=id_,
            fields={name: "; ".join(values[key]) for key, name in _KEPT.items() if key in values},
        )
