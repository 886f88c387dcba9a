import numpy as np

from somviewer import Atlas, Document
from somviewer.evaluation.measures import precision_by_recall, ranks_of_relevant


def test_a_curve_worked_out_by_hand():
    scores = np.array([0.9, 0.8, 0.7, 0.6, 0.5])
    ranks = ranks_of_relevant(scores, np.array([True, False, False, True, False]))
    assert ranks.tolist() == [1, 4]
    assert precision_by_recall(ranks).tolist() == [1] * 10 + [0.5] * 10


def test_ties_earn_no_credit():
    assert ranks_of_relevant(np.zeros(4), np.array([True, True, False, False])).tolist() == [3, 4]


def test_a_document_is_not_its_own_hit():
    texts = ["anchor harbour", "violin choir", "anchor harbour", "violin choir"]
    atlas = Atlas.build(
        [Document(text, labels=(label,)) for text, label in zip(texts, "aabb", strict=True)]
    )
    curve = atlas.topics.average_curve(atlas.document_map, "blend", lambda: None)
    np.testing.assert_allclose(curve, 1 / 3)
