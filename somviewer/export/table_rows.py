"""A table's header and rows: documents, passages or quotations, with their places on the map."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, groupby

from somviewer.documents import Document
from somviewer.errors import SomviewerError
from somviewer.explore import excerpts
from somviewer.export.request import Request
from somviewer.search.excerpts import Excerpt
from somviewer.som import TrainedMap
from somviewer.util.strings import one_line

_MAP_COLUMNS = ["som_cell", "som_row", "som_column", "som_region", "som_distance"]
_WHERE: dict[str, Callable[[Excerpt], object]] = {
    "page": lambda excerpt: excerpt.place.page or "",
    "heading": lambda excerpt: excerpt.place.heading,
    "time": lambda excerpt: excerpt.place.time,
    "start": lambda excerpt: excerpt.start if excerpt.start >= 0 else "",
    "end": lambda excerpt: excerpt.end if excerpt.start >= 0 else "",
}
_OF_A_PASSAGE = {"text": lambda excerpt: excerpt.text, **_WHERE}
_OF_A_QUOTATION: dict[str, Callable[[Excerpt], object]] = {
    "tag": lambda excerpt: excerpt.tag,
    "quotation": lambda excerpt: excerpt.text,
    "note": lambda excerpt: excerpt.note,
    "before": lambda excerpt: one_line(excerpt.before),
    "after": lambda excerpt: one_line(excerpt.after),
    **_WHERE,
}

_Entry = tuple[Document, int, list[str], int]  # with its key, own cells and item on the map


@dataclass(frozen=True)
class Table:
    header: list[str]
    count: int
    rows: Iterator[list[str]]


def table_for(request: Request) -> Table:
    annotated, positions = request.annotated, request.positions
    model = annotated.model
    if request.rows == "documents":
        chosen = model.documents.take(positions)
        entries = (
            (document, key, [document.text], at)
            for at, key, document in zip(positions, chosen.keys.tolist(), chosen, strict=True)
        )
        return _table(request, ["text"], len(positions), entries, model.document_map)
    if request.rows == "passages":
        rows = request.map_rows
        return _of_excerpts(request, _OF_A_PASSAGE, len(rows), excerpts.passages(model, rows))
    found = list(excerpts.quotations(model, annotated.work, positions, request.tags))
    wanted = set(request.map_rows.tolist())
    found = [each for each in found if each.row < 0 or each.row in wanted]
    if not found:
        tagged = f" tagged {' or '.join(request.tags)}" if request.tags else ""
        raise SomviewerError(f"There is no quotation{tagged} in the selected passages to export.")
    return _of_excerpts(request, _OF_A_QUOTATION, len(found), found)


def _of_excerpts(
    request: Request,
    columns: dict[str, Callable[[Excerpt], object]],
    count: int,
    found: Iterable[Excerpt],
) -> Table:
    documents = request.annotated.documents

    def entries() -> Iterator[_Entry]:
        for position, own in groupby(found, lambda excerpt: excerpt.position):
            document, key = documents.preview(position), int(documents.keys[position])
            for excerpt in own:
                yield document, key, [str(cell(excerpt)) for cell in columns.values()], excerpt.row

    return _table(request, list(columns), count, entries(), request.annotated.passage_map)


def _table(
    request: Request, own: list[str], count: int, entries: Iterator[_Entry], trained: TrainedMap
) -> Table:
    annotated = request.annotated
    work, names, region_of_cell = annotated.work, annotated.names, annotated.model.regions.of_cell
    extras: dict[str, Callable[[Document, int], str]] = {}
    if annotated.collection.files_tell:
        extras["som_source_file"] = lambda document, _: document.file
    if work.tag_names and request.rows == "documents":
        extras["som_tags"] = lambda _, key: "; ".join(work.tags_of(key))
    if work.notes and request.rows == "documents":
        extras["som_note"] = lambda _, key: work.note_on(key)
    cells = annotated.documents.take(request.positions).column("fields")
    fields = list(dict.fromkeys(chain.from_iterable(cells)))
    taken = {"id", "title", *own, *extras, *_MAP_COLUMNS}
    shown = [f"{name} (source)" if name.casefold() in taken else name for name in fields]

    def rows() -> Iterator[list[str]]:
        for document, key, own_cells, item in entries:
            row = [document.id, document.title, *own_cells]
            row += [document.fields.get(name, "") for name in fields]
            row += [extra(document, key) for extra in extras.values()]
            if item >= 0 and (cell := int(trained.cells[item])) >= 0:
                row += map(str, (cell, *divmod(cell, trained.lattice.columns)))
                row += names[region_of_cell[cell]], f"{trained.distances[item]:.4f}"
            else:
                row += [""] * len(_MAP_COLUMNS)
            yield row

    return Table(["id", "title", *own, *shown, *extras, *_MAP_COLUMNS], count, rows())
