"""A layer's cells as colours, and its legend."""

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QLinearGradient, QPainter

from somviewer.drawing import scheme
from somviewer.explore.layers import Layer
from somviewer.util.arrays import Floats, Ints
from somviewer.util.strings import one_line

Colours = NDArray[np.uint32]  # 0xAARRGGBB

_CENTRED = Qt.AlignmentFlag.AlignVCenter
_GLOW_FLOOR = 0.15
_LEVELS = 256  # of each ramp
_LONGEST_NAME = 150  # pixels


def cell_colours(layer: Layer, glow: Floats | None, all_lit: bool) -> Colours:
    """Lit cells turn orange, and the others fade so that the two cannot be confused."""
    steps, empty = np.linspace(0, 1, _LEVELS)[:, None], _channels("empty")
    if layer.classes is None:
        start, end = map(_channels, _ends(layer))
        ramps = [start + steps * (end - start)]
    else:
        ends = map(_channels, _class_colours(layer))
        ramps = [empty + (0.25 + 0.75 * steps) * (end - empty) for end in ends]
    table = np.vstack([*ramps, empty])
    places = _levels(layer.shades)
    if layer.classes is not None:
        places += layer.classes % len(ramps) * _LEVELS
    places[np.isnan(layer.shades)] = len(table) - 1
    if glow is not None and glow.max() > 0:
        lit = np.flatnonzero(glow > glow.max() * (0 if all_lit else _GLOW_FLOOR))
        places[lit] = len(table) + _levels(glow[lit] / glow.max())
        glowing = empty + (0.2 + 0.8 * steps) * (_channels("accent") - empty)
        table = np.vstack([0.45 * table + 0.55 * empty, glowing])
    red, green, blue = np.round(table).astype(np.uint32).T
    packed: Colours = np.uint32(0xFF000000) | red << 16 | green << 8 | blue
    return packed[places]


def _levels(shares: Floats) -> Ints:
    return np.asarray(np.fmax(shares, 0) * (_LEVELS - 1) + 0.5, np.int32)


def legend_height(layer: Layer, width: float) -> float:
    lines = 1 + max((line for line, *_ in _class_entries(layer, width)), default=0)
    return lines * QFontMetricsF(scheme.font(0.9)).height() + 5


def paint_legend(painter: QPainter, layer: Layer, keys: dict[str, str], area: QRectF) -> None:
    """`keys` say what the marks of each colour mean. They are shown as far as there is room."""
    painter.setFont(scheme.font(0.9))
    advance = painter.fontMetrics().horizontalAdvance
    height = QFontMetricsF(scheme.font(0.9)).height()
    row, used = QRectF(area.left(), area.top() + 4, area.width(), height), 0.0

    def write(text: str, left: float, line: int = 0) -> float:
        painter.setPen(scheme.colour("muted"))
        painter.drawText(row.translated(left, line * height), _CENTRED, text)
        return left + advance(text)

    def keyed(colour: str, text: str, left: float, line: int = 0) -> float:
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(scheme.colour(colour))
        painter.drawEllipse(QPointF(row.left() + left + 4, row.center().y() + line * height), 4, 4)
        return write(text, left + 13, line)

    for number, (line, left, text) in enumerate(_class_entries(layer, area.width())):
        right = keyed(_class_colours(layer)[number], text, left, line)
        used = used if line else right
    if layer.palette != "classes":
        left = write(layer.key[0], 0) + 6
        bar = QRectF(row.left() + left, row.center().y() - 4, min(90, area.width() / 6), 8)
        ramp = QLinearGradient(bar.topLeft(), bar.topRight())
        ramp.setStops([(float(at), scheme.colour(end)) for at, end in enumerate(_ends(layer))])
        painter.setPen(scheme.colour("line"))
        painter.setBrush(ramp)
        painter.drawRoundedRect(bar, 4, 4)
        used = write(layer.key[1], left + bar.width() + 6)
    edge = area.width()
    for colour, key in keys.items():
        if key and (left := edge - advance(key) - 14) > used + 8:
            keyed(colour, key, left)
            edge = left - 10


def _class_entries(layer: Layer, width: float) -> list[tuple[int, float, str]]:
    """Each class's line, left edge and name."""
    metrics, entries, line, left = QFontMetricsF(scheme.font(0.9)), [], 0, 0.0
    for name in [*layer.key, *filter(None, [layer.rest])] if layer.palette == "classes" else ():
        text = metrics.elidedText(one_line(name), Qt.TextElideMode.ElideRight, _LONGEST_NAME)
        length = metrics.horizontalAdvance(text) + 13
        if left and left + length > width:
            line, left = line + 1, 0
        entries.append((line, left, text))
        left += length + 12
    return entries


def _ends(layer: Layer) -> tuple[str, str]:
    """A mean's low end is a colour of its own, so that no empty cell passes for it."""
    ends = {"scale": ("low", "high"), "means": ("least", "high")}
    return ends.get(layer.palette, ("empty", "full"))


def _channels(colour: str) -> Floats:
    shade = scheme.colour(colour)
    return np.array([shade.red(), shade.green(), shade.blue()], float)


def _class_colours(layer: Layer) -> list[str]:
    """The last is for the cells of no class."""
    hues = layer.hues[: len(layer.key)] if layer.palette == "classes" else layer.hues
    return [*(scheme.CLASSES[hue] for hue in hues), "faint"]
