"""The files under the paths that a user gave."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from somviewer.corpus.reuters import without_companions
from somviewer.errors import SomviewerError

_CLUTTER = (".", "~$", "__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini")


@dataclass(frozen=True)
class Entry:
    path: Path
    name: str
    label: str = ""  # the subfolder that it lies in


def walk(paths: Sequence[Path]) -> Iterator[Entry]:
    """Each file once, in an order that does not depend on how the disk lists them."""
    seen: set[Path] = set()

    def visit(path: Path, parts: tuple[str, ...]) -> Iterator[Entry]:
        try:
            if not path.exists() or (real := path.resolve()) in seen:  # a dead link or a loop
                return
            seen.add(real)
            names = sorted(child.name for child in path.iterdir())
        except OSError:  # a file, or a closed folder that reading will report
            yield Entry(path, "/".join(parts) or path.name, parts[0] if len(parts) > 1 else "")
            return
        for name in without_companions(names):
            if not name.startswith(_CLUTTER):
                yield from visit(path / name, (*parts, name))

    for path in paths:
        if not path.exists():
            raise SomviewerError(f"There is no file or folder called {path}.")
    folders = sum(path.is_dir() for path in paths)
    for path in sorted(paths):  # several folders are read as the subfolders of one
        yield from visit(path, (path.resolve().name,) if folders > 1 else ())
