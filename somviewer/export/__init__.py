"""Maps to files that other programs read."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from somviewer.errors import SomviewerError
from somviewer.export import tables
from somviewer.files import replacing
from somviewer.model import Model
from somviewer.progress import Progress


@dataclass(frozen=True)
class Format:
    name: str
    write: Callable[[Model, Path, Progress], None]
    is_ours: Callable[[Path], bool]  # whether an existing file is an earlier export


FORMATS = {".csv": Format("Table of documents", tables.write_csv, tables.is_our_csv)}


def export(model: Model, path: Path, progress: Progress, force: bool) -> None:
    kind = FORMATS.get(path.suffix.lower())
    if kind is None:
        raise SomviewerError(f"Cannot export to {path}: its name must end in {', '.join(FORMATS)}.")
    with replacing(path) as draft:
        if not force and path.exists() and path.stat().st_size and not kind.is_ours(path):
            raise SomviewerError(
                f"{path} exists and is not an earlier export. "
                "Choose another name, or replace it with --force."
            )
        kind.write(model, draft, progress)
