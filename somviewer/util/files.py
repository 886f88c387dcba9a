"""Reading text, and writing so that a crash or a full disk leaves the earlier file whole."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from somviewer.errors import SomviewerError


def encoding_of(data: bytes) -> str | None:
    """None if the bytes are not text."""
    import chardet

    era = chardet.EncodingEra.MODERN_WEB
    return chardet.detect(
        data, max_bytes=max(1, len(data)), encoding_era=era, prefer_superset=True
    )["encoding"]


def read_plain_text(path: Path) -> str:
    try:
        data = path.read_bytes()
    except OSError as error:
        raise SomviewerError(f"Cannot open {path}: {error.strerror}.") from error
    if (encoding := encoding_of(data)) is None:
        raise SomviewerError(f"{path} is not a text file.")
    return data.decode(encoding, "replace")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a draft beside `path`, which takes its place only if the block succeeds."""
    target = path.resolve()
    draft = target.with_name(f".{secrets.token_hex(6)}.part")
    try:
        draft.touch(exist_ok=False)
        try:
            if target.exists():
                shutil.copymode(target, draft)
            yield draft
            with draft.open("rb+") as written:
                os.fsync(written.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise SomviewerError(f"Cannot write {path}: {error.strerror or error}.") from error
