"""Cells, outlines, marks and the legend."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QLinearGradient, QPainter, QPen, QPolygonF

from somviewer.arrays import Flags, Floats, Ints
from somviewer.errors import counted
from somviewer.gui import theme
from somviewer.gui.hexmap.picture import RADIUS, Marks, Picture, Viewport
from somviewer.som import Lattice

Colours = NDArray[np.uint32]  # 0xAARRGGBB

_MOST_POLYGONS = 1500  # more cells than this are drawn as one image
_IMAGE_PIXELS = 1_000_000
_ANGLES = np.arange(7) * np.pi / 3 - np.pi / 6
_CORNERS = RADIUS * np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])  # side k faces neighbour k
_GLOW_FLOOR = 0.15


def greys(shares: Floats) -> Colours:
    colours = theme.current()
    empty, full = (np.array(QColor(c).getRgb())[:3] for c in (colours.empty, colours.full))
    red, green, blue = (empty + shares[:, None] * (full - empty)).astype(np.uint32).T
    packed: Colours = np.uint32(0xFF000000) | red << 16 | green << 8 | blue
    return packed


def paint_map(painter: QPainter, picture: Picture, marks: Marks, view: Viewport) -> None:
    lattice, colours = picture.lattice, theme.current()
    fills = greys(picture.counts / max(1, picture.counts.max()))
    if marks.glow is not None and marks.glow.max() > 0:
        fills = _tinted(fills, marks.glow / marks.glow.max())
    _fill(painter, lattice, fills, view)
    if picture.regions is not None:
        others = lattice.neighbours
        sides = (others >= 0) & (picture.regions[others] > picture.regions[:, None])
        gap = min(5, max(1.5, view.scale * 0.14))
        strokes = [(colours.card, gap)] * (gap > 2) + [(colours.structure, max(1, gap * 0.34))]
        _outline(painter, lattice, sides, view, strokes)
    if marks.selected:
        paint_outline(painter, lattice, marks.selected, view, colours.accent, 3)
    _paint_hits(painter, lattice, marks, view)


def paint_outline(
    painter: QPainter,
    lattice: Lattice,
    cells: frozenset[int],
    view: Viewport,
    colour: str,
    width: float,
) -> None:
    inside = np.zeros(lattice.cells + 1, bool)
    inside[list(cells)] = True
    sides = inside[:-1, None] & ~inside[lattice.neighbours]
    _outline(painter, lattice, sides, view, [(theme.current().card, width + 2), (colour, width)])


def paint_legend(painter: QPainter, picture: Picture, marks: Marks, area: QRectF) -> None:
    colours, centred = theme.current(), Qt.AlignmentFlag.AlignVCenter
    painter.setFont(theme.font(0.9))
    advance = painter.fontMetrics().horizontalAdvance
    bar = QRectF(area.left() + advance("0  "), area.center().y() - 4, min(90, area.width() / 6), 8)
    ramp = QLinearGradient(bar.topLeft(), bar.topRight())
    ramp.setStops([(0.0, QColor(colours.empty)), (1.0, QColor(colours.full))])
    painter.setPen(QColor(colours.line))
    painter.setBrush(ramp)
    painter.drawRoundedRect(bar, 4, 4)
    most = "  " + counted(int(picture.counts.max()), picture.unit)
    painter.setPen(QColor(colours.muted))
    painter.drawText(area, centred, "0")
    painter.drawText(area.adjusted(bar.right() - area.left(), 0, 0, 0), centred, most)
    left = area.right() - advance(marks.key) - 10
    if marks.key and left > bar.right() + advance(most) + 12:
        painter.drawText(area, centred | Qt.AlignmentFlag.AlignRight, marks.key)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(colours.accent))
        painter.drawEllipse(QPointF(left, area.center().y()), 4, 4)


def _tinted(fills: Colours, strengths: Floats) -> Colours:
    """Lit cells turn orange, and the others fade so that the two cannot be confused."""
    colours = theme.current()
    accent, empty = (
        np.array([QColor(c).rgba()], np.uint32).view(np.uint8)
        for c in (colours.accent, colours.empty)
    )
    faded = 0.45 * fills.view(np.uint8).reshape(-1, 4) + 0.55 * empty
    lit = empty + (0.15 + 0.85 * strengths[:, None]) * (accent.astype(float) - empty)
    mixed = np.where(strengths[:, None] > _GLOW_FLOOR, lit, faded)
    return np.round(mixed).astype(np.uint8).view(np.uint32).ravel()


def _fill(painter: QPainter, lattice: Lattice, fills: Colours, view: Viewport) -> None:
    visible = view.sees(lattice.positions)
    if len(visible) > _MOST_POLYGONS:
        cells, box = _cell_image(lattice)
        pixels = np.append(fills, np.uint32(0))[cells]
        height, width = pixels.shape
        image = QImage(pixels.data, width, height, QImage.Format.Format_ARGB32_Premultiplied)
        painter.drawImage(
            QRectF(view.origin + box.topLeft() * view.scale, box.size() * view.scale), image
        )
        return
    size = view.scale - min(2.5, max(0.6, view.scale * 0.05))
    hexagon = QPolygonF([QPointF(x, y) for x, y in (_CORNERS[:6] * size).tolist()])
    centres = view.to_screen(lattice.positions[visible]).tolist()
    empty, edge = QColor(theme.current().empty).rgba(), QPen(QColor(theme.current().line), 0.8)
    for (x, y), fill in zip(centres, fills[visible].tolist(), strict=True):
        painter.setPen(edge if fill == empty else Qt.PenStyle.NoPen)
        painter.setBrush(QColor.fromRgba(fill))
        painter.drawConvexPolygon(hexagon.translated(x, y))


@lru_cache(maxsize=4)
def _cell_image(lattice: Lattice) -> tuple[Ints, QRectF]:
    """The cell under each pixel of an image of the whole lattice, and the box that it covers."""
    width, height = lattice.positions.max(0) + np.array([1, 2 * RADIUS])
    across = max(2, round(np.sqrt(_IMAGE_PIXELS / lattice.cells) / 2) * 2)  # pixels in a cell
    down = round(across * 1.5 * RADIUS)
    x = (np.arange(round(width * across)) + 0.5) / across - 0.5
    y = (np.arange(round(height * down / (1.5 * RADIUS))) + 0.5) * 1.5 * RADIUS / down - RADIUS
    # The pattern repeats every cell and every two rows, so one tile of it is worked out.
    tile = Lattice(6, 4).cell_at(x[:across] + 1, y[: 2 * down, None] + 3 * RADIUS)
    within = np.ix_(np.arange(len(y)) % (2 * down), np.arange(len(x)) % across)
    row = (tile // 4 - 2)[within] + (np.arange(len(y), dtype=np.int32) // (2 * down) * 2)[:, None]
    column = (tile % 4 - 1)[within] + np.arange(len(x), dtype=np.int32) // across
    inside = (row >= 0) & (row < lattice.rows) & (column >= 0) & (column < lattice.columns)
    return np.where(inside, row * lattice.columns + column, -1), QRectF(
        -0.5, -RADIUS, width, height
    )


def _outline(
    painter: QPainter,
    lattice: Lattice,
    sides: Flags,
    view: Viewport,
    strokes: list[tuple[str, float]],
) -> None:
    cell, side = np.nonzero(sides)
    seen = view.sees(lattice.positions[cell])
    centres, side = lattice.positions[cell[seen]], side[seen]
    ends = np.hstack([view.to_screen(centres + _CORNERS[side + turn]) for turn in (0, 1)])
    lines = [QLineF(*line) for line in ends.tolist()]
    for colour, width in strokes:
        painter.setPen(QPen(QColor(colour), width, c=Qt.PenCapStyle.RoundCap))
        painter.drawLines(lines)


def _paint_hits(painter: QPainter, lattice: Lattice, marks: Marks, view: Viewport) -> None:
    colours, most = theme.current(), max(marks.dots.values(), default=1)
    size = min(max(view.scale, 16), 60)
    painter.setPen(QPen(QColor(colours.card), 1.2))
    painter.setBrush(QColor(colours.accent))
    for cell, hits in marks.dots.items():
        radius = size * (0.1 + 0.27 * np.sqrt(hits / max(most, 4)))
        painter.drawEllipse(QPointF(*view.to_screen(lattice.positions[cell])), radius, radius)
    if marks.ring is not None and marks.ring not in marks.selected:
        paint_outline(painter, lattice, frozenset([marks.ring]), view, colours.accent, 1.5)
