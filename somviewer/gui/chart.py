"""A line chart with a plain-text key."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyqtgraph as pg
from numpy.typing import ArrayLike
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QVBoxLayout, QWidget

from somviewer.gui import theme


@dataclass(frozen=True, eq=False)
class Series:
    name: str
    x: ArrayLike
    y: ArrayLike
    colour: str  # as `theme.colour` takes it
    dashed: bool = False

    def pen(self) -> QPen:
        pen = QPen(theme.colour(self.colour), 1.5 if self.dashed else 2)
        pen.setStyle(Qt.PenStyle.DashLine if self.dashed else Qt.PenStyle.SolidLine)
        pen.setCosmetic(True)
        return pen


class Chart(QWidget):
    def __init__(self, x_name: str, key: bool = True) -> None:
        super().__init__()
        self.series: Sequence[Series] = ()
        self.note = ""  # stands in place of the key
        self._x_name, self._key = x_name, key
        self.plot = pg.PlotWidget(background=None, enableMenu=False)
        self.plot.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.plot.setMouseEnabled(False, False)
        self.plot.hideButtons()
        self.plot.showGrid(y=True, alpha=0.6)
        self.plot.getPlotItem().layout.setContentsMargins(0, 4, 10, 0)
        self._curves: list[pg.PlotCurveItem] = []
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, self.fontMetrics().height())
        layout.addWidget(self.plot)
        self._restyle()

    def present(self, series: Sequence[Series]) -> None:
        self.series = series
        while len(self._curves) < len(series):
            self._curves.append(pg.PlotCurveItem(antialias=True))
            self.plot.addItem(self._curves[-1])
        for curve, each in zip(self._curves, series, strict=False):
            curve.setData(np.asarray(each.x), np.asarray(each.y), pen=each.pen())
        for curve in self._curves[len(series) :]:
            curve.setData([], [])
        self.update()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange:
            self._restyle()

    def paintEvent(self, _: QPaintEvent) -> None:
        strip = QRectF(self.rect()).adjusted(0, self.height() - self.fontMetrics().height(), 0, 0)
        with QPainter(self) as painter:
            painter.setFont(theme.font(0.9))
            advance, middle = painter.fontMetrics().horizontalAdvance, strip.center().y()
            painter.setPen(QColor(theme.current().muted))
            painter.drawText(strip, Qt.AlignmentFlag.AlignVCenter, self.note)
            for each in self.series if self._key else ():
                painter.setPen(each.pen())
                painter.drawLine(QPointF(strip.left(), middle), QPointF(strip.left() + 14, middle))
                painter.setPen(QColor(theme.current().muted))
                painter.drawText(
                    strip.adjusted(18, 0, 0, 0), Qt.AlignmentFlag.AlignVCenter, each.name
                )
                strip.setLeft(strip.left() + advance(each.name) + 30)
            if strip.width() > advance(self._x_name):
                corner = Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignRight
                painter.drawText(strip, corner, self._x_name)

    def _restyle(self) -> None:
        colours = theme.current()
        self.plot.setBackground(colours.card)
        for side in ("left", "bottom"):
            axis = self.plot.getAxis(side)
            axis.setPen(colours.border)
            axis.setTextPen(colours.muted)
            axis.setStyle(
                tickFont=theme.font(0.85), maxTickLevel=0, tickLength=0, hideOverlappingLabels=False
            )
            axis.setTickDensity(1.3)
        self.present(self.series)
