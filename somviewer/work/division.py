"""The regions as the user sees them: those of the chosen level, with the edited ones on top."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from somviewer.model.model import Model
from somviewer.model.regions import filled
from somviewer.som import Lattice
from somviewer.util.arrays import Ints, ascending, members_of, ranges, sizes_of, tally
from somviewer.work.work import JOINER, RegionEdit, Work

_END = 2**31 - 1  # of a whole document, however it is edited
_COVERED = 0.8  # a region with so much in edited ones leaves the rest to its neighbours


@dataclass(frozen=True, eq=False)
class Division:
    of_cell: Ints
    of_row: Ints  # mostly its cell's, but an edited region keeps its rows wherever they lie
    edits: list[list[RegionEdit]]  # by region; two programs may have edited the same one
    members: list[Ints]  # by region: the rows that count
    lost: list[str]  # the names whose documents are gone
    lattice: Lattice

    def __len__(self) -> int:
        return len(self.edits)

    @cached_property
    def names(self) -> dict[int, str]:
        """Those that the user gave."""
        given = (dict.fromkeys(edit.name for edit in own if edit.name) for own in self.edits)
        return {region: JOINER.join(names) for region, names in enumerate(given) if names}

    @cached_property
    def borders(self) -> tuple[Ints, ...]:
        """The cells, and their sides, that face a region with a higher number."""
        others = self.lattice.neighbours
        return np.nonzero((others >= 0) & (self.of_cell[others] > self.of_cell[:, None]))

    def colour(self, region: int) -> str:
        return max((edit.colour for edit in self.edits[region]), default="")

    def is_noise(self, region: int) -> bool:
        return any(edit.noise for edit in self.edits[region])

    def cells(self, *regions: int) -> Ints:
        return np.flatnonzero(np.isin(self.of_cell, regions))


def edits_key(finer: bool) -> str:
    return "selection" if finer else "whole"


def count_key(model: Model, finer: bool) -> str:
    """Training for another number of regions starts afresh."""
    return f"{edits_key(finer)} {model.settings.regions or 'auto'}"


def level(model: Model, work: Work, finer: bool) -> int:
    """How many regions there are before any edit."""
    chosen = work.facts("region_counts", count_key(model, finer))
    count = max(chosen, default=len(model.regions.descriptions))
    return int(np.clip(count, 1, model.most_regions))


def division_of(model: Model, work: Work, finer: bool) -> Division:
    count, edits = level(model, work, finer), work.facts("region_edits", edits_key(finer))
    return model.remembered(
        (count, edits, finer), lambda: _divided(model, count, sorted(edits), finer)
    )


def spans_of(model: Model, rows: Ints) -> bytes:
    """With their copies', which may outlast them."""
    passages, copies = model.passages, model.index.copies
    if copies:
        rows = np.flatnonzero(copies.followed(sizes_of(rows, len(passages)), passages))
    documents = model.documents_of(rows)
    is_cut = passages.are_cut(documents)
    starts, stops = passages.starts[rows] * is_cut, np.where(is_cut, passages.stops[rows], _END)
    return np.column_stack([model.documents.keys[documents], starts, stops]).astype("<i8").tobytes()


def rows_of(model: Model, edit: RegionEdit) -> Ints:
    """Those whose middle lies in one of its spans."""
    keys, starts, stops = _spans(edit).T
    documents, passages = model.documents.find(keys), model.passages
    documents, starts, stops = (each[documents >= 0] for each in (documents, starts, stops))
    firsts, lasts = (passages.rows_at(documents, at.clip(0, _END)) for at in (starts, stops))
    rows, sizes = ranges(firsts, lasts + 1), lasts + 1 - firsts
    middles = (passages.starts[rows] + passages.stops[rows]) // 2
    rows = rows[(starts.repeat(sizes) <= middles) & (middles < stops.repeat(sizes))]
    return model.index.copies.original_rows(rows[model.row_map.cells[rows] >= 0], passages)


def _spans(edit: RegionEdit) -> Ints:
    spans = np.frombuffer(edit.spans, "<i8", len(edit.spans) // 24 * 3).reshape(-1, 3)
    return spans[spans[:, 1] <= spans[:, 2]]


def _divided(model: Model, count: int, edits: list[RegionEdit], finer: bool) -> Division:
    trained, automatic = model.row_map, model.regions_at(count)
    count = int(automatic.max()) + 1
    pinned, kept, lost = _pinned(model, edits, finer)
    of_cell = _claimed(model, automatic, pinned, kept) if kept else automatic
    own_edits = [*([] for _ in range(count)), *kept]
    # Only the user sets a document aside.
    is_noise = np.array([any(edit.noise for edit in own) for own in own_edits])
    unpinned = np.append(np.where(is_noise[of_cell], automatic, of_cell), -1)[trained.cells]
    of_row = np.where(pinned >= 0, count + pinned, unpinned)
    of_row = model.index.copies.followed(of_row, model.passages) if kept else of_row
    if kept:
        # An edited region takes the number of the one that it came from.
        placed = np.flatnonzero(of_row >= 0)
        shape = len(own_edits), count
        homes = tally(of_row[placed], automatic[trained.cells[placed]], shape).argmax(1)
        homes[:count] = np.arange(count)
        used = ascending(of_cell, of_row[placed])
        used = used[np.argsort(homes[used], kind="stable")]
        numbers = np.full(len(own_edits) + 1, -1)
        numbers[used] = np.arange(len(used))
        of_cell, own_edits = numbers[of_cell], [own_edits[at] for at in used]
        of_row = numbers[of_row]
    members = members_of(np.where(trained.counted_cells >= 0, of_row, -1), len(own_edits))
    return Division(of_cell, of_row, own_edits, members, lost, trained.lattice)


def _pinned(
    model: Model, edits: list[RegionEdit], finer: bool
) -> tuple[Ints, list[list[RegionEdit]], list[str]]:
    """Each row's place among the edits that apply, those, and the names of the others."""
    pinned = np.full(len(model.row_map.cells), -1)
    same_rows, kept, lost = defaultdict(list), list[list[RegionEdit]](), []
    for edit in sorted(edits, key=lambda edit: -len(edit.spans)):
        same_rows[edit.spans].append(edit)
    for own in same_rows.values():
        rows = rows_of(model, own[0])
        if len(rows) > (len(_spans(own[0])) / 2 if finer else 0):  # or it is another selection's
            pinned[rows] = len(kept)
            kept.append(own)
        elif not finer:
            lost += [edit.name for edit in own if edit.name]
    return pinned, kept, lost


def _claimed(model: Model, automatic: Ints, pinned: Ints, kept: list[list[RegionEdit]]) -> Ints:
    """Each cell's region, with the edited ones numbered after the automatic ones."""
    trained, cells, count = model.row_map, model.trained_cells, int(automatic.max()) + 1
    cells = np.where(pinned >= 0, trained.counted_cells, cells)
    rows = np.flatnonzero((pinned >= 0) & (cells >= 0))
    votes = tally(cells[rows], pinned[rows], (trained.lattice.cells, len(kept)))
    held, sizes = (sizes_of(own, trained.lattice.cells) for own in (cells[rows], cells))
    # Rows that came after the edits have no say.
    known = max(edit.known for own in kept for edit in own) / max(1, sizes.sum())
    sizes = sizes * np.clip(known, 0, 1)
    of_cell = np.where(2 * held > sizes, count + votes.argmax(1), automatic)
    for own in members_of(automatic, count):
        used = own[sizes[own] > 0]
        winners = ascending(of_cell[used])
        if len(winners) == 1:
            of_cell[own] = winners[0]
        elif len(winners):
            is_covered = held[own].sum() > _COVERED * sizes[own].sum()
            of_cell[own[(of_cell[own] < count) & (is_covered | (sizes[own] == 0))]] = -1
    return filled(trained, of_cell)
