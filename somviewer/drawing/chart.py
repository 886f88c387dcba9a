"""A line chart with a plain-text key."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyqtgraph as pg
from numpy.typing import ArrayLike
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetrics, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QVBoxLayout, QWidget

from somviewer.drawing import scheme

Ticks = Sequence[tuple[float, str]]


@dataclass(frozen=True, eq=False)
class Series:
    name: str
    x: ArrayLike
    y: ArrayLike
    colour: str  # as `scheme.colour` takes it
    dashed: bool = False
    dots: float = 0  # their size, if they stand in place of a line
    width: float = 2

    def pen(self) -> QPen:
        pen = QPen(scheme.colour(self.colour), 1.5 if self.dashed else self.width)
        pen.setStyle(Qt.PenStyle.DashLine if self.dashed else Qt.PenStyle.SolidLine)
        pen.setCapStyle(Qt.PenCapStyle.FlatCap)
        if self.dots:
            pen = QPen(pen.color(), 5, c=Qt.PenCapStyle.RoundCap)
        pen.setCosmetic(True)
        return pen


class Chart(QWidget):
    def __init__(self, x_name: str, key: bool = True) -> None:
        super().__init__()
        self.series: Sequence[Series] = ()
        self.note = ""  # stands in place of the key
        self.corner = ""  # a remark on the values, at the top right
        self.x_name, self._key = x_name, key
        self.plot = pg.PlotWidget(background=None, enableMenu=False)
        self.plot.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.plot.setMouseEnabled(False, False)
        self.plot.hideButtons()
        self.plot.showGrid(y=True, alpha=0.6)
        self.plot.getPlotItem().layout.setContentsMargins(0, 4, 10, 0)
        self._remark = pg.LabelItem(parent=self.plot.getViewBox())
        self._remark.anchor((1, 0), (1, 0))
        self._ticks: dict[str, Ticks] = {}
        self._curves: list[pg.PlotDataItem] = []
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, self.fontMetrics().height())
        layout.addWidget(self.plot)
        self._restyle()

    def present(self, series: Sequence[Series]) -> None:
        self.series = series
        while len(self._curves) < len(series):
            self._curves.append(pg.PlotDataItem(antialias=True))
            self.plot.addItem(self._curves[-1])
        for curve, each in zip(self._curves, series, strict=False):
            style: dict[str, object] = {"pen": each.pen(), "symbol": None}
            if each.dots:
                style = {"pen": None, "symbol": "o", "symbolSize": each.dots, "symbolPen": None}
                style["symbolBrush"] = scheme.colour(each.colour)
            curve.setData(np.asarray(each.x), np.asarray(each.y), connect="finite", **style)
        for curve in self._curves[len(series) :]:
            curve.setData([], [])
        self._remark.setText(self.corner, color=scheme.current().muted)
        self.update()

    def set_ticks(self, side: str, ticks: Ticks) -> None:
        self._ticks[side] = ticks
        self.plot.getAxis(side).setTicks([ticks])
        if side == "left":  # pyqtgraph finds the room for long labels only after it has drawn them
            advance = QFontMetrics(scheme.font(0.85)).horizontalAdvance
            self.plot.getAxis(side).setWidth(12 + max(advance(text) for _, text in ticks))

    def twin(self) -> "Chart":
        """The same lines on the same axes, in the colours of the moment and with a key."""
        chart = Chart(self.x_name, not self._ticks or self._key)
        chart.corner = self.corner or self.note
        for side, ticks in self._ticks.items():
            chart.set_ticks(side, ticks)
        box = self.plot.getViewBox()
        chart.plot.getViewBox().invertY(box.yInverted())
        for axis, is_free, span in zip("xy", box.autoRangeEnabled(), box.viewRange(), strict=True):
            if not is_free:
                chart.plot.setRange(**{f"{axis}Range": span}, padding=0)
        chart.present(self.series)
        return chart

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange:
            self._restyle()

    def paintEvent(self, _: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self._paint_key(painter, QRectF(self.rect()))

    def draw(self, painter: QPainter, area: QRectF, title: str) -> None:
        """Onto a page. pyqtgraph's own SVG exporter fails on plain line plots."""
        line = self.fontMetrics().height()
        painter.setFont(scheme.font(bold=True))
        painter.setPen(scheme.colour("ink"))
        painter.drawText(area, Qt.AlignmentFlag.AlignTop, title)
        inner = area.adjusted(0, 1.5 * line, 0, -1.5 * line)
        self.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        self.plot.setFixedSize(inner.size().toSize())
        self.show()
        self.grab()  # lays the axes out
        self.plot.render(painter, inner, self.plot.rect())
        self.hide()
        self._paint_key(painter, area)

    def _paint_key(self, painter: QPainter, area: QRectF) -> None:
        strip = area.adjusted(0, area.height() - self.fontMetrics().height(), 0, 0)
        centred = Qt.AlignmentFlag.AlignVCenter
        painter.setFont(scheme.font(0.9))
        advance, middle = painter.fontMetrics().horizontalAdvance, strip.center().y()
        painter.setPen(scheme.colour("muted"))
        painter.drawText(strip, centred, self.note)
        for each in [own for own in self.series if own.name and self._key]:
            painter.setPen(each.pen())
            left, right = (strip.left() + x for x in ((7, 8) if each.dots else (0, 12)))
            painter.drawLine(QPointF(left, middle), QPointF(right, middle))
            painter.setPen(scheme.colour("muted"))
            painter.drawText(strip.adjusted(16, 0, 0, 0), centred, each.name)
            strip.setLeft(strip.left() + advance(each.name) + 26)
        if strip.width() > advance(f"{self.note}  {self.x_name}"):
            painter.drawText(strip, centred | Qt.AlignmentFlag.AlignRight, self.x_name)

    def _restyle(self) -> None:
        colours = scheme.current()
        self.plot.setBackground(colours.card)
        for side in ("left", "bottom"):
            axis = self.plot.getAxis(side)
            axis.setPen(colours.border)
            axis.setTextPen(colours.muted)
            axis.setStyle(
                tickFont=scheme.font(0.85),
                maxTickLevel=0,
                tickLength=0,
                hideOverlappingLabels=False,
            )
            axis.setTickDensity(1.3)
        self.present(self.series)
