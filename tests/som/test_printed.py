"""The papers' rules as printed, against literal versions."""

import numpy as np
import pytest

from somviewer import SOM
from somviewer.som import Lattice, significance
from somviewer.som.rule import rule_for
from somviewer.som.schedule import Step
from tests.som import obvious
from tests.som.test_rules import cloud, one_epoch

both_shapes = pytest.mark.parametrize(
    ("kind", "is_bubble"), [("hexagonal", False), ("rectangular", True)]
)


@pytest.mark.parametrize("algorithm", ["mmq", "mmwq"])
@both_shapes
def test_table_1(algorithm, kind, is_bubble):
    (x, codebook), lattice = cloud(), Lattice(4, 5, kind)
    rule, values = rule_for(algorithm, as_printed=True)(x, lattice), x
    if algorithm == "mmq":
        levels = np.linspace(x.min(0), x.max(0), 256)
        values = levels[np.abs(x[:, None] - levels).argmin(1), np.arange(6)]
    histories = [set() for _ in codebook]
    for radius, rate in [(2, 0.5), (1.5, 0.3), (1, 0.2), (0.5, 0.1)]:
        step = Step(0, lattice, radius, rate, len(x), is_bubble)
        fast, order = one_epoch(rule, x, codebook, step)
        slow = obvious.printed_median(x, codebook, step, order, histories, values)
        np.testing.assert_allclose(fast, slow, atol=1e-4)
        codebook = fast
        for row, vector in enumerate(x):
            histories[obvious.winner(codebook, vector)].add(row)


@pytest.mark.parametrize("time", [0, 0.3, 0.6, 1])
@both_shapes
def test_the_zipf_test(time, kind, is_bubble):
    lattice, rng = Lattice(2, 3, kind), np.random.default_rng(0)
    shares = rng.dirichlet(np.full(9, 0.05), 46)  # so skewed that some neurons fail the test
    shares = shares[:, np.argsort(-shares[:40].sum(0))]
    x, codebook = np.split(np.sqrt(shares).astype(np.float32), [40])
    step = Step(time, lattice, 1 if is_bubble else 0.6, 0.02, len(x), is_bubble)
    fast, order = one_epoch(rule_for("zipf", as_printed=True)(x, lattice), x, codebook, step)
    slow = obvious.printed_zipf(shares[:40], shares[40:], step, order)
    np.testing.assert_allclose(fast**2, slow, atol=1e-4)


def test_the_papers_own_example_has_a_flat_distribution():
    means, deviations = significance.printed_moments(np.array([1.35, 1.55]), 2000)
    mu, sigma = means[0, 1], deviations[0, 1]
    assert (mu, sigma) == pytest.approx(obvious.printed_moments(1.35, 1.55, 2000))
    assert (mu, sigma) == pytest.approx((11_621, 3.3e7), rel=0.01)
    assert significance.threshold(mu, sigma, 0.05) == pytest.approx(0.05, abs=1e-4)


@pytest.mark.parametrize("theta", [0, 0.7, 1.35, 3])
def test_theta_is_recovered_from_its_own_law(theta):
    law = significance.zipf_law(np.array([float(theta)]), 300)[0]
    assert significance.fitted_theta(law) == pytest.approx(theta, abs=1e-4)


def test_the_printed_median_does_not_order_a_map():
    x = np.random.default_rng(0).standard_normal((1000, 3))
    printed, working = (SOM(8, 8, "mmwq", as_printed=flag).fit(x) for flag in (True, False))
    assert printed.topographic_error_ > 2 * working.topographic_error_
