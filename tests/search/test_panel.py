import numpy as np

from somviewer import Atlas
from somviewer.search import panel
from tests.samples import themed_documents


def test_far_rows_score_as_if_each_had_been_worked_out(monkeypatch):
    atlas = Atlas.build(themed_documents(3000), epochs=2)
    exact = atlas.answer("anchor violin tide")
    monkeypatch.setattr(panel, "_CLOSE_LOOK", 300)
    monkeypatch.setattr(panel, "_CLOSE_BY_WORDS", 100)
    every = atlas.answer("anchor violin tide").scores  # the sample still takes in all rows
    monkeypatch.setattr(panel, "_SAMPLE", 700)
    sampled = atlas.answer("anchor violin tide")
    assert np.abs(sampled.scores - every).max() < 0.05 * np.ptp(every)
    assert np.corrcoef(sampled.scores, exact.scores)[0, 1] > 0.9
    assert len({hit.id for hit in sampled.hits} & {hit.id for hit in exact.hits}) >= 7


def test_a_large_collection_is_ranked_alike_through_its_coarse_map(monkeypatch):
    atlas = Atlas.build(themed_documents(600), epochs=5)
    queries = [document.text for document in themed_documents(3, seed=1)]
    exact = [{hit.id for hit in atlas.query(text)} for text in queries]
    monkeypatch.setattr(panel, "_CLOSE_LOOK", 500)
    shared = [
        len(ids & {hit.id for hit in atlas.query(text)})
        for text, ids in zip(queries, exact, strict=True)
    ]
    assert np.mean(shared) >= 8
