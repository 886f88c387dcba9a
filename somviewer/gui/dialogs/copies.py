"""Each copy beside its original, so that the user can overrule."""

import re

import numpy as np
from PySide6.QtGui import QTextCharFormat
from PySide6.QtWidgets import QCheckBox, QPlainTextEdit, QWidget

from somviewer.documents import Document
from somviewer.drawing import scheme
from somviewer.gui.state.state import State
from somviewer.gui.widgets.basic import ACROSS, DOWN, Dialog, Line, split
from somviewer.gui.widgets.lazy_table import LazyTable
from somviewer.model.model import Model

_SHOWN = 6000  # characters
_WORD = re.compile(r"(\w+)")


class CopiesDialog(Dialog):
    def __init__(self, state: State, model: Model, parent: QWidget) -> None:
        super().__init__("Copies", parent)
        self._state, self._documents = state, model.documents
        found = model.index.found_copies
        self._pairs = np.column_stack([found.originals, found.copies])[
            np.argsort(found.originals, kind="stable")
        ]
        self._keys = model.documents.keys[self._pairs[:, 1]]
        self._before = np.isin(self._keys, model.collection.apart)
        self._apart = self._before.copy()
        self.table = LazyTable("Copies")
        self.sides = [QPlainTextEdit(readOnly=True) for _ in range(2)]
        for side, name in zip(self.sides, ("The original", "The copy"), strict=True):
            side.setAccessibleName(name)
        self.differs = QCheckBox("These are &different documents, and both should count")
        hint = "A copy keeps its row in exports, but counts once with its original, on the left."
        self.column.addWidget(Line(hint, "muted"))
        texts = split(ACROSS, *((side, 1) for side in self.sides))
        self.column.addWidget(split(DOWN, (self.table, 35), (texts, 65)), 1)
        self.column.addWidget(self.differs)
        self.add_buttons("Apply", self._apply)
        self.resize(900, 620)
        self.table.present(["Copy", "Counts"], len(self._pairs), self._row)
        self.table.setColumnWidth(1, 110)
        self.table.chosen.connect(self._compare)
        self.differs.clicked.connect(self._overrule)
        self.table.selectRow(0)
        self._compare(0)
        state.watch(self, self.reject, "opened")

    def _row(self, row: int) -> tuple[str, str]:
        copy = self._documents.preview(self._pairs[row, 1])
        return copy.heading, "apart" if self._apart[row] else "once"

    def _compare(self, row: int) -> None:
        """The words that only one of the two has are marked."""
        texts = [_laid_out(self._documents.preview(at)) for at in self._pairs[row]]
        plain, marked = QTextCharFormat(), QTextCharFormat()
        marked.setBackground(scheme.colour("selected"))
        for side, text, other in zip(self.sides, texts, texts[::-1], strict=True):
            side.clear()
            cursor, theirs = side.textCursor(), set(_WORD.findall(other.casefold()))
            cursor.beginEditBlock()
            for at, part in enumerate(_WORD.split(text)):
                cursor.insertText(
                    part, marked if at % 2 and part.casefold() not in theirs else plain
                )
            cursor.endEditBlock()
            side.moveCursor(cursor.MoveOperation.Start)
        self.differs.setChecked(bool(self._apart[row]))

    def _overrule(self, apart: bool) -> None:
        self._apart[self.table.currentIndex().row()] = apart
        self.table.viewport().update()

    def _apply(self) -> None:
        self.accept()
        if (self._apart != self._before).any():
            apart, together = self._apart & ~self._before, self._before & ~self._apart
            self._state.mapper.keep_apart(self._keys[apart].tolist(), self._keys[together].tolist())


def _laid_out(document: Document) -> str:
    facts = dict.fromkeys(filter(None, [document.file, document.id, document.date]))
    fields = "\n".join(f"{name}: {cell[:200]}" for name, cell in document.fields.items() if cell)
    parts = " · ".join(facts), document.title, document.text[:_SHOWN], fields[:_SHOWN]
    return "\n\n".join(filter(None, parts))
