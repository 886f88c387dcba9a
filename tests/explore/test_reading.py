from dataclasses import replace

import numpy as np
import pytest

from somviewer import Atlas, Document, SomviewerError
from somviewer.explore import difference
from tests.samples import THEMES, dated_documents, themed_documents


@pytest.fixture(scope="module")
def dated():
    return Atlas.build(dated_documents())


def test_names_use_phrases_and_can_be_changed():
    atlas = Atlas.build(
        [
            replace(
                d,
                text=d.text.replace("violin", "string quartet")
                + " string quartet" * (d.labels == ("music",)),
            )
            for d in themed_documents()
        ]
    )
    (region,) = [region for region in atlas.regions if "string quartet" in region.name]
    assert [atlas.documents[at].labels for at in region.typical] == [("music",)] * 3
    atlas.hide_word("Quartet")
    assert not any("quartet" in region.name for region in atlas.regions)
    atlas.rename_region(region.number, "Chamber music")
    assert atlas.region_of(region.cells[0]) == "Chamber music"
    atlas.undo()
    atlas.undo()
    assert atlas.region_of(region.cells[0]) == region.name
    assert sum(region.size for region in atlas.regions) == 160


def test_only_useful_columns_become_fields(dated):
    assert dated.field_names == ["Date", "Label", "stars"]
    assert {
        name: len(members) for name, members in dated.field("stars").groups.items()
    } == dict.fromkeys("01234", 80)


def test_finding_words_phrases_and_groups(dated):
    def ids(positions):
        return {dated.documents[at].id for at in positions}

    def expected(test):
        return {document.id for document in dated.documents if test(document)}

    assert ids(dated.find("Anchors the tide")) == expected(
        lambda d: "anchor" in d.text and "tide" in d.text
    )
    assert ids(dated.find('"anchor tide"')) == expected(lambda d: "anchor tide" in d.text) != set()
    where = {"Date": "2020-03", "Label": ["music", "space"]}
    assert ids(dated.find("", where)) == expected(
        lambda d: d.date == "2020-03" and d.labels == ("music",)
    )
    assert ids(dated.find("star:3 tide")) == expected(
        lambda d: d.fields["stars"] == "3" and "tide" in d.text
    )
    assert not dated.find("anchor zyzzyva").size
    with pytest.raises(SomviewerError, match="no group 'jazz'"):
        dated.find(where={"Label": "jazz"})


def test_layers(dated):
    trained = dated.document_map
    cell = dated.query("violin piano choir")[0].cell
    labels = dated.layer("Label")
    assert labels.key[labels.classes[cell]] == "music"
    assert dated.layer("word:violins").shades[cell] > 0.5 > dated.layer("word:anchor").shades[cell]
    stars = np.mean([int(document.fields["stars"]) for document in dated.documents_in(cell)])
    assert dated.layer("stars").describe(cell) == f"Mean stars: {stars:.2f}"
    assert (
        dated.layer("fit")
        .describe(cell)
        .endswith(f"{trained.distances[trained.members(cell)].mean():.2f}")
    )
    around = [other for other in trained.lattice.neighbours[cell] if other >= 0]
    gap = np.linalg.norm(trained.codebook[around] - trained.codebook[cell], axis=1).mean()
    assert dated.layer("u-matrix").describe(cell).endswith(f"{gap:.2f}")


def test_a_difference_lights_what_changed_and_says_why(dated):
    found = dated.difference("Date", "2020-03", "2020-06")
    for sign, theme in ((1, "sailing"), (-1, "space")):
        cells = np.flatnonzero(found.leanings * sign > 0)
        lit = [d.labels[0] for cell in cells for d in dated.documents_in(cell)]
        assert lit.count(theme) > max(80, 0.9 * len(lit))
        _, words = found.behind(dated.document_map.members(*cells))
        assert words.split()[2] in THEMES[theme]


def test_random_groups_light_almost_nothing_and_a_label_lights_its_region(data):
    atlas = Atlas.build(data / "bbc.tar.xz")
    lit = []
    for seed in range(20):
        half = np.random.default_rng(seed).random(len(atlas.documents)) < 0.5
        lit.append(
            np.mean(difference.difference(atlas.model, half, ~half, ("a", "b")).leanings != 0)
        )
    assert np.count_nonzero(lit) <= 2
    sport = atlas.field("Label").having("sport")
    in_lit_cell = atlas.difference("Label", "sport").leanings[atlas.document_map.cells] > 0
    assert in_lit_cell[sport].mean() > 0.85 and sport[in_lit_cell].mean() > 0.95


def test_a_long_text_leaves_a_trail(atlas):
    paragraphs = [
        f"{THEMES[theme]} {THEMES[theme]} again and again."
        for theme in ("music", "space", "cooking")
    ]
    stops = atlas.trail("\n\n".join(paragraphs))
    assert [atlas.documents_in(stop.cell)[0].labels[0] for stop in stops] == [
        "music",
        "space",
        "cooking",
    ]
    assert atlas.trail(paragraphs[0]) == []


def test_a_map_of_a_selection(atlas):
    part = atlas.subset(atlas.find(where={"Label": "music"}))
    assert len(part.documents) == 40 and "anchor" not in part.words


def test_a_document_without_a_date_is_in_no_period():
    atlas = Atlas.build([*dated_documents(), Document("anchor tide")])
    assert not any(group[-1] for group in atlas.difference("Date", "2020-03").groups)
