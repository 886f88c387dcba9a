"""PDF files that have a text layer."""

import re
from collections.abc import Iterator

import regex

from somviewer.corpus import dates
from somviewer.corpus.decoding import tidied
from somviewer.corpus.file import File
from somviewer.corpus.findings import Remark, Unreadable
from somviewer.corpus.formats.text import title_of
from somviewer.documents import Document
from somviewer.util.strings import CHINESE_AND_JAPANESE

_BREAK = "\ufffe"  # PDFium's mark for a hyphen and the line end after it
_BROKEN_WORD = re.compile(r"[-\xad\u2010](?<=[^\W\d_].) ?\n+(?=[^\W\d_])")
_WORD_START = re.compile(r"\w*")
_SIGN = rf"[{CHINESE_AND_JAPANESE}\u3001-\u303f\uff01-\uff5e]"  # with their punctuation
_FALSE_SPACE = regex.compile(rf"[ \n](?<={_SIGN}[ \n])(?={_SIGN})")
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
        title, created = map(pdf.get_metadata_value, ("Title", "CreationDate"))
    if not any(pages):
        raise Unreadable("it has no text layer; a scan needs text recognition (OCR) first")
    if pages.count("") > len(pages) / 2:
        yield Remark(file.name, "most pages have no text layer, and only the others are read")
    text = rejoined(tidied("\n\n".join(filter(None, pages))))
    date = dates.normalise(created.removeprefix("D:")[:8])
    yield Document(text, title_of(text, title), file.name, date=date)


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
