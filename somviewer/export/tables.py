"""One row for each document, with its place on the map."""

import csv
import re
from collections.abc import Iterator
from pathlib import Path

from somviewer.model import Model
from somviewer.progress import Progress

_OWN_COLUMNS = ["id", "title", "text"]
_MAP_COLUMNS = ["som_cell", "som_row", "som_column", "som_region", "som_distance"]
_FORMULA = re.compile(r"[\t\r]|\s*[=+@-]")
_PLAIN_NUMBER = re.compile(r"-\d+([.,]\d+)?")


def write_csv(model: Model, path: Path, progress: Progress) -> None:
    # The byte-order mark makes Excel read the file as UTF-8.
    with path.open("w", encoding="utf-8-sig", errors="replace", newline="") as file:
        csv.writer(file).writerows(map(_defused, row) for row in rows(model, progress))


def is_our_csv(path: Path) -> bool:
    with path.open("rb") as file:
        return file.readline(1 << 20).rstrip().endswith(",".join(_MAP_COLUMNS).encode())


def rows(model: Model, progress: Progress) -> Iterator[list[str]]:
    documents, trained = model.vectors.collection.documents, model.document_map
    progress.begin("Exporting", len(documents))
    fields = list(dict.fromkeys(name for document in documents for name in document.fields))
    taken = _OWN_COLUMNS + _MAP_COLUMNS
    headers = [f"{name} (source)" if name.casefold() in taken else name for name in fields]
    yield _OWN_COLUMNS + headers + _MAP_COLUMNS
    places = zip(documents, trained.cells.tolist(), trained.distances.tolist(), strict=True)
    for document, cell, distance in places:
        place = [""] * len(_MAP_COLUMNS)
        if cell >= 0:
            row, column = divmod(cell, trained.lattice.columns)
            region = model.regions.names[model.regions.of_cell[cell]]
            place = [str(cell), str(row), str(column), region, f"{distance:.4f}"]
        others = [document.fields.get(name, "") for name in fields]
        yield [document.id, document.title, document.text, *others, *place]
        progress.advance()


def _defused(cell: str) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    return f"'{cell}" if _FORMULA.match(cell) and not _PLAIN_NUMBER.fullmatch(cell) else cell
