import json
from dataclasses import replace

import numpy as np
import pytest

from somviewer import Atlas, Document, SomviewerError
from somviewer.cli import main
from somviewer.evaluation import judgements
from somviewer.evaluation.label_judge import LabelJudge
from tests.samples import themed_documents

TWINS = [
    Document(text, labels=(label,))
    for text, label in zip(
        ["anchor tide", "violin choir", "anchor keel", "violin opera"], "aabb", strict=True
    )
]


def test_a_document_is_not_its_own_hit():
    atlas = Atlas.build(TWINS)
    assert (
        LabelJudge(atlas.model.index)
        .trial.average_curve(atlas.document_map, "blend", lambda: None)
        .max()
        < 0.51
    )
    assert {
        row["precision"] for row in atlas.evaluate(TWINS, k=1).summary()["rankings"].values()
    } == {0}


def test_a_labelled_map_is_scored_on_a_seeded_hold_out(atlas):
    evaluation = atlas.evaluate()
    facts = evaluation.summary()
    assert facts == atlas.evaluate().summary()
    assert facts["queries"] == 32 and evaluation.runs[0].model.document_map.counts.sum() == 128
    assert atlas.info()["mapped"] == 160
    assert list(facts["rankings"]) == ["Map", "Map alone", "TF-IDF", "BM25", "LSA"]
    for row in facts["rankings"].values():
        assert row["precision"] > 0.9
        assert sum(topic["queries"] for topic in row["topics"].values()) == 32


def test_the_sources_own_split_is_used():
    documents = [
        replace(d, split="test" if n < 12 else "train") for n, d in enumerate(themed_documents())
    ]
    atlas = Atlas.build(documents, split="train")
    evaluation = atlas.evaluate()
    assert evaluation.runs[0].model is atlas.model and evaluation.summary()["queries"] == 12


def test_without_labels_or_judgements_there_is_a_message():
    with pytest.raises(SomviewerError, match="nothing to score"):
        Atlas.build(["anchor", "violin"]).evaluate()


@pytest.mark.parametrize(
    "text",
    [
        "1 7 2\n1 8 -1\n2 9 1\n",
        "     1     7\t0\t0.000000\r\n     2     9\t0\t0.000000\r\n",
        "1 0 7 1\n1 0 8 0\n2 Q0 9 1",
        "query-id\tcorpus-id\tscore\n1\t7\t1\n\n2\t9\t1\n",
        '"Query";"Document"\n"001";"7"\n2;9\n',
    ],
)
def test_judgements_in_their_usual_layouts(text):
    assert judgements.parse(text) == {"1": {"7"}, "2": {"9"}}


def test_evaluate_with_smart_files_numbered_by_position(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    records = "".join(f".I {n}\n.T\nNote\n.W\n{d.text}\n" for n, d in enumerate(TWINS, 1))
    (tmp_path / "docs.all").write_text(records)
    (tmp_path / "docs.qry").write_text(".I 004\n.W\nopera\n.I 008\n.W\nkeel\n")
    (tmp_path / "rel").write_text("1 4 1\n2 3 1\n")
    main(["build", "docs.all", "-o", "m.somv"])
    command = ["evaluate", "m.somv", "--queries", "docs.qry", "--qrels", "rel", "-k", "1"]
    main([*command, "--json"])
    facts = json.loads(capsys.readouterr().out.splitlines()[-1])
    assert (facts["queries"], facts["rankings"]["BM25"]["precision"]) == (2, 1)
    assert main(command) == 0 and "BM25       1.000" in capsys.readouterr().out


def test_compared_algorithms_start_from_the_same_full_size_map(atlas):
    runs = atlas.compare(["batch", "som", "mmq", "mmwq"]).runs
    assert len({run.model.document_map.curve[0] for run in runs}) == 1
    assert len({run.model.document_map.curve[-1] for run in runs}) > 2
    for run in runs:
        trained = run.model.document_map
        assert {frame.lattice for frame in trained.replay} == {trained.lattice}
        assert np.array_equal(trained.replay[-1].counts, trained.counts)


def test_many_test_documents_are_sampled_unless_the_split_is_evaluated(atlas, monkeypatch):
    monkeypatch.setattr("somviewer.evaluation.evaluate._MOST_HELD_OUT", 25)
    monkeypatch.setattr("somviewer.evaluation.evaluate._MOST_COMPARED", 20)
    assert atlas.evaluate().method.startswith("25 queries from the 32 test documents")
    assert atlas.compare(["batch"]).method == "20 queries from the 32 test documents"
    split = [replace(d, split="train" if n % 5 else "test") for n, d in enumerate(atlas.documents)]
    assert Atlas.build(split).evaluate().method.startswith("32 queries from the test documents")
