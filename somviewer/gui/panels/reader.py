"""One document, with the query's words marked."""

import re
import textwrap
from collections import deque

from PySide6.QtCore import QTimer
from PySide6.QtGui import QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QHBoxLayout, QTextEdit

from somviewer.gui import theme
from somviewer.gui.focus import Focus
from somviewer.gui.widgets import Card, Line, button, tooltip
from somviewer.progress import Progress
from somviewer.text.snippets import Marker

Paragraph = list[tuple[str, bool]]

_PAGE = 6000  # characters laid out in one go
_WRAPPED_LINE = range(45, 101)  # lengths at which a line break is probably not the author's
_LIST_ITEM = re.compile(r"\s*(?:[-*•#|>]|\d+[.)])")


class ReaderPanel(Card):
    def __init__(self, focus: Focus) -> None:
        super().__init__("Reader")
        self.focus, self.session = focus, focus.session
        self.details = Line("", "muted")
        self.text = QTextEdit(readOnly=True, undoRedoEnabled=False)
        self.text.setObjectName("reader")
        self.text.setAccessibleName("Document")
        self.text.document().setDocumentMargin(0)
        self.vector = button("Vector", self._explain, "link", "How this text becomes numbers")
        self.actions_row = QHBoxLayout()
        self.actions_row.addWidget(self.details, 1)
        self.actions_row.addWidget(self.vector)
        self.body.addLayout(self.actions_row)
        self.body.addWidget(self.text)
        self._lane = self.session.new_lane()
        self._waiting: deque[Paragraph] = deque()
        self._feeder = QTimer(self, interval=5)
        self._feeder.timeout.connect(self._feed)
        focus.document_changed.connect(self._refresh)
        focus.reply_changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        atlas, position, reply = self.session.atlas, self.focus.document, self.focus.reply
        if not atlas or position is None:
            self._lane.cancel()
            self._present([])
            self.heading.setText("Reader")
            self.heading.setToolTip("")
            self.show_hint("Click a title or a hit to read it here.")
            return
        document, marker = atlas.documents[position], reply.marker if reply else None
        self.heading.setText(document.heading)
        self.heading.setToolTip(tooltip(document.heading))
        self.details.setText(" · ".join(filter(None, [", ".join(document.labels), document.id])))
        facts = (f"{name}: {value[:100]}" for name, value in document.fields.items() if value)
        self.details.setToolTip(tooltip("\n".join(list(facts)[:25])))
        self.show_hint("")
        text = document.text or document.title
        self._lane.run(lambda progress: _paragraphs(text, marker, progress), self._present)

    def _explain(self) -> None:
        if self.session.atlas and self.focus.document is not None:
            self.focus.explain(self.session.atlas.documents[self.focus.document].content)

    def _present(self, paragraphs: list[Paragraph]) -> None:
        self.text.clear()
        self._waiting = deque(paragraphs)
        self._feeder.start()
        self._feed()
        self.text.moveCursor(QTextCursor.MoveOperation.Start)

    def _feed(self) -> None:
        """Append a page at a time, so that a book does not stall the window."""
        plain, marked = QTextCharFormat(), QTextCharFormat()
        marked.setBackground(theme.translucent(theme.current().accent, 0.25))
        cursor = QTextCursor(self.text.document())
        cursor.movePosition(QTextCursor.MoveOperation.End)
        cursor.beginEditBlock()
        stop = cursor.position() + _PAGE
        while self._waiting and cursor.position() < stop:
            for text, is_marked in self._waiting.popleft():
                cursor.insertText(text, marked if is_marked else plain)
            if self._waiting:
                cursor.insertBlock()
        cursor.endEditBlock()
        if not self._waiting:
            self._feeder.stop()


def _paragraphs(text: str, marker: Marker | None, progress: Progress) -> list[Paragraph]:
    paragraphs = []
    for line in unwrapped(text):
        progress.check()
        parts = textwrap.wrap(line, _PAGE) if len(line) > _PAGE else [line]
        paragraphs += [marker.runs(part) if marker else [(part, False)] for part in parts]
    return paragraphs


def unwrapped(text: str) -> list[str]:
    """The text's lines, rejoined where they were only broken to fit a fixed width."""
    paragraphs: list[list[str]] = []
    previous = ""
    for line in map(str.rstrip, text.splitlines()):
        deeper = _indent(line) - _indent(previous)
        runs_on = not previous.endswith((".", ":", "!", "?")) and deeper <= 0
        is_table = "   " in line.lstrip() or "   " in previous.lstrip()
        if (
            line
            and len(previous) in _WRAPPED_LINE
            and (runs_on or (deeper == 0 and len(previous) > 62))
            and not (is_table or _LIST_ITEM.match(line))
        ):
            paragraphs[-1].append(line.lstrip())
        else:
            paragraphs.append([line])
        previous = line
    return [" ".join(lines) for lines in paragraphs]


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())
