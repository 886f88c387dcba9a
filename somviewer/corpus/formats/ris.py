"""RIS, the export of most reference managers and literature databases."""

import re
from collections.abc import Iterator

from somviewer.corpus.file import File
from somviewer.corpus.findings import Finding
from somviewer.corpus.formats.tagged import Tagging, dated
from somviewer.corpus.tables import records

SIGNATURE = re.compile(r"(?:.*\n){0,6}TY  - \w+\s*\n[A-Z][A-Z0-9]  -")

_TAGGING = Tagging(
    "RIS",
    re.compile(r"([A-Z][A-Z0-9])  ?-(?: (.*))?"),
    first="TY",
    names={
        **dict.fromkeys(("TI", "T1"), "title"),
        **dict.fromkeys(("AB", "N2"), "abstract"),
        **dict.fromkeys(("AU", "A1"), "authors"),
        **dict.fromkeys(("T2", "JF", "JO"), "journal"),
        **dict.fromkeys(("PY", "Y1"), "year"),
        "TY": "entry type",
        "ID": "id",
        "KW": "keywords",
        "DA": "date",
        "DO": "doi",
        "UR": "url",
        "VL": "volume",
        "IS": "issue",
        "SP": "start page",
        "EP": "end page",
        "PB": "publisher",
        "LA": "language",
        "SN": "issn",
        "AD": "address",
        "N1": "notes",
    },
    ends=("ER",),
    listed=("KW", "UR"),
)


def read(file: File) -> Iterator[Finding]:
    yield from records.to_documents(map(dated, _TAGGING.records(file)), file)
