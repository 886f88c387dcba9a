"""The files under the paths that a user gave."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from stat import S_ISDIR, S_ISREG

from somviewer.corpus import limits
from somviewer.corpus.decoding import storable
from somviewer.corpus.findings import Remark, Unreadable
from somviewer.corpus.listing import Entry, arrange, is_clutter
from somviewer.errors import SomviewerError
from somviewer.progress import Progress


def walk(paths: Sequence[Path], progress: Progress) -> Iterator[Entry | Remark]:
    """Each file once, in an order that does not depend on how the disk lists them."""
    seen: set[Path] = set()

    def visit(path: Path, parts: tuple[str, ...]) -> Iterator[Entry]:
        progress.check()
        own = parts or (path.name,)
        try:
            status = path.stat()
            if (real := path.resolve()) in seen:
                return
            seen.add(real)
            names = sorted(os.listdir(path)) if S_ISDIR(status.st_mode) else None  # noqa: PTH208
        except OSError as error:
            if not os.path.islink(path):  # noqa: PTH114 (Path.is_symlink can raise)
                yield _refused(own, f"it cannot be opened ({error.strerror})")
            return
        if S_ISREG(status.st_mode):
            yield Entry(own, status.st_size, lambda: path)
        elif names is None:
            yield _refused(own, "it is not a file or a folder that can be opened")
        elif len(parts) > limits.FOLDER_DEPTH:
            yield _refused(own, f"it lies more than {limits.FOLDER_DEPTH} folders deep")
        else:
            for name in names:
                if not is_clutter(name):
                    yield from visit(path / name, (*parts, name))

    for path in paths:
        if not os.path.exists(path):  # noqa: PTH110 (Path.exists raises on long names)
            raise SomviewerError(f"There is no file or folder called {path}.")
    several_folders = sum(path.is_dir() for path in paths) > 1
    for path in sorted(paths):
        name = storable(path.resolve().name)
        for item in arrange(name, visit(path, ())):
            if several_folders and path.is_dir() and isinstance(item, Entry):
                yield replace(item, parts=(name, *item.parts), label=name)
            else:
                yield item


def _refused(parts: tuple[str, ...], reason: str) -> Entry:
    return Entry(parts, 0, partial(_refuse, reason))


def _refuse(reason: str) -> Path:
    raise Unreadable(reason)
