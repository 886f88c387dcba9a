import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from somviewer.algorithms import LATTICES
from somviewer.som import Lattice
from somviewer.som.schedule import Step
from tests.som import obvious

pytestmark = pytest.mark.parametrize("kind", LATTICES)


@pytest.mark.parametrize("shape", [(11, 7), (7, 11), (1, 5)])
def test_neighbours_are_the_cells_at_distance_one(shape, kind):
    lattice = Lattice(*shape, kind)
    gaps = np.linalg.norm(lattice.positions[:, None] - lattice.positions, axis=2)
    for cell, neighbours in enumerate(lattice.neighbours):
        assert set(neighbours) - {-1} == set(np.flatnonzero(np.isclose(gaps[cell], 1)))
    inner = np.isclose(gaps, 1).sum(1).reshape(shape)[1:-1, 1:-1]
    assert (inner == {"hexagonal": 6, "rectangular": 4}[kind]).all()


@given(st.floats(-2, 9), st.floats(-2, 7))
def test_a_point_belongs_to_the_nearest_cell(kind, x, y):
    lattice = Lattice(6, 7, kind)
    gaps = np.linalg.norm(lattice.positions - (x, y), axis=1)
    cell = lattice.cell_at(x, y)
    corner = {"hexagonal": 0.578, "rectangular": 0.708}[kind]
    assert gaps.min() >= 0.5 - 1e-9 if cell < 0 else gaps[cell] <= min(gaps.min() + 1e-9, corner)


def test_each_side_lies_halfway_to_its_neighbour(kind):
    lattice, cell = Lattice(3, 3, kind), 4
    ways = lattice.positions[lattice.neighbours[cell]] - lattice.positions[cell]
    np.testing.assert_allclose(lattice.corners + np.roll(lattice.corners, -1, 0), ways, atol=1e-9)


@given(st.integers(1, 7), st.integers(1, 7), st.sampled_from([0.5, 1, 2**0.5, 3**0.5, 2, 3, 50]))
def test_a_bubble_holds_the_cells_up_to_its_rim(kind, rows, columns, radius):
    lattice = Lattice(rows, columns, kind)
    expected = obvious.nearness(Step(0, lattice, radius, 0, 0, is_bubble=True))
    assert (lattice.pooled(np.eye(lattice.cells, dtype=np.float32), radius) == expected).all()


def test_growing_keeps_a_flat_sheet_flat_and_in_order(kind):
    small, large = Lattice(4, 5, kind), Lattice(9, 11, kind)
    grown = small.resample(small.positions.astype(np.float32), large)
    for axis in (0, 1):
        assert np.corrcoef(grown[:, axis], large.positions[:, axis])[0, 1] > 0.98
