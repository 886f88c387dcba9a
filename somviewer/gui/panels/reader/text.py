"""Shows a sheet, and asks for the next one before the user scrolls off it."""

from PySide6.QtCore import QEvent, QPoint, Qt, Signal
from PySide6.QtGui import (
    QFont,
    QHelpEvent,
    QKeyEvent,
    QKeySequence,
    QPainter,
    QPaintEvent,
    QTextBlockFormat,
    QTextCharFormat,
    QTextCursor,
)
from PySide6.QtWidgets import QApplication, QTextEdit, QToolTip

from somviewer.drawing import theme
from somviewer.gui.panels.reader.sheet import REACH, Mark, Sheet
from somviewer.gui.widgets.basic import tooltip

_MARGIN = 9  # pixels
_LEADING = 118  # per cent


class SheetView(QTextEdit):
    """All places are those in the document's text."""

    scrolled = Signal()
    ran_short = Signal()
    jumped = Signal(int)

    def __init__(self) -> None:
        super().__init__(readOnly=True, undoRedoEnabled=False)
        self.sheet: Sheet | None = None
        self.setObjectName("reader")
        self.setAccessibleName("Document")
        self.setTextInteractionFlags(
            Qt.TextInteractionFlag.TextSelectableByMouse
            | Qt.TextInteractionFlag.TextSelectableByKeyboard
        )
        self.document().setDocumentMargin(0)
        self._is_laying_out = False
        self.verticalScrollBar().valueChanged.connect(self._moved)

    @property
    def in_view(self) -> tuple[int, int]:
        corners = QPoint(0, 2), self.viewport().rect().bottomRight()
        top, bottom = (self._place(self.cursorForPosition(at).position()) for at in corners)
        return top, bottom

    @property
    def selection(self) -> tuple[int, int] | None:
        cursor = self.textCursor()
        start, end = self._place(cursor.selectionStart()), self._place(cursor.selectionEnd())
        return (start, end) if start < end else None

    def present(self, sheet: Sheet | None, in_place: bool = False) -> None:
        """`in_place` keeps the same words where they are on the screen, and selected."""
        top, selection = self.in_view[0], self.selection
        offset, at_top = self._top_of(top), not self.verticalScrollBar().value()
        stays_on_top = at_top and not top
        self.sheet, self._is_laying_out = sheet, True
        self.setExtraSelections([])
        self.setCurrentCharFormat(QTextCharFormat())
        self.setPlainText(sheet.shown if sheet else "")
        if sheet:
            self._mark(sheet)
            if in_place and selection and sheet.start <= selection[0] < selection[1] <= sheet.stop:
                self.setTextCursor(self._cursor(*selection))
            self._scroll(top if in_place and not stays_on_top else None, offset)
        self._is_laying_out = False

    def pick_out(self, start: int, end: int, context: int) -> None:
        """Bring a stretch into view, from an earlier place if both fit."""
        self._is_laying_out = True
        line, height = self.fontMetrics().lineSpacing(), self.viewport().height()
        if self._top_of(start) - self._top_of(context) < height - 4 * line:
            self._scroll(context or None, 0)
        else:
            self._scroll(start, 2 * line)
        picked = QTextEdit.ExtraSelection()
        picked.cursor = self._cursor(start, end)
        picked.format.setBackground(theme.translucent(theme.current().accent, 0.55))
        self.setExtraSelections([picked])
        self._is_laying_out = False
        self.scrolled.emit()

    def deselect(self) -> None:
        bar, cursor = self.verticalScrollBar(), self.textCursor()
        scrolled = bar.value()
        cursor.clearSelection()
        self.setTextCursor(cursor)
        bar.setValue(scrolled)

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
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        """With a bar beside the passage that the user landed in."""
        super().paintEvent(event)
        with QPainter(self.viewport()) as painter:
            for mark in self.sheet.marks if self.sheet else ():
                if mark.style == "passage":
                    top, bottom = self._top_of(mark.start), self._top_of(mark.end)
                    height = bottom - top + self.fontMetrics().height()
                    painter.fillRect(1, top, 3, height, theme.colour("accent"))

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and self.sheet:
            place = self.place_under(event.pos())
            tips = [mark.tip for mark in self.sheet.marks if mark.start <= place < mark.end]
            QToolTip.showText(event.globalPos(), tooltip("\n".join(filter(None, tips))), self)
            return True
        return super().viewportEvent(event)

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
        self.scrolled.emit()
        top, bottom = self.in_view
        is_low = sheet.start > 0 and top < sheet.start + REACH // 3
        is_high = sheet.stop < sheet.length and bottom > sheet.stop - REACH // 3
        if (is_low or is_high) and not QApplication.mouseButtons():
            self.ran_short.emit()


def _format_of(mark: Mark) -> QTextCharFormat:
    style, colours = QTextCharFormat(), theme.current()
    if mark.style == "heading":
        style.setFontWeight(QFont.Weight.DemiBold)
    elif mark.style == "aside":
        style.setForeground(theme.colour("faint"))
    elif mark.style == "match":
        style.setBackground(theme.translucent(colours.accent, 0.25))
    elif mark.style != "passage":
        style.setBackground(theme.translucent(mark.style, 0.25))
        style.setUnderlineColor(theme.colour(mark.style))
        style.setFontUnderline(True)
    return style
