"""A map or a chart as a figure: with a caption, and with lettered call-outs."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from string import ascii_lowercase

from PySide6.QtCore import QPointF, QRectF, QSize
from PySide6.QtGui import QFontMetricsF, QPainter

from somviewer.drawing import scheme
from somviewer.drawing.chart import Chart
from somviewer.drawing.painting import map_area, paint_picture
from somviewer.drawing.picture import Overlay, Picture, Viewport
from somviewer.drawing.writing import paint_badge, write

_MAP, _PLANE, _CALL_OUTS, _LEGEND, _BADGE = 860, 240, 290, 40, 11  # points
_MOST_CALL_OUTS = 6
_LINES = 5  # of a call-out


@dataclass(frozen=True)
class Figure:
    size: QSize
    draw: Callable[[QPainter, QRectF], None]
    caption: str = ""


Drawn = Callable[[bool], Figure]  # with call-outs or without


def of_charts(charts: dict[str, Chart], caption: str = "") -> Figure:
    """Under their titles, side by side."""

    def draw(painter: QPainter, area: QRectF) -> None:
        width = area.width() / len(charts)
        for place, (title, chart) in enumerate(charts.items()):
            own = QRectF(area.left() + place * width, area.top(), width - 24, area.height())
            chart.twin().draw(painter, own, title)

    return Figure(QSize(640 * len(charts), 400), draw, caption)


def of_map(
    picture: Picture,
    overlay: Overlay,
    caption: str,
    called: Sequence[int] = (),
    seen: Viewport | None = None,
) -> Figure:
    """The cells that are `called` get letters and lists. `seen` is a view that is zoomed in."""
    width, height = (picture.lattice.positions.max(0) + 1.3).tolist()
    if seen:
        width, height = seen.area.width(), seen.area.height()
    scale, aside = _MAP / max(width, height), _CALL_OUTS * bool(called)
    tall = max(round(height * scale) + _LEGEND, len(called) * (_LINES + 1) * 18)

    kept = [own for own in picture.labels if own.strong or own.cells[0] not in called]
    picture = replace(picture, labels=kept)  # a letter would hide a cell's word

    def draw(painter: QPainter, whole: QRectF) -> None:
        area = whole.adjusted(0, 0, -aside, 0)
        view = Viewport.of(picture.lattice, map_area(picture, area))
        if seen:
            origin = view.area.center() + (seen.origin - seen.area.center()) * scale
            view = replace(view, scale=seen.scale * scale, origin=origin, zoom=seen.zoom)
        paint_picture(painter, picture, overlay, area, view, exact=True)
        painter.setClipping(False)
        _call_out(painter, picture, called, view, QRectF(area.topRight(), whole.bottomRight()))

    return Figure(QSize(max(500, round(width * scale)) + aside, tall), draw, caption)


def of_planes(planes: dict[str, Picture], overlay: Overlay, caption: str) -> Figure:
    """Small maps under their titles, in rows."""
    across = min(len(planes), math.ceil(math.sqrt(1.5 * len(planes))))

    def draw(painter: QPainter, area: QRectF) -> None:
        for place, (title, picture) in enumerate(planes.items()):
            row, column = divmod(place, across)
            corner = area.topLeft() + QPointF(column, row) * _PLANE
            box = QRectF(corner.x(), corner.y(), _PLANE - 16, 20)
            painter.setClipping(False)
            painter.setFont(scheme.font(bold=True))
            write(painter, box, title, "ink")
            paint_picture(
                painter, picture, overlay, box.adjusted(0, 20, 0, _PLANE - 32), exact=True
            )
        painter.setClipping(False)

    return Figure(QSize(across, math.ceil(len(planes) / across)) * _PLANE, draw, caption)


def worth_calling(picture: Picture, overlay: Overlay, seen: Viewport | None) -> list[int]:
    """The fullest of the selected cells, or else of those with hits, or else of all in view."""
    cells = overlay.selected or overlay.dots or range(picture.lattice.cells)
    filled = [cell for cell in cells if picture.counts[cell]]
    if seen:
        points = seen.to_screen(picture.lattice.positions).tolist()
        filled = [cell for cell in filled if seen.area.contains(QPointF(*points[cell]))]
    filled.sort(key=lambda cell: (-overlay.dots.get(cell, 0), -picture.counts[cell]))
    return sorted(filled[:_MOST_CALL_OUTS])


def _call_out(
    painter: QPainter, picture: Picture, cells: Sequence[int], view: Viewport, area: QRectF
) -> None:
    line = QFontMetricsF(scheme.font(0.92)).height()
    for place, (letter, cell) in enumerate(zip(ascii_lowercase, cells, strict=False)):
        top = area.top() + (place + 0.5) * area.height() / len(cells) - line * _LINES / 2
        painter.setFont(scheme.font(bold=True))
        paint_badge(painter, view.centres(picture.lattice, [cell])[0], _BADGE, letter)
        paint_badge(painter, QPointF(area.left() + 2 * _BADGE, top + line / 2), _BADGE, letter)
        painter.setFont(scheme.font(0.92))
        box = QRectF(area.left() + 3.6 * _BADGE, top, area.width() - 3.6 * _BADGE, line)
        for text in (picture.contents(cell) if picture.contents else [])[:_LINES]:
            write(painter, box, text, "ink")
            box.translate(0, line)
