"""Rich Text Format."""

import re
from collections.abc import Iterator

from somviewer.corpus.file import File
from somviewer.corpus.findings import Finding
from somviewer.corpus.formats import office

_CREATED = re.compile(rb"\\creatim\\yr(\d{4})\\mo(\d\d?)\\dy(\d\d?)")
_SIGN = re.compile(r"\\(?:[\\\n\r]|(?:par|row|cell|nestcell|fldinst)(?![a-z]) ?)|[\udc80-\udcff]")
# Hidden text and tracked deletions, up to the end of their run. An escaped backslash is no sign.
_UNSHOWN = re.compile(
    r"(\\\\)|\\(?:v|deleted)1?(?![a-z\d])(?:[^\\{}]|\\(?!v0|deleted0|plain).)*+", re.DOTALL
)
_PARAGRAPH = r"\par\par "  # a blank line, as between Word's paragraphs
_INSTEAD = {
    **dict.fromkeys((r"\par", r"\row", "\\\n", "\\\r"), _PARAGRAPH),
    **dict.fromkeys((r"\cell", r"\nestcell"), r"\tab "),
    r"\fldinst": r"\fldinst ",  # or the library puts a link's address after its words
    "\\\\": "\\\\",
}


def read(file: File) -> Iterator[Finding]:
    data = file.data()
    created = _CREATED.search(data)
    about = {"created": b"-".join(created.groups()).decode()} if created else {}
    yield from office.documents(file, text_of(data), about)


def text_of(data: bytes) -> str:
    from striprtf.striprtf import rtf_to_text

    source = _SIGN.sub(_mended, _UNSHOWN.sub(r"\1", data.decode(errors="surrogateescape")))
    halves: str = rtf_to_text(source, errors="replace")  # type: ignore[no-untyped-call]
    # It leaves an emoji as two surrogates.
    return halves.encode("utf-16", "surrogatepass").decode("utf-16", "replace").replace("\0", "")


def _mended(sign: re.Match[str]) -> str:
    """Some programs leave bytes of the code page unescaped."""
    return _INSTEAD.get(sign[0].rstrip(" ")) or rf"\'{ord(sign[0][0]) & 0xFF:02x}"
