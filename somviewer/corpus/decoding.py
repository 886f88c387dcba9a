"""Bytes to text."""

from somviewer.corpus.findings import Unreadable
from somviewer.util import files


def encoding_of(data: bytes) -> str:
    if (encoding := files.encoding_of(data)) is None:
        raise Unreadable("it is not text")
    return encoding


def decode(data: bytes) -> str:
    return tidied(data.decode(encoding_of(data), "replace"))


def tidied(text: str) -> str:
    """With one kind of line end, and without the NULs that pad some exports."""
    return text.replace("\r\n", "\n").replace("\r", "\n").replace("\0", "")
