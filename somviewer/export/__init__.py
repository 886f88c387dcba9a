"""Maps to files that other programs read."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from somviewer.errors import SomviewerError
from somviewer.export import page, som_pak, tables
from somviewer.export.request import Request
from somviewer.progress import Progress
from somviewer.util.files import replacing

__all__ = ["FORMATS", "Request", "export"]


@dataclass(frozen=True)
class ExportFormat:
    name: str
    write: Callable[[Request, Path, Progress], str]  # says what it wrote
    signature: bytes  # near the start or the end of an earlier export


def _figure(suffix: str) -> Callable[[Request, Path, Progress], str]:
    def write(request: Request, path: Path, progress: Progress) -> str:
        from somviewer.export import figures  # loads Qt

        return figures.write(request, path, suffix, progress)

    return write


FORMATS = {
    ".xlsx": ExportFormat("Table for Excel", tables.write_xlsx, tables.XLSX_SIGNATURE),
    ".csv": ExportFormat("Table as CSV", tables.write_csv, tables.CSV_SIGNATURE),
    ".html": ExportFormat(
        "Web page that works offline", page.write, b'name="generator" content="somviewer"'
    ),
    ".png": ExportFormat("Picture as PNG", _figure(".png"), b"somviewer"),
    ".svg": ExportFormat("Picture as SVG", _figure(".svg"), b"<desc>somviewer"),
    ".pdf": ExportFormat("Picture as PDF", _figure(".pdf"), "somviewer".encode("utf-16-be")),
    ".cod": ExportFormat(
        "Codebook for SOM_PAK", som_pak.write_codebook, som_pak.SIGNATURE.encode()
    ),
    ".dat": ExportFormat("Vectors for SOM_PAK", som_pak.write_vectors, som_pak.SIGNATURE.encode()),
}


def export(request: Request, path: Path, progress: Progress) -> str:
    kind = FORMATS.get(path.suffix.lower())
    if kind is None:
        raise SomviewerError(f"Cannot export to {path}: its name must end in {', '.join(FORMATS)}.")
    with replacing(path) as draft:
        if not request.force and path.exists() and path.stat().st_size:
            with path.open("rb") as file:
                start = file.read(1 << 16)
                file.seek(max(0, path.stat().st_size - 100))
                if kind.signature not in start + file.read() or _maps_an_export(request):
                    raise SomviewerError(
                        f"{path} exists and may not be a mere earlier export. "
                        "Choose another name, or replace it with --force."
                    )
        return f"Wrote {path.name}: {kind.write(request, draft, progress)}."


def _maps_an_export(request: Request) -> bool:
    """Then a file that looks like an export may be the map's own source."""
    return any("som_cell" in item.fields for item in request.view.model.vectors.collection.sample)
