"""One HTML page with the clickable, searchable map. It loads nothing from anywhere."""

import html
import json
from importlib.resources import files
from pathlib import Path
from string import Template

import numpy as np

from somviewer.errors import SomviewerError
from somviewer.export.request import Request
from somviewer.progress import Progress
from somviewer.settings import OPENING, PAGE_TEXTS
from somviewer.util.strings import counted

_MOST_CHARACTERS = 200_000_000
_LENGTHS = {"none": 0, "opening": OPENING, "full": None}


def write(request: Request, path: Path, progress: Progress) -> str:
    annotated, length = request.annotated, _LENGTHS[request.text]
    collection, trained = annotated.model.collection, annotated.model.document_map
    placed = request.positions[trained.cells[request.positions] >= 0]
    progress.begin("Exporting", len(placed))
    documents, size = [], 0
    placed = placed[np.argsort(trained.distances[placed], kind="stable")]
    chosen = collection.documents.take(placed)
    for at, key, document in zip(placed.tolist(), chosen.keys.tolist(), chosen, strict=True):
        text = document.text[:length]
        if length and len(document.text) > length:
            text += "…"
        title = document.heading if length != 0 or document.title else document.id
        details = [*document.labels, document.date, *annotated.work.tags_of(key)]
        documents.append([int(trained.cells[at]), title, " · ".join(filter(None, details)), text])
        if (size := size + len(text) + len(title) + 30) > _MOST_CHARACTERS:
            raise SomviewerError(
                "The page would be over 200 MB, too much for a browser. "
                "Export a selection, or less of the text."
            )
        progress.advance()
    holds = (
        f"{counted(len(documents), 'document')}, each with {PAGE_TEXTS[request.text]}, "
        "and its labels, date and tags"
    )
    data = {
        "rows": trained.lattice.rows,
        "columns": trained.lattice.columns,
        "regionOfCell": annotated.model.regions.of_cell.tolist(),
        "names": annotated.names,
        "documents": documents,
    }
    resources = files("somviewer.resources")
    page = Template(resources.joinpath("page.html").read_text("utf-8")).substitute(
        title=html.escape(collection.name),
        holds=html.escape(holds),
        data=json.dumps(data, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c"),
        script=resources.joinpath("page.js").read_text("utf-8"),
    )
    path.write_text(page, "utf-8", "replace")
    return holds
