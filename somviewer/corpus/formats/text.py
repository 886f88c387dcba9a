"""Plain text, one document a file unless it has a known layout. Form feeds end its pages."""

import re
from collections.abc import Iterator

from somviewer.corpus.exports import known
from somviewer.corpus.file import File
from somviewer.corpus.findings import Finding
from somviewer.corpus.formats.pages import running_lines, starts_of
from somviewer.documents import Document
from somviewer.util.strings import one_line

_HEADLINE = re.compile(r"([^\n]{0,119}[^\s.,;:])[ \t]*\n[ \t]*\n")


def read(file: File) -> Iterator[Finding]:
    text = file.text().strip()
    pages = starts_of([f"{page}\f" for page in text.split("\f")]) if "\f" in text else ()
    asides = running_lines(text, pages)
    yield from whole_or_parts(
        Document(text, title_of(text), file.name, asides=asides, pages=pages), file
    )


def whole_or_parts(document: Document, file: File) -> Iterator[Finding]:
    """The document, or the many that it holds."""
    return records_in(document.text, file) or iter([document])


def records_in(text: str, file: File) -> Iterator[Finding] | None:
    for layout in known.BLOCKS:
        if rows := layout.rows(text, file):
            return layout.documents(rows, file)
    return None


def title_of(text: str, claimed: str = "") -> str:
    """A short first paragraph. A title from metadata, often a file name, must be in the text."""
    claimed = one_line(claimed)
    if " " in claimed and claimed.casefold() in one_line(text[:2000]).casefold():
        return claimed
    headline = _HEADLINE.match(text)
    return headline[1] if headline else ""
