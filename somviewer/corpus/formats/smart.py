"""The SMART format of the classic test collections, such as CISI and Cranfield."""

import re
from collections import defaultdict
from collections.abc import Iterator

from somviewer.corpus.file import File
from somviewer.corpus.findings import Unreadable
from somviewer.documents import Document
from somviewer.util.strings import one_line

SIGNATURE = re.compile(r"\.I +\d+\s+\.[A-Z]\s")
# The queries and judgements that come with a collection.
COMPANION = re.compile(r".*\.(qry|que|rel)|query\.text|.*qrel.*", re.IGNORECASE)

_RECORD = re.compile(r"^\.I +(\S+) *$", re.MULTILINE)
_FIELD = re.compile(r"^\.([A-Z]) *$", re.MULTILINE)
_KEPT = {"A": "authors", "B": "published", "K": "keywords"}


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
            title=one_line(" ".join(values["T"])),
            id=id_,
            fields={name: "; ".join(values[key]) for key, name in _KEPT.items() if key in values},
        )
