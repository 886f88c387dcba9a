"""What large maps do differently gives nearly, or exactly, the same."""

import numpy as np
import pytest

from somviewer import SOM
from somviewer.som import batch
from somviewer.som.matching import Matcher, NearbyMatcher, matcher_for


def blobs(count):
    rng = np.random.default_rng(0)
    centres = rng.normal(size=(60, 12))
    return (centres[rng.integers(60, size=count)] + rng.normal(0, 0.4, (count, 12))).astype(
        np.float32
    )


def test_the_nearby_search_loses_little():
    x = blobs(20_000)
    codebook = SOM(45, 45, epochs=8).fit(x[:8000]).codebook_
    matcher = matcher_for(codebook, x)
    found, exact = (
        matcher.match(x, runners_up=True),
        Matcher(codebook, True).match(x, runners_up=True),
    )
    assert isinstance(matcher, NearbyMatcher)
    assert exact.mse <= found.mse < 1.01 * exact.mse
    assert np.mean((found.winners == exact.winners) & (found.runners_up == exact.runners_up)) > 0.9
    np.testing.assert_allclose(found.errors, ((x - codebook[found.winners]) ** 2).sum(1), 1e-4)
    assert isinstance(matcher_for(codebook, x[:1000]), Matcher)
    assert isinstance(matcher_for(codebook[:400], x), Matcher)


def test_the_nearby_search_takes_equal_neurons_and_no_rows():
    matcher = NearbyMatcher(np.ones((2000, 3), np.float32), lambda: None)
    assert matcher.match(np.zeros((5, 3), np.float32), runners_up=True).errors.tolist() == [3] * 5
    assert not len(matcher.match(np.zeros((0, 3), np.float32)).winners)


@pytest.mark.parametrize("options", [{}, {"neighbourhood": "bubble"}, {"lattice": "rectangular"}])
def test_a_map_updated_in_bands_is_the_same(monkeypatch, options):
    def codebook():
        return SOM(70, 5, epochs=1, radius=(1.1, 1.1), **options).fit(blobs(3000)).codebook_

    whole = codebook()
    monkeypatch.setattr(batch, "_BAND_CELLS", 1)
    np.testing.assert_allclose(codebook(), whole, atol=1e-3)


@pytest.mark.parametrize("seed", range(5))
def test_equal_rows_share_a_winner_among_neurons_that_they_have_pulled_together(seed):
    rng = np.random.default_rng(seed)
    codebook = rng.normal(size=(203, 50)).astype(np.float32)
    rows = np.tile(codebook[0], (301, 1))
    codebook[::10] = rows[:21] + rng.normal(0, 1e-5, (21, 50))
    for matcher in Matcher(codebook, True), NearbyMatcher(codebook, lambda: None):
        assert len({*matcher.match(rows).winners, *matcher.match(rows[:1]).winners}) == 1
