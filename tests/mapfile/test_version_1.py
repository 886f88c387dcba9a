"""Maps saved by the release that wrote format 1. `scripts/pin-format.py` made the archive."""

import json
import zipfile
from dataclasses import replace
from pathlib import Path

import pytest

from somviewer import Atlas, SomviewerError
from tests.samples import read_table, themed_documents, write_folder

HERE = Path(__file__).parent

with zipfile.ZipFile(HERE / "version-1.zip") as archive:
    KINDS = sorted({Path(name).stem for name in archive.namelist()})


@pytest.fixture
def pinned(tmp_path):
    with zipfile.ZipFile(HERE / "version-1.zip") as archive:
        archive.extractall(tmp_path)
    return tmp_path


def check(path):
    atlas, then = Atlas.open(path), json.loads(path.with_suffix(".json").read_text())
    atlas.export(path.with_name("now.csv"))
    now, before = read_table(path.with_name("now.csv")), read_table(path.with_suffix(".csv"))
    assert [{name: row[name] for name in before[0]} for row in now] == before
    assert {key: atlas.info()[key] for key in then["info"]} == then["info"]
    if path.stem != "semantic":  # whose queries need the sentence model
        hits = [hit.id for hit in atlas.query("violin and anchor", 8)]
        assert hits[0] == then["hits"][0]
        assert len(set(hits) & set(then["hits"])) >= len(then["hits"]) - 1
    return atlas


@pytest.mark.parametrize("kind", KINDS)
def test_it_opens_whole_unchanged_and_the_first_write_upgrades_it(pinned, kind):
    path = pinned / f"{kind}.somv"
    before = path.read_bytes()
    atlas = check(path)
    atlas.save(path)
    assert path.read_bytes() == before
    atlas.save_search("mine", "tide")
    atlas.save(path)
    assert int.from_bytes(path.read_bytes()[60:64]) == 2
    assert check(path).work == atlas.work


def test_two_programs_that_opened_it_both_keep_their_work(pinned):
    first, second = (Atlas.open(pinned / "batch.somv") for _ in range(2))
    first.add(["A comet"]).save(pinned / "batch.somv")
    second.tag([7], "second")
    second.save(pinned / "batch.somv")
    both = Atlas.open(pinned / "batch.somv")
    assert both.documents[-1].text == "A comet"
    assert both.find(where={"Tag": "second"}).tolist() == [7]


def test_adding_its_sources_once_makes_it_refreshable(pinned):
    atlas = Atlas.open(pinned / "folder.somv")
    with pytest.raises(SomviewerError, match="Add its files or folders once"):
        atlas.refresh()
    documents = themed_documents(12)
    documents[8] = replace(documents[8], text="Edited since: flour and a comet.")
    linked = atlas.add(folder := write_folder(pinned / "notes", documents))
    assert (len(linked.documents), linked.outcome.updated) == (len(atlas.documents), 1)
    (folder / linked.documents[2].id).rename(folder / "music" / "moved.txt")
    moved = linked.refresh()
    assert (moved.documents[2].id, moved.work.note_on(moved.keys(2)[0])) == (
        "music/moved.txt",
        "A note",
    )


def test_its_columns_can_take_other_roles(pinned):
    atlas = Atlas.open(pinned / "batch.somv").refresh(title_column="label")
    assert (atlas.documents[2].title, atlas.documents[2].fields["title"]) == ("space", "Note 2")
    assert atlas.work.note_on(atlas.keys(2)[0]) == "A note"


def test_the_first_map_that_was_pinned():
    atlas = Atlas.open(HERE / "version-1.somv")
    assert [atlas.info()[key] for key in ("documents", "rows", "columns", "added")] == [41, 3, 4, 1]
    assert (atlas.work.tags_of(atlas.keys(1)[0]), atlas.work.note_on(atlas.keys(2)[0])) == (
        ["kept"],
        "A note",
    )
    assert atlas.names[0] == "My region" and atlas.documents[3].date == "2020-03"
    for position in (0, 40):
        assert atlas.query(atlas.documents[position].content)[0].position == position
    assert len(atlas.add(["A comet"]).documents) == 42


@pytest.mark.parametrize("language", ["chinese", "french", "korean", "polish", "turkish"])
def test_other_languages_are_read_as_they_were(tmp_path, language):
    with zipfile.ZipFile(HERE / "version-1-languages.zip") as archive:
        path = archive.extract(f"{language}.somv", tmp_path)
        then = json.loads(archive.read(f"{language}.json"))
    upgraded = Atlas.open(path)
    upgraded.save(tmp_path / "again.somv")
    for atlas in (upgraded, Atlas.open(tmp_path / "again.somv")):
        for query, words in then.items():
            assert {hit.id: sorted(hit.words) for hit in atlas.query(query, 1)} == words
