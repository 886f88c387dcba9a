"""The reader for each kind of file."""

import re
from dataclasses import dataclass

from somviewer.corpus import limits
from somviewer.corpus.file import File, Reader
from somviewer.corpus.findings import Unreadable
from somviewer.corpus.formats import (
    bibtex,
    delimited,
    docx,
    html,
    json,
    mail,
    markdown,
    mbox,
    odt,
    pdf,
    pubmed,
    reuters,
    ris,
    smart,
    text,
    workbook,
    wos,
)


@dataclass(frozen=True)
class Format:
    read: Reader  # a generator, so that nothing happens before its turn
    suffixes: str = ""
    signature: re.Pattern[str] | None = None  # the opening of a file whose suffix says little
    isolated: bool = False  # read in a worker, as its library is native or cannot be interrupted
    limit: int = limits.FILE_SIZE


FORMATS = (
    Format(text.read, ".txt .text", limit=limits.PAGE_SIZE),
    Format(markdown.read, ".md .markdown", limit=limits.PAGE_SIZE),
    Format(html.read, ".html .htm .xhtml", isolated=True, limit=limits.PAGE_SIZE),
    Format(pdf.read, ".pdf", isolated=True),
    Format(docx.read, ".docx", isolated=True),
    Format(odt.read, ".odt", isolated=True),
    Format(workbook.read, ".xlsx .xlsm .xls .ods", isolated=True),
    Format(delimited.read, ".csv .tsv .tab", delimited.SIGNATURE),
    Format(json.read, ".json"),
    Format(json.read_lines, ".jsonl .ndjson"),
    Format(ris.read, ".ris", ris.SIGNATURE),
    Format(bibtex.read, ".bib .bibtex", bibtex.SIGNATURE, isolated=True),
    Format(pubmed.read, ".nbib", pubmed.SIGNATURE),
    Format(wos.read, ".ciw", wos.SIGNATURE),
    Format(wos.read_tabbed, "", wos.TABBED_SIGNATURE),
    Format(mail.read, ".eml", mail.SIGNATURE),
    Format(mbox.read, ".mbox .mbx", mbox.SIGNATURE),
    Format(reuters.read, ".sgm"),
    Format(smart.read, "", smart.SIGNATURE),
)
BY_SUFFIX = {suffix: format_ for format_ in FORMATS for suffix in format_.suffixes.split()}

_VAGUE_SUFFIXES = (".txt", ".text", ".xls")  # web sites save tab-separated text as .xls


def of(file: File, suffix: str) -> Format:
    if suffix not in BY_SUFFIX or suffix in _VAGUE_SUFFIXES:
        opening = file.opening()
        for format_ in FORMATS:
            if format_.signature and format_.signature.match(opening):
                return format_
    if suffix not in BY_SUFFIX:
        raise Unreadable(f"{suffix} files are not read" if suffix else "its name has no suffix")
    return BY_SUFFIX[suffix]
