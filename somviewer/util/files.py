"""Reading text, and writing so that a crash or a full disk leaves the earlier file whole."""

import math
import os
import secrets
import shutil
import sys
import tempfile
import time
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

import platformdirs

from somviewer.errors import SomviewerError

_ABANDONED_SECONDS = 3600  # a draft that nobody has written to for so long was left by a crash
_HELD_SECONDS = 3  # on Windows, a virus scanner or a search index holds a new file for a moment


def encoding_of(data: bytes, among: Sequence[str] | None = None) -> str | None:
    """None if the bytes are not text."""
    import chardet

    return chardet.detect(
        data, max_bytes=max(1, len(data)), include_encodings=among, prefer_superset=True
    )["encoding"]


def read_plain_text(path: Path) -> str:
    try:
        data = path.read_bytes()
    except OSError as error:
        raise SomviewerError(f"Cannot open {path}: {error.strerror}.") from error
    if (encoding := encoding_of(data)) is None:
        raise SomviewerError(f"{path} is not a text file.")
    return data.decode(encoding, "replace")


def scratch_folder() -> str:
    """Where SQLite keeps its temporary files too. On many systems /tmp is memory."""
    is_roomier = (
        "TMPDIR" not in os.environ and os.name == "posix" and os.access("/var/tmp", os.W_OK)
    )
    return "/var/tmp" if is_roomier else tempfile.gettempdir()


def check_room(size: int) -> None:
    folder = scratch_folder()
    if (free := shutil.disk_usage(folder).free) < size:
        raise SomviewerError(
            f"This needs about {size / 1e9:.1f} GB of working space in {folder}, which has "
            f"{free / 1e9:.1f} GB free. Make room, or set TMPDIR to a folder on another disk."
        )


def in_use(path: Path) -> SomviewerError:
    return SomviewerError(f"{path} is in use by another program. Try again when that is done.")


def own_folder(name: str) -> Path:
    """A folder among the user's application data that only they can enter."""
    home = os.environ.get("SOMVIEWER_HOME") or platformdirs.user_data_dir("somviewer", False)
    folder = Path(home, name)
    folder.mkdir(0o700, parents=True, exist_ok=True)
    return folder


@contextmanager
def drafting(path: Path) -> Iterator[Path]:
    """Yield an empty file beside `path`, which is deleted unless it is moved."""
    target = path.resolve()
    draft = target.with_name(f"{_draft_stem(target)}{secrets.token_hex(4)}.part")
    try:
        discard_drafts(target, _ABANDONED_SECONDS)
        draft.touch(exist_ok=False)
        try:
            if target.exists():
                shutil.copymode(target, draft)
            yield draft
        finally:
            with suppress(OSError):  # then it is discarded later
                draft.unlink()
    except OSError as error:
        raise SomviewerError(f"Cannot write {path}: {error.strerror or error}.") from error


def discard_drafts(target: Path, older_than: float = -math.inf) -> None:
    for draft in target.parent.glob(f"{_draft_stem(target)}*.part"):
        with suppress(OSError):
            if time.time() - draft.stat().st_mtime > older_than:
                draft.unlink()


def _draft_stem(target: Path) -> str:
    return f".{zlib.crc32(os.fsencode(target.name)):08x}-"


def flush(path: Path) -> None:
    """Wait until the file, or a folder's list of names, is on the disk."""
    if path.is_dir() and sys.platform == "win32":
        return
    descriptor = os.open(path, os.O_RDONLY if path.is_dir() else os.O_RDWR)
    try:
        os.fsync(descriptor)
        if sys.platform == "darwin":  # where that only reaches the drive's cache
            import fcntl

            with suppress(OSError):  # not every file system can
                fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
    finally:
        os.close(descriptor)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a draft beside `path`, which takes its place only if the block succeeds."""
    with drafting(path) as draft:
        yield draft
        flush(draft)
        for _ in range(_HELD_SECONDS * 10):
            with suppress(PermissionError):
                draft.replace(path.resolve())
                return
            time.sleep(0.1)
        raise in_use(path)
