import subprocess
import sys

import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.spatial.distance import cdist
from sklearn.datasets import make_blobs
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_clustering, check_estimator

from somviewer import SOM, SomviewerError
from somviewer.algorithms import ALGORITHMS

X, LABELS = make_blobs(300, 4, random_state=0)


@pytest.mark.filterwarnings("ignore:Estimator SOM does not inherit")  # scikit-learn is optional
@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_its_own_checks_pass(algorithm):
    check_estimator(SOM(3, 3, algorithm, epochs=3), on_skip=None)


def test_its_check_of_clusterers_passes():
    check_clustering("SOM", SOM(1, 3))  # check_estimator runs it only on its own subclasses


@pytest.mark.parametrize("form", [np.asarray, csr_array])
@pytest.mark.parametrize("algorithm", ["batch", "zipf"])
def test_transform_gives_distances_and_score_their_least_squares(form, algorithm):
    x = np.random.default_rng(0).dirichlet(np.ones(4), 700)
    som = SOM(4, 5, algorithm).fit(form(x))
    point = np.sqrt if algorithm == "zipf" else np.asarray
    gaps = cdist(point(x), point(som.codebook_))
    np.testing.assert_allclose(som.transform(form(x)), gaps, atol=1e-5)
    assert som.score(form(x[:99])) == pytest.approx(-np.mean(gaps[:99].min(1) ** 2), rel=1e-4)
    assert (som.fit_predict(form(x)) == gaps.argmin(1)).all()


def test_in_the_middle_of_a_pipeline():
    pipeline = make_pipeline(StandardScaler(), SOM(3, 3), LogisticRegression())
    assert pipeline.fit(X[:200], LABELS[:200]).score(X[200:], LABELS[200:]) > 0.95


def test_a_grid_search_finds_the_closest_fit():
    grid = {"som__rows": np.array([1, 5]), "som__radius": [(3, 3), (3, 0.5)]}
    search = GridSearchCV(make_pipeline(StandardScaler(), SOM(columns=4)), grid, cv=3).fit(X)
    assert search.best_params_ == {"som__rows": 5, "som__radius": (3, 0.5)}
    assert repr(search.best_estimator_[-1]) == "SOM(rows=np.int64(5), columns=4, radius=(3, 0.5))"


def test_mistakes_are_our_errors_too():
    with pytest.raises(SomviewerError, match="not 'sigma'"):
        SOM().set_params(sigma=1)
    with pytest.raises(SomviewerError, match="not trained"):
        SOM().transform(X)


def test_it_is_not_needed():
    script = """
import sys
sys.modules["sklearn"] = None
import pytest
from somviewer import SOM, SomviewerError
som, x = SOM().set_params(rows=2), [[0, 1], [1, 0]]
pytest.raises(SomviewerError, som.predict, x)
assert som.fit_transform(x).shape == (2, 20) and som.score(x) <= 0
"""
    subprocess.run([sys.executable, "-c", script], check=True)
