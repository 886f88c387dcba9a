"""A log of the program's faults that a user can send: it holds places in the code, and no data."""

import platform
import time
import traceback
from contextlib import suppress
from pathlib import Path

from somviewer import __version__
from somviewer.util.files import own_folder

_MOST_BYTES = 1_000_000


def path() -> Path:
    return own_folder("logs") / "somviewer.log"


def frames(error: BaseException) -> list[str]:
    """Where it was raised, the innermost last, as 'module:line in function'."""
    return [
        f"{frame.f_globals.get('__name__')}:{line} in {frame.f_code.co_name}"
        for frame, line in traceback.walk_tb(error.__traceback__)
    ]


def record(error: BaseException, doing: str) -> None:
    """An error's message is left out, as it may quote the user's text or name their files."""
    lines = [
        f"{time.strftime('%Y-%m-%d %H:%M:%S')} {type(error).__name__} while {doing}",
        f"somviewer {__version__}, Python {platform.python_version()}, {platform.system()}",
        *frames(error),
    ]
    with suppress(OSError):
        full = path().exists() and path().stat().st_size > _MOST_BYTES
        with path().open("w" if full else "a", encoding="utf-8") as log:
            log.write("\n  ".join(lines) + "\n")
