"""PDF files that have a text layer."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from typing import Any

import regex

from somviewer.corpus import dates
from somviewer.corpus.decoding import tidied
from somviewer.corpus.file import File
from somviewer.corpus.findings import Remark, Unreadable
from somviewer.corpus.formats.pages import running_lines, starts_of
from somviewer.corpus.formats.text import title_of
from somviewer.documents import Document
from somviewer.util.strings import CHINESE_AND_JAPANESE

_BREAK = "\ufffe"  # PDFium's mark for a hyphen and the line end after it
_BROKEN_WORD = re.compile(r"[-\xad\u2010](?<=[^\W\d_].) ?\n+(?=\ufdd3?[^\W\d_])")
_PAGE = "\ufdd3"  # our own mark for the start of a page
_WORD_START = re.compile(r"\ufdd3?(\w*)")
_SIGN = rf"[{CHINESE_AND_JAPANESE}\u3001-\u303f\uff01-\uff5e]"  # with their punctuation
_FALSE_SPACE = regex.compile(rf"[ \n](?<={_SIGN}[ \n])(?={_SIGN})")
_SHORT_LINE = re.compile(r"^.{1,120}$", re.MULTILINE)
_LONGEST_WORD = 40


def read(file: File) -> Iterator[Document | Remark]:
    import pypdfium2 as pdfium

    try:
        pdf = pdfium.PdfDocument(file.content)
    except pdfium.PdfiumError as error:
        if error.err_code in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY):
            raise Unreadable("it needs a password") from None
        raise
    with pdf:
        pages = []
        for page in pdf:
            pages.append(page.get_textpage().get_text_range().strip())
            page.close()
        bookmarks = list(_bookmarks(pdf))
        title, created = map(pdf.get_metadata_value, ("Title", "CreationDate"))
    if not any(pages):
        raise Unreadable("it has no text layer; a scan needs text recognition (OCR) first")
    if pages.count("") > len(pages) / 2:
        yield Remark(file.name, "most pages have no text layer, and only the others are read")
    marked = "".join(f"{_PAGE}{page.replace(_PAGE, '')}\n\n" if page else _PAGE for page in pages)
    pages = rejoined(tidied(marked)).split(_PAGE)[1:]
    text, starts = "".join(pages).rstrip(), starts_of(pages)
    date = dates.normalise(created.removeprefix("D:")[:8])
    asides = running_lines(text, starts)
    headings = _headings(bookmarks, pages, starts, {start for start, _ in asides})
    yield Document(
        text,
        title_of(text, title),
        file.name,
        date=date,
        asides=asides,
        pages=starts,
        headings=tuple(sorted(set(headings))),
    )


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


def rejoined(text: str) -> str:
    """Mend the words that typesetting has broken."""
    if not text.isascii():
        text = _FALSE_SPACE.sub("", text)
    first, *pieces = _BROKEN_WORD.sub(_BREAK, text).split(_BREAK)
    compounds = set(re.findall(r"-(?<=(\w\w)-)(\w+)", text.lower())) if pieces else set()
    parts = [first]
    for piece in pieces:
        before, after = parts[-1][-2:], _WORD_START.findall(piece[:_LONGEST_WORD])[0]
        capital = after[:1].isupper() and not before.isupper()
        if capital or after[:1].isdigit() or (before.lower(), after.lower()) in compounds:
            parts.append("-")  # the word has it elsewhere too, or is like 'non-European'
        parts.append(piece)
    return "".join(parts).replace("\xad", "")
