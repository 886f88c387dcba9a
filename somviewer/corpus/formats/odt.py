"""OpenDocument texts: paragraphs, tables and notes, with tracked changes accepted."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from somviewer.corpus.file import File
from somviewer.corpus.formats import office
from somviewer.documents import Document

_AROUND = {"p": "\n\n", "h": "\n\n"}
_SPACES = {"s": " ", "tab": "\t", "line-break": "\n"}
_NOT_TEXT = {"tracked-changes", "annotation", "note-citation", "binary-data", "title", "desc"}


def read(file: File) -> Iterator[Document]:
    with office.package(file) as parts:
        bodies = office.parse(parts, "content.xml").findall("body")
        text = "".join(piece for body in bodies for piece in _pieces(body))
        yield office.document(file, text, office.properties(parts, "meta.xml"))


def _pieces(element: Element) -> Iterator[str]:
    edge = _AROUND.get(element.tag, "")
    yield edge + _SPACES.get(element.tag, "") + (element.text or "")
    for child in element:
        if child.tag not in _NOT_TEXT:
            yield from _pieces(child)
        yield child.tail or ""
    yield edge
