"""Map quality on the ModApte training documents that have a topic."""

from collections import Counter

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from somviewer import SOM, Atlas, Progress, corpus
from somviewer.algorithms import ALGORITHMS
from somviewer.settings import ReadOptions


@pytest.fixture(scope="module")
def training(data):
    documents = corpus.read(data / "reuters21578", ReadOptions(), Progress()).documents
    assert len(documents) == 21_578
    assert Counter(d.split for d in documents if d.labels and d.split) == {
        "train": 7775,
        "test": 3019,
    }
    return [document for document in documents if document.labels and document.split == "train"]


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_the_map_is_ordered_even_and_pure(training, algorithm):
    atlas = Atlas.build(training, algorithm=algorithm, size=(15, 15))
    tallies = (
        Counter(label for d in atlas.documents_in(cell) for label in d.labels)
        for cell in range(225)
    )
    purity = sum(max(tally.values(), default=0) for tally in tallies) / len(training)
    assert atlas.document_map.topographic_error <= 0.20
    assert atlas.document_map.counts.max() <= 0.05 * len(training)
    assert purity >= (0.78 if algorithm == "zipf" else 0.83)


def test_outliers_barely_move_the_median_maps(training):
    clean = Atlas.build(training, epochs=1).model.index.rows.embeddings
    outliers = np.random.default_rng(0).standard_normal((len(clean) // 10, clean.shape[1]))
    spoiled = np.vstack([clean, 10 * outliers / np.linalg.norm(outliers, axis=1, keepdims=True)])

    def rise(algorithm):
        before, after = (
            cdist(clean, SOM(15, 15, algorithm).fit(x).codebook_, "sqeuclidean").min(1).mean()
            for x in (clean, spoiled)
        )
        return after / before - 1

    assert max(rise("mmq"), rise("mmwq")) < 0.02 < rise("batch")
