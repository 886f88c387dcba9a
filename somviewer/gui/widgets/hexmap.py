"""The map widget: zoom, pan, hover, and selection by mouse and keyboard."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import QEvent, QPoint, QPointF, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import (
    QColor,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QPixmap,
    QPolygonF,
    QWheelEvent,
)
from PySide6.QtWidgets import QApplication, QToolTip, QWidget

from somviewer.drawing import scheme
from somviewer.drawing.painting import map_area, paint_outline, paint_picture
from somviewer.drawing.picture import Overlay, Picture, Viewport
from somviewer.gui.tasks import pause_workers
from somviewer.gui.widgets.basic import ADDING, tooltip

Key = Qt.Key

_ARROWS = {Key.Key_Left: (0, -1), Key.Key_Right: (0, 1), Key.Key_Up: (-1, 0), Key.Key_Down: (1, 0)}
_ZOOM_KEYS = {Key.Key_Plus: 1.4, Key.Key_Equal: 1.4, Key.Key_Minus: 1 / 1.4, Key.Key_0: 1e-9}
_LARGEST_CELL = 330  # pixels


class HexMap(QWidget):
    picked = Signal(object)  # the cells that the user wants selected
    zoomed = Signal(bool)

    def __init__(self, describe: Callable[[int], str], delay: int = 0) -> None:
        super().__init__()
        self.picture: Picture | None = None
        self.overlay = Overlay()
        self._describe = describe
        self._zoom, self._pan = 1.0, QPointF()  # relative to the whole map in view
        self._hovered = self._cursor = -1
        self._pressed: QPointF | None = None
        self._dragging = False
        self._lasso: list[QPointF] = []
        self._frame: tuple[object, QPixmap] = None, QPixmap()
        # A new picture is drawn a moment later, so that one change of state, which may touch
        # every panel, does not hold up the window in one piece.
        self._redraw = QTimer(self, singleShot=True, interval=delay)
        self._redraw.timeout.connect(self.update)
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def present(self, picture: Picture | None, overlay: Overlay) -> None:
        if not (picture and self.picture and picture.lattice == self.picture.lattice):
            self._hovered = self._cursor = -1
            self._lasso = []
            self.fit()
        self.picture, self.overlay = picture, overlay
        if not self._redraw.isActive():
            self._redraw.start()

    def fit(self) -> None:
        self._zoom, self._pan = 1.0, QPointF()
        self.zoomed.emit(False)
        self.update()

    @property
    def viewport(self) -> Viewport:
        assert self.picture
        area = map_area(self.picture, QRectF(self.rect()))
        return Viewport.of(self.picture.lattice, area, self._zoom, self._pan)

    def cell_at(self, point: QPointF) -> int:
        if not self.picture or not self.viewport.area.contains(point):
            return -1
        place = self.viewport.to_lattice(point)
        return int(self.picture.lattice.cell_at(place.x(), place.y()))

    def centre_of(self, cell: int) -> QPoint:
        assert self.picture
        return self.viewport.centres(self.picture.lattice, [cell])[0].toPoint()

    def paintEvent(self, _: QPaintEvent) -> None:
        if not self.picture:
            return
        view, colours = self.viewport, scheme.current()
        state = self.picture, self.overlay, view, colours, self.devicePixelRatioF(), scheme.font()
        if state != self._frame[0] and not self._redraw.isActive():
            self._frame = state, self._rendered(self.picture, view)
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, self._frame[1])
            if self._lasso:
                painter.setPen(QPen(scheme.colour("accent"), 1.5))
                painter.setBrush(scheme.translucent(colours.accent, 0.15))
                painter.drawPolygon(self._lasso)
            if self._hovered >= 0 and self._hovered not in self.overlay.selected:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                painter.setClipRect(view.area)
                hovered = frozenset([self._hovered])
                paint_outline(painter, self.picture.lattice, hovered, view, colours.ink, 1.2)

    @pause_workers()
    def _rendered(self, picture: Picture, view: Viewport) -> QPixmap:
        frame = QPixmap(self.size() * self.devicePixelRatioF())
        frame.setDevicePixelRatio(self.devicePixelRatioF())
        frame.fill(QColor(scheme.current().card))
        with QPainter(frame) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            paint_picture(painter, picture, self.overlay, QRectF(self.rect()), view)
        return frame

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed = event.position() if event.button() == Qt.MouseButton.LeftButton else None

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._pressed is not None and self.picture:
            step = event.position() - self._pressed
            if self._dragging or step.manhattanLength() > QApplication.startDragDistance():
                if not self._dragging and (self._zoom == 1 or event.modifiers() & ADDING):
                    self._lasso = [self._pressed]
                self._dragging, self._pressed, self._hovered = True, event.position(), -1
                if self._lasso:
                    self._lasso.append(event.position())
                    self.update()
                else:
                    self._move(self._zoom, self._pan + step)
        elif (cell := self.cell_at(event.position())) != self._hovered:
            self._hovered = cell
            text = self._describe(cell) if cell >= 0 else ""
            QToolTip.showText(event.globalPosition().toPoint() + QPoint(8, 8), tooltip(text), self)
            self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        before = self.overlay.selected if event.modifiers() & ADDING else frozenset()
        if self._lasso:
            self.picked.emit(before | self._lassoed())
        elif self._pressed is not None and not self._dragging:
            self._cursor = self.cell_at(event.position())
            self.picked.emit(before ^ frozenset([self._cursor]) - {-1})
        self._pressed, self._dragging, self._lasso = None, False, []
        self.update()

    def _lassoed(self) -> frozenset[int]:
        assert self.picture
        outline = QPolygonF(self._lasso)
        view = self.viewport
        places = self.picture.lattice.positions
        near = replace(view, area=outline.boundingRect()).sees(places)
        centres = zip(near.tolist(), view.to_screen(places[near]).tolist(), strict=True)
        return frozenset(
            cell
            for cell, (x, y) in centres
            if outline.containsPoint(QPointF(x, y), Qt.FillRule.WindingFill)
        )

    def leaveEvent(self, _: QEvent) -> None:
        self._hovered = -1
        self.update()

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._zoom_by(1.0015 ** event.angleDelta().y(), event.position())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = event.key()
        if not self.picture:
            super().keyPressEvent(event)
        elif event.matches(QKeySequence.StandardKey.SelectAll):
            self.picked.emit(frozenset(range(self.picture.lattice.cells)))
        elif key in _ARROWS:
            self._step(*_ARROWS[Key(key)], adding=bool(event.modifiers() & ADDING))
        elif key in _ZOOM_KEYS:
            self._zoom_by(_ZOOM_KEYS[Key(key)], self.viewport.area.center())
        elif key == Key.Key_Escape:
            self.picked.emit(frozenset())
        else:
            super().keyPressEvent(event)

    def _step(self, down: int, across: int, adding: bool) -> None:
        assert self.picture
        lattice = self.picture.lattice
        row, column = lattice.rows // 2, lattice.columns // 2
        if self._cursor >= 0:
            row = min(max(self._cursor // lattice.columns + down, 0), lattice.rows - 1)
            column = min(max(self._cursor % lattice.columns + across, 0), lattice.columns - 1)
        self._cursor = row * lattice.columns + column
        area, centre = self.viewport.area, QPointF(self.centre_of(self._cursor))
        if not area.contains(centre):
            self._move(self._zoom, self._pan + area.center() - centre)
        self.picked.emit(frozenset([self._cursor]) | (self.overlay.selected if adding else set()))

    def _zoom_by(self, factor: float, fixed: QPointF) -> None:
        if self.picture:
            view = self.viewport
            zoom = max(1, self._zoom * min(factor, _LARGEST_CELL / view.scale))
            anchor = fixed - view.area.center()
            self._move(zoom, anchor + (self._pan - anchor) * zoom / self._zoom)

    def _move(self, zoom: float, pan: QPointF) -> None:
        """The map may not leave the view."""
        assert self.picture
        reach = Viewport.of(self.picture.lattice, self.viewport.area).scale * (zoom - 1) * 0.6
        width, height = (length * reach for length in self.picture.lattice.extent)
        self._zoom = zoom
        self._pan = QPointF(min(max(pan.x(), -width), width), min(max(pan.y(), -height), height))
        self.zoomed.emit(zoom > 1)
        self.update()
