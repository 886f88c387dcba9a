"""The ranked hits: title, score, snippet, and marks for 'relevant' and 'not relevant'."""

from dataclasses import dataclass
from textwrap import shorten

from PySide6.QtCore import QPointF, QRectF, QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QFontMetricsF,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QTextLayout,
    QTextLine,
)
from PySide6.QtWidgets import QListWidget, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from somviewer.drawing import scheme
from somviewer.drawing.writing import RIGHT, Align, write
from somviewer.explore.excerpts import BRIEF_TITLE
from somviewer.gui.widgets.basic import tooltip
from somviewer.gui.widgets.lazy_table import ModelIndex
from somviewer.search import Hit

_TIP = "☆ (Space) finds more like a hit, and × (Delete) fewer"
_GUTTER = 26
_SNIPPET_LINES = 2


@dataclass(frozen=True)
class HitRow:
    hit: Hit
    snippet: list[tuple[str, bool]]
    starred: bool
    crossed_out: bool
    tags: list[str]
    is_relevant: bool  # by a test collection's judgements

    @property
    def title(self) -> str:
        title, heading = self.hit.title, self.hit.place.heading
        if heading in title:
            return title
        return f"{title} › {heading}" if len(title) < BRIEF_TITLE else f"{heading} · {title}"


class HitList(QListWidget):
    marked = Signal(int, bool)  # a hit's position in the collection, and whether it is relevant
    reached = Signal(int)  # how many hits have been in view

    def __init__(self) -> None:
        super().__init__()
        self.rows: list[HitRow] = []
        self.setAccessibleName("Hits")
        self.setUniformItemSizes(True)
        self.setSelectionMode(QListWidget.SelectionMode.ExtendedSelection)
        self.setItemDelegate(_Painter(self))
        self.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.verticalScrollBar().valueChanged.connect(self.tell_reach)

    def present(self, rows: list[HitRow], is_another_search: bool) -> None:
        """Otherwise the view and the selection stay as they are."""
        with QSignalBlocker(self):
            if is_another_search:
                self.clear()
                self.scrollToTop()
            while self.count() > len(rows):
                self.takeItem(self.count() - 1)
            self.rows = rows
            self.addItems([""] * (len(rows) - self.count()))
        for number, row in enumerate(rows):
            if (item := self.item(number)).text() != row.title:
                item.setText(row.title)
                item.setToolTip(tooltip(f"{row.title}\n{_TIP}"))
        self.viewport().update()

    def tell_reach(self) -> None:
        if self.rows:
            bottom = self.verticalScrollBar().value() + self.viewport().height()
            self.reached.emit(min(len(self.rows), bottom // self.sizeHintForRow(0) + 1))

    @property
    def selected_hits(self) -> list[Hit]:
        return [self.rows[index.row()].hit for index in self.selectedIndexes()]

    def mousePressEvent(self, event: QMouseEvent) -> None:
        index = self.indexAt(event.position().toPoint())
        box = self.visualRect(index)
        down = (event.position().y() - box.top()) / max(1, box.height())
        is_left = event.button() == Qt.MouseButton.LeftButton
        if index.isValid() and is_left and event.position().x() < _GUTTER and down > 1 / 3:
            self.tell_reach()
            self.marked.emit(self.rows[index.row()].hit.position, down < 2 / 3)
        else:
            super().mousePressEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        deleting = Qt.Key.Key_Delete, Qt.Key.Key_Backspace  # the second is a Mac's
        if event.key() in (Qt.Key.Key_Space, *deleting) and self.currentRow() >= 0:
            self.tell_reach()
            self.marked.emit(
                self.rows[self.currentRow()].hit.position, event.key() == Qt.Key.Key_Space
            )
        else:
            super().keyPressEvent(event)


class _Painter(QStyledItemDelegate):
    def __init__(self, hits: HitList) -> None:
        super().__init__(hits)
        self._hits = hits

    def sizeHint(self, option: QStyleOptionViewItem, index: ModelIndex) -> QSize:
        lines = (
            option.fontMetrics.height() + _SNIPPET_LINES * QFontMetricsF(scheme.font(0.92)).height()
        )
        return QSize(100, round(lines) + 16)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: ModelIndex) -> None:
        row, colours = self._hits.rows[index.row()], scheme.current()
        box, height = QRectF(option.rect).adjusted(0, 1, -2, -1), option.fontMetrics.height()
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if option.state & QStyle.StateFlag.State_Selected:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(colours.selected))
            painter.drawRoundedRect(box, 7, 7)
        painter.setOpacity(0.4 if row.crossed_out else 1)
        line = QRectF(box.left() + _GUTTER, box.top() + 5, box.width() - _GUTTER - 6, height)
        gutter = QRectF(box.left(), line.top(), _GUTTER - 2, height)
        painter.setFont(scheme.font(0.92))
        write(painter, gutter, str(index.row() + 1), colours.muted, Align.AlignCenter)
        title, tags = line, " ".join(f"#{tag}" for tag in row.tags)
        for text, colour in (
            (f"{row.hit.score:.2f}", colours.accent_text),
            ("relevant" * row.is_relevant, colours.structure),
            (row.hit.place.brief, colours.muted),
            (shorten(tags, 24, placeholder="…"), colours.structure),
        ):
            write(painter, title, text, colour, RIGHT)
            width = painter.fontMetrics().horizontalAdvance(f"{text}  ") if text else 0
            title = title.adjusted(0, 0, -width, 0)
        painter.setFont(scheme.font(bold=True))
        write(painter, title, row.title, colours.ink)
        painter.setFont(scheme.font(1.15))
        signs = ("★", colours.accent) if row.starred else ("☆", colours.muted), ("×", colours.muted)
        for place, (sign, colour) in enumerate(signs, 1):
            third = QRectF(
                box.left(), box.top() + place * box.height() / 3, _GUTTER - 2, box.height() / 3
            )
            write(painter, third, sign, colour, Align.AlignCenter)
        painter.setPen(QColor(colours.muted))
        _paint_snippet(painter, row.snippet, line.bottomLeft() + QPointF(0, 2), line.width())
        painter.restore()


def _paint_snippet(
    painter: QPainter, runs: list[tuple[str, bool]], at: QPointF, width: float
) -> None:
    layout = QTextLayout("".join(text for text, _ in runs), scheme.font(0.92))
    formats, start = [], 0
    for text, marked in runs:
        length = len(text.encode("utf-16-le")) // 2
        if marked:
            span = QTextLayout.FormatRange()
            span.start, span.length = start, length
            span.format.setForeground(QColor(scheme.current().accent_text))
            formats.append(span)
        start += length
    layout.setFormats(formats)
    layout.beginLayout()
    lines: list[QTextLine] = []
    while len(lines) < _SNIPPET_LINES and (line := layout.createLine()).isValid():
        line.setLineWidth(width)
        lines.append(line)
    layout.endLayout()
    for number, line in enumerate(lines):
        line.draw(painter, at + QPointF(0, number * line.height()))
