"""What a user sets is what the rules are given. test_rules.py checks what they do with it."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from somviewer import SOM
from somviewer.algorithms import ALGORITHMS, LATTICES, NEIGHBOURHOODS
from somviewer.settings import Settings
from somviewer.som import Lattice
from somviewer.som.rule import rule_for

X = np.random.default_rng(0).dirichlet(np.ones(3), 1500)


@pytest.fixture
def steps_of(monkeypatch):
    def train(som):
        rule, steps = rule_for(som.algorithm, som.as_printed), []
        update = rule.update

        def noting(self, codebook, epoch):
            steps.append(epoch.step)
            return update(self, codebook, epoch)

        monkeypatch.setattr(rule, "update", noting)
        som.fit(X)
        return steps

    return train


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@pytest.mark.parametrize("neighbourhood", NEIGHBOURHOODS)
def test_a_radius_is_used_on_the_full_lattice(steps_of, algorithm, neighbourhood):
    shape = {"lattice": "rectangular", "neighbourhood": neighbourhood}
    steps = steps_of(SOM(12, 9, algorithm, epochs=4, radius=(4, 0.5), **shape))
    assert [step.radius for step in steps] == pytest.approx([4, 2, 1, 0.5])
    assert {(step.lattice, step.rows, step.is_bubble) for step in steps} == {
        (Lattice(12, 9, "rectangular"), len(X), neighbourhood == "bubble")
    }


@pytest.mark.parametrize(
    ("algorithm", "as_printed"), [("som", False), ("zipf", False), ("mmq", True), ("mmwq", True)]
)
def test_a_learning_rate_is_used(steps_of, algorithm, as_printed):
    som = SOM(12, 9, algorithm, epochs=3, learning_rate=(1, 0.01), as_printed=as_printed)
    assert [step.rate for step in steps_of(som)] == pytest.approx([1, 0.1, 0.01])
    assert np.isfinite(som.codebook_).all()


def test_a_rate_is_dropped_for_an_algorithm_that_has_none():
    settings = Settings(algorithm="som", learning_rate=(0.5, 0.1))
    rates = [settings.with_algorithm(other).learning_rate for other in ("zipf", "batch")]
    assert rates == [(0.5, 0.1), None]


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@pytest.mark.parametrize("lattice", LATTICES)
@pytest.mark.parametrize("neighbourhood", NEIGHBOURHOODS)
def test_the_automatic_radius_fits_and_orders_any_map(algorithm, lattice, neighbourhood):
    som = SOM(8, 9, algorithm, init="sample", lattice=lattice, neighbourhood=neighbourhood).fit(X)
    assert cdist(X, som.codebook_, "sqeuclidean").min(1).mean() < X.var(0).sum() / 20
    best, second = som.positions_[np.argsort(som.transform(X))[:, :2].T]
    gaps = np.linalg.norm(best - second, axis=1)
    assert som.topographic_error_ == pytest.approx(np.mean(gaps > 1.001), abs=2e-3)
    assert np.mean(gaps > 1.5) < 0.15
