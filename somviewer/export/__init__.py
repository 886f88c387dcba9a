"""Maps to files that other programs read."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from somviewer.errors import SomviewerError
from somviewer.export import page, references, som_pak, tables
from somviewer.export.request import Request
from somviewer.progress import Progress
from somviewer.util import exported
from somviewer.util.files import replacing

__all__ = ["FORMATS", "Request", "export"]


@dataclass(frozen=True)
class ExportFormat:
    name: str
    write: Callable[[Request, Path, Progress], str]  # says what it wrote


def _figure(suffix: str) -> Callable[[Request, Path, Progress], str]:
    def write(request: Request, path: Path, progress: Progress) -> str:
        from somviewer.export import figures  # loads Qt

        return figures.write(request, path, suffix, progress)

    return write


def _report(request: Request, path: Path, progress: Progress) -> str:
    from somviewer.export import figures, report  # load Qt and python-docx

    return report.write(request, request.picture or figures.png_of(request), path, progress)


FORMATS = {
    ".xlsx": ExportFormat("Table for Excel", tables.write_xlsx),
    ".csv": ExportFormat("Table as CSV", tables.write_csv),
    ".docx": ExportFormat("Report for Word", _report),
    ".ris": ExportFormat("References as RIS, for Zotero and EndNote", references.write_ris),
    ".bib": ExportFormat("References as BibTeX", references.write_bibtex),
    ".html": ExportFormat("Web page that works offline", page.write),
    ".png": ExportFormat("Picture as PNG", _figure(".png")),
    ".svg": ExportFormat("Picture as SVG", _figure(".svg")),
    ".pdf": ExportFormat("Picture as PDF", _figure(".pdf")),
    ".cod": ExportFormat("Codebook for SOM_PAK", som_pak.write_codebook),
    ".dat": ExportFormat("Vectors for SOM_PAK", som_pak.write_vectors),
}


def export(request: Request, path: Path, progress: Progress) -> str:
    kind = FORMATS.get(path.suffix.lower())
    if kind is None:
        raise SomviewerError(f"Cannot export to {path}: its name must end in {', '.join(FORMATS)}.")
    with replacing(path) as draft:
        if (
            not request.force
            and path.exists()
            and path.stat().st_size
            and not _is_spare(path, request)
        ):
            raise SomviewerError(
                f"{path} exists and is not an untouched earlier export. "
                "Choose another name, or replace it with --force."
            )
        holds = kind.write(request, draft, progress)
    exported.remember(path)
    return f"Wrote {path.name}: {holds}."


def _is_spare(path: Path, request: Request) -> bool:
    """An export that has become the map's source is not."""
    is_source = any("som_cell" in item.fields for item in request.annotated.collection.sample)
    return exported.Exports().is_untouched(path) and not is_source
