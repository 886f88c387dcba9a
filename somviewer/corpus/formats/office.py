"""What Office, OpenDocument and EPUB files share: a zip file of XML parts."""

import posixpath
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from urllib.parse import unquote
from xml.etree import ElementTree
from zipfile import ZipFile

from somviewer.corpus import dates
from somviewer.corpus.file import File
from somviewer.corpus.findings import Finding, Unreadable
from somviewer.corpus.formats.text import title_of, whole_or_parts
from somviewer.corpus.limits import Allowance
from somviewer.documents import Document

_MANIFEST = "META-INF/manifest.xml"
_BLANK_LINES = re.compile(r"\n\s*\n")


def check(file: File) -> None:
    """Refuse a file that is encrypted or unpacks to too much."""
    with file.open() as stream, ZipFile(stream) as parts:
        Allowance(file.size).spend(sum(part.file_size for part in parts.infolist()) - file.size)
        if _MANIFEST in parts.namelist() and b"encryption-data" in parts.read(_MANIFEST):
            raise Unreadable("it needs a password")


@contextmanager
def package(file: File) -> Iterator[ZipFile]:
    check(file)
    with file.open() as stream, ZipFile(stream) as parts:
        yield parts


def parse(parts: ZipFile, name: str) -> ElementTree.Element:
    """A part's XML, with the namespaces taken off its tags and attributes."""
    with parts.open(name) as stream:
        root = ElementTree.parse(stream).getroot()
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
        if element.attrib:  # of two ids, the relation's has the longer name
            named = sorted(element.items(), key=lambda item: len(item[0]))
            element.attrib = {name.rpartition("}")[2]: value for name, value in named}
    return root


def related(parts: ZipFile, name: str) -> dict[str, str]:
    """The parts that a part refers to, by id."""
    folder, own = posixpath.split(name)
    if (listing := f"{folder}/_rels/{own}.rels") not in parts.namelist():
        return {}
    return {
        each.get("Id", ""): beside(name, each.get("Target", "")) for each in parse(parts, listing)
    }


def beside(name: str, link: str) -> str:
    """The part that a link in another one leads to."""
    return posixpath.normpath(posixpath.join(posixpath.dirname(name), unquote(link))).lstrip("/")


def properties(parts: ZipFile, name: str) -> dict[str, str]:
    if name not in parts.namelist():
        return {}
    return {element.tag: element.text or "" for element in parse(parts, name).iter()}


def documents(file: File, text: str, about: Mapping[str, str]) -> Iterator[Finding]:
    text = single_spaced(text)
    document = Document(
        text, title_of(text, about.get("title", "")), file.name, date=date_in(about)
    )
    return whole_or_parts(document, file)


def single_spaced(text: str) -> str:
    """With one blank line between paragraphs."""
    return _BLANK_LINES.sub("\n\n", text).strip()


def date_in(about: Mapping[str, str]) -> str:
    return dates.normalise(about.get("created") or about.get("creation-date", ""))
