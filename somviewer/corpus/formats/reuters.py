"""Reuters-21578, Distribution 1.0, with its topics and the ModApte split."""

import html
import re
from collections.abc import Iterator

from somviewer.corpus import dates
from somviewer.corpus.file import File
from somviewer.corpus.findings import Finding, Unreadable
from somviewer.documents import Document, Skipped

DATA_FILE = re.compile(r"reut2-\d+\.sgm", re.IGNORECASE)
# The notes and word lists that come with the distribution.
COMPANION = re.compile(r"readme\.txt|lewis\.dtd|all-\w+-strings\..*|cat-descriptions.*", re.I)
_ATTRIBUTE = re.compile(r'(\w+)="([^"]*)"')
_ITEM = re.compile(r"<D>([^<]*)</D>")


def read(file: File) -> Iterator[Finding]:
    records = file.data().decode("latin-1").replace("\r\n", "\n").split("<REUTERS ")[1:]
    if not records:
        raise Unreadable("it holds no Reuters-21578 records")
    for number, record in enumerate(records, 1):
        if "</REUTERS>" in record:
            yield _document(record)
        else:
            yield Skipped(f"{file.name}, record {number}", "it is cut short")


def _document(record: str) -> Document:
    attributes = dict(_ATTRIBUTE.findall(record.partition(">")[0]))
    split = attributes.get("LEWISSPLIT", "").lower()
    if attributes.get("TOPICS") != "YES" or split not in ("train", "test"):
        split = ""
    topics = _ITEM.findall(_between(record, "<TOPICS>", "</TOPICS>"))
    body = _between(record, "<BODY>", "</BODY>") or _between(
        record, '<TEXT TYPE="UNPROC">', "</TEXT>"
    )
    date = html.unescape(_between(record, "<DATE>", "</DATE>")).strip()
    return Document(
        text=html.unescape(body).strip(),
        title=html.unescape(_between(record, "<TITLE>", "</TITLE>")).strip(),
        id=attributes.get("NEWID", ""),
        labels=tuple(dict.fromkeys(topics)),
        split=split,
        fields={
            "date": date,
            "topics": "; ".join(topics),
            "places": "; ".join(_ITEM.findall(_between(record, "<PLACES>", "</PLACES>"))),
            "split": split,
        },
        date=dates.normalise(date.partition(" ")[0]),
    )


def _between(record: str, opening: str, closing: str) -> str:
    return record.partition(opening)[2].partition(closing)[0]
