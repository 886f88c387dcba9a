"""Finding, levelling and naming regions."""

import random
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster.hierarchy import linkage

from somviewer import Atlas, Document, SomviewerError
from somviewer.drawing.map_pictures import word_picture
from somviewer.model.regions import clustering
from tests.samples import answers, themed_documents


def same_groups(one, other):
    return len(set(zip(one, other, strict=True))) == len(set(one)) == len(set(other))


def regions_of(atlas):
    return atlas.division.of_row.tolist()


@given(st.integers(0, 1000), st.integers(2, 60))
def test_ward_matches_scipys(seed, count):
    points = np.random.default_rng(seed).normal(size=(count, 4))
    costs = [merge.cost for merge in clustering.ward(points, np.ones(count))]
    assert costs == pytest.approx(linkage(points, "ward")[:, 2] ** 2 / 2, rel=2e-3, abs=2e-5)


def test_ward_takes_many_equal_points_in_few_rounds():
    rounds = []
    merges = clustering.ward(np.eye(3).repeat(300, 0), np.ones(900), lambda: rounds.append(1))
    assert same_groups(clustering.after(merges[:-2], 900), np.arange(900) // 300)
    assert len(rounds) < 40


@pytest.mark.parametrize("documents", [themed_documents(), answers()], ids=["long", "short"])
def test_the_regions_are_the_themes_whatever_the_seed(documents):
    for seed in range(3):
        atlas = Atlas.build(documents, regions=4, seed=seed)
        assert same_groups(regions_of(atlas), [document.labels for document in documents])


@pytest.mark.parametrize(
    "options",
    [
        {"regions": 1},
        {"regions": 37},
        {"regions": 9, "size": "2x2"},
        {"regions": 6, "algorithm": "zipf"},
    ],
)
def test_exactly_so_many_regions_with_distinct_names(options):
    atlas = Atlas.build(themed_documents(), **options)
    assert len(set(atlas.names)) == len(atlas.regions) == options["regions"]
    assert all(region.size for region in atlas.regions)


def test_more_regions_than_the_texts_allow_are_refused():
    with pytest.raises(SomviewerError, match="too few or too alike for 5 regions"):
        Atlas.build(["anchor tide", "violin piano"] * 10, regions=5)


def test_each_level_splits_one_region_of_the_last_and_adding_moves_none(atlas):
    levels = []
    for count in range(1, 25):
        atlas.set_regions(count)
        levels.append(atlas.division.of_cell)
        assert len(set(atlas.names)) == count and all(region.size for region in atlas.regions)
    for coarse, fine in pairwise(levels):
        assert len(set(zip(coarse, fine, strict=True))) == len(set(fine))
    assert (atlas.add(themed_documents(9, seed=4)).division.of_cell == levels[-1]).all()


@pytest.mark.parametrize("documents", [themed_documents(), answers()], ids=["long", "short"])
def test_a_text_gets_the_point_of_the_document_that_it_equals(documents):
    index = Atlas.build(documents).model.index
    points = [query.point for query in index.queries([d.content for d in documents[:20]])]
    assert np.allclose(points, index.points[:20], atol=0.02)


def test_names_are_phrases_as_they_are_written():
    atlas = Atlas.build(answers(), regions=4)
    assert set(atlas.names) == {"top up", "verify my identity", "Australian Open", "not working"}
    for region in atlas.regions:
        assert not {"not", "need", "please", "take"} & set(region.phrases)
        quotations = atlas.typical_quotations(region)
        assert len({each.text for each in quotations}) == len(quotations) > 1
        for each in quotations:
            assert atlas.documents[each.position].text[each.start : each.end] == each.text
            assert region.name.lower() in each.text.lower()
    assert "Australian" in atlas.model.capitals
    assert "australian" not in [label.text for label in word_picture(atlas.model).labels]


def test_one_repeated_text_names_nothing():
    texts = [d.text for d in answers()] + ["Zorblax quux frobnicates the top up"] * 12
    random.Random(0).shuffle(texts)
    assert not any("zorblax" in name.lower() for name in Atlas.build(texts, regions=4).names)


def test_names_in_a_script_without_spaces():
    rng = random.Random(0)
    pools = [["银行", "利率", "贷款", "存款"], ["足球", "比赛", "球队", "冠军"]]
    texts = [Document("\uff0c".join(rng.choices(pools[n % 2], k=6))) for n in range(80)]
    for name in Atlas.build(texts, regions=2).names:
        assert set(name.split(", ")) <= {*pools[0], *pools[1]}
