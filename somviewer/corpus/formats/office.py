"""What Office and OpenDocument files share: a zip file of XML parts."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from xml.etree import ElementTree
from zipfile import ZipFile

from somviewer.corpus import dates
from somviewer.corpus.file import File
from somviewer.corpus.findings import Unreadable
from somviewer.corpus.formats.text import title_of
from somviewer.corpus.limits import Allowance
from somviewer.documents import Document

_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
_ENCRYPTED_PACKAGE = "EncryptedPackage".encode("utf-16-le")
_MANIFEST = "META-INF/manifest.xml"
_BLANK_LINES = re.compile(r"\n\s*\n")


def check(file: File) -> None:
    """Refuse a file that is encrypted or unpacks to too much."""
    with file.open() as stream:
        if stream.read(4) == _COMPOUND_FILE:  # the older formats, and the newer when encrypted
            locked = _ENCRYPTED_PACKAGE in stream.read()
        else:
            with ZipFile(stream) as parts:
                unpacked = sum(part.file_size for part in parts.infolist())
                Allowance(file.size).spend(unpacked - file.size)
                listed = _MANIFEST in parts.namelist()
                locked = listed and b"encryption-data" in parts.read(_MANIFEST)
    if locked:
        raise Unreadable("it needs a password")


@contextmanager
def package(file: File) -> Iterator[ZipFile]:
    check(file)
    with file.open() as stream, ZipFile(stream) as parts:
        yield parts


def parse(parts: ZipFile, name: str) -> ElementTree.Element:
    """A part's XML, with the namespaces taken off its tags."""
    with parts.open(name) as stream:
        root = ElementTree.parse(stream).getroot()
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
    return root


def properties(parts: ZipFile, name: str) -> dict[str, str]:
    if name not in parts.namelist():
        return {}
    return {element.tag: element.text or "" for element in parse(parts, name).iter()}


def document(file: File, text: str, about: Mapping[str, str]) -> Document:
    text = _BLANK_LINES.sub("\n\n", text).strip()
    date = dates.normalise(about.get("created") or about.get("creation-date", ""))
    return Document(text, title_of(text, about.get("title", "")), file.name, date=date)
