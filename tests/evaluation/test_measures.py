"""Values worked out by hand."""

import numpy as np
import pytest
from scipy.stats import f_oneway

from somviewer.evaluation import measures


def test_a_ranking():
    scores = np.array([0.9, 0.8, 0.7, 0.6, 0.5])
    ranks = measures.ranks_of_relevant(scores, np.array([True, False, False, True, False]))
    assert ranks.tolist() == [1, 4]
    assert measures.precision_by_recall(ranks).tolist() == [1] * 10 + [0.5] * 10
    assert measures.precision_at(ranks, 3) == 1 / 3
    assert measures.average_precision(ranks) == (1 + 2 / 4) / 2
    assert measures.average_precision(ranks, depth=3) == 1 / 2
    assert measures.average_precision(ranks, depth=1) == 1


def test_ties_favour_neither_side():
    assert measures.ranks_of_relevant(np.zeros(5), np.arange(5) < 2).tolist() == [2, 4]


def test_purity_counts_labelled_placed_documents():
    labels = [("a",), ("a", "b"), ("b",), ("c",), (), ("a",)]
    assert measures.purity(np.array([0, 0, 0, 1, 1, -1]), labels) == 3 / 4


def test_epochs_to_a_level():
    assert measures.epochs_to([1, 0.6, 0.2], 0.5) == pytest.approx(1.25)
    assert measures.epochs_to([1, 0.6], 0.5) is None


def test_anova():
    groups = [np.array([1.0, 2, 3]), np.array([3.0, 4, 5])]
    assert measures.anova(groups) == pytest.approx((6, f_oneway(*groups).pvalue))
    groups.append(np.array([0.5, 2, 2, 9]))
    assert measures.anova(groups) == pytest.approx(tuple(f_oneway(*groups)))
