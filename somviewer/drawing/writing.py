"""A line of text in a box, and a letter or a number on a disc."""

from PySide6.QtCore import QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QPainter, QPen

from somviewer.drawing import scheme

Align = Qt.AlignmentFlag
LEFT, RIGHT = Align.AlignLeft | Align.AlignVCenter, Align.AlignRight | Align.AlignVCenter


def write(
    painter: QPainter, box: QRect | QRectF, text: str, colour: str, side: Align = LEFT
) -> int:
    """Cut with an ellipsis where there is no room. Gives the width that it took."""
    cut = Qt.TextElideMode.ElideLeft if side == RIGHT else Qt.TextElideMode.ElideRight
    shown = painter.fontMetrics().elidedText(text, cut, max(0, int(box.width())))
    painter.setPen(scheme.colour(colour))
    painter.drawText(box, side | Qt.TextFlag.TextIncludeTrailingSpaces, shown)
    return painter.fontMetrics().horizontalAdvance(shown)


def paint_badge(painter: QPainter, centre: QPointF, radius: float, text: str) -> None:
    box = QRectF(centre.x() - radius, centre.y() - radius, 2 * radius, 2 * radius)
    painter.setPen(QPen(scheme.colour("card"), 1.5))
    painter.setBrush(scheme.colour("ink"))
    painter.drawEllipse(box)
    painter.drawText(box, Align.AlignCenter, text)
