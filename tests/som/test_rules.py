"""Each fast rule against its slow, obvious version."""

from itertools import product

import numpy as np
import pytest
from scipy.sparse import csr_array

from somviewer.algorithms import LATTICES, NEIGHBOURHOODS
from somviewer.som.lattice import Lattice
from somviewer.som.rule import Epoch, rule_for
from somviewer.som.schedule import Step
from somviewer.som.shards import Shards
from tests.som import obvious

STAGES = [(0.0, 2.0, 0.5), (0.3, 1.0, 0.3), (0.6, 0.7, 0.1), (1.0, 0.5, 0.05)]


@pytest.fixture(params=product(STAGES, [300, 110], LATTICES, NEIGHBOURHOODS), ids=str)
def step(request):
    (time, radius, rate), shown, kind, neighbourhood = request.param
    if neighbourhood == "bubble":
        rate /= 5  # else neurons that move together come closer than float32 can tell
    return Step(time, Lattice(4, 5, kind), radius, rate, shown, neighbourhood == "bubble")


def one_epoch(rule, x, codebook, step):
    order = np.random.default_rng(1).choice(len(x), step.rows, replace=False)
    rows = np.sort(order)
    epoch = Epoch(
        step,
        rows,
        *Shards(rule.x, lambda: None).search(codebook, rows, sums=True),
        order,
        lambda: None,
    )
    return rule.update(codebook, epoch), order


def cloud():
    rng = np.random.default_rng(0)
    x = (rng.standard_normal((320, 6)) * [3, 2, 1, 1, 0.5, 0.2] + 5).astype(np.float32)
    return x[:300], x[300:]


@pytest.mark.parametrize(("algorithm", "slow"), [("batch", obvious.batch), ("som", obvious.online)])
@pytest.mark.parametrize("form", [np.asarray, csr_array])
def test_means(algorithm, slow, form, step):
    x, codebook = cloud()
    fast, order = one_epoch(rule_for(algorithm)(form(x), step.lattice), x, codebook, step)
    np.testing.assert_allclose(fast, slow(x, codebook, step, order), atol=1e-4)


@pytest.mark.parametrize("algorithm", ["mmq", "mmwq"])
def test_medians(algorithm, step):
    x, codebook = cloud()
    rule = rule_for(algorithm)(x, step.lattice)
    fast, order = one_epoch(rule, x, codebook, step)

    np.testing.assert_allclose(rule.axes.T @ rule.axes, np.eye(6), atol=1e-5)
    rotated, start = ((v - rule.centre) @ rule.axes for v in (x, codebook))
    values = rotated
    if algorithm == "mmq":
        levels = rule.scale.values
        assert levels.shape == (6, 256)
        values = levels[np.arange(6), np.abs(rotated[:, :, None] - levels).argmin(2)]
    slow = obvious.median(rotated, start, step, order, values) @ rule.axes.T + rule.centre
    np.testing.assert_allclose(fast, slow, atol=1e-4)


def test_zipf(step):
    shares = np.random.default_rng(0).dirichlet(np.full(12, 0.4), 320)
    shares[shares < 0.02] = 0
    roots = np.sqrt(shares / shares.sum(1, keepdims=True)).astype(np.float32)
    x, codebook = roots[:300], roots[300:]
    fast, order = one_epoch(rule_for("zipf")(x, step.lattice), x, codebook, step)
    np.testing.assert_allclose(fast, obvious.zipf(x, codebook, step, order), atol=1e-4)
