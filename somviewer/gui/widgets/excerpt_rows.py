"""Draws a table's passages, matches and quotations across all its columns."""

from collections.abc import Mapping, Sequence

from PySide6.QtCore import QRect
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from somviewer.drawing import scheme
from somviewer.drawing.writing import RIGHT, write
from somviewer.gui.widgets.lazy_table import ModelIndex
from somviewer.search.excerpts import Excerpt
from somviewer.util.strings import one_line

_INDENT = 14
_BEFORE = 0.36  # of a concordance line; the matches stand below each other
_MOST = 400  # characters


def plain_line(excerpt: Excerpt, kind: str) -> str:
    text = excerpt.text[:_MOST]
    if kind == "match":
        text = f"…{excerpt.before[-80:]}{text}{excerpt.after[:80]}…"
    return "\n".join(filter(None, [str(excerpt.place), one_line(text), excerpt.note]))


class ExcerptRows(QStyledItemDelegate):
    def __init__(self, table: QTableView) -> None:
        super().__init__(table)
        self._table = table
        self.show([], "", {})

    def show(self, lines: Sequence[int | Excerpt], kind: str, hues: Mapping[str, int]) -> None:
        self._lines, self._kind, self._hues = lines, kind, hues

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: ModelIndex) -> None:
        entry = self._lines[index.row()] if index.row() < len(self._lines) else None
        if not isinstance(entry, Excerpt):
            if self._kind and not index.column():
                option.font = scheme.font(bold=True)
            super().paint(painter, option, index)
            return
        painter.save()
        painter.setClipRect(option.rect)
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(option.rect, scheme.colour("selected"))
        painter.setFont(scheme.font(0.94))
        box = QRect(
            _INDENT,
            option.rect.top(),
            self._table.viewport().width() - _INDENT - 4,
            option.rect.height(),
        )
        if place := entry.place.brief if entry.start >= 0 else "no longer in the text":
            box.setRight(box.right() - write(painter, box, place, "muted", RIGHT) - 8)
        if self._kind == "match":
            middle = box.left() + round(_BEFORE * self._table.viewport().width())
            before = QRect(box.left(), box.top(), middle - box.left(), box.height())
            write(painter, before, one_line(f"{entry.before}|")[:-1], "muted", RIGHT)
            box.setLeft(middle)
            parts = [
                (one_line(entry.text), "accent_text"),
                (one_line(f"|{entry.after}")[1:], "muted"),
            ]
        elif self._kind == "quotation":
            colour = scheme.CLASSES[self._hues.get(entry.tag, 0)]
            painter.fillRect(5, box.top() + 3, 3, box.height() - 6, scheme.colour(colour))
            parts = [(one_line(entry.text[:_MOST]), "ink"), (f"  {entry.note}", "structure")]
        else:
            heading, text = entry.place.heading, one_line(entry.text[:_MOST].lstrip("# "))
            parts = [
                (heading and f"{heading}  ", "ink"),
                (text.removeprefix(heading).lstrip(), "muted"),
            ]
        for text, colour in parts:
            box.setLeft(box.left() + write(painter, box, text, colour))
        painter.restore()
