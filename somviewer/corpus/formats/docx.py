"""Word documents: paragraphs, tables, text boxes and notes, with tracked changes accepted."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from somviewer.corpus.file import File
from somviewer.corpus.findings import Unreadable
from somviewer.corpus.formats import office
from somviewer.documents import Document

_PART = re.compile(r"word/(document\d*|footnotes|endnotes)\.xml")
_AFTER = {"p": "\n\n", "br": "\n", "cr": "\n", "tab": "\t", "noBreakHyphen": "-"}
_NOT_TEXT = {"pPr", "del", "moveFrom", "Fallback", "rt"}  # a fallback repeats a text box


def read(file: File) -> Iterator[Document]:
    with office.package(file) as parts:
        names = sorted(filter(_PART.fullmatch, parts.namelist()))
        if not names:
            raise Unreadable("it is not a Word document")
        text = "".join(piece for name in names for piece in _pieces(office.parse(parts, name)))
        yield office.document(file, text, office.properties(parts, "docProps/core.xml"))


def _pieces(element: Element) -> Iterator[str]:
    if element.tag == "t":
        yield element.text or ""
    elif element.tag == "txbxContent":
        yield "\n\n"
    for child in element:
        if child.tag not in _NOT_TEXT:
            yield from _pieces(child)
    yield _AFTER.get(element.tag, "")
