"""Several programs on one file, and programs that are killed."""

import copy
import random
import shutil
import sys
import time
from subprocess import DEVNULL, PIPE, Popen

import pytest

from somviewer import Atlas, Document, Progress, SomviewerError
from somviewer.cli import main
from tests.samples import themed_documents, write_folder


@pytest.fixture
def path(atlas, tmp_path):
    atlas.save(tmp_path / "m.somv")
    return tmp_path / "m.somv"


def test_work_from_both_sides_is_merged(path):
    first, second = Atlas.open(path), Atlas.open(path)
    for atlas, name in ((first, "first"), (second, "second")):
        atlas.tag([len(name)], "shared")
        atlas.note(0, name)
        atlas.rename_region(0, name)
    first.retrain(seed=1).save(path)
    second.save(path)
    both = Atlas.open(path)
    assert both.find(where={"Tag": "shared"}).tolist() == [5, 6] and both.settings.seed == 1
    assert both.work.note_on(both.keys(0)[0]) == "first / second" and "first / second" in both.names
    for _ in range(3):
        second.undo()
    second.save(path)
    assert Atlas.open(path).work == first.work, "undo takes back one's own work only"


def test_a_tag_stays_on_its_document_when_the_other_side_removes_some(path):
    first, second = Atlas.open(path), Atlas.open(path)
    first.remove(range(10)).save(path)
    second.tag([50], "kept")
    second.save(path)
    both = Atlas.open(path)
    assert [both.documents[at].id for at in both.find(where={"Tag": "kept"})] == ["d50"]


def test_of_two_changes_to_the_documents_the_second_is_refused(path):
    first, second = Atlas.open(path).add(["A comet"]), Atlas.open(path).add(["A violin"])
    first.save(path)
    with pytest.raises(SomviewerError, match="Another program has changed the documents"):
        second.save(path)
    assert Atlas.open(path).documents[160:] == first.documents[160:]


def test_one_map_can_be_trained_and_saved_again_and_again(path):
    atlas = Atlas.open(path)
    for seed in (1, 2):
        atlas.retrain(seed=seed).save(path)
    assert Atlas.open(path).settings.seed == 2
    copy.deepcopy(atlas).save(path)
    assert Atlas.open(path).settings.seed == 0


def test_an_older_copy_put_in_its_place_deletes_no_work(path, tmp_path):
    shutil.copyfile(path, tmp_path / "backup")
    atlas = Atlas.open(path)
    atlas.tag([1], "kept")
    atlas.save(path)
    shutil.copyfile(tmp_path / "backup", path)
    with pytest.raises(SomviewerError, match="another copy of this one"):
        atlas.save(path)
    assert "kept" in atlas.work.tags


def test_a_tag_made_while_a_model_is_written_is_kept(path):
    class Meddler(Progress):
        def changed(self):
            if self.stage == "Saving" and self.done == self.total:
                other = Atlas.open(path)
                other.tag([1], "meanwhile")
                other.save(path)

    Atlas.open(path).add(["A comet"]).save(path, Meddler())
    assert "meanwhile" in Atlas.open(path).work.tags and len(Atlas.open(path).documents) == 161


def test_build_keeps_a_map_that_gains_work_while_it_runs(path, tmp_path, monkeypatch):
    def build(*arguments, build=Atlas.build, **options):
        other = Atlas.open(path)
        other.tag([1], "meanwhile")
        other.save(path)
        return build(*arguments, **options)

    monkeypatch.setattr(Atlas, "build", build)
    assert (
        main(["build", str(write_folder(tmp_path / "n", themed_documents(2))), "-o", str(path)])
        == 1
    )
    assert "meanwhile" in Atlas.open(path).work.tags


def test_commands_that_add_at_once_all_succeed(path, tmp_path):
    folders = [
        write_folder(tmp_path / n, [Document(f"A comet called {n}", id=n)])
        for n in ("ada", "bo", "cy")
    ]
    commands = [
        Popen(
            [sys.executable, "-m", "somviewer", "add", path, folder], stdout=DEVNULL, stderr=DEVNULL
        )
        for folder in folders
    ]
    atlas, tagged = Atlas.open(path), 0
    while tagged < 160 and any(command.poll() is None for command in commands):
        atlas.tag([tagged], "meanwhile")
        atlas.save(path)
        tagged += 1
        time.sleep(0.01)
    assert [command.wait() for command in commands] == [0, 0, 0]
    after = Atlas.open(path)
    assert {d.id for d in after.documents[160:]} == {"ada.txt", "bo.txt", "cy.txt"}
    assert after.find(where={"Tag": "meanwhile"}).tolist() == list(range(tagged))


# Says each action once it is saved. A note or a tag names its document.
WORKER = """
import itertools, random, sys
from somviewer import Atlas, Document
from somviewer.errors import Conflict
path, name = sys.argv[1:]
rng, atlas = random.Random(name), Atlas.open(path)
print("ready", flush=True)
for number in itertools.count():
    mark, position = f"{name}-{number}", rng.randrange(len(atlas.documents))
    id_, kind = atlas.documents[position].id, rng.choice(["tag"] * 4 + ["add", "train", "remove"])
    if kind == "tag":
        atlas.tag([position], f"{id_} {mark}")
    elif kind == "add":
        atlas, id_ = atlas.add([Document(f"A comet called {mark}", id=mark)]), mark
    elif kind == "train":
        atlas = atlas.retrain(epochs=2, seed=number)
    elif id_.startswith("d"):
        print("removing", id_, mark, flush=True)
        atlas = atlas.remove([position])
    else:
        continue
    try:
        atlas.save(path)
        print(kind, id_, mark, flush=True)
    except Conflict:
        atlas = Atlas.open(path)
"""


def test_processes_killed_at_random_moments_lose_nothing_that_they_acknowledged(path):
    rng, said = random.Random(0), []
    kinds = {"tag", "add", "train", "remove"}
    for round_ in range(40):
        if round_ >= 6 and kinds <= {kind for kind, *_ in said}:
            break
        command = [sys.executable, "-c", WORKER, path]
        workers = [Popen([*command, f"{n}{round_}"], stdout=PIPE, text=True) for n in "xy"]
        assert [worker.stdout.readline() for worker in workers] == ["ready\n"] * 2
        for worker in workers:
            time.sleep(rng.uniform(0.1, 0.5))
            assert worker.poll() is None
            worker.kill()
            said += [line.split() for line in worker.communicate()[0].splitlines()]
        atlas = Atlas.open(path)
        ids = dict(zip(atlas.documents.keys.tolist(), atlas.documents.column("id"), strict=True))
        doomed = {id_ for kind, id_, _ in said if kind == "removing"}
        for kind, id_, mark in said:
            if kind == "remove":
                assert id_ not in ids.values()
            elif kind == "add" or (kind == "tag" and id_ not in doomed):
                assert id_ in ids.values() and (kind == "add" or f"{id_} {mark}" in atlas.work.tags)
        for tag, keys in atlas.work.tags.items():
            assert {ids[key] for key in keys if key in ids} <= {tag.split()[0]}
    assert kinds <= {kind for kind, *_ in said}
