import textwrap
from dataclasses import replace

import numpy as np
import pytest

from somviewer import Atlas
from tests.samples import themed_documents

LICENCE = (
    "This confidential message is intended solely for the named recipient and any "
    "unauthorised disclosure, copying or distribution is strictly prohibited by law."
)


@pytest.mark.parametrize(
    ("footer", "word"),
    [
        (lambda n: "\n\n" + textwrap.fill(LICENCE, 40 + n % 30), "confidential"),
        (lambda n: " " + LICENCE, "recipient"),
        (lambda n: "\nSent from my telephone", "telephone"),
    ],
    ids=["rewrapped", "inline", "short"],
)
def test_a_footer_changes_no_cell_but_can_be_found(footer, word):
    plain = themed_documents(100)
    signed = [replace(d, text=d.text + footer(n)) if n % 3 else d for n, d in enumerate(plain)]
    atlas = Atlas.build(signed)
    assert np.array_equal(atlas.document_map.cells, Atlas.build(plain).document_map.cells)
    assert word not in atlas.words
    assert word in atlas.query(word)[0].document.text


def test_asides_do_not_shape_the_map_but_can_be_found():
    plain = themed_documents()
    quoting = [
        replace(d, text=f"{d.text}\n> quoth{n} {plain[n - 1].text}", asides=((len(d.text), 9999),))
        for n, d in enumerate(plain)
    ]
    atlas = Atlas.build(quoting)
    assert (
        atlas.model.index.rows.counts.own.sum(1)
        == Atlas.build(plain).model.index.rows.counts.own.sum(1)
    ).all()
    assert [hit.id for hit in atlas.query("quoth7")] == ["d7"]


def test_many_identical_answers_are_a_finding():
    others = [f"{document.text}\n\n{LICENCE}" for document in themed_documents(100)]
    atlas = Atlas.build(["Too expensive"] * 150 + [f"Too expensive\n\n{LICENCE}"] * 150 + others)
    (cell,) = set(atlas.document_map.cells[:300])
    assert "expensive" in atlas.region_of(cell)
    assert not atlas.unplaced
    assert "confidential" not in atlas.words
