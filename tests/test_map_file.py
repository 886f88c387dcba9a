import contextlib
import sqlite3
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from somviewer import Atlas, Progress, SomviewerError, packing, store
from somviewer.cli import main
from tests.samples import themed_documents, write_folder


@pytest.fixture(scope="module")
def saved(atlas, tmp_path_factory):
    path = tmp_path_factory.mktemp("saved") / "map.somv"
    atlas.save(path)
    return path.read_bytes()


def run_sql(path, statement):
    with contextlib.closing(sqlite3.connect(path)) as database:
        database.executescript(statement)


@pytest.mark.parametrize(
    "options", [{}, {"algorithm": "zipf"}, {"features": "categories", "size": "3x7"}]
)
def test_a_map_reopens_whole(tmp_path, options):
    built = Atlas.build(themed_documents(), **options)
    built.save(tmp_path / "a.somv")
    opened = Atlas.open((tmp_path / "a.somv").rename(tmp_path / "moved #1?.somv"))
    assert (opened.info(), opened.settings, opened.words) == (
        built.info(),
        built.settings,
        built.words,
    )
    assert list(opened.documents) == built.documents
    assert opened.word_map.curve == built.word_map.curve
    assert opened.query("anchor and violin") == built.query("anchor and violin")


def test_a_version_1_file_opens_whole():
    atlas = Atlas.open(Path(__file__).with_name("mapfile") / "version-1.somv")
    assert [atlas.info()[key] for key in ("documents", "rows", "columns", "added")] == [41, 3, 4, 1]
    assert atlas.annotations.tags == {"kept": {"d1"}} and atlas.annotations.notes == {
        "d2": "A note"
    }
    assert atlas.view.names[0] == "My region" and atlas.documents[3].date == "2020-03"
    for position in (0, 40):
        assert atlas.query(atlas.documents[position].content)[0].position == position
    assert {hit.document.labels for hit in atlas.query("violin choir", 5)} == {("music",)}
    assert len(atlas.add(["A comet"]).documents) == 42


def test_a_large_map_is_read_as_it_is_needed(tmp_path, atlas, saved, monkeypatch):
    monkeypatch.setattr(store.reading, "_READ_AT_ONCE", 0)
    (path := tmp_path / "map.somv").write_bytes(saved)
    opened = Atlas.open(path)
    assert isinstance(opened.documents, store.reading.StoredDocuments)
    assert (opened.documents[-1], opened.documents[3:90:7]) == (
        atlas.documents[-1],
        atlas.documents[3:90:7],
    )
    opened.tag([1], "kept")
    opened.save(path)
    assert opened.query("anchor") == Atlas.open(path).query("anchor") == atlas.query("anchor")


def test_a_kill_while_saving_leaves_the_earlier_file(tmp_path, saved):
    (path := tmp_path / "map.somv").write_bytes(saved)
    script = (
        "import os, sys, somviewer\n"
        "class Dying(somviewer.Progress):\n"
        "    def changed(self): self.done > 5 and os._exit(9)\n"
        "somviewer.Atlas.build(['one text', 'other words']).save(sys.argv[1], Dying())"
    )
    assert subprocess.run([sys.executable, "-c", script, path], check=False).returncode == 9
    assert path.read_bytes() == saved


def test_a_full_disk_leaves_the_earlier_file(tmp_path, atlas, saved, monkeypatch):
    (path := tmp_path / "map.somv").write_bytes(saved)
    schema = store.writing.SCHEMA + "PRAGMA max_page_count = 12;"
    monkeypatch.setattr(store.writing, "SCHEMA", schema)
    with pytest.raises(SomviewerError, match="disk is full"):
        atlas.save(path)
    assert path.read_bytes() == saved and list(tmp_path.iterdir()) == [path]


def test_another_file_is_never_replaced(tmp_path, atlas):
    (path := tmp_path / "mine.csv").write_text("id,text\n")
    for write in (atlas.save, atlas.export):
        with pytest.raises(SomviewerError, match="exists and"):
            write(path)
    assert path.read_text() == "id,text\n"


def test_files_that_cannot_be_opened_say_why(tmp_path, saved):
    (tmp_path / "cut").write_bytes(saved[: len(saved) // 2])
    (tmp_path / "newer").write_bytes(saved)
    run_sql(tmp_path / "newer", "PRAGMA user_version = 99")
    run_sql(tmp_path / "foreign", "CREATE TABLE t (x)")
    reasons = {
        "cut": "damaged",
        "newer": "newer somviewer",
        "foreign": "not a somviewer",
        "gone": "Cannot open",
    }
    for name, reason in reasons.items():
        with pytest.raises(SomviewerError, match=reason):
            Atlas.open(tmp_path / name)


@pytest.mark.parametrize(
    "name", ["counts.terms", "document_map.cells", "word_map.terms", "regions.of_cell"]
)
@pytest.mark.parametrize(
    "spoil", [lambda a: a + 10**6, lambda a: a[1:], lambda a: a.astype(np.float32)]
)
def test_arrays_that_do_not_fit_are_refused(tmp_path, atlas, name, spoil):
    contents = packing.pack(atlas.model)
    contents.arrays[name] = spoil(contents.arrays[name])
    store.write(tmp_path / "map.somv", contents, Progress())
    with pytest.raises(SomviewerError, match="damaged"):
        Atlas.open(tmp_path / "map.somv")


@given(seed=st.integers(0, 10**6), flips=st.integers(1, 40))
def test_a_damaged_file_works_or_gives_a_plain_error(tmp_path_factory, saved, seed, flips):
    rng, damaged = np.random.default_rng(seed), np.frombuffer(saved, np.uint8).copy()
    damaged[rng.choice(np.flatnonzero(damaged), flips)] = rng.integers(0, 256, flips)
    (path := tmp_path_factory.getbasetemp() / "damaged.somv").write_bytes(damaged.tobytes())
    try:
        atlas = Atlas.open(path)
    except SomviewerError as error:
        assert str(path) in str(error)
    else:
        assert atlas.info()["documents"] == 160 and len(atlas.query("anchor tide violin")) == 10


@pytest.mark.parametrize("force", [[], ["--force"]])
@pytest.mark.parametrize("trouble", ["damaged", "newer somviewer"])
def test_build_never_replaces_a_map_that_it_cannot_open(tmp_path, saved, capsys, trouble, force):
    path = tmp_path / "map.somv"
    path.write_bytes(saved[: len(saved) // 2] if trouble == "damaged" else saved)
    if trouble != "damaged":
        run_sql(path, "PRAGMA user_version = 99")
    before, notes = path.read_bytes(), write_folder(tmp_path / "notes", themed_documents(2))
    assert main(["build", str(notes), "-o", str(path), *force]) == 1
    assert trouble in capsys.readouterr().err and path.read_bytes() == before
