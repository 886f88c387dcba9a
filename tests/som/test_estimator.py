import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array
from scipy.spatial.distance import cdist
from scipy.stats import special_ortho_group

from somviewer import SOM, Cancelled, Progress, SomviewerError
from somviewer.algorithms import ALGORITHMS
from somviewer.som import Lattice, initial
from somviewer.som.matching import best_matches
from somviewer.util import parallel

every_algorithm = pytest.mark.parametrize("algorithm", ALGORITHMS)


def random_rows(rows, columns=5):
    return np.random.default_rng(0).random((rows, columns), np.float32)


@every_algorithm
@pytest.mark.parametrize("init", ["linear", "sample"])
@pytest.mark.parametrize("grow", [True, False])
def test_training_fits_and_orders_the_map(algorithm, init, grow):
    x = np.random.default_rng(0).dirichlet(np.ones(3), 1500)
    som = SOM(8, 9, algorithm, init=init, grow=grow).fit(x)
    assert som.codebook_.shape == (72, 3) and som.positions_.shape == (72, 2)
    assert cdist(x, som.codebook_, "sqeuclidean").min(1).mean() < x.var(0).sum() / 20
    assert som.topographic_error_ < 0.15
    assert len(som.mse_curve_) == 21


@every_algorithm
def test_predict_gives_the_best_match(algorithm):
    x = random_rows(400)
    som = SOM(5, 6, algorithm).fit(x)
    if algorithm == "zipf":
        np.testing.assert_allclose(som.codebook_.sum(1), 1, atol=1e-4)
        expected = (np.sqrt(x) @ np.sqrt(som.codebook_).T).argmax(1)
    else:
        expected = cdist(x, som.codebook_).argmin(1)
    assert (som.predict(x) == expected).all()
    assert (som.predict(csr_array(x)) == expected).all()


@every_algorithm
@pytest.mark.parametrize("init", ["linear", "sample"])
@pytest.mark.parametrize(
    ("x", "side", "epochs"),
    [
        (random_rows(50), 4, 1),
        (random_rows(5), 20, 20),
        (random_rows(1), 3, 20),
        (random_rows(50, 1), 1, 20),
        (np.ones((10, 3)), 3, 20),
        (np.zeros((10, 3)), 3, 20),
        (np.column_stack([random_rows(50), np.full(50, 7)]), 4, 20),
    ],
    ids=["one epoch", "few rows", "one row", "one cell", "identical", "zeros", "constant column"],
)
def test_odd_inputs_give_finite_weights(algorithm, init, x, side, epochs):
    som = SOM(side, side, algorithm, epochs=epochs, init=init).fit(x)
    assert np.isfinite(som.codebook_).all() and np.isfinite(som.mse_curve_).all()


def test_linear_initialisation_spans_the_main_axes_around_the_mean():
    rng, turn = np.random.default_rng(0), special_ortho_group.rvs(5, random_state=0)
    x = (rng.standard_normal((3000, 5)) * [10, 5, 1, 1, 1] @ turn + 40).astype(np.float32)
    codebook = initial.linear(x, Lattice(6, 9), rng)
    np.testing.assert_allclose(codebook.mean(0), x.mean(0), atol=1e-3)
    spread = ((codebook - x.mean(0)) @ turn.T).std(0)
    assert spread[0] > spread[1] > 2 and spread[2:].max() < 0.1


@given(st.floats(-1e4, 1e4))
def test_a_vector_equal_to_a_neuron_is_at_distance_zero(shift):
    codebook = random_rows(30, 40) + np.float32(shift)
    matches = best_matches(codebook, codebook)
    assert (matches.winners == np.arange(30)).all() and (matches.errors == 0).all()


@every_algorithm
def test_the_thread_count_does_not_change_the_map(algorithm, monkeypatch):
    x, codebooks = random_rows(5000, 24), []
    for threads in (1, 3):
        monkeypatch.setattr(parallel, "thread_count", lambda threads=threads: threads)
        codebooks.append(SOM(7, 7, algorithm, epochs=6).fit(x).codebook_)
    assert np.array_equal(*codebooks)
    assert not np.array_equal(codebooks[0], SOM(7, 7, algorithm, epochs=6, seed=1).fit(x).codebook_)


@pytest.mark.parametrize("value", [np.nan, np.inf, -np.inf, 1e300])
@pytest.mark.parametrize("form", [np.asarray, csr_array])
def test_a_value_that_is_not_finite_is_refused_by_row(value, form):
    x = random_rows(20).astype(float)
    x[13, 2] = value
    with pytest.raises(SomviewerError, match="row 13"):
        SOM(3, 3).fit(form(x))


@pytest.mark.parametrize(
    ("som", "x", "message"),
    [
        (SOM(3, 3, "zipf"), [[1, 2], [3, -1]], "non-negative input, but row 1"),
        (SOM(3, 3, "fancy"), [[1]], "'fancy'"),
        (SOM(lattice="round"), [[1]], "hexagonal, rectangular, not 'round'"),
        (SOM(neighbourhood="hat"), [[1]], "gaussian, bubble, not 'hat'"),
        *(
            (SOM(radius=radius), [[1]], "radius must be two numbers")
            for radius in (3, (3,), (3, 2, 1), (3, 0), (1, 3), (np.nan, 1), (np.inf, 1), "a,b")
        ),
        (SOM(3, 3, "som", learning_rate=(2, 0.1)), [[1]], "learning rate must be"),
        *(
            (SOM(3, 3, algorithm, learning_rate=(0.5, 0.1)), [[1]], "has no learning rate")
            for algorithm in ("batch", "mmq", "mmwq")
        ),
        (SOM(0, 3), [[1]], "rows must be"),
        (SOM(9000, 9000), [[1]], "at most"),
        (SOM(3, 3), [1, 2, 3], "shape"),
        (SOM(3, 3), [["a"]], "numbers"),
        (SOM(400, 400, "mmq"), np.ones((2, 500)), "would need .* GB"),
    ],
)
def test_mistakes_get_clear_errors(som, x, message):
    with pytest.raises(SomviewerError, match=message):
        som.fit(x)


@every_algorithm
def test_training_can_be_cancelled(algorithm):
    class Impatient(Progress):
        def changed(self):
            if self.done == 3:
                self.cancel()

    progress = Impatient()
    with pytest.raises(Cancelled):
        SOM(4, 4, algorithm).fit(random_rows(100), progress=progress)
    assert progress.done == 3
