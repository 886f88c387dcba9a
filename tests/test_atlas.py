from dataclasses import replace

import numpy as np
import pytest

from somviewer import Atlas, Document, SomviewerError
from somviewer.algorithms import ALGORITHMS
from somviewer.evaluation.label_judge import LabelJudge
from somviewer.settings import FEATURES, RANKINGS
from tests.samples import THEMES, read_table, themed_documents

PAIRS = [
    (a, f)
    for a in ALGORITHMS
    for f in FEATURES
    if (a, f) != ("zipf", "latent") and f not in ("semantic", "numbers")
]


@pytest.mark.parametrize(("algorithm", "features"), PAIRS)
@pytest.mark.parametrize("ranking", RANKINGS)
def test_every_algorithm_and_feature_kind_separates_themes(algorithm, features, ranking):
    atlas = Atlas.build(themed_documents(), algorithm=algorithm, features=features, ranking=ranking)
    occupied = np.flatnonzero(atlas.document_map.counts)
    assert (
        np.mean([len({d.labels for d in atlas.documents_in(cell)}) == 1 for cell in occupied])
        > 0.85
    )
    hits = atlas.query("A rocket probe in lunar orbit, past a comet and an asteroid")
    assert [hit.document.labels for hit in hits] == [("space",)] * 10
    assert [hit.score for hit in hits] == sorted((hit.score for hit in hits), reverse=True)


def test_labels_do_not_reach_the_map_or_the_ranking(atlas):
    blind = Atlas.build([replace(d, labels=(), fields={}) for d in themed_documents()])
    assert np.array_equal(blind.document_map.codebook, atlas.document_map.codebook)
    assert np.array_equal(blind.answer("tide").scores, atlas.answer("tide").scores)


def test_regions_are_connected_and_named_with_real_words(atlas):
    regions, lattice = atlas.model.regions, atlas.document_map.lattice
    assert {"recipes", "baking", "galaxy"} <= set(atlas.words)
    for region, name in enumerate(atlas.names):
        assert set(name.replace(",", "").split()) <= set(atlas.words)
        cells = set(np.flatnonzero(regions.of_cell == region))
        reached = {min(cells)}
        for _ in cells:
            reached |= cells & set(lattice.neighbours[list(reached)].ravel())
        assert reached == cells
    cell = atlas.query("violin sonata")[0].cell
    assert atlas.region_of(cell).replace(",", "").split()[0] in THEMES["music"]


def test_cells_list_the_most_typical_first(atlas):
    trained = atlas.document_map
    cell = int(trained.counts.argmax())
    gaps = np.linalg.norm(
        atlas.model.index.points[trained.members(cell)] - trained.codebook[cell], axis=1
    )
    assert len(gaps) > 2 and (np.diff(gaps) >= -1e-6).all()


@pytest.mark.parametrize("term", ["737", "B12"])
def test_numbers_and_codes_can_be_found(term):
    atlas = Atlas.build([*themed_documents(), Document(f"A comet called {term}", id="wanted")])
    assert [hit.id for hit in atlas.query(term)] == ["wanted"]


@pytest.mark.parametrize("text", ["", "the and of", "zyzzyva", "?!"])
def test_a_query_with_no_known_word_has_no_hits(atlas, text):
    assert atlas.query(text) == []


@pytest.mark.parametrize(("algorithm", "features"), PAIRS)
@pytest.mark.parametrize(
    "texts",
    [["anchor"], ["anchor tide", "violin choir"], ["anchor at the tide"] * 10, ["12", "anchor"]],
)
def test_tiny_collections_get_small_maps(algorithm, features, texts):
    atlas = Atlas.build(texts, algorithm=algorithm, features=features)
    assert atlas.info()["mapped"] == len(texts) and np.isfinite(atlas.document_map.codebook).all()
    assert "anchor" in atlas.query("anchor")[0].document.text


def test_nothing_usable_is_a_plain_message():
    with pytest.raises(SomviewerError, match="usable word"):
        Atlas.build(["...", "the and of"])


def test_answers_without_words_train_nothing_and_keep_their_rows(atlas, tmp_path):
    empty = [Document(text) for text in ["", "N/A", "...", "the and of"]]
    padded = Atlas.build([*themed_documents(), *empty])
    assert [document.text for document in padded.unplaced] == [document.text for document in empty]
    assert padded.document_map.curve == pytest.approx(atlas.document_map.curve, abs=0.01)
    padded.export(tmp_path / "out.csv")
    rows = read_table(tmp_path / "out.csv")
    assert [(row["text"], row["som_cell"]) for row in rows[-4:]] == [(d.text, "") for d in empty]


def test_the_training_split_keeps_test_documents_off_the_map():
    documents = [
        replace(d, split="train" if n % 5 else "test") for n, d in enumerate(themed_documents())
    ]
    documents[0] = replace(documents[0], text="zyzzyva")
    atlas = Atlas.build(documents, split="train")
    assert [atlas.info()[key] for key in ("documents", "mapped", "held_out", "unplaced")] == [
        160,
        128,
        32,
        0,
    ]
    cases = LabelJudge(atlas.model.index).trial.query_set.cases
    assert {case.itself[0] for case in cases} == set(range(0, 160, 5))
    assert atlas.query("zyzzyva") == []


def test_the_sample_is_scipys_reference():
    atlas = Atlas.sample()
    assert 1000 < len(atlas.documents) < 2500
    assert atlas.query("shortest path through a graph")[0].document.labels == ("sparse",)


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda atlas: atlas.note(160, "A note"), "position must be"),
        (lambda atlas: atlas.more_like(160), "position must be"),
        (lambda atlas: atlas.query("tide", 2.5), "number of hits"),
        (lambda atlas: atlas.retrain(colour="red"), "no option called 'colour'"),
        (lambda atlas: atlas.export("t.csv", colour="red"), "no option called 'colour'"),
    ],
)
def test_a_mistake_raises_our_error(atlas, mistake, message):
    with pytest.raises(SomviewerError, match=message):
        mistake(atlas)
