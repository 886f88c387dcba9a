"""A rectangular map in all that shows or writes one."""

import docx
import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt

from somviewer import Atlas
from somviewer.algorithms import LATTICES
from somviewer.drawing.colours import cell_colours
from somviewer.drawing.picture import Overlay, Picture
from somviewer.gui.widgets.hexmap import HexMap
from somviewer.som import Lattice
from tests.page.conftest import browser
from tests.samples import themed_documents

ROWS, COLUMNS = 6, 8


@pytest.fixture(scope="module")
def squares():
    options = {"lattice": "rectangular", "neighbourhood": "bubble", "radius": (3, 1)}
    return Atlas.build(themed_documents(), size=(ROWS, COLUMNS), **options)


def shown(qtbot, picture):
    qtbot.addWidget(view := HexMap(str))
    view.resize(900, 900)
    view.present(picture, Overlay())
    with qtbot.waitExposed(view):
        view.show()
    qtbot.waitUntil(lambda: not view._redraw.isActive())
    return view


def test_the_u_matrix_has_four_neighbours(squares):
    codebook, cell = squares.document_map.codebook, 2 * COLUMNS + 3
    around = codebook[[cell - 1, cell + 1, cell - COLUMNS, cell + COLUMNS]]
    gap = np.linalg.norm(around - codebook[cell], axis=1).mean()
    assert squares.layer("u-matrix").describe(cell).endswith(f"{gap:.2f}")


def test_a_map_that_grows_for_its_regions_stays_rectangular(squares):
    lattice = squares.retrain(size=(2, 2), regions=6).document_map.lattice
    assert lattice.cells > 4 and lattice.kind == "rectangular"


def test_exports_say_what_it_is(squares, tmp_path, qapp):
    for name in ("m.cod", "m.docx"):
        squares.export(tmp_path / name)
    assert (tmp_path / "m.cod").read_text().splitlines()[0].endswith(" rect 8 6 bubble")
    text = " ".join(each.text for each in docx.Document(tmp_path / "m.docx").paragraphs)
    assert "rectangular cells" in text and "hexagon" not in text
    assert "bubble neighbourhood, radius from 3 to 1" in text


@pytest.mark.parametrize("kind", LATTICES)
@pytest.mark.parametrize("side", [5, 45], ids=["polygons", "image"])
def test_a_cell_is_painted_out_to_its_corners(qtbot, kind, side):
    lattice = Lattice(side, side, kind)
    picture = Picture(lattice, np.random.default_rng(0).integers(1, 9, lattice.cells), "word")
    view = shown(qtbot, picture)
    image, fills = view.grab().toImage(), cell_colours(picture.colouring, None, False)
    for corner in 0.75 * lattice.corners:
        points = [QPointF(*at) for at in view.viewport.to_screen(lattice.positions + corner)]
        assert [image.pixel(int(at.x()), int(at.y())) for at in points] == fills.tolist()


def test_clicks_and_arrows(qtbot):
    view = shown(qtbot, Picture(Lattice(4, 4, "rectangular"), np.ones(16, int), "word"))
    picked, inside = [], round(0.45 * view.viewport.scale)
    view.picked.connect(picked.extend)
    corner = view.centre_of(5) + QPoint(inside, inside)
    qtbot.mouseClick(view, Qt.MouseButton.LeftButton, pos=corner)
    qtbot.keyClick(view, Qt.Key.Key_Down)
    assert picked == [5, 9] and view.centre_of(5).x() == view.centre_of(9).x()


def test_the_page_draws_squares_and_their_borders(squares, tmp_path):
    squares.export(path := tmp_path / "p.html")
    with browser() as chromium:
        page = chromium.new_context(offline=True).new_page()
        page.goto(path.as_uri())
        shape = page.get_attribute("#cells", "d").split("M")[COLUMNS + 3].removesuffix("Z")
        borders = page.get_attribute("#borders", "d").count("M")
    corners = np.array([point.split(",") for point in shape.split("L")], float)
    np.testing.assert_allclose(np.abs(corners - (2, 1)), np.full((4, 2), 0.47))
    regions = squares.division.of_cell.reshape(ROWS, COLUMNS)
    assert borders == sum(np.count_nonzero(np.diff(regions, axis=axis)) for axis in (0, 1))
