"""PowerPoint presentations. Each slide is a page, with its tables, diagrams and speaker's notes."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element
from zipfile import ZipFile

from somviewer.corpus.file import File
from somviewer.corpus.formats import office
from somviewer.corpus.formats.pages import starts_of
from somviewer.documents import Document
from somviewer.util.strings import one_line

_LIST = "ppt/presentation.xml"
_WITH_A_SLIDE = re.compile(r"ppt/(?:diagrams/data|notesSlides/)")
_FURNITURE = {"sldNum", "dt", "ftr", "hdr"}
_AFTER = {"p": "\n", "br": "\n", "txBody": "\n"}


def read(file: File) -> Iterator[Document]:
    with office.package(file) as parts:
        names = office.related(parts, _LIST)
        listed = office.parse(parts, _LIST).iterfind("sldIdLst/sldId")
        slides = [_slide(parts, names[each.get("id", "")]) for each in listed]
        about = office.properties(parts, "docProps/core.xml")
    pages = [f"{text}\n\n" if text else "" for _, text in slides]
    starts = starts_of(pages)
    yield Document(
        "".join(pages).rstrip(),
        next((title for title, _ in slides[:1]), ""),
        file.name,
        date=office.date_in(about),
        pages=starts,
        headings=tuple(start for start, (title, _) in zip(starts, slides, strict=False) if title),
    )


def _slide(parts: ZipFile, name: str) -> tuple[str, str]:
    """Its title, and all its text, which starts with that."""
    slide = office.parse(parts, name)
    headings = [shape for shape in slide.iter("sp") if _kind(shape) in ("title", "ctrTitle")]
    title = one_line("".join(piece for shape in headings for piece in _pieces(shape, [])))
    more = sorted(filter(_WITH_A_SLIDE.match, office.related(parts, name).values()))
    roots = [slide, *(office.parse(parts, each) for each in more)]
    text = "".join(piece for root in roots for piece in _pieces(root, headings))
    return title, office.single_spaced(f"{title}\n\n{text}")


def _kind(shape: Element) -> str:
    return "".join(each.get("type", "") for each in shape.findall("nvSpPr/nvPr/ph"))


def _pieces(element: Element, left_out: list[Element]) -> Iterator[str]:
    if element.tag == "t":
        yield element.text or ""
    for child in element:
        is_furniture = child.tag == "sp" and (child in left_out or _kind(child) in _FURNITURE)
        if child.tag != "Fallback" and not is_furniture:
            yield from _pieces(child, left_out)
    yield _AFTER.get(element.tag, "")
