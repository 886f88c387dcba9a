"""Where the user's tags lie on a map: as a field, as rows, as themes and as a layer."""

from collections.abc import Sequence

import numpy as np

from somviewer.explore import excerpts, layers
from somviewer.explore.field import Field
from somviewer.explore.fields import TAG
from somviewer.explore.themes import Theme
from somviewer.model.model import Model
from somviewer.util.arrays import Ints, ascending
from somviewer.work.tags import COLOURS, colours
from somviewer.work.work import Work


def field(model: Model, work: Work, copies: bool = False) -> Field:
    groups = {tag: model.originals_of(work.bearers_of(tag)) for tag in work.tag_names}
    own = Field(TAG, "categories", len(model.documents), groups)
    return own.with_twins(model.index.copies) if copies else own


def rows(model: Model, work: Work, tags: Sequence[str]) -> Ints:
    """All of a tagged document, and where the quotations stand."""
    whole = model.originals_of(key for tag in tags for key in work.facts("tags", tag))
    quoted = (
        np.arange(found.row, model.passages.row_at(found.position, found.end - 1) + 1)
        for found in excerpts.all_quotations(model, work, tags)
        if found.start >= 0
    )
    return ascending(model.passages.rows_of(whole), *quoted)


def themes(model: Model, work: Work) -> list[Theme]:
    hues, found = colours(work), []
    for tag, holders in field(model, work).groups.items():
        own = rows(model, work, [tag])
        placed = own[model.row_map.cells[own] >= 0]
        found.append(Theme(tag, placed, COLOURS[hues[tag]], holders=holders))
    return found


def layer(model: Model, work: Work) -> layers.Layer:
    groups = {tag: rows(model, work, [tag]) for tag in work.tag_names}
    return layers.of_groups(model.row_map, groups, colours(work))
