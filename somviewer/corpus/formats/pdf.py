"""PDF files: the text layer with the answers in forms, or what is recognised in scans."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from typing import Any

import regex

from somviewer.corpus import dates
from somviewer.corpus.decoding import tidied
from somviewer.corpus.file import File
from somviewer.corpus.findings import NEEDS_OCR, Finding, Remark, Unreadable
from somviewer.corpus.formats import recognition
from somviewer.corpus.formats.pages import running_lines, starts_of
from somviewer.corpus.formats.text import title_of, whole_or_parts
from somviewer.corpus.formats.typesetting import PAGE, rejoined
from somviewer.documents import Document

_SHORT_LINE = re.compile(r"^.{1,120}$", re.MULTILINE)
_A_STAMP = 100  # characters; a scanned page may have so many of its own, such as a library's mark
_WORD = regex.compile(
    r"(?=\w*[aeiouyAEIOUY\P{ASCII}])(?:\p{Lu}?[\p{Ll}\p{M}]+|\p{Lu}+)|[\p{Lo}\p{Lm}\p{M}]+"
)
_NO_WORD = regex.compile(r"[\xc0-\xff]{4,}")  # another alphabet's bytes, taken for Latin-1
_FIGURE = regex.compile(r"[\d.,:;/()%$€£+−–=*_·…|-]+")
_UNPRINTABLE = regex.compile(r"[\0-\x08\x0e-\x1f\x7f-\x9f\p{Co}\ufffd]")
_RIGHT_TO_LEFT = regex.compile(r"[\p{Arabic}\p{Hebrew}]")


def read(file: File) -> Iterator[Finding]:
    import pypdfium2 as pdfium

    try:
        pdf = pdfium.PdfDocument(file.content)
    except pdfium.PdfiumError as error:
        if error.err_code in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY):
            raise Unreadable("it needs a password") from None
        raise
    with pdf:
        pdf.init_forms()
        pages = [_text_of(pdf, number) for number in range(len(pdf))]
        is_garbled = is_gibberish("\n".join(page[:2000] for page in pages[:: 1 + len(pages) // 20]))
        unread = [
            number
            for number, page in enumerate(pages)
            if is_garbled or not any(pages) or (len(page) < _A_STAMP and _is_scan(pdf[number]))
        ]
        for number in unread if file.form.ocr else ():
            pages[number] = _recognised(pdf[number]) or ("" if is_garbled else pages[number])
            file.report(0)
        bookmarks = list(_bookmarks(pdf))
        title, created = (_about(pdf, key) for key in ("Title", "CreationDate"))
    if file.form.ocr:
        if not any(pages):
            raise Unreadable(recognition.UNRECOGNISED)
        if unread:
            yield Remark(file.name, recognition.RECOGNISED)
    elif is_garbled:
        raise Unreadable(f"its text layer is gibberish, so it {NEEDS_OCR}")
    elif len(unread) == len(pages):
        raise Unreadable(f"it has no text layer, and a scan {NEEDS_OCR}")
    elif len(unread) > len(pages) / 10:
        yield Remark(file.name, f"some pages are scans, and each of those {NEEDS_OCR}")
    marked = "".join(f"{PAGE}{page.replace(PAGE, '')}\n\n" if page else PAGE for page in pages)
    pages = rejoined(tidied(marked)).split(PAGE)[1:]
    text, starts = "".join(pages).rstrip(), starts_of(pages)
    if len(_RIGHT_TO_LEFT.findall(text, 0, 2000)) > len(text[:2000]) / 4:
        yield Remark(file.name, "in a PDF, right-to-left words and lines may be out of order")
    asides = running_lines(text, starts)
    headings = _headings(bookmarks, pages, starts, {start for start, _ in asides})
    document = Document(
        text,
        title_of(text, title),
        file.name,
        date=dates.normalise(created.removeprefix("D:")[:8]),
        asides=asides,
        pages=starts,
        headings=tuple(sorted(set(headings))),
    )
    yield from whole_or_parts(document, file)


def is_gibberish(text: str) -> bool:
    """Whether little of it looks like words, as where a font hides what its signs are."""
    pieces = [piece for piece in text.split() if len(piece) > 1 and not _FIGURE.fullmatch(piece)]
    total, words = sum(map(len, pieces)), _WORD.findall(" ".join(pieces))
    worded = sum(len(word) for word in words if len(word) > 1 and not _NO_WORD.fullmatch(word))
    return total > 40 and (worded < total / 4 or len(_UNPRINTABLE.findall(text)) > total / 10)


def _text_of(pdf: Any, number: int) -> str:
    page = pdf[number]
    if pdf.formenv:  # the answers become part of the page
        with suppress(RuntimeError):
            page.flatten()
        page.close()
        page = pdf[number]
    text: str = page.get_textpage().get_text_range().strip()
    page.close()
    return text


def _is_scan(page: Any) -> bool:
    import pypdfium2 as pdfium

    boxes = (each.get_bounds() for each in page.get_objects([pdfium.raw.FPDF_PAGEOBJ_IMAGE]))
    covered = sum((right - left) * (top - bottom) for left, bottom, right, top in boxes)
    return bool(covered > page.get_width() * page.get_height() / 2)


def _recognised(page: Any) -> str:
    picture = page.render(recognition.LONGEST_SIDE / max(page.get_size()))
    return recognition.text_in(picture.to_pil().convert("RGB"))


def _about(pdf: Any, key: str) -> str:
    with suppress(UnicodeError):
        return str(pdf.get_metadata_value(key))
    return ""


def _bookmarks(pdf: Any) -> Iterator[tuple[int, str]]:
    """Each one's page and title. A broken outline does not cost the text."""
    with suppress(UnicodeError):
        for mark in pdf.get_toc():
            if (target := mark.get_dest()) and (page := target.get_index()) is not None:
                yield page, mark.get_title()


def _headings(
    bookmarks: list[tuple[int, str]], pages: list[str], starts: Sequence[int], running: set[int]
) -> Iterator[int]:
    """Where the bookmarks' titles stand as lines of their own, or else start a short one."""

    def letters(line: str) -> str:
        return "".join(filter(str.isalpha, line)).casefold()

    @cache
    def lines_on(page: int) -> dict[str, int]:
        found = _SHORT_LINE.finditer(pages[page])
        lines = [line for line in found if starts[page] + line.start() not in running]
        openings = {letters(line[0].partition(" ")[0]): line.start() for line in lines[::-1]}
        return openings | {letters(line[0]): line.start() for line in lines}

    for page, title in bookmarks:
        if page < len(pages) and letters(title) and letters(title) in lines_on(page):
            yield starts[page] + lines_on(page)[letters(title)]
