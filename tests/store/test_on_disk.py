"""Whatever lies on disk behaves as it would in memory."""

import shutil
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import random_array

from somviewer import Atlas, Progress, SomviewerError
from somviewer.model import rows as model_rows
from somviewer.store import arrays, rows, scratch
from somviewer.store.database import Database
from somviewer.text import counts, tokens
from somviewer.text.counts import StoredCounts
from tests.samples import themed_documents

ROWS = 300
SOME_ROWS = st.lists(st.integers(0, ROWS - 1), max_size=60).map(lambda own: np.array(own, int))
ANY_ROWS = SOME_ROWS | st.slices(ROWS)


def squeezed(patch):
    """So that a small collection goes the way of a huge one."""
    patch.setattr(scratch, "HELD", 0)
    patch.setattr(scratch, "_BLOCK", 30_000)
    patch.setattr(rows, "_WINDOW", 20_000)
    patch.setattr(rows, "_GAP", 600)
    patch.setattr(counts, "_AT_ONCE", 500)
    patch.setattr(model_rows, "_AT_ONCE", 700)
    patch.setattr("somviewer.mapfile.unpacking.READ_AT_ONCE", 0)


@given(st.lists(ANY_ROWS, max_size=3), st.booleans())
def test_dense_rows(requests, is_arranged):
    rng = np.random.default_rng(0)
    values, order = rng.random((ROWS, 50)), rng.permutation(ROWS)
    with pytest.MonkeyPatch.context() as patch:
        squeezed(patch)
        array = scratch.allocate(
            values.shape, float, rng.permutation(ROWS) if is_arranged else None
        )
        for part in np.array_split(order, 3):
            array[part] = values[part]
        database = Database.private()
        with database.using() as connection:
            connection.executescript(arrays.SCHEMA)
            arrays.write_arrays(connection, {"a": array}, 1, Progress())
        stored = arrays.stored_arrays(database, 1)["a"]
        for wanted in requests:
            assert np.array_equal(array[wanted], values[wanted])
            assert np.array_equal(stored[wanted], values[wanted])


@given(ANY_ROWS, st.sampled_from([0.002, 0.05, 0.9]))
def test_sparse_rows(wanted, density):
    matrix = random_array((ROWS, 400), density=density, format="csr", dtype=np.float32, rng=0)
    with pytest.MonkeyPatch.context() as patch:
        squeezed(patch)
        shelved = scratch.shelved([matrix[:100], matrix[100:]])
        assert isinstance(shelved, rows.SparseRows)
        assert np.array_equal(shelved[wanted].toarray(), matrix.toarray()[wanted])


@pytest.mark.parametrize(
    "options", [{}, {"algorithm": "mmq"}, {"algorithm": "zipf"}, {"unit": "passage"}], ids=str
)
def test_a_map_made_on_disk_is_the_same(monkeypatch, tmp_path, options):
    documents = themed_documents(600)
    documents += [" ".join(each.text for each in documents[:40])] * 2

    def life(name):
        atlas = Atlas.build(documents[30:], epochs=4, **options)
        atlas.save(tmp_path / name)
        changed = Atlas.open(tmp_path / name).add(documents[:30]).remove([3, 4])
        hits = [(hit.position, round(hit.score, 4)) for hit in changed.query("violin harbour")]
        found = changed.find("violin").tolist(), changed.model.index.copies.copies.tolist()
        return changed, (changed.model.row_map.cells.tolist(), hits, found)

    monkeypatch.setattr(tokens, "_BLOCK_CHARACTERS", 40_000)
    expected = life("a.somv")[1]
    squeezed(monkeypatch)
    atlas, found = life("b.somv")
    assert isinstance(atlas.model.index.rows.counts, StoredCounts)
    assert isinstance(atlas.model.index.rows.embeddings, scratch.Arranged)
    assert found == expected


def test_a_full_disk_is_refused_before_the_work(monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=1000))
    with pytest.raises(SomviewerError, match=r"working space in .* set TMPDIR"):
        Atlas.build(themed_documents(20))
