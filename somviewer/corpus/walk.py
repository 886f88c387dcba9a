"""The files under the paths that a user gave."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from stat import S_ISDIR, S_ISREG

from somviewer.corpus import limits
from somviewer.corpus.collection import Source
from somviewer.corpus.findings import Remark, Unreadable
from somviewer.corpus.listing import Entry, arrange, is_clutter
from somviewer.errors import SomviewerError
from somviewer.progress import Progress
from somviewer.settings import ReadOptions
from somviewer.store.documents import digest
from somviewer.util.exported import Exports
from somviewer.util.strings import storable


def sources_at(paths: Sequence[Path], options: ReadOptions) -> list[Source]:
    for path in paths:
        if not os.path.exists(path):  # noqa: PTH110 (Path.exists raises on long names)
            raise SomviewerError(f"There is no file or folder called {path}.")
    several_folders = sum(path.is_dir() for path in paths) > 1
    return [
        Source(Path(os.path.abspath(path)), options, several_folders and path.is_dir())  # noqa: PTH100 (a link keeps its name)
        for path in sorted(paths)
    ]


def fingerprints(listed: Iterable[Entry | Remark]) -> dict[int, int]:
    """For each source. Exporting into a source's folder does not change it."""
    sums: dict[int, int] = defaultdict(int)
    for entry in listed:
        if isinstance(entry, Entry) and not entry.exported:
            sums[entry.source] ^= digest(f"{entry.name} {entry.size} {entry.modified}")
    return sums


def walk(sources: Mapping[int, Source], progress: Progress) -> Iterator[Entry | Remark]:
    """Each file once, in an order that does not depend on how the disk lists them."""
    seen_for: dict[str, set[Path]] = defaultdict(set)  # a table may be read again for another text
    exports = Exports()

    def visit(path: Path, parts: tuple[str, ...], seen: set[Path]) -> Iterator[Entry]:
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
            exported = bool(parts) and real in exports
            yield Entry(
                own,
                status.st_size,
                lambda: path,
                path=path,
                modified=status.st_mtime_ns,
                exported=exported,
                is_named=not parts,
            )
        elif names is None:
            yield _refused(own, "it is not a file or a folder that can be opened")
        elif len(parts) > limits.FOLDER_DEPTH:
            yield _refused(own, f"it lies more than {limits.FOLDER_DEPTH} folders deep")
        else:
            for name in names:
                if not is_clutter(name):
                    yield from visit(path / name, (*parts, name), seen)

    for number, source in sources.items():
        name = storable(source.path.resolve().name)
        for item in arrange(name, visit(source.path, (), seen_for[str(source.options.text)])):
            if isinstance(item, Remark):
                yield item
            elif source.among_folders:
                yield replace(item, parts=(name, *item.parts), label=name, source=number)
            else:
                yield replace(item, source=number)


def _refused(parts: tuple[str, ...], reason: str) -> Entry:
    return Entry(parts, 0, partial(_refuse, reason))


def _refuse(reason: str) -> Path:
    raise Unreadable(reason)
