"""OpenDocument texts and slides: what is shown, with tracked changes accepted."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from somviewer.corpus.file import File
from somviewer.corpus.findings import Finding
from somviewer.corpus.formats import office

_AROUND = {"p": "\n\n", "h": "\n\n"}
_SPACES = {"s": " ", "tab": "\t", "line-break": "\n"}
_NOT_TEXT = {"tracked-changes", "annotation", "note-citation", "binary-data", "title", "desc"}
_NOT_TEXT |= {"ruby-text", "hidden-text"}


def read(file: File) -> Iterator[Finding]:
    with office.package(file) as parts:
        content = office.parse(parts, "content.xml")
        hiding = content.findall(".//text-properties[@display='none']/..")
        hidden = {style.get("name", "") for style in hiding}
        text = "".join(piece for body in content.findall("body") for piece in _pieces(body, hidden))
        yield from office.documents(file, text, office.properties(parts, "meta.xml"))


def _pieces(element: Element, hidden: set[str]) -> Iterator[str]:
    edge = _AROUND.get(element.tag, "")
    yield edge + _SPACES.get(element.tag, "") + (element.text or "")
    for child in element:
        is_hidden = child.get("style-name") in hidden or child.get("display") == "none"
        if child.tag not in _NOT_TEXT and not is_hidden:
            yield from _pieces(child, hidden)
        yield child.tail or ""
    yield edge
