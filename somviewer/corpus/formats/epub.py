"""Electronic books: the chapters in their order, as one document."""

from collections.abc import Iterator
from zipfile import ZipFile

from somviewer.corpus import dates, pagetext
from somviewer.corpus.decoding import decode
from somviewer.corpus.file import File
from somviewer.corpus.findings import Unreadable
from somviewer.corpus.formats import office
from somviewer.corpus.formats.pages import starts_of
from somviewer.documents import Document
from somviewer.util.strings import one_line

_PLACEHOLDERS = "Unknown", "Unknown Title", "Unknown Author"
_LOCKS = "META-INF/encryption.xml"  # which may list mere fonts


def read(file: File) -> Iterator[Document]:
    with office.package(file) as parts:
        roots = office.parse(parts, "META-INF/container.xml").iter("rootfile")
        listing = next((each.get("full-path", "") for each in roots), "")
        book = office.parse(parts, listing)
        items = {item.get("id"): item for item in book.iter("item")}
        spine = dict.fromkeys(items.get(each.get("idref")) for each in book.iter("itemref"))
        names = [
            office.beside(listing, item.get("href", ""))
            for item in spine
            if item is not None and "nav" not in item.get("properties", "").split()
        ]
        if not _locked(parts).isdisjoint(names):
            raise Unreadable("it is locked by its seller (DRM)")
        texts = (pagetext.of_markup(decode(parts.read(name))) for name in dict.fromkeys(names))
        chapters = [f"{office.single_spaced(text)}\n\n" for text in texts if text]

    def about(tag: str) -> list[str]:
        values = (one_line(each.text or "") for each in book.iterfind(f"metadata//{tag}"))
        return [value for value in values if value not in _PLACEHOLDERS]

    starts = zip(starts_of(chapters), chapters, strict=False)
    yield Document(
        "".join(chapters).rstrip(),
        "".join(about("title")[:1]),
        file.name,
        fields={"authors": "; ".join(about("creator"))} if about("creator") else {},
        date=dates.normalise("".join(about("date")[:1])),
        headings=tuple(start for start, chapter in starts if chapter.index("\n") < 120),
    )


def _locked(parts: ZipFile) -> set[str]:
    if _LOCKS not in parts.namelist():
        return set()
    locks = office.parse(parts, _LOCKS).iter("CipherReference")
    return {office.beside("", each.get("URI", "")) for each in locks}
