import json

import numpy as np
import pytest

from somviewer import Atlas, Document, Progress, SomviewerError, corpus
from somviewer.cli import main
from somviewer.settings import Columns
from tests.samples import themed_documents, write_folder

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
    assert atlas.annotations == old.annotations and atlas.view.names == old.view.names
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
    assert (again.annotations.tags, again.annotations.notes) == (
        mine.annotations.tags,
        mine.annotations.notes,
    )
    carried = [region for region in again.regions if region.name.startswith("My ")]
    assert carried and all(
        r.name == f"My {again.documents[r.typical[0]].labels[0]}" for r in carried
    )
    assert not mine.retrain(size=(1, 1)).annotations.names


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
        d for d in corpus.read(data / "bbc.tar.xz", Columns(), Progress()).documents if d.labels
    ]
    known = {d.id for n, d in enumerate(documents) if n % 5 and d.labels != (topic,)}
    rest = [d for d in documents if d.id not in known]
    new = {d.id for d in Atlas.build([d for d in documents if d.id in known]).add(rest).novel}
    assert np.mean([d.id in new for d in rest if d.labels == (topic,)]) >= 0.5
    assert np.mean([d.id in new for d in rest if d.labels != (topic,)]) <= 0.1


def test_rows_without_ids_are_added_once_and_equal_answers_are_all_kept():
    texts = [document.text for document in themed_documents(10)]
    may = Atlas.build(["Too expensive"] * 15 + texts)
    assert len(may.add(["Too expensive"] * 15 + ["Slow"]).documents) == 55 + 16
    assert len(may.add(["Slow"] + ["Too expensive"] * 15 + texts).documents) == 55 + 1


def test_building_does_not_replace_a_map_with_notes_unasked(tmp_path, atlas):
    noted = Atlas(atlas.model)
    noted.note(0, "mine")
    noted.save(path := tmp_path / "m.somv")
    command = ["build", str(write_folder(tmp_path / "notes", themed_documents(5))), "-o", str(path)]
    assert main(command) == 1 and Atlas.open(path).annotations.notes
    assert main([*command, "--force"]) == main(command) == 0


def test_an_export_that_became_a_source_is_not_replaced(tmp_path, atlas):
    atlas.export(path := tmp_path / "out.csv")
    with pytest.raises(SomviewerError, match="exists and"):
        Atlas.build(path).export(path, positions=[0])


def test_training_again_with_a_preset_takes_all_of_it(atlas):
    settings = atlas.retrain(preset="marginal-median", epochs=1).settings
    assert (settings.algorithm, settings.size, settings.epochs) == ("mmwq", (9, 9), 1)
