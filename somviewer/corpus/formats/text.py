"""Plain text, one document a file. Form feeds end its pages."""

import re
from collections.abc import Iterator

from somviewer.corpus.file import File
from somviewer.corpus.formats.pages import running_lines, starts_of
from somviewer.documents import Document

_HEADLINE = re.compile(r"([^\n]{0,119}[^\s.,;:])[ \t]*\n[ \t]*\n")


def read(file: File) -> Iterator[Document]:
    text = file.text().strip()
    pages = starts_of([f"{page}\f" for page in text.split("\f")]) if "\f" in text else ()
    yield Document(text, title_of(text), file.name, asides=running_lines(text, pages), pages=pages)


def title_of(text: str, claimed: str = "") -> str:
    """A short first paragraph. A title from metadata, often a file name, must be in the text."""
    claimed = " ".join(claimed.split())
    if " " in claimed and claimed.casefold() in " ".join(text[:2000].casefold().split()):
        return claimed
    headline = _HEADLINE.match(text)
    return headline[1] if headline else ""
