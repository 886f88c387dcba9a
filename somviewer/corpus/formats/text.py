"""Plain text, one document a file."""

import re
from collections.abc import Iterator

from somviewer.corpus.file import File
from somviewer.documents import Document

_HEADLINE = re.compile(r"([^\n]{0,119}[^\s.,;:])[ \t]*\n[ \t]*\n")


def read(file: File) -> Iterator[Document]:
    text = file.text().strip()
    yield Document(text, title_of(text), file.name)


def title_of(text: str, claimed: str = "") -> str:
    """A short first paragraph. A title from metadata, often a file name, must be in the text."""
    claimed = " ".join(claimed.split())
    if " " in claimed and claimed.casefold() in " ".join(text[:2000].casefold().split()):
        return claimed
    headline = _HEADLINE.match(text)
    return headline[1] if headline else ""
