"""The user's names for regions. Each belongs to some rows, and goes where those go."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from somviewer.errors import SomviewerError
from somviewer.model.index import Index
from somviewer.model.model import Model
from somviewer.util.arrays import Floats, Ints, every_nth, sizes_of
from somviewer.util.strings import one_line, storable
from somviewer.work.work import JOINER, RegionEdit, Work

_MOST_ANCHORS = 5000  # rows of a region
_MOST_GROWTH = 2.5  # a region with a far larger share of the map is about something else too


class Names(NamedTuple):
    by_region: dict[int, str]
    lost: list[str]  # whose rows have scattered or gone


def names_on(model: Model, work: Work, finer: bool) -> Names:
    found, lost = defaultdict(list), []
    edits = _edits(work, finer)
    shares = _shares(model) if edits else np.zeros(0)
    for edit in edits:
        region = _home(model, edit)
        if region is not None and shares[region] <= _MOST_GROWTH * edit.share:
            found[region].append(edit.name)
        else:
            lost.append(edit.name)
    by_region = {region: JOINER.join(dict.fromkeys(names)) for region, names in found.items()}
    return Names(by_region, [] if finer else lost)


def renamed(model: Model, work: Work, finer: bool, region: int, name: str) -> Work:
    """An empty name brings back the automatic one."""
    count = len(model.regions.candidates)
    if region not in range(count):
        raise SomviewerError(f"Regions are numbered from 0 to {count - 1}, not {region}.")
    earlier = [edit for edit in _edits(work, finer) if _home(model, edit) == region]
    if not (name := one_line(storable(name))):
        return work.changed("region_edits", "name", gone=earlier)
    rows = np.flatnonzero(_regions_of(model, model.row_map.cells) == region)
    if not len(rows):
        raise SomviewerError(
            "This region holds no documents, so a name would have nothing to follow."
        )
    edit = RegionEdit(name, finer, float(_shares(model)[region]), _anchors(model.index, rows))
    return work.changed("region_edits", "name", earlier, [edit])


def named_rows(index: Index, work: Work, finer: bool) -> list[Ints]:
    """For each name that still has most of its rows."""
    found = ((_rows(index, edit), edit) for edit in _edits(work, finer))
    return [rows for rows, edit in found if 2 * len(rows) > len(_pairs(edit))]


def of_a_part(model: Model, work: Work) -> Work:
    """With only the names that this map shows, as its own."""
    own = work.changed("region_edits", "name", gone=work.facts("region_edits", "name"))
    for edit in _edits(work, False):
        region = _home(model, edit._replace(finer=True))
        if region is not None:
            size = model.row_map.counts[model.regions.of_cell == region].sum()
            if size <= _MOST_GROWTH * len(_pairs(edit)):
                own = renamed(model, own, False, region, edit.name)
    return own


def _edits(work: Work, finer: bool) -> list[RegionEdit]:
    edits: Iterable[RegionEdit] = work.facts("region_edits", "name")
    return sorted(edit for edit in edits if edit.finer == finer)


def _anchors(index: Index, rows: Ints) -> bytes:
    rows, passages = rows[every_nth(len(rows), _MOST_ANCHORS)], index.rows.passages
    keys = index.collection.documents.keys[passages.documents[rows]]
    middles = (passages.starts[rows] + passages.stops[rows]) // 2
    return np.column_stack([keys, middles]).astype("<i8").tobytes()


def _pairs(edit: RegionEdit) -> Ints:
    return np.frombuffer(edit.anchors, "<i8").reshape(-1, 2)


def _rows(index: Index, edit: RegionEdit) -> Ints:
    keys, places = _pairs(edit).T
    documents = index.collection.documents.find(keys)
    return index.rows.passages.rows_at(documents[documents >= 0], places[documents >= 0])


def _home(model: Model, edit: RegionEdit) -> int | None:
    """The region that holds most of the edit's rows. A selection must hold most of them itself."""
    regions = _regions_of(model, model.row_map.cells[_rows(model.index, edit)])
    sizes = sizes_of(regions, len(model.regions.candidates))
    total = len(_pairs(edit)) if edit.finer else sizes.sum()
    return int(sizes.argmax()) if 2 * sizes.max() > total else None


def _regions_of(model: Model, cells: Ints) -> Ints:
    return np.append(model.regions.of_cell, -1)[cells]


def _shares(model: Model) -> Floats:
    """Of the rows that the map was trained on, so that adding documents unseats no name."""
    trained = model.row_map
    counts = trained.counts - sizes_of(
        trained.cells[model.passages.rows_of(model.added)], trained.lattice.cells
    )
    sizes = np.bincount(model.regions.of_cell, counts)
    return sizes / max(1, sizes.sum())
