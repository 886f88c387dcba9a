"""Shows a sheet, and asks for the next one before the user scrolls off it."""

from collections.abc import Iterator
from contextlib import contextmanager

from PySide6.QtCore import QEvent, QMimeData, QPoint, Qt, Signal
from PySide6.QtGui import (
    QFont,
    QHelpEvent,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QTextBlockFormat,
    QTextCharFormat,
    QTextCursor,
)
from PySide6.QtWidgets import QApplication, QTextEdit, QToolTip

from somviewer.drawing import scheme
from somviewer.gui.panels.reader.sheet import REACH, Highlight, Sheet
from somviewer.gui.widgets.basic import tooltip

_MARGIN = 9  # pixels
_LEADING = 118  # per cent


class SheetView(QTextEdit):
    """All places are those in the document's text."""

    scrolled = Signal()
    ran_short = Signal()
    jumped = Signal(int)

    sheet: Sheet | None = None
    _is_laying_out = False
    _top: tuple[int | None, int] = None, 0  # the first place in view, and how far down it stands
    _landing: tuple[int, int] | None = None  # and its context, until the user scrolls

    def __init__(self) -> None:
        super().__init__(readOnly=True, undoRedoEnabled=False)
        self._far_ends: dict[tuple[int, int], int] = {}  # of a selection that reaches off the sheet
        self.setObjectName("reader")
        self.setAccessibleName("Document")
        self.setTextInteractionFlags(
            Qt.TextInteractionFlag.TextSelectableByMouse
            | Qt.TextInteractionFlag.TextSelectableByKeyboard
        )
        self.document().setDocumentMargin(0)
        self.verticalScrollBar().valueChanged.connect(self._moved)

    @property
    def in_view(self) -> tuple[int, int]:
        corners = QPoint(0, 2), self.viewport().rect().bottomRight()
        top, bottom = (self._place(self.cursorForPosition(at).position()) for at in corners)
        return top, bottom

    @property
    def selection(self) -> tuple[int, int] | None:
        start, end = sorted(self._ends())
        return (start, end) if start < end else None

    @property
    def selected_text(self) -> str:
        if (
            self.sheet
            and (span := self.selection)
            and not self.sheet.start <= span[0] < span[1] <= self.sheet.stop
        ):
            return self.sheet.text[slice(*span)]
        return self.textCursor().selectedText().replace("\u2029", "\n")

    def present(self, sheet: Sheet | None, in_place: bool = False) -> None:
        """`in_place` keeps the same words where they are on the screen, and selected."""
        ends, self._far_ends = self._ends(), {}
        with self._holding_the_place():
            self.sheet = sheet
            self.setExtraSelections([])
            self.setCurrentCharFormat(QTextCharFormat())
            self.setPlainText(sheet.shown if sheet else "")
            if sheet:
                self._mark(sheet)
            if in_place:
                self._select(*ends)
            else:
                self._top, self._landing = (None, 0), None

    def pick_out(self, start: int, end: int, context: int) -> None:
        """Bring a stretch into view, from an earlier place if both fit."""
        with self._holding_the_place():
            self._landing = start, context
            self._select(start, start)
            picked = QTextEdit.ExtraSelection()
            picked.cursor = self._cursor(start, end)
            picked.format.setBackground(scheme.translucent(scheme.current().accent, 0.55))
            self.setExtraSelections([picked])

    def deselect(self) -> None:
        with self._holding_the_place():
            self._select(*[self._ends()[1]] * 2)

    def createMimeDataFromSelection(self) -> QMimeData:
        data = QMimeData()
        data.setText(self.selected_text)
        return data

    def resizeEvent(self, event: QResizeEvent) -> None:
        with self._holding_the_place():
            super().resizeEvent(event)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.FontChange:
            with self._holding_the_place():
                super().changeEvent(event)
        else:
            super().changeEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and not event.modifiers():
            self._far_ends = {}
        super().mousePressEvent(event)

    def place_under(self, point: QPoint) -> int:
        return self._place(self.cursorForPosition(point).position())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, bar = QKeySequence.StandardKey, self.verticalScrollBar()
        steps = {Qt.Key.Key_Up: -1, Qt.Key.Key_Down: 1}
        pages = {Qt.Key.Key_PageUp: -1, Qt.Key.Key_PageDown: 1, Qt.Key.Key_Space: 1}
        is_plain = not event.modifiers() & ~Qt.KeyboardModifier.KeypadModifier
        if self.sheet and event.matches(key.MoveToStartOfDocument):
            self.jumped.emit(0)
        elif self.sheet and event.matches(key.MoveToEndOfDocument):
            self.jumped.emit(self.sheet.length)
        elif is_plain and event.key() in steps | pages:  # the caret may be far out of view
            step, page = steps.get(Qt.Key(event.key()), 0), pages.get(Qt.Key(event.key()), 0)
            bar.setValue(bar.value() + step * bar.singleStep() + page * bar.pageStep() * 9 // 10)
        elif self.sheet and event.matches(key.SelectAll):
            with self._holding_the_place():
                self._select(0, self.sheet.length)
        else:
            top, bottom = self.in_view
            if not self.selection and not top <= self._ends()[1] <= bottom:
                with self._holding_the_place():
                    self._select(top, top)
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        """With a bar beside the passage that the user landed in."""
        super().paintEvent(event)
        with QPainter(self.viewport()) as painter:
            for mark in self.sheet.marks if self.sheet else ():
                if mark.style == "passage":
                    top, bottom = self._top_of(mark.start), self._top_of(mark.end)
                    height = bottom - top + self.fontMetrics().height()
                    painter.fillRect(1, top, 3, height, scheme.colour("accent"))

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and self.sheet:
            place = self.place_under(event.pos())
            tips = [mark.tip for mark in self.sheet.marks if mark.start <= place < mark.end]
            QToolTip.showText(event.globalPos(), tooltip("\n".join(filter(None, tips))), self)
            return True
        return super().viewportEvent(event)

    @contextmanager
    def _holding_the_place(self) -> Iterator[None]:
        """Whatever makes the text flow anew, the same words stay in view."""
        was_laying_out, self._is_laying_out = self._is_laying_out, True
        try:
            yield
            if was_laying_out:  # the text may be half replaced
                return
            if self._landing:
                start, context = self._landing
                line, height = self.fontMetrics().lineSpacing(), self.viewport().height()
                self.document().size()
                fits = self._top_of(start) - self._top_of(context) < height - 4 * line
                self._scroll(*((context or None, 0) if fits else (start, 2 * line)))
            elif self.sheet:
                self._scroll(*self._top)
        finally:
            self._is_laying_out = was_laying_out
        if self.sheet and not was_laying_out:
            self.scrolled.emit()

    def _ends(self) -> list[int]:
        """Where the selection was begun, and where the caret is."""
        units = enumerate((self.textCursor().anchor(), self.textCursor().position()))
        return [self._far_ends.get(end, self._place(end[1])) for end in units]

    def _select(self, anchor: int, caret: int) -> None:
        cursor = self._cursor(anchor, caret)
        self._far_ends = {(0, cursor.anchor()): anchor, (1, cursor.position()): caret}
        self.setTextCursor(cursor)

    def _mark(self, sheet: Sheet) -> None:
        editing = self.textCursor()
        editing.beginEditBlock()
        spacing = QTextBlockFormat()
        spacing.setLeftMargin(_MARGIN)
        spacing.setLineHeight(_LEADING, QTextBlockFormat.LineHeightTypes.ProportionalHeight.value)
        editing.select(QTextCursor.SelectionType.Document)
        editing.mergeBlockFormat(spacing)
        for mark in sheet.marks:
            self._cursor(mark.start, mark.end).mergeCharFormat(_format_of(mark))
        editing.endEditBlock()

    def _cursor(self, start: int, end: int) -> QTextCursor:
        cursor = QTextCursor(self.document())
        if self.sheet:
            cursor.setPosition(self.sheet.unit_at(start))
            cursor.setPosition(self.sheet.unit_at(end), QTextCursor.MoveMode.KeepAnchor)
        return cursor

    def _place(self, unit: int) -> int:
        return self.sheet.place_at(unit) if self.sheet else 0

    def _top_of(self, place: int) -> int:
        return self.cursorRect(self._cursor(place, place)).top()

    def _scroll(self, place: int | None, offset: int) -> None:
        """Until that place stands so far below the top. None is the very start."""
        bar = self.verticalScrollBar()
        self.document().size()  # finishes the layout, so that the bar has its full range
        bar.setValue(0 if place is None else bar.value() + self._top_of(place) - offset)

    def _moved(self) -> None:
        if not (sheet := self.sheet) or self._is_laying_out:
            return
        top, bottom = self.in_view
        is_at_start = not (top or self.verticalScrollBar().value())
        self._top, self._landing = (None if is_at_start else top, self._top_of(top)), None
        self.scrolled.emit()
        is_low = sheet.start > 0 and top < sheet.start + REACH // 3
        is_high = sheet.stop < sheet.length and bottom > sheet.stop - REACH // 3
        if (is_low or is_high) and not QApplication.mouseButtons():
            self.ran_short.emit()


def _format_of(mark: Highlight) -> QTextCharFormat:
    style, colours = QTextCharFormat(), scheme.current()
    if mark.style == "heading":
        style.setFontWeight(QFont.Weight.DemiBold)
    elif mark.style == "aside":
        style.setForeground(scheme.colour("faint"))
    elif mark.style == "match":
        style.setBackground(scheme.translucent(colours.accent, 0.25))
    elif mark.style != "passage":
        style.setBackground(scheme.translucent(mark.style, 0.25))
        style.setUnderlineColor(scheme.colour(mark.style))
        style.setFontUnderline(True)
    return style
