"""PubMed's text export, also known as the MEDLINE format."""

import re
from collections.abc import Iterator

from somviewer.corpus.file import File
from somviewer.corpus.findings import Finding
from somviewer.corpus.formats.tagged import Tagging
from somviewer.corpus.tables import records

SIGNATURE = re.compile(r"PMID- \d")

_TAGGING = Tagging(
    "PubMed",
    re.compile(r"(?=.{4}-)([A-Z]{2,4}) *-(?: (.*))?"),
    first="PMID",
    names={
        "PMID": "pmid",
        "TI": "title",
        "AB": "abstract",
        "OT": "keywords",
        "MH": "mesh terms",
        "DP": "date",
        "FAU": "authors",
        "JT": "journal",
        "VI": "volume",
        "IP": "issue",
        "PG": "pages",
        "LA": "language",
        "PT": "entry type",
        "AD": "address",
        "IS": "issn",
    },
)


def read(file: File) -> Iterator[Finding]:
    yield from records.to_documents(map(_completed, _TAGGING.records(file)), file)


def _completed(record: records.Record) -> records.Record:
    if "BTI" in record:  # a book's title
        record.setdefault("title", record["BTI"])
    if "pmid" in record:
        record["url"] = f"https://pubmed.ncbi.nlm.nih.gov/{record['pmid']}/"
    return record
