"""A table's header and rows: documents, passages or quotations, with their places on the map."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, groupby

import numpy as np

from somviewer.documents import Document
from somviewer.errors import SomviewerError
from somviewer.explore import excerpts
from somviewer.explore.fields import spells_date
from somviewer.export.request import Request
from somviewer.search.excerpts import Excerpt
from somviewer.som import TrainedMap
from somviewer.util.arrays import Ints
from somviewer.util.strings import one_line

_MAP_COLUMNS = ["som_cell", "som_row", "som_column", "som_region", "som_distance", "som_copy_of"]
# What a file may say of itself: its cell, and whether one of the source's cells has it already.
_METADATA: dict[str, tuple[Callable[[Document, int], str], Callable[[Document, str], bool]]] = {
    "label": (lambda d, _: "; ".join(d.labels), lambda d, cell: all(n in cell for n in d.labels)),
    "date": (
        lambda d, _: d.date,
        lambda d, cell: len(cell) >= min(6, len(d.date)) and spells_date(cell, d.date),
    ),
    "link": (lambda d, _: d.link, lambda d, cell: len(cell) > 6 and cell.split(";")[0] in d.link),
}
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

_Entry = tuple[Document, int, list[str], int]  # with its position, own cells and item on the map

Cell = str | int | float


@dataclass(frozen=True)
class Table:
    header: list[str]
    count: int
    rows: Iterator[Sequence[Cell]]
    shares: Collection[int] = ()  # the columns that hold them


def table_for(request: Request) -> Table:
    annotated, positions = request.annotated, request.positions
    model = annotated.model
    if request.rows == "regions":
        return _of_themes(request)
    if request.by or request.themes != "regions":
        raise SomviewerError("--by and --themes are for a report, or a table with --rows regions.")
    if request.rows == "documents":
        entries = (
            (document, at, [document.text], at)
            for at, document in zip(
                positions.tolist(), model.documents.take(positions), strict=True
            )
        )
        of_row = annotated.division.of_row
        main = model.main_rows(of_row)
        trained = replace(model.document_map, cells=model.row_map.cells[main])
        return _table(request, ["text"], len(positions), entries, trained, of_row[main])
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


def _of_themes(request: Request) -> Table:
    table, model = request.theme_table(), request.annotated.model
    columns: list[tuple[str, Iterable[Cell]]] = [
        (request.themes.removesuffix("s"), table.names),
        ("documents", table.counts.tolist()),
        ("share", table.shares.round(4).tolist()),
    ]
    if model.unit == "passage":
        rows = request.map_rows
        columns.append(("passages", [int(np.isin(t.rows, rows).sum()) for t in table.themes]))
    columns += ((f"mean {name}", own.round(4).tolist()) for name, own in table.means.items())
    shares = [2]
    if crosstab := table.crosstab:
        names = [f"{crosstab.field.name}={group}" for group in crosstab.groups]
        marks = np.array(["", "more", "less"])[crosstab.leanings]
        columns += zip(names, crosstab.counts.T.tolist(), strict=True)
        shares += range(len(columns), len(columns) + len(names))
        for kind, values in (("share", crosstab.shares.round(4)), ("beyond chance", marks)):
            columns += zip((f"{n} {kind}" for n in names), values.T.tolist(), strict=True)
    if request.themes == "regions":
        columns.append(("phrases", ["; ".join(theme.phrases) for theme in table.themes]))
    header, cells = zip(*columns, strict=True)
    rows_of_cells = (list(map(_blank_if_nan, row)) for row in zip(*cells, strict=True))
    return Table(list(header), len(table.themes), rows_of_cells, shares)


def _blank_if_nan(cell: Cell) -> Cell:
    return "" if isinstance(cell, float) and np.isnan(cell) else cell


def _of_excerpts(
    request: Request,
    columns: dict[str, Callable[[Excerpt], object]],
    count: int,
    found: Iterable[Excerpt],
) -> Table:
    annotated = request.annotated

    def entries() -> Iterator[_Entry]:
        for position, own in groupby(found, lambda excerpt: excerpt.position):
            document = annotated.documents.preview(position)
            for excerpt in own:
                cells = [str(cell(excerpt)) for cell in columns.values()]
                yield document, position, cells, excerpt.row

    return _table(
        request, list(columns), count, entries(), annotated.passage_map, annotated.division.of_row
    )


def _table(
    request: Request,
    own: list[str],
    count: int,
    entries: Iterator[_Entry],
    trained: TrainedMap,
    regions: Ints,
) -> Table:
    annotated, of_documents = request.annotated, request.rows == "documents"
    work, documents = annotated.work, annotated.documents
    names = [region.title for region in annotated.numbered_regions]
    cells = documents.take(request.positions).column("fields")
    fields = list(dict.fromkeys(chain.from_iterable(cells)))
    extras: dict[str, Callable[[Document, int], str]] = {
        f"som_{name}" if name in map(str.casefold, fields) else name: cell
        for name, (cell, stands_in) in _METADATA.items()
        if any(
            cell(each, 0) and not any(stands_in(each, field) for field in each.fields.values())
            for each in annotated.collection.sample
        )
    }
    if annotated.model.index.language_field:
        extras["som_language"] = lambda _, at: annotated.model.index.language_of(at)
    if annotated.collection.files_tell:
        extras["som_source_file"] = lambda document, _: document.file
    if work.tag_names and of_documents:
        extras["som_tags"] = lambda _, at: "; ".join(annotated.tags_of(at))
    if work.notes and of_documents:
        extras["som_note"] = lambda _, at: work.note_on(int(documents.keys[at]))
    copies = annotated.model.index.copies
    originals = documents.take(copies.originals).column("id")
    copy_of = dict(zip(copies.copies.tolist(), originals, strict=True))
    taken = {"id", "title", *own, *extras, *_MAP_COLUMNS}
    shown = [f"{name} (source)" if name.casefold() in taken else name for name in fields]

    def rows() -> Iterator[list[str]]:
        for document, position, own_cells, item in entries:
            row = [document.id, document.title, *own_cells]
            row += [document.fields.get(name, "") for name in fields]
            row += [extra(document, position) for extra in extras.values()]
            if item >= 0 and (cell := int(trained.cells[item])) >= 0:
                row += map(str, (cell, *divmod(cell, trained.lattice.columns)))
                row += names[regions[item]], f"{trained.distances[item]:.4f}"
            else:
                row += [""] * (len(_MAP_COLUMNS) - 1)
            yield [*row, copy_of.get(position, "")]

    return Table(["id", "title", *own, *shown, *extras, *_MAP_COLUMNS], count, rows())
