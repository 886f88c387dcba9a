"""The system libraries that Qt needs on Linux."""

import ctypes
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.resources import files

from somviewer.errors import SomviewerError


@contextmanager
def needing_qt() -> Iterator[None]:
    """Around imports of Qt: a failure names what is missing."""
    try:
        yield
    except ImportError as error:
        raise SomviewerError(missing_libraries() or f"Qt cannot be loaded: {error}") from None


def missing_libraries() -> str:
    """A message that names them; empty if there are none."""
    listing = files("somviewer.resources").joinpath("system-libraries.txt").read_text("utf-8")
    missing = {}
    for line in listing.splitlines()[1:] if sys.platform == "linux" else []:
        library, package = line.split()
        try:
            ctypes.CDLL(library)
        except OSError:
            missing[library] = package
    if not missing:
        return ""
    return (
        f"Qt needs system libraries that are missing: {', '.join(missing)}.\n"
        f"On Debian or Ubuntu: sudo apt-get install {' '.join(missing.values())}"
    )
