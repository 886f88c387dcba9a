"""Web of Science's plain-text and tab-delimited exports."""

import re
from collections.abc import Iterator

from somviewer.corpus.file import File
from somviewer.corpus.findings import Finding
from somviewer.corpus.formats.tagged import Tagging, dated
from somviewer.corpus.tables import grid, records

SIGNATURE = re.compile(r"FN .*\s+VR \d|PT [A-Z]\s+[A-Z][A-Z0-9] ")
TABBED_SIGNATURE = re.compile(r"PT(?:\t[A-Z][A-Z0-9]){3}")

_NAMES = {
    "UT": "id",
    "TI": "title",
    "AB": "abstract",
    "DE": "author keywords",
    "ID": "keywords plus",
    "PY": "year",
    "PD": "month",
    "DI": "doi",
    "AU": "authors",
    "SO": "journal",
    "VL": "volume",
    "IS": "issue",
    "LA": "language",
    "DT": "entry type",
    "C1": "address",
    "CR": "references",
    "TC": "times cited",
    "WC": "subject categories",
    "PU": "publisher",
    "SN": "issn",
}
_TAGGING = Tagging(
    "Web of Science",
    re.compile(r"([A-Z][A-Z0-9])(?: (.*))?"),
    first="PT",
    names=_NAMES,
    ends=("ER", "EF", "FN", "VR"),
    listed=("AU", "AF", "BE", "C1", "CR"),
)


def read(file: File) -> Iterator[Finding]:
    yield from records.to_documents(map(dated, _TAGGING.records(file)), file)


def read_tabbed(file: File) -> Iterator[Finding]:
    def cells() -> Iterator[list[str]]:
        for line in file.lines():
            row = line.rstrip("\n").split("\t")  # cells are never quoted
            yield [_NAMES.get(tag, tag) for tag in row] if row[0] == "PT" else row

    rows = grid.to_records(cells(), file)
    yield from records.to_documents((dated(r) if isinstance(r, dict) else r for r in rows), file)
