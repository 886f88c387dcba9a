import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from somviewer.som import Lattice


@pytest.mark.parametrize("shape", [(11, 7), (7, 11), (1, 5)])
def test_neighbours_are_the_cells_at_distance_one(shape):
    lattice = Lattice(*shape)
    gaps = np.linalg.norm(lattice.positions[:, None] - lattice.positions, axis=2)
    for cell, neighbours in enumerate(lattice.neighbours):
        assert set(neighbours) - {-1} == set(np.flatnonzero(np.isclose(gaps[cell], 1)))
    inner = np.isclose(gaps, 1).sum(1).reshape(shape)[1:-1, 1:-1]
    assert (inner == 6).all()


@given(st.floats(-2, 9), st.floats(-2, 7))
def test_a_point_belongs_to_the_nearest_cell(x, y):
    lattice = Lattice(6, 7)
    gaps = np.linalg.norm(lattice.positions - (x, y), axis=1)
    cell = lattice.cell_at(x, y)
    assert gaps.min() >= 0.5 - 1e-9 if cell < 0 else gaps[cell] <= min(gaps.min() + 1e-9, 0.578)


def test_growing_keeps_a_flat_sheet_flat_and_in_order():
    small, large = Lattice(4, 5), Lattice(9, 11)
    grown = small.resample(small.positions.astype(np.float32), large)
    for axis in (0, 1):
        assert np.corrcoef(grown[:, axis], large.positions[:, axis])[0, 1] > 0.98
