"""Bytes to text."""

from somviewer.corpus.findings import Unreadable
from somviewer.util.files import encoding_of

NOT_TEXT = "it is not text"


def decode(data: bytes) -> str:
    if (encoding := encoding_of(data)) is None:
        raise Unreadable(NOT_TEXT)
    return tidied(data.decode(encoding, "replace"))


def tidied(text: str) -> str:
    """With one kind of line end, and without the NULs that pad some exports."""
    return text.replace("\r\n", "\n").replace("\r", "\n").replace("\0", "")
