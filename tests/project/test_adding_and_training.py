import json
from dataclasses import replace

import numpy as np
import pytest

from somviewer import Atlas, Document, Progress, corpus
from somviewer.cli import main
from somviewer.settings import ReadOptions
from tests.samples import answers, themed_documents, write_folder

STRANGER = Document("Tax auditors queried the ledger and the invoices.", id="d0")


@pytest.mark.parametrize("options", [{}, {"algorithm": "zipf"}, {"features": "categories"}])
def test_adding_moves_nothing_and_survives_saving(tmp_path, options):
    old = Atlas.build(themed_documents(), **options)
    old.tag([0, 4], "to read")
    old.note(4, "Check the <oven>")
    old.rename_region(1, "Mine")
    old.hide_word("oven")
    more = [
        Document("A violin sonata for piano and choir, with drums and an opera melody.", id="x"),
        STRANGER,
        Document("...", id="y"),
    ]
    old.add([*more, old.documents[7]]).save(tmp_path / "m.somv")

    atlas = Atlas.open(tmp_path / "m.somv")
    assert np.array_equal(atlas.document_map.cells[:160], old.document_map.cells)
    assert np.array_equal(atlas.document_map.codebook, old.document_map.codebook)
    assert atlas.work == old.work and atlas.names == old.names
    facts = atlas.info()
    assert (facts["documents"], facts["unplaced"], len(facts["skipped"])) == (163, 1, 1)
    assert "d0 (2)" in facts["new"] and atlas.query("ledger")[0].id == "d0 (2)"
    assert {d.labels for d in atlas.documents_in(atlas.document_map.cells[160])} <= {("music",), ()}


def test_training_again_keeps_tags_notes_and_matching_names():
    mine = Atlas.build(themed_documents(), size=(4, 4))
    mine.tag([3], "good")
    mine.note(3, "a note")
    for region in mine.regions:
        mine.rename_region(region.number, f"My {mine.documents[region.typical[0]].labels[0]}")
    again = mine.retrain(seed=1)
    assert again.work == mine.work
    carried = [region for region in again.regions if region.name.startswith("My ")]
    assert carried
    assert all(r.name == f"My {again.documents[r.typical[0]].labels[0]}" for r in carried)


def test_the_add_command(tmp_path, atlas, capsys):
    atlas.save(tmp_path / "m.somv")
    main(
        [
            "add",
            str(tmp_path / "m.somv"),
            str(write_folder(tmp_path / "more", [STRANGER])),
            "--json",
        ]
    )
    facts = json.loads(capsys.readouterr().out)
    assert (facts["documents"], facts["new"]) == (161, ["d0.txt"])
    assert Atlas.open(tmp_path / "m.somv").info()["new"] == ["d0.txt"]


@pytest.mark.parametrize("topic", ["business", "entertainment", "politics", "sport", "tech"])
def test_an_unseen_topic_is_listed_as_new(data, topic):
    documents = [
        d for d in corpus.read(data / "bbc.tar.xz", ReadOptions(), Progress()).documents if d.labels
    ]
    known = {d.id for n, d in enumerate(documents) if n % 5 and d.labels != (topic,)}
    rest = [d for d in documents if d.id not in known]
    new = {d.id for d in Atlas.build([d for d in documents if d.id in known]).add(rest).novel}
    assert np.mean([d.id in new for d in rest if d.labels == (topic,)]) >= 0.5
    assert np.mean([d.id in new for d in rest if d.labels != (topic,)]) <= 0.03


def test_rows_without_ids_are_added_once_and_equal_answers_are_all_kept():
    texts = [document.text for document in themed_documents(10)]
    may = Atlas.build(["Too expensive"] * 15 + texts)
    assert len(may.add(["Too expensive"] * 15 + ["Slow"]).documents) == 55 + 16
    assert len(may.add(["Slow"] + ["Too expensive"] * 15 + texts).documents) == 55 + 1


def test_building_does_not_replace_a_map_with_notes_unasked(tmp_path, atlas):
    atlas.note(0, "mine")
    atlas.save(path := tmp_path / "m.somv")
    command = ["build", str(write_folder(tmp_path / "notes", themed_documents(5))), "-o", str(path)]
    assert main(command) == 1 and Atlas.open(path).work.notes
    assert main([*command, "--force"]) == main(command) == 0


def test_training_again_with_a_preset_takes_all_of_it(atlas):
    settings = atlas.retrain(preset="marginal-median", epochs=1).settings
    assert (settings.algorithm, settings.size, settings.epochs) == ("mmwq", (9, 9), 1)


def test_a_subset_holds_only_its_own_work(tmp_path, atlas):
    for position, word in ((0, "inside"), (1, "outside")):
        atlas.note(position, f"{word} note")
        atlas.tag([position], f"{word} tag")
        atlas.quote(position, 0, 9, "said", word)
    for region in atlas.regions:
        if atlas.documents[region.typical[0]].labels != ("cooking",):
            atlas.rename_region(region.number, "outside name")
    atlas.subset(atlas.find(where={"Label": "cooking"})).save(path := tmp_path / "part.somv")
    assert b"inside note" in path.read_bytes() and b"outside" not in path.read_bytes()
    assert atlas.documents[1].text.encode() not in path.read_bytes()


def test_names_follow_their_documents_through_adding_and_training(data):
    documents = corpus.read(data / "bbc.tar.xz", ReadOptions(), Progress()).documents
    atlas = Atlas.build(d for n, d in enumerate(documents) if n % 100)
    for region in atlas.regions:
        atlas.rename_region(region.number, f"Mine {region.number}")
    again = atlas.add(documents[::100]).retrain()
    before = [atlas.region_of(cell) for cell in atlas.document_map.cells]
    after = [again.region_of(cell) for cell in again.document_map.cells]
    assert sorted(again.names) == sorted(atlas.names)
    assert np.mean([old == new for old, new in zip(before, after, strict=False)]) > 0.85


def test_a_name_without_documents_is_told_and_undo_brings_back_the_map(atlas):
    atlas.rename_region(0, "Mine")
    tiny = atlas.remove(atlas.numbered_regions[0].positions)
    assert tiny.outcome.lost_names == ("Mine",) and tiny.info()["lost_names"] == ["Mine"]
    tiny.undo()
    assert tiny.model is atlas.model and tiny.names[0] == "Mine"
    assert atlas.add(themed_documents(400, seed=3)).names[0] == "Mine"


def test_the_zipf_presets_groups_keep_the_documents_and_their_work(tmp_path, atlas):
    atlas.note(3, "mine")
    atlas.retrain(preset="zipf").save(tmp_path / "m.somv")
    back = Atlas.open(tmp_path / "m.somv").retrain(preset=None)
    assert back.documents == atlas.documents and back.work.note_on(back.keys(3)[0]) == "mine"


def test_ordinary_additions_fit_and_a_new_class_of_short_texts_does_not():
    atlas = Atlas.build([d for d in answers() if d.labels != ("top up",)])
    added = [replace(d, id=f"new {d.id}", text=f"{d.text} Ref{d.id}") for d in answers(30, 1)]
    new = {d.id for d in atlas.add(added).novel}
    assert np.mean([d.id in new for d in added if d.labels != ("top up",)]) < 0.02
    assert np.mean([d.id in new for d in added if d.labels == ("top up",)]) > 0.9
