"""The user's changes to the regions."""

import random

import numpy as np
import pytest

from somviewer import Atlas, SomviewerError
from tests.samples import books, read_table, themed_documents


def groups(atlas):
    return {frozenset(region.rows.tolist()) for region in atlas.regions if region.size}


def without(before, rows):
    return {own - rows for own in before} - {frozenset()}


@pytest.mark.parametrize("seed", range(6))
def test_each_edit_changes_just_what_it_names(seed, tmp_path):
    atlas, rng = Atlas.build(books() if seed % 3 == 2 else themed_documents()), random.Random(seed)
    passages, states = atlas.model.passages, []
    for step in range(12):
        before, work = groups(atlas), atlas.work
        one, other = rng.sample([own for own in atlas.regions if own.size], 2)
        mine, theirs = frozenset(one.rows.tolist()), frozenset(other.rows.tolist())
        cells = rng.sample(np.flatnonzero(atlas.passage_map.counts).tolist(), 3)
        match rng.choice(
            ["merge", "split", "cells", "documents", "rename"] if len(before) > 2 else ["cells"]
        ):
            case "merge":
                atlas.merge_regions(one.number, other.number)
                assert groups(atlas) == before - {mine, theirs} | {mine | theirs}
            case "split" if len(set(atlas.passage_map.cells[one.rows])) > 1:
                atlas.split_region(one.number)
                first, second = groups(atlas) - before
                assert first | second == mine and before - groups(atlas) == {mine}
            case "cells":
                rows = frozenset(atlas.passage_map.members(*cells).tolist())
                atlas.move(cells=cells, to=f"new {step}")
                assert groups(atlas) == without(before, rows) | {rows}
                assert {atlas.region_of(cell) for cell in cells} == {f"new {step}"}
            case "documents":
                chosen = np.array(rng.sample(range(len(atlas.documents)), 1))
                rows = frozenset(passages.rows_of(chosen).tolist()) & frozenset().union(*before)
                atlas.move(chosen, to=one.number)
                assert groups(atlas) == without(before, rows | mine) | {rows | mine}
                if len(groups(atlas)) < 2:
                    atlas.undo()
            case "rename":
                cells = atlas.division.of_cell
                atlas.rename_region(one.number, f"name {step}")
                assert groups(atlas) == before and atlas.names[one.number] == f"name {step}"
                assert (atlas.division.of_cell == cells).all()
        if atlas.work != work:
            states.append(before)
    atlas.save(tmp_path / "m.somv")
    assert groups(Atlas.open(tmp_path / "m.somv")) == groups(atlas)
    for before in reversed(states):
        atlas.undo()
        assert groups(atlas) == before


def test_edits_outlast_training_adding_and_the_slider(tmp_path):
    atlas = Atlas.build(themed_documents(), regions=4)
    number = {atlas.documents[r.typical[0]].labels[0]: r.number for r in atlas.regions}
    atlas.rename_region(number["music"], "Arts")
    atlas.colour_region(number["music"], "pink")
    atlas.set_aside(number["space"])
    atlas.merge_regions(number["music"], number["cooking"])
    atlas.move([1], to=atlas.names.index("Arts"))  # a text on sailing
    wanted = {1, *atlas.find(where={"Label": ["music", "cooking"]}).tolist()}
    finer = atlas.retrain(regions=None)
    finer.set_regions(20)
    for later in (atlas, atlas.retrain(seed=3, size="9x7"), finer):
        (arts,) = (region for region in later.regions if region.name == "Arts")
        assert (set(arts.positions.tolist()), arts.colour) == (wanted, "pink")
        assert later.themes().total == 120 and later.themes().set_aside == 40
    grown = atlas.add(themed_documents(100, seed=2))
    for later in (grown, grown.retrain()):
        later.export(tmp_path / "t.csv")
        rows = read_table(tmp_path / "t.csv")
        assert rows[1]["som_region"] == "Arts"
        assert {row["som_region"] for row in rows if row["label"] == "music"} == {"Arts"}
    atlas.reset_regions()
    assert len(atlas.regions) == 4 and not atlas.work.region_edits


def test_mistakes_are_told(atlas):
    for mistake, message in [
        (lambda: atlas.merge_regions(0), "two regions or more"),
        (lambda: atlas.split_region(99), "numbered from 0"),
        (lambda: atlas.move([], to=0), "none can be moved"),
        (lambda: atlas.colour_region(0, "mauve"), "colour"),
        (lambda: atlas.set_regions(5000), "regions"),
    ]:
        with pytest.raises(SomviewerError, match=message):
            mistake()
    assert not atlas.project.history.done
