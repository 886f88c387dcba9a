"""One HTML page with the clickable, searchable map. It loads nothing from anywhere."""

import html
import json
import re
from collections.abc import Iterable, Iterator
from importlib.resources import files
from pathlib import Path
from string import Template
from typing import Any, NamedTuple

import numpy as np

from somviewer.errors import SomviewerError
from somviewer.explore.typical import typical_quotations
from somviewer.export import page_search
from somviewer.export.request import Request
from somviewer.progress import Progress
from somviewer.search.excerpts import Place
from somviewer.settings import OPENING, PAGE_TEXTS
from somviewer.util.arrays import Ints, ascending, every_nth
from somviewer.util.strings import counted, one_line

_MOST_CHARACTERS = 200_000_000
_LENGTHS = {"none": 0, "titles": 0, "opening": OPENING, "full": None}
_SEARCHED = {
    "titles": "the titles",
    "opening": f"the titles and the first {OPENING} characters of each {{}}",
    "full": "the titles and the full texts",
}
_LAST_WORD = re.compile(r"\s+\S{0,40}\Z")
_QUOTED_REGIONS = 200  # the largest


class _Passage(NamedTuple):
    cell: int
    region: int
    rank: int  # the most typical come first
    place: str
    text: str


class _Document(NamedTuple):
    title: str
    date: str
    labels: tuple[str, ...]
    tags: list[str]
    passages: list[_Passage]


def write(request: Request, path: Path, progress: Progress) -> str:
    model, rows = request.annotated.model, _rows(request)
    progress.begin("Exporting", len(rows))
    documents, size = [], 0
    for document in _documents(request, rows):
        documents.append(document)
        size += len(document.title) + sum(len(each.text) + 30 for each in document.passages)
        if size > _MOST_CHARACTERS:
            raise SomviewerError(
                "The page would be over 200 MB, too much for a browser. "
                "Export a selection, or less of the text."
            )
        progress.advance(len(document.passages))
    lattice, analyser = model.row_map.lattice, model.encoder.vocabulary.analyser
    texts = (f"{each.title}\n{own.text}" for each in documents for own in each.passages)
    data = {
        "rows": lattice.rows,
        "columns": lattice.columns,
        "tile": lattice.tile._asdict(),
        "regionOfCell": request.annotated.division.of_cell.tolist(),
        "regions": _regions(request, rows, documents, progress),
        "unit": model.unit,
        "documents": documents,
        "searched": _SEARCHED.get(request.text, "").format(model.unit),
        "rules": page_search.rules(analyser),
        **page_search.forms(texts, model.index.rows.languages[rows], analyser, progress),
    }
    holds = _holds(request, rows)
    page = Template(_resource("page.html")).substitute(
        title=html.escape(_title(request)),
        holds=html.escape(holds),
        data=json.dumps(data, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c"),
        style=_resource("page.css"),
        script="".join(map(_resource, ("search.js", "map.js", "views.js"))),
    )
    path.write_text(page, "utf-8", "replace")
    return holds


def disclosure(request: Request) -> dict[str, str]:
    """What anyone who gets the page can read, by kind, with examples from the page itself."""
    rows = _rows(request)
    some = list(_documents(request, rows[every_nth(len(rows), 200)]))
    names = request.annotated.names
    kinds = {
        "Heading": _title(request),
        "Content": _holds(request, rows),
        "Region names": _some(
            names[at] for at in ascending(request.annotated.division.of_row[rows])
        ),
        "Titles": _some(each.title for each in some),
        "Text": _some((own.text for each in some for own in each.passages), 1, 150),
        "Labels": _some(label for each in some for label in each.labels),
        "Dates": _some(each.date for each in some),
        "Tags": _some(request.annotated.work.tag_names),
        "Left out": f"ids, {'file names, ' * (request.text == 'none')}"
        f"links, notes and other columns",
    }
    return {kind: examples for kind, examples in kinds.items() if examples}


def _rows(request: Request) -> Ints:
    model = request.annotated.model
    rows = model.index.copies.original_rows(request.map_rows, model.passages)
    return rows.compress(model.row_map.counted_cells[rows] >= 0)


def _documents(request: Request, rows: Ints) -> Iterator[_Document]:
    annotated, length = request.annotated, _LENGTHS[request.text]
    model, regions = annotated.model, annotated.division.of_row
    ranks = np.argsort(np.argsort(model.row_map.distances[rows], kind="stable"))
    positions, firsts = np.unique(model.documents_of(rows), return_index=True)
    groups = np.split(np.column_stack([rows, ranks]), firsts[1:])
    for position, document, own in zip(
        positions.tolist(), model.documents.take(positions), groups, strict=False
    ):
        passages = []
        for row, rank in own.tolist():
            start, stop = model.passages.span(row)
            text, place = document.text[start:stop][:length], Place()
            if length and stop - start > length:
                text = f"{_LAST_WORD.sub('', text)}…"
            if length != 0 and model.unit == "passage":
                place = Place.of(document, model.passages, row, start)
            cell, where = int(model.row_map.cells[row]), place.brief if length else str(place)
            passages.append(_Passage(cell, int(regions[row]), rank, where, text.strip()))
        title = "" if request.text == "none" else one_line(document.title)
        yield _Document(
            title, document.date, document.labels, annotated.tags_of(position), passages
        )


def _regions(
    request: Request, rows: Ints, documents: list[_Document], progress: Progress
) -> list[dict[str, Any]]:
    """One that has nothing on the page has no name. Quotations are of text that is on it."""
    annotated, length = request.annotated, _LENGTHS[request.text]
    places = [
        (number, at) for number, each in enumerate(documents) for at in range(len(each.passages))
    ]
    regions: dict[int, dict[str, Any]] = {}
    for region in annotated.regions:
        progress.check()
        own, quotations = region.rows[np.isin(region.rows, rows)], []
        if length != 0 and len(regions) < _QUOTED_REGIONS:
            for each in typical_quotations(annotated.model, own, region.phrases, reach=length):
                number, at = places[np.searchsorted(rows, each.row)]
                if each.text in documents[number].passages[at].text:
                    quotations.append((number, at, one_line(each.text)))
        name = region.name if len(own) else ""
        regions[region.number] = {"name": name, "noise": region.noise, "quotations": quotations}
    return [regions[number] for number in range(len(regions))]


def _title(request: Request) -> str:
    """A collection is named after its file."""
    return "Document map" if request.text == "none" else request.annotated.collection.name


def _holds(request: Request, rows: Ints) -> str:
    return (
        f"{counted(len(rows), request.annotated.model.unit)}, each with "
        f"{PAGE_TEXTS[request.text]}, and its labels, date and tags"
    )


def _some(values: Iterable[str], count: int = 3, length: int = 45) -> str:
    distinct = list(dict.fromkeys(filter(None, map(one_line, values))))
    shown = [own if len(own) <= length else f"{own[:length]}…" for own in distinct[:count]]
    return "; ".join([*shown, *["…"] * (len(distinct) > count > 1)])


def _resource(name: str) -> str:
    return files("somviewer.resources").joinpath("page", name).read_text("utf-8")
