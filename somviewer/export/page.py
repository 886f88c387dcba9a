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
    model, rows = annotated.model, request.map_rows
    rows = model.index.copies.original_rows(rows, model.passages)
    collection, trained = model.collection, model.row_map
    rows = np.sort(rows[trained.counted_cells[rows] >= 0])
    progress.begin("Exporting", len(rows))
    positions, firsts = np.unique(model.documents_of(rows), return_index=True)
    chosen, documents, size = collection.documents.take(positions), [], 0
    owners = zip(positions.tolist(), chosen, np.split(rows, firsts[1:]), strict=False)
    for position, document, row in ((at, d, row) for at, d, own in owners for row in own):
        start, stop = model.passages.span(row)
        text = document.text[start:stop][:length]
        if length and stop - start > length:
            text += "…"
        title = document.heading if length != 0 or document.title else document.id
        number = document.page_at(start) if model.unit == "passage" else None
        details = [number and f"p. {number}", *document.labels, document.date]
        details += annotated.tags_of(position)
        documents.append(
            [int(trained.cells[row]), title, " · ".join(map(str, filter(None, details))), text]
        )
        if (size := size + len(text) + len(title) + 30) > _MOST_CHARACTERS:
            raise SomviewerError(
                "The page would be over 200 MB, too much for a browser. "
                "Export a selection, or less of the text."
            )
        progress.advance()
    holds = (
        f"{counted(len(documents), model.unit)}, each with {PAGE_TEXTS[request.text]}, "
        "and its labels, date and tags"
    )
    data = {
        "rows": trained.lattice.rows,
        "columns": trained.lattice.columns,
        "tile": trained.lattice.tile._asdict(),
        "regionOfCell": annotated.division.of_cell.tolist(),
        "names": annotated.names,
        "unit": model.unit,
        "documents": [documents[at] for at in np.argsort(trained.distances[rows], kind="stable")],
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
