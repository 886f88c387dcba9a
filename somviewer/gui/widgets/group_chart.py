"""Bars for the groups of a field: a timeline where they have an order, otherwise a list."""

import math
from collections.abc import Sequence

from PySide6.QtCore import QPoint, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QToolTip, QWidget

from somviewer.drawing import scheme
from somviewer.drawing.writing import RIGHT, write
from somviewer.gui.widgets.basic import ADDING, tooltip

_STEPS = {Qt.Key.Key_Left: -1, Qt.Key.Key_Up: -1, Qt.Key.Key_Right: 1, Qt.Key.Key_Down: 1}


class GroupChart(QWidget):
    picked = Signal(object)  # the names of the groups that the user wants

    def __init__(self) -> None:
        super().__init__()
        self.names: Sequence[str] = ()
        self._sizes: Sequence[int] = ()
        self._selected: Sequence[int] = ()
        self._chosen: Sequence[str] = ()
        self._ordered = False
        self._span: tuple[int, int] | None = None  # while dragging
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def present(
        self,
        names: Sequence[str],
        sizes: Sequence[int],
        selected: Sequence[int],
        chosen: Sequence[str],
        ordered: bool,
    ) -> None:
        """`selected` is the part of each size that is in the selection."""
        self.names, self._sizes, self._selected = names, sizes, selected
        self._chosen, self._ordered = chosen, ordered
        self.setMinimumHeight(0 if ordered else len(names) * self._line())
        self.update()

    def slot(self, number: int) -> QRectF:
        if self._ordered:
            width = self.width() / len(self.names)
            return QRectF(number * width, 0, width, self.height() - self._line())
        return QRectF(0, number * self._line(), self.width(), self._line())

    def paintEvent(self, event: QPaintEvent) -> None:
        most = max([1, *self._sizes])
        dragged = range(min(self._span), max(self._span) + 1) if self._span else ()
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), scheme.colour("card"))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setFont(scheme.font(0.9))
            for number, name in enumerate(self.names):
                if (slot := self.slot(number)).intersects(QRectF(event.rect())):
                    if name in self._chosen or number in dragged:
                        painter.fillRect(slot, scheme.colour("selected"))
                    for size, colour in (
                        (self._sizes[number], "faint"),
                        (self._selected[number], "accent"),
                    ):
                        painter.fillRect(self._bar(slot, size / most), scheme.colour(colour))
                    self._name(painter, number, slot)

    def _bar(self, slot: QRectF, share: float) -> QRectF:
        if self._ordered:
            height, gap = max(share * slot.height(), 1.5 if share else 0), slot.width() * 0.08
            return QRectF(slot.left() + gap, slot.bottom() - height, slot.width() - 2 * gap, height)
        width = max(share * slot.width() * 0.36, 1.5 if share else 0)
        return QRectF(slot.width() * 0.46, slot.top() + 4, width, slot.height() - 8)

    def _name(self, painter: QPainter, number: int, slot: QRectF) -> None:
        metrics, name = painter.fontMetrics(), self.names[number]
        if not self._ordered:
            write(painter, slot.adjusted(0, 0, -4, 0), f"{self._sizes[number]:,}", "muted", RIGHT)
            write(painter, QRectF(2, slot.top(), slot.width() * 0.44, slot.height()), name, "ink")
            return
        room = metrics.horizontalAdvance(max(self.names, key=len)) + 12
        every, width = math.ceil(room / max(1, int(slot.width()))), metrics.horizontalAdvance(name)
        left = max(slot.left(), slot.center().x() - width / 2)
        if number % every == 0 and left + width <= self.width():
            painter.setPen(scheme.colour("muted"))
            painter.drawText(QPointF(left, self.height() - metrics.descent() - 1), name)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.names:
            self._span = (self._number_at(event),) * 2

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.names:
            number = self._number_at(event)
            text = f"{self.names[number]}: {self._sizes[number]:,}"
            QToolTip.showText(event.globalPosition().toPoint() + QPoint(8, 8), tooltip(text), self)
            if self._span:
                self._span = self._span[0], number
                self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._span and self.names:
            low, high = sorted((self._span[0], self._number_at(event)))
            touched, chosen = set(self.names[low : high + 1]), set(self._chosen)
            wanted = (
                touched ^ chosen if event.modifiers() & ADDING or touched == chosen else touched
            )
            self.picked.emit(tuple(name for name in self.names if name in wanted))
        self._span = None
        self.update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _STEPS and self.names:
            now = [number for number, name in enumerate(self.names) if name in self._chosen]
            number = now[-1] + _STEPS[Qt.Key(event.key())] if now else 0
            self.picked.emit((self.names[number % len(self.names)],))
        elif event.key() == Qt.Key.Key_Escape:
            self.picked.emit(())
        else:
            super().keyPressEvent(event)

    def _number_at(self, event: QMouseEvent) -> int:
        slot, at = self.slot(0), event.position()
        number = int(at.x() / slot.width() if self._ordered else at.y() / slot.height())
        return min(max(number, 0), len(self.names) - 1)

    def _line(self) -> int:
        return self.fontMetrics().height() + 3
