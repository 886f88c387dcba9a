"""Word documents: the text that Word shows, with tracked changes accepted."""

import re
from collections.abc import Callable, Iterator, Set
from xml.etree.ElementTree import Element
from zipfile import ZipFile

from somviewer.corpus import limits, pagetext
from somviewer.corpus.decoding import decode
from somviewer.corpus.file import File
from somviewer.corpus.findings import Finding, Unreadable
from somviewer.corpus.formats import mail, office, rtf

_PART = re.compile(r"word/(document\d*|footnotes|endnotes)\.xml")
_STYLES = "word/styles.xml"
_AFTER = {"p": "\n\n", "br": "\n", "cr": "\n", "tab": "\t", "ptab": "\t", "noBreakHyphen": "-"}
_NOT_TEXT = {"pPr", "del", "moveFrom", "Fallback", "rt"}  # a fallback repeats a text box


def read(file: File) -> Iterator[Finding]:
    with office.package(file) as parts:
        yield from office.documents(
            file, _text(parts), office.properties(parts, "docProps/core.xml")
        )


def _text(parts: ZipFile, depth: int = 0) -> str:
    names = sorted(filter(_PART.fullmatch, parts.namelist()))
    if not names:
        raise Unreadable("it is not a Word document")
    styles = list(office.parse(parts, _STYLES)) if _STYLES in parts.namelist() else []
    hidden = {style.get("styleId") for style in styles if _vanishes(style, set())}

    def embedded(id_: str) -> str:
        name = office.related(parts, names[0]).get(id_, "")
        return _converted(name.lower(), parts.read(name), depth) if name in parts.namelist() else ""

    roots = (office.parse(parts, name) for name in names)
    return "".join(piece for root in roots for piece in _pieces(root, hidden, embedded))


def _pieces(
    element: Element, hidden: Set[str | None], embedded: Callable[[str], str]
) -> Iterator[str]:
    if element.tag == "t":
        yield element.text or ""
    elif element.tag == "txbxContent":
        yield "\n\n"
    elif element.tag == "altChunk":
        yield embedded(element.get("id", "")) + "\n\n"
    for child in element:
        if child.tag not in _NOT_TEXT and not (child.tag == "r" and _vanishes(child, hidden)):
            yield from _pieces(child, hidden, embedded)
    yield _AFTER.get(element.tag, "")


def _vanishes(element: Element, hidden: Set[str | None]) -> bool:
    """Whether a run or a style is hidden text."""
    look = {each.tag: each.get("val") for own in element.findall("rPr") for each in own}
    if "vanish" in look:
        return look["vanish"] not in ("0", "false", "off")
    return "rStyle" in look and look["rStyle"] in hidden


def _converted(name: str, data: bytes, depth: int) -> str:
    """A file that a report generator has put in whole, for Word to convert."""
    if data.startswith(b"PK") and depth < limits.ARCHIVE_DEPTH:
        with office.package(File(name, data)) as parts:
            return _text(parts, depth + 1)
    if data.startswith(rb"{\rtf"):
        return rtf.text_of(data)
    if name.endswith((".mht", ".mhtml")):
        return mail.body_of(data)
    return decode(data) if name.endswith(".txt") else pagetext.of_markup(decode(data))
