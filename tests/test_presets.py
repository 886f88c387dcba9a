from dataclasses import replace

import numpy as np
import pytest

from somviewer import Atlas, Document, SomviewerError
from somviewer.util.arrays import squared_norms
from tests.samples import themed_documents


@pytest.fixture(scope="module")
def documents():
    return [
        replace(d, split="test" if n % 5 == 0 else "train")
        for n, d in enumerate(themed_documents(150))
    ]


def test_the_marginal_median_preset(documents, tmp_path):
    extra = [Document("generously B12 737 " * 20 + "zebra " * 19, split="train")]
    built = Atlas.build(documents + extra, preset="marginal-median", epochs=4, word_size="4x4")
    built.save(tmp_path / "m.somv")
    atlas = Atlas.open(tmp_path / "m.somv")
    facts = atlas.info()
    assert [facts[k] for k in ("algorithm", "features", "rows", "word_rows", "held_out")] == [
        "mmwq",
        "categories",
        9,
        4,
        120,
    ]
    assert "generously" in atlas.words and "zebra" not in atlas.words
    assert atlas.explain("generously 737 B12").stems == ["gener"]  # Snowball gives 'generous'
    cells = [hit.cell for hit in atlas.query("violin choir opera", 200)]
    assert np.count_nonzero(np.diff(cells)) == len(set(cells)) - 1, "neuron by neuron"


def test_the_zipf_preset_maps_groups_of_one_topic(documents):
    atlas = Atlas.build(documents, preset="zipf")
    sizes = {(d.split, len(d.fields["members"].split("; "))) for d in atlas.documents}
    assert sizes == {("train", 60), ("test", 30)} and atlas.info()["mapped"] == 8
    assert atlas.document_map.codebook.shape == (24, 13)  # 11 common words, 'note', and the rest
    assert not any(d.labels[0] in d.content for d in atlas.documents)
    assert atlas.evaluate().summary()["queries"] == 4
    assert atlas.evaluate([d for d in documents if d.split == "test"]).summary()["queries"] == 4


@pytest.mark.parametrize("algorithm", ["batch", "som", "mmq", "mmwq", "zipf"])
def test_as_printed_drops_the_unit_length_rows(documents, algorithm):
    options = {"preset": "marginal-median", "algorithm": algorithm, "epochs": 3, "word_size": "3x3"}
    atlas = Atlas.build(documents, as_printed=True, **options)
    counts = atlas.model.index.rows.counts.own
    assert np.array_equal(atlas.model.encoder.histogram.encode(counts).sum(1), counts.sum(1))
    assert np.isfinite(atlas.document_map.codebook).all()
    mended = Atlas.build(documents, **options).model.index
    np.testing.assert_allclose(squared_norms(mended.points)[mended.rows.placeable], 1, atol=1e-5)


@pytest.mark.parametrize(
    ("preset", "message"), [("zipf", "no labels"), ("marginal-median", "too small")]
)
def test_a_preset_that_does_not_fit_says_so(preset, message):
    with pytest.raises(SomviewerError, match=message):
        Atlas.build(["anchor tide", "violin"], preset=preset)
