"""What a reader gives back."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from somviewer.corpus.collection import TableLayout
from somviewer.documents import Document, Skipped
from somviewer.errors import Cancelled
from somviewer.util import log


class Unreadable(Exception):
    """The file is skipped. The message completes 'skipped because…'."""


@dataclass(frozen=True)
class Remark:
    """A choice that a reader made. Remarks with the same text are merged for the user."""

    source: str
    text: str
    items: Sequence[str] = ()  # what the text is about, listed after it


@dataclass(frozen=True)
class FileStart:
    """The findings that follow are this file's."""

    source: int
    name: str
    label: str  # its folder's


@dataclass(frozen=True)
class Attachment:
    """A file inside a message, with what its documents take from that."""

    parts: tuple[str, ...]  # its path below the message's file
    data: bytes
    date: str
    fields: Mapping[str, str]


Finding: TypeAlias = Document | Skipped | Remark | TableLayout | FileStart | Attachment

NOT_UTF_8 = "not valid UTF-8"  # starts a remark
NEEDS_OCR = "needs text recognition (--ocr)"  # ends a reason or a remark
FAULT = "a fault in somviewer stopped the reading; its log has the place, and none of your text"

_SLIPS = ArithmeticError, AssertionError, AttributeError, LookupError, NameError, TypeError


def guarded(source: str, findings: Iterable[Finding]) -> Iterator[Finding]:
    """The findings up to the first failure, and then its reason."""
    try:
        yield from findings
    except Cancelled:
        raise
    except Exception as error:  # libraries raise all kinds on damaged input
        yield Skipped(source, reason_for(error))


def reason_for(error: Exception) -> str:
    match error:
        case Unreadable():
            return str(error)
        case OSError(strerror=str(cause)):
            return f"it cannot be opened ({cause})"
        case MemoryError():
            return "there is not enough memory to read it"
        case ImportError():
            return f"the library that reads it cannot be loaded ({error})"
    log.record(error, "reading a file")
    is_ours = log.frames(error)[-1].startswith("somviewer.")
    if is_ours and (isinstance(error, _SLIPS) or type(error) is ValueError):
        return FAULT
    return "it is damaged, or is not the kind of file that its name says"
