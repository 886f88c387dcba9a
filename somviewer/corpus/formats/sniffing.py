"""What a binary file is, by its contents."""

import re
from contextlib import suppress
from zipfile import ZipFile

from somviewer.corpus.file import File
from somviewer.corpus.findings import Unreadable

_OPENINGS = {
    ".pdf": rb"\s*%PDF-\d",
    ".rtf": rb"(?:\xef\xbb\xbf)?\s*\{\\rtf",
    ".parquet": rb"PAR1[\0-\x1f]",
    ".png": rb"\x89PNG",
    ".jpg": rb"\xff\xd8\xff",
    ".tif": rb"II\*\0|MM\0\*",
}
# A zip file or a compound file is told by the name of one of its parts.
_PARTS: dict[str, str | tuple[str, ...]] = {
    ".docx": "word/document",
    ".pptx": "ppt/presentation.xml",
    ".xlsx": "xl/workbook",
    ".epub": "META-INF/container.xml",
    ".ods": "application/vnd.oasis.opendocument.spreadsheet",
    ".odt": "application/vnd.oasis.opendocument",
    ".msg": "__substg1.0_",
    ".xls": ("Workbook", "Book"),
    ".doc": "WordDocument",
    ".ppt": "PowerPoint Document",
}
_ZIP, _COMPOUND_FILE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


def suffix_of(file: File) -> str | None:
    """The suffix that it should have. Empty if it is binary but of no telling kind; None if not."""
    with file.open() as stream:
        opening = stream.read(64)
    for suffix, pattern in _OPENINGS.items():
        if re.match(pattern, opening):
            return suffix
    if not opening.startswith((_ZIP, _COMPOUND_FILE)):
        return None
    names = _parts(file, opening.startswith(_ZIP))
    if "EncryptedPackage" in names:
        raise Unreadable("it needs a password")
    kinds = (kind for kind, part in _PARTS.items() if any(n.startswith(part) for n in names))
    return next(kinds, "")


def _parts(file: File, is_zip: bool) -> list[str]:
    with suppress(Exception), file.open() as stream:  # the reader will say what is wrong
        if not is_zip:
            from olefile import OleFileIO

            return [path[0] for path in OleFileIO(stream).listdir()]
        with ZipFile(stream) as parts:
            if "mimetype" not in (names := parts.namelist()):
                return names
            with parts.open("mimetype") as kind:
                return [*names, kind.read(100).decode()]
    return []
