import contextlib
import shutil
import sqlite3
import subprocess
import sys
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from somviewer import Atlas, Document, SomviewerError
from somviewer.cli import main
from somviewer.mapfile import locking, opening, saving, unpacking
from somviewer.project.project import Project
from somviewer.search import panel
from somviewer.store.arrays import StoredArray
from somviewer.work import feedback
from tests.samples import themed_documents, write_folder


@pytest.fixture(scope="module")
def saved(model, tmp_path_factory):
    path = tmp_path_factory.mktemp("saved") / "map.somv"
    Atlas(Project(model)).save(path)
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
    name = "moved #1%20.somv" if sys.platform == "win32" else "moved #1?.somv"
    opened = Atlas.open((tmp_path / "a.somv").rename(tmp_path / name))
    assert (opened.info(), opened.settings, opened.words) == (
        built.info(),
        built.settings,
        built.words,
    )
    assert list(opened.documents) == built.documents
    assert opened.word_map.curve == built.word_map.curve
    assert opened.query("anchor and violin") == built.query("anchor and violin")


@pytest.fixture
def large(monkeypatch):
    """Every map counts as one that is too large to copy or to read at once."""
    monkeypatch.setattr(opening, "COPIED_UP_TO", 0)
    monkeypatch.setattr(unpacking, "READ_AT_ONCE", 0)


def test_a_query_reads_only_part_of_a_large_map(tmp_path, large, monkeypatch):
    monkeypatch.setattr(panel, "_CLOSE_LOOK", 200)
    monkeypatch.setattr(panel, "_CLOSE_BY_WORDS", 20)
    built = Atlas.build(themed_documents(3000), epochs=2)
    built.save(path := tmp_path / "map.somv")
    read, count = [], StoredArray._read
    monkeypatch.setattr(
        StoredArray, "_read", lambda self, pieces: read.extend(pieces) or count(self, pieces)
    )
    opened = Atlas.open(path)
    assert opened.query("anchor and tide") == built.query("anchor and tide")
    with contextlib.closing(sqlite3.connect(path)) as database:
        assert len(read) < database.execute("SELECT count(*) FROM pieces").fetchone()[0] / 2
    assert (opened.documents[-1], opened.documents[3:90:7]) == (
        built.documents[-1],
        built.documents[3:90:7],
    )
    assert np.array_equal(opened.find("tide"), built.find("tide"))
    assert opened.keywords([1]) == built.keywords([1])
    assert opened.remove([0]).add(["A comet"]).query("comet") == built.remove([0]).add(
        ["A comet"]
    ).query("comet")


@pytest.mark.parametrize("platform", sorted({sys.platform, "win32"}))
def test_a_large_map_works_on_after_its_file_is_replaced(
    tmp_path, atlas, saved, large, platform, monkeypatch
):
    (path := tmp_path / "map.somv").write_bytes(saved)
    opened = Atlas.open(path)
    monkeypatch.setattr(saving, "sys", SimpleNamespace(platform=platform))
    opened.remove([0, 1]).retrain(seed=1).save(path)
    assert opened.documents.are_private == (platform == "win32"), "Windows needs the file closed"
    assert opened.query("anchor") == atlas.query("anchor") and opened.documents == atlas.documents


def test_work_can_be_saved_after_another_file_is_copied_over_the_map(tmp_path, saved):
    (path := tmp_path / "map.somv").write_bytes(saved)
    Atlas.build(["anchor", "violin"]).save(tmp_path / "other.somv")
    opened = Atlas.open(path)
    opened.tag([3, 7], "kept")
    shutil.copyfile(tmp_path / "other.somv", path)
    with pytest.raises(SomviewerError, match="replaced by another map"):
        opened.save(path)
    opened.save(tmp_path / "new.somv")
    again = Atlas.open(tmp_path / "new.somv")
    assert again.find(where={"Tag": "kept"}).tolist() == [3, 7] and len(again.documents) == 160


def test_of_a_large_map_that_is_overwritten_the_work_and_its_documents_are_rescued(
    tmp_path, saved, large
):
    (path := tmp_path / "map.somv").write_bytes(saved)
    Atlas.build(themed_documents(seed=1)).save(tmp_path / "other.somv")
    opened = Atlas.open(path)
    opened.tag([3], "kept")
    opened.note(7, "mine")
    shutil.copyfile(tmp_path / "other.somv", path)
    with pytest.raises(SomviewerError, match="was overwritten"):
        opened.query("anchor")
    with pytest.warns(UserWarning, match="Only the 2 documents"):
        opened.save(tmp_path / "new.somv")
    again = Atlas.open(tmp_path / "new.somv")
    assert again.documents == themed_documents()[3:8:4] and again.work == opened.work


def test_one_tag_changes_a_few_pages(tmp_path, saved):
    (path := tmp_path / "map.somv").write_bytes(saved)
    opened = Atlas.open(path)
    opened.save(path)
    assert path.read_bytes() == saved and list(tmp_path.iterdir()) == [path]
    opened.tag([5], "kept")
    opened.save(path)
    pages = [
        np.frombuffer(data, np.uint8).reshape(-1, 16384) for data in (saved, path.read_bytes())
    ]
    assert 0 < (pages[0] != pages[1]).any(1).sum() <= 3


def test_all_kinds_of_work_come_back(tmp_path, atlas):
    atlas.tag([1, 2], "kept")
    atlas.reject([2, 3], "kept")
    atlas.quote(4, 4, 20, "said", "so true")
    atlas.colour_tag("said", "pink")
    atlas.note(5, "A note")
    atlas.save_search("tides", "tide")
    atlas.rename_region(0, "Mine")
    atlas.set_regions(9)
    atlas.decide(8, "kept", "skip")
    work = atlas.screening("likely").accepted(np.array([7])).with_text("queries", "a", "a comet")
    atlas.project.edit("", work)
    atlas = Atlas(atlas.project)
    atlas.hide_word("oven")
    atlas.project.edit("star", feedback.judging(atlas.work, ["tide"], atlas.keys(9)[0], True))
    atlas.save(tmp_path / "m.somv")
    opened = Atlas.open(tmp_path / "m.somv")
    assert opened.work == atlas.work and all(vars(opened.work).values())
    assert opened.searches == {"tides": "tide"}
    assert opened.find(where={"Tag": "kept"}).tolist() == [1]


def test_what_is_deleted_leaves_the_file(tmp_path):
    atlas = Atlas.build(
        [*themed_documents(), Document("My address is 12 Quay Lane", id="secret-id")]
    )
    atlas.note(0, "an unkind remark")
    atlas.save(path := tmp_path / "m.somv")
    atlas.note(0, "")
    atlas.save(path)
    assert b"unkind" not in path.read_bytes()
    atlas.remove([160]).save(path)
    assert b"12 Quay Lane" not in path.read_bytes() and b"secret-id" not in path.read_bytes()


def test_a_file_that_is_only_locked_is_not_called_damaged(tmp_path, saved, monkeypatch):
    (path := tmp_path / "map.somv").write_bytes(saved)
    monkeypatch.setattr(locking, "PATIENCE", 0)
    with contextlib.closing(sqlite3.connect(path)) as other:
        other.execute("BEGIN EXCLUSIVE")
        with pytest.raises(SomviewerError, match="in use by another program"):
            Atlas.open(path)


def test_a_kill_while_saving_leaves_the_earlier_file(tmp_path, saved):
    (path := tmp_path / "map.somv").write_bytes(saved)
    script = (
        "import os, sys, somviewer\n"
        "class Dying(somviewer.Progress):\n"
        "    def changed(self): self.done and os._exit(9)\n"
        "somviewer.Atlas.build(['one text', 'other words']).save(sys.argv[1], Dying())"
    )
    assert subprocess.run([sys.executable, "-c", script, path], check=False).returncode == 9
    assert path.read_bytes() == saved


def test_a_full_disk_leaves_the_earlier_file(tmp_path, atlas, saved, monkeypatch):
    (path := tmp_path / "map.somv").write_bytes(saved)

    def nearly_full(uri, connect=saving.connect):
        connection = connect(uri)
        connection.execute("PRAGMA max_page_count = 22")
        return connection

    monkeypatch.setattr(saving, "connect", nearly_full)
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
    "name",
    [
        "counts.columns",
        "postings.columns",
        "neighbours.links",
        "passages.first_rows",
        "document_map.cells",
        "word_map.terms",
        "regions.of_cell",
    ],
)
@pytest.mark.parametrize(
    "spoil", [lambda a: a.astype(int) + 10**6, lambda a: a[1:], lambda a: a.astype(np.float32)]
)
def test_arrays_that_do_not_fit_are_refused(tmp_path, atlas, name, spoil, monkeypatch):
    packed = saving.pack(atlas.model, tmp_path)
    packed.arrays[name] = spoil(packed.arrays[name][:])
    monkeypatch.setattr(saving, "pack", lambda *_: packed)
    atlas.save(tmp_path / "map.somv")
    with pytest.raises(SomviewerError, match="damaged"):
        Atlas.open(tmp_path / "map.somv")


@given(seed=st.integers(0, 10**6), flips=st.integers(1, 40))
def test_a_damaged_file_works_or_gives_a_plain_error(tmp_path_factory, saved, seed, flips):
    rng, damaged = np.random.default_rng(seed), np.frombuffer(saved, np.uint8).copy()
    damaged[rng.choice(np.flatnonzero(damaged), flips)] = rng.integers(0, 256, flips)
    (path := tmp_path_factory.getbasetemp() / "damaged.somv").write_bytes(damaged.tobytes())
    try:
        atlas = Atlas.open(path)
        assert atlas.info()["documents"] == 160 and len(atlas.query("anchor tide violin")) == 10
    except SomviewerError as error:
        assert str(path) in str(error)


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


def test_numpys_integers_are_saved_as_numbers(tmp_path):
    one = np.int64(1)
    atlas = Atlas.build(themed_documents(5), seed=one, epochs=2 * one, pool=one, regions=2 * one)
    atlas.quote(one, 4 * one, 9 * one, "said")
    atlas.save(tmp_path / "m.somv")
    opened = Atlas.open(tmp_path / "m.somv")
    assert (opened.settings, opened.work) == (atlas.settings, atlas.work)
