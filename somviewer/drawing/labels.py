"""Labels that never overlap each other, and keep off the overlay where they can."""

from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QRegion

from somviewer.drawing import scheme
from somviewer.drawing.picture import Label, Overlay, Picture, Viewport

_CENTRED = Qt.AlignmentFlag.AlignCenter
_MOST_TRIES = 150
_FINER_ZOOM = 1.7
_ROOMY_CELL = 130  # pixels across, from which a cell shows what it holds


def place_labels(
    picture: Picture, overlay: Overlay, view: Viewport
) -> list[tuple[QRectF, str, bool]]:
    positions, labels = picture.lattice.positions, _marked_first(picture, overlay, view)
    places = np.array([cell for label in labels for cell in label.cells], int)
    visible = places[view.sees(positions[places])]
    points = dict(zip(visible.tolist(), view.to_screen(positions[visible]).tolist(), strict=True))
    marked = [
        *overlay.dots,
        *overlay.trail,
        *(overlay.selected if len(overlay.selected) < 30 else ()),
    ]
    classes = picture.colouring.classes
    if classes is not None and picture.colouring.palette == "classes" and np.sum(classes >= 0) < 60:
        marked += np.flatnonzero(classes >= 0).tolist()
    reach = view.scale * 0.36
    avoided = [
        QRectF(x - reach, y - reach, 2 * reach, 2 * reach)
        for x, y in view.to_screen(positions[marked]).tolist()
    ]
    metrics = {strong: QFontMetricsF(_font(strong, view)) for strong in (False, True)}
    placed: list[tuple[QRectF, str, bool]] = []
    taken = QRegion()
    shown = (label for label in labels if any(c in points for c in label.cells))
    for label in islice(shown, _MOST_TRIES):
        box = _box(metrics[label.strong], label.text)
        spots = (_within(box.translated(*points[c]), view.area) for c in label.cells if c in points)
        best = None
        for spot in spots:
            if not taken.intersects(spot.toRect()):
                best = best or spot
                if not (label.strong and any(map(spot.intersects, avoided))):
                    best = spot
                    break
        if best:
            placed.append((best, label.text, label.strong))
            margin = 2 if label.strong else 13
            taken = taken.united(best.toRect().adjusted(-margin, -margin, margin, margin))
    return placed


def paint_labels(painter: QPainter, picture: Picture, overlay: Overlay, view: Viewport) -> None:
    colours = scheme.current()
    roomy = picture.contents and view.scale >= _ROOMY_CELL
    for box, text, strong in (
        _contents(picture, view) if roomy else place_labels(picture, overlay, view)
    ):
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(scheme.translucent(colours.card, 0.88))
        painter.drawRoundedRect(box, 5, 5)
        painter.setPen(QColor(colours.ink))
        painter.setFont(_font(strong, view))
        painter.drawText(box, _CENTRED, text)


def _contents(picture: Picture, view: Viewport) -> Iterator[tuple[QRectF, str, bool]]:
    assert picture.contents
    metrics, cut = QFontMetricsF(_font(False, view)), Qt.TextElideMode.ElideRight
    cells = view.cells(picture.lattice, picture.lattice.cells)
    for cell in [] if cells is None else cells.tolist():
        lines = picture.contents(cell)[: int(view.scale * 0.5 / metrics.height())]
        if text := "\n".join(metrics.elidedText(line, cut, view.scale * 0.85) for line in lines):
            centre = view.to_screen(picture.lattice.positions[cell]).tolist()
            yield _box(metrics, text).translated(*centre), text, False


def _box(metrics: QFontMetricsF, text: str) -> QRectF:
    return metrics.boundingRect(QRectF(), _CENTRED, text).adjusted(-4, -1, 4, 1)


def _marked_first(picture: Picture, overlay: Overlay, view: Viewport) -> Sequence[Label]:
    """Labels of single cells give way to those of the selected and the lit ones."""
    labels = (
        picture.finer_labels if view.zoom > _FINER_ZOOM and picture.finer_labels else picture.labels
    )
    if all(label.strong for label in labels):
        return labels
    glow = np.zeros(picture.lattice.cells) if overlay.glow is None else overlay.glow
    strength = np.where(glow > glow.max() / 4, glow, 0)
    strength[list(overlay.selected)] = np.inf
    return sorted(labels, key=lambda label: -np.inf if label.strong else -strength[label.cells[0]])


def _font(strong: bool, view: Viewport) -> QFont:
    roomy = min(view.area.width(), view.area.height()) > 480
    return scheme.font((1 if roomy else 0.88) if strong else 0.85, bold=strong)


def _within(box: QRectF, area: QRectF) -> QRectF:
    across = max(0, area.left() - box.left()) + min(0, area.right() - box.right())
    down = max(0, area.top() - box.top()) + min(0, area.bottom() - box.bottom())
    return box.translated(across, down)
