"""A picture: its cells, outlines, overlay, labels and legend."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen, QPolygonF

from somviewer.drawing import scheme
from somviewer.drawing.colours import Colours, cell_colours, legend_height, paint_legend
from somviewer.drawing.labels import paint_labels
from somviewer.drawing.picture import Overlay, Picture, Viewport
from somviewer.drawing.writing import paint_badge
from somviewer.som import Lattice
from somviewer.util.arrays import Ints

_MOST_POLYGONS = 1500  # more cells than this are drawn as one image
_MOST_LINES = 5000  # more borders than this are part of that image
_IMAGE_PIXELS = 1_000_000


def map_area(picture: Picture, area: QRectF) -> QRectF:
    """What is left above the legend."""
    return area.adjusted(0, 0, 0, -legend_height(picture.colouring, area.width()))


def paint_picture(
    painter: QPainter,
    picture: Picture,
    overlay: Overlay,
    area: QRectF,
    view: Viewport | None = None,
    exact: bool = False,
) -> None:
    """`exact` draws every cell as a polygon, however many there are."""
    view = view or Viewport.of(picture.lattice, map_area(picture, area))
    keys = {"accent": overlay.key, "structure": "the open document" * bool(overlay.spread)}
    paint_legend(
        painter, picture.colouring, keys, QRectF(view.area.bottomLeft(), area.bottomRight())
    )
    painter.setClipRect(view.area)
    lattice, colours = picture.lattice, scheme.current()
    borders = picture.borders or (np.zeros(0, int),) * 2
    cells = np.arange(lattice.cells) if exact else view.cells(lattice, _MOST_POLYGONS)
    are_fine = not exact and len(view.sees(lattice.positions[borders[0]])) > _MOST_LINES
    if cells is None or (len(cells) > _MOST_POLYGONS and not exact):
        image, box = _image(picture, overlay, colours, are_fine)
        painter.drawImage(
            QRectF(view.origin + box.topLeft() * view.scale, box.size() * view.scale), image
        )
    else:
        seen = cells[view.sees(lattice.positions[cells])]
        _fill(painter, lattice, _colours(picture, overlay, colours), view, seen)
    if not are_fine:
        gap = min(5, max(1.5, view.scale * 0.14))
        strokes = [(colours.card, gap)] * (gap > 2) + [(colours.structure, max(1, gap * 0.34))]
        _outline(painter, lattice, borders, view, strokes)
    if overlay.selected:
        paint_outline(painter, lattice, overlay.selected, view, colours.accent, 3)
    _paint_document(painter, lattice, overlay, view)
    _paint_hits(painter, lattice, overlay, view)
    paint_labels(painter, picture, overlay, view)
    _paint_trail(painter, lattice, overlay.trail, view)


def paint_outline(
    painter: QPainter,
    lattice: Lattice,
    cells: frozenset[int],
    view: Viewport,
    colour: str,
    width: float,
) -> None:
    strokes = [(scheme.current().card, width + 2), (colour, width)]
    _outline(painter, lattice, _rim(lattice, cells), view, strokes)


@lru_cache(maxsize=4)
def _rim(lattice: Lattice, cells: frozenset[int]) -> tuple[Ints, ...]:
    own, inside = np.sort(np.fromiter(cells, int, len(cells))), np.zeros(lattice.cells + 1, bool)
    inside[own] = True
    places, sides = np.nonzero(~inside[lattice.neighbours[own]])
    return own[places], sides


@lru_cache(maxsize=4)
def _colours(picture: Picture, overlay: Overlay, _: scheme.Scheme) -> Colours:
    """The scheme is only a key of the cache."""
    return cell_colours(picture.colouring, overlay.glow, overlay.every_glow_counts)


@lru_cache(maxsize=4)
def _image(
    picture: Picture, overlay: Overlay, colours: scheme.Scheme, with_borders: bool
) -> tuple[QImage, QRectF]:
    """With the box that it covers."""
    cells, box = _cell_image(picture.lattice)
    fills = np.append(_colours(picture, overlay, colours), np.uint32(0))
    if with_borders and picture.borders:
        across = picture.lattice.neighbours[picture.borders]
        fills[picture.borders[0]] = fills[across] = QColor(colours.structure).rgba()
    pixels = fills[cells]
    height, width = pixels.shape
    return QImage(pixels.data, width, height, QImage.Format.Format_ARGB32_Premultiplied).copy(), box


def _fill(
    painter: QPainter, lattice: Lattice, fills: Colours, view: Viewport, visible: Ints
) -> None:
    size = view.scale - min(2.5, max(0.6, view.scale * 0.05))
    shape = QPolygonF([QPointF(x, y) for x, y in (lattice.corners * size).tolist()])
    centres = view.to_screen(lattice.positions[visible]).tolist()
    empty, edge = QColor(scheme.current().empty).rgba(), QPen(QColor(scheme.current().line), 0.8)
    for (x, y), fill in zip(centres, fills[visible].tolist(), strict=True):
        painter.setPen(edge if fill == empty else Qt.PenStyle.NoPen)
        painter.setBrush(QColor.fromRgba(fill))
        painter.drawConvexPolygon(shape.translated(x, y))


@lru_cache(maxsize=4)
def _cell_image(lattice: Lattice) -> tuple[Ints, QRectF]:
    """The cell under each pixel of an image of the whole lattice, and the box that it covers."""
    top, pitch = lattice.corners[:, 1].max(), lattice.tile.row_height
    width, height = lattice.positions.max(0) + np.array([1, 2 * top])
    across = max(2, round(np.sqrt(_IMAGE_PIXELS / lattice.cells) / 2) * 2)  # pixels in a cell
    down = round(across * pitch)
    x = (np.arange(round(width * across)) + 0.5) / across - 0.5
    y = (np.arange(round(height * down / pitch)) + 0.5) * pitch / down - top
    # The pattern repeats every cell and every two rows, so one tile of it is worked out.
    tile = Lattice(6, 4, lattice.kind).cell_at(x[:across] + 1, y[: 2 * down, None] + 2 * pitch)
    within = np.ix_(np.arange(len(y)) % (2 * down), np.arange(len(x)) % across)
    row = (tile // 4 - 2)[within] + (np.arange(len(y), dtype=np.int32) // (2 * down) * 2)[:, None]
    column = (tile % 4 - 1)[within] + np.arange(len(x), dtype=np.int32) // across
    inside = (row >= 0) & (row < lattice.rows) & (column >= 0) & (column < lattice.columns)
    return np.where(inside, row * lattice.columns + column, -1), QRectF(-0.5, -top, width, height)


def _outline(
    painter: QPainter,
    lattice: Lattice,
    sides: tuple[Ints, ...],
    view: Viewport,
    strokes: list[tuple[str, float]],
) -> None:
    cell, side = sides
    seen = view.sees(lattice.positions[cell])
    centres, side = lattice.positions[cell[seen]], side[seen]
    corners = (lattice.corners[(side + turn) % lattice.tile.sides] for turn in (0, 1))
    ends = np.hstack([view.to_screen(centres + corner) for corner in corners])
    lines = [QLineF(*line) for line in ends.tolist()]
    for colour, width in strokes:
        painter.setPen(QPen(QColor(colour), width, c=Qt.PenCapStyle.RoundCap))
        painter.drawLines(lines)


def _paint_document(painter: QPainter, lattice: Lattice, overlay: Overlay, view: Viewport) -> None:
    """A dot in each of its cells, and a line from its start, which is ringed, to its end."""
    radius, blue = min(max(view.scale / 6, 2), 6), scheme.current().structure
    painter.setPen(QPen(scheme.translucent(blue, 0.75), 2, j=Qt.PenJoinStyle.RoundJoin))
    painter.setBrush(scheme.colour("card"))
    painter.drawPolyline(view.centres(lattice, overlay.way))
    for point in view.centres(lattice, overlay.way[:1]):
        painter.drawEllipse(point, radius + 3, radius + 3)
    painter.setPen(QPen(scheme.colour("card"), 0.8))
    painter.setBrush(QColor(blue))
    for point in view.centres(lattice, overlay.spread):
        painter.drawEllipse(point, radius, radius)


def _paint_hits(painter: QPainter, lattice: Lattice, overlay: Overlay, view: Viewport) -> None:
    colours, most = scheme.current(), max(overlay.dots.values(), default=1)
    size = min(max(view.scale, 16), 60)
    painter.setPen(QPen(QColor(colours.card), 1.2))
    painter.setBrush(QColor(colours.accent))
    for centre, hits in zip(
        view.centres(lattice, overlay.dots), overlay.dots.values(), strict=True
    ):
        radius = size * (0.1 + 0.27 * np.sqrt(hits / max(most, 4)))
        painter.drawEllipse(centre, radius, radius)
    if overlay.ring is not None and overlay.ring not in overlay.selected:
        paint_outline(painter, lattice, frozenset([overlay.ring]), view, colours.accent, 1.5)


def _paint_trail(painter: QPainter, lattice: Lattice, trail: Sequence[int], view: Viewport) -> None:
    """A line through the cells in turn, with the number of each one's first paragraph."""
    points = view.centres(lattice, trail)
    for colour, width in (("card", 4.0), ("ink", 1.6)):
        painter.setPen(QPen(scheme.colour(colour), width, j=Qt.PenJoinStyle.RoundJoin))
        painter.drawPolyline(points)
    painter.setFont(scheme.font(0.8, bold=True))
    for number, point in reversed(list(enumerate(points, 1))):
        paint_badge(painter, point, 9, str(number))
