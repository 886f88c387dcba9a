"""A long document from start to end: its regions, its marks, and the part in view."""

from collections.abc import Callable, Sequence

import numpy as np
from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QToolTip, QWidget

from somviewer.drawing import scheme
from somviewer.gui.widgets.basic import tooltip
from somviewer.util.arrays import Floats, Ints, ascending

_WIDTH, _BAND = 22, 7  # pixels


class Strip(QWidget):
    """All places are shares of the document's length."""

    picked = Signal(float)

    def __init__(self, describe: Callable[[float], str]) -> None:
        super().__init__()
        self._describe = describe
        self._starts: Floats = np.zeros(1)
        self._regions: Ints = np.full(1, -1)
        self.marks: Sequence[tuple[Floats, str]] = ()  # with their colour
        self.in_view = 0.0, 0.0
        self.setFixedWidth(_WIDTH)
        self.setMouseTracking(True)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setAccessibleName("The whole document")

    def present(self, starts: Floats, regions: Ints, marks: Sequence[tuple[Floats, str]]) -> None:
        self._starts, self._regions, self.marks = starts, regions, marks
        self.update()

    def show_view(self, start: float, stop: float) -> None:
        self.in_view = start, stop
        self.update()

    def paintEvent(self, _: QPaintEvent) -> None:
        height, step = self.height(), 3
        tops = np.arange(0, height, step)
        regions = self._regions[(self._starts.searchsorted(tops / height, "right") - 1).clip(0)]
        with QPainter(self) as painter:
            for top, region in zip(tops.tolist(), regions.tolist(), strict=True):
                painter.fillRect(2, top, _BAND, step, _colour_of(region))
            for places, colour in self.marks:
                for top in ascending((places * (height - 2)).astype(int)).tolist():
                    painter.fillRect(_BAND + 4, top, _WIDTH - _BAND - 6, 2, scheme.colour(colour))
            size = max(8, (self.in_view[1] - self.in_view[0]) * height)
            start = min(self.in_view[0] * height, height - size - 1)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(scheme.colour("ink"), 1.3))
            painter.drawRoundedRect(QRectF(0.7, start + 0.7, _WIDTH - 1.4, size), 3, 3)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        share = min(max(event.position().y() / self.height(), 0), 1)
        QToolTip.showText(event.globalPosition().toPoint(), tooltip(self._describe(share)), self)
        if event.buttons() & Qt.MouseButton.LeftButton:
            self.picked.emit(share)


def _colour_of(region: int) -> QColor:
    """Cool, so that the marks stand out. The tooltip has the region's name."""
    if region < 0:
        return scheme.colour("line")
    return QColor.fromHsl(140 + region * 59 % 155, 120, (120, 185, 150)[region % 3])
