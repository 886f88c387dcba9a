"""The reader for each kind of file."""

import re
from dataclasses import dataclass

from somviewer.corpus import limits
from somviewer.corpus.exports import known
from somviewer.corpus.file import File, Reader
from somviewer.corpus.findings import Unreadable
from somviewer.corpus.formats import (
    bibtex,
    delimited,
    docx,
    epub,
    html,
    json,
    mail,
    markdown,
    mbox,
    odt,
    outlook,
    parquet,
    pdf,
    pptx,
    recognition,
    reuters,
    rtf,
    smart,
    sniffing,
    subtitles,
    text,
    workbook,
    xml,
)


@dataclass(frozen=True)
class Format:
    read: Reader  # a generator, so that nothing happens before its turn
    suffixes: str = ""
    signature: re.Pattern[str] | None = None  # how such a text opens, whatever its suffix
    isolated: bool = False  # read in a worker, as its library is native or cannot be interrupted
    limit: int = limits.FILE_SIZE


FORMATS = (
    Format(text.read, ".txt .text", limit=limits.TEXT_SIZE),
    Format(markdown.read, ".md .markdown", limit=limits.TEXT_SIZE),
    Format(html.read, ".html .htm .xhtml", html.SIGNATURE, isolated=True, limit=limits.TEXT_SIZE),
    Format(pdf.read, ".pdf", isolated=True),
    Format(docx.read, ".docx .docm", isolated=True),
    Format(odt.read, ".odt .odp", isolated=True),
    Format(rtf.read, ".rtf", isolated=True, limit=limits.TEXT_SIZE),
    Format(pptx.read, ".pptx .ppsx", isolated=True),
    Format(epub.read, ".epub", isolated=True),
    Format(subtitles.read, ".vtt .srt", subtitles.SIGNATURE, isolated=True, limit=limits.TEXT_SIZE),
    Format(workbook.read, ".xlsx .xlsm .xls .ods", isolated=True),
    Format(parquet.read, ".parquet", isolated=True),
    Format(json.read, ".json .jsonl .ndjson", json.SIGNATURE),
    Format(xml.read, ".xml", xml.SIGNATURE),
    *(Format(layout.read, layout.suffixes, layout.signature) for layout in known.TAGGED),
    Format(known.WEB_OF_SCIENCE.read_tabbed, "", re.compile(r"PT(?:\t[A-Z][A-Z0-9]){3}")),
    Format(bibtex.read, ".bib .bibtex", bibtex.SIGNATURE, isolated=True),
    Format(mail.read, ".eml", mail.SIGNATURE),
    Format(mbox.read, ".mbox .mbx", mbox.SIGNATURE),
    Format(outlook.read, ".msg", isolated=True),
    Format(delimited.read, ".csv .tsv .tab", delimited.SIGNATURE),
    Format(recognition.read, ".png .jpg .jpeg .tif .tiff .bmp .webp", isolated=True),
    Format(reuters.read, ".sgm"),
    Format(smart.read, "", smart.SIGNATURE),
)
BY_SUFFIX = {suffix: format_ for format_ in FORMATS for suffix in format_.suffixes.split()}

_BUT_JSON = tuple(format_ for format_ in FORMATS if format_.read is not json.read)
_IF_IT_IS_TEXT = {".xls": ".csv", ".doc": ".txt", ".rtf": ".txt"}  # as web sites save them
_OLD = {".doc": ("Word", ".docx"), ".ppt": ("PowerPoint", ".pptx")}


def of(file: File, suffix: str) -> Format:
    """The contents decide, and where they do not, the suffix."""
    if (binary := sniffing.suffix_of(file)) is not None:
        suffix = binary or suffix
    else:
        opening = file.opening()
        if suffix == ".xls" and opening.lower().startswith("<table"):
            suffix = ".html"
        suffix = _IF_IT_IS_TEXT.get(suffix, suffix)
        # Programs keep their own data as JSON under suffixes of their own.
        others = _BUT_JSON if suffix else FORMATS
        for format_ in (BY_SUFFIX[suffix], *FORMATS) if suffix in BY_SUFFIX else others:
            if format_.signature and format_.signature.match(opening):
                return format_
    if suffix in _OLD:
        program, new = _OLD[suffix]
        raise Unreadable(
            f"it is in {program}'s old format; open it in {program} or LibreOffice, "
            f"and use Save As to make a {new} of it"
        )
    if suffix not in BY_SUFFIX:
        raise Unreadable(f"{suffix} files are not read" if suffix else "its name has no suffix")
    return BY_SUFFIX[suffix]
