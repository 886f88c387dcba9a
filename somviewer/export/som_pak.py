"""The document map's codebook and vectors in SOM_PAK's text format (Kohonen and others, 1996)."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from somviewer.export.request import Request
from somviewer.progress import Progress
from somviewer.util.arrays import Matrix, dense
from somviewer.util.parallel import chunks
from somviewer.util.strings import counted

_CREDIT = "\n# written by somviewer\n"
_TOPOLOGIES = {"hexagonal": "hexa", "rectangular": "rect"}


def write_codebook(request: Request, path: Path, progress: Progress) -> str:
    model = request.annotated.model
    lattice, codebook = model.row_map.lattice, model.row_map.codebook
    shape = f"{_TOPOLOGIES[lattice.kind]} {lattice.columns} {lattice.rows}"
    header = f"{codebook.shape[1]} {shape} {model.settings.neighbourhood}"
    labels = np.array(request.annotated.names)[request.annotated.division.of_cell].tolist()
    _write(path, header, codebook, labels, progress)
    return f"{counted(lattice.cells, 'neuron')}, each labelled with its region"


def write_vectors(request: Request, path: Path, progress: Progress) -> str:
    model = request.annotated.model
    rows = request.map_rows
    placed = rows[model.row_map.cells[rows] >= 0]
    ids = list(model.documents.take(model.documents_of(placed)).column("id"))
    _write(path, str(model.row_map.codebook.shape[1]), model.index.points[placed], ids, progress)
    return f"{counted(len(ids), 'vector')}, each labelled with its document's id"


def _write(
    path: Path, header: str, rows: Matrix, labels: Sequence[str], progress: Progress
) -> None:
    progress.begin("Exporting", len(labels))
    numbers = "%.6g " * rows.shape[1]
    with path.open("w", encoding="utf-8", errors="replace", newline="\n") as file:
        file.write(header + _CREDIT)
        for part in chunks(len(labels), 100):
            for row, label in zip(dense(rows[part]).tolist(), labels[part], strict=True):
                file.write(numbers % tuple(row) + "_".join(label.split()) + "\n")
                progress.advance()
