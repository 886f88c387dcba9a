"""One document, with the query's words marked."""

import re
import textwrap
from collections import deque

from PySide6.QtCore import QTimer
from PySide6.QtGui import QDesktopServices, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QHBoxLayout, QLineEdit, QTextEdit

from somviewer.documents import Document
from somviewer.drawing import theme
from somviewer.gui.actions.commands import Commands
from somviewer.gui.state.state import State
from somviewer.gui.widgets.basic import Card, Line, button, tooltip
from somviewer.progress import Progress
from somviewer.search.exact import terms_in
from somviewer.search.snippets import Highlighter

Paragraph = list[tuple[str, bool]]

_HEADING = 40  # characters
_PAGE = 6000  # characters laid out in one go
_WRAPPED_LINE = range(45, 101)  # lengths at which a line break is probably not the author's
_LIST_ITEM = re.compile(r"\s*(?:[-*•#|>]|\d+[.)])")


class ReaderPanel(Card):
    def __init__(self, state: State, commands: Commands) -> None:
        super().__init__("Reader")
        self._state = state
        self.details = Line("", "muted")
        self.note = QLineEdit(placeholderText="Add a note")
        self.note.setObjectName("small")
        self.note.setAccessibleName("Note")
        self.note.setMaxLength(2**30)
        self.text = QTextEdit(readOnly=True, undoRedoEnabled=False)
        self.text.setObjectName("reader")
        self.text.setAccessibleName("Document")
        self.text.document().setDocumentMargin(0)
        self.similar = button(
            "More like this", lambda: state.search.ask_like(self._position()), "link"
        )
        self.tag = button("Tag…", lambda: commands.tag_documents(state.view.position), "link")
        self.remove = button(
            "Remove",
            lambda: commands.remove_documents(state.view.position),
            "link",
            "Take this document off the map",
        )
        self.vector = button(
            "Vector",
            lambda: commands.explain(self._position()),
            "link",
            "How this text becomes numbers",
        )
        self.link = button(
            "Open link", lambda: QDesktopServices.openUrl(self._document().link), "link"
        )
        tools = QHBoxLayout()
        tools.setSpacing(0)
        for widget in (self.similar, self.tag, self.vector, self.link, self.remove):
            tools.addWidget(widget)
        tools.addStretch()
        self.body.addWidget(self.details)
        self.body.addWidget(self.text)
        self.body.addLayout(tools)
        self.body.addWidget(self.note)
        self._runner = state.new_runner()
        self._waiting: deque[Paragraph] = deque()
        self._feeder = QTimer(self, interval=5)
        self._feeder.timeout.connect(self._feed)
        self.note.textEdited.connect(self._keep_note)
        state.watch(self, self._describe, "model", "document", "work.tags", "work.notes")
        state.watch(self, self._read, "model", "document", "choice.words", "highlighter")
        self._describe()

    def _position(self) -> int:
        assert self._state.view.position is not None
        return self._state.view.position

    def _document(self) -> Document:
        assert self._state.view.model
        return self._state.view.model.documents.preview(self._position())

    def _describe(self) -> None:
        view = self._state.view
        if view.document is None or view.position is None:
            self.heading.setText("Reader")
            self.heading.setToolTip("")
            self.show_hint("Click a title or a hit to read it here.")
            return
        document = self._document()
        self.heading.setText(document.heading)
        self.heading.setToolTip(tooltip(document.heading))
        facts = [f"#{tag}" for tag in view.work.tags_of(view.document)]
        facts += [
            ", ".join(document.labels),
            document.date,
            *dict.fromkeys([document.id, document.file]),
        ]
        self.details.setText(" · ".join(filter(None, facts)))
        self.link.setVisible(document.link.lower().startswith(("https://", "http://")))
        self.link.setToolTip(tooltip(document.link))
        if self.note.text().strip() != (note := view.work.note_on(view.document)):
            self.note.setText(note)
        self.show_hint("")

    def _read(self) -> None:
        view = self._state.view
        model, position = view.model, view.position
        if not model or position is None:
            self._runner.cancel()
            self._present([])
            return
        terms = frozenset(terms_in(model.encoder, view.choice.words))
        if view.highlighter:
            terms |= view.highlighter.terms
        highlighter = Highlighter(model.encoder.vocabulary.analyser, terms)
        self._runner.run(
            lambda progress: _paragraphs(_page(model.documents[position]), highlighter, progress),
            self._present,
        )

    def _keep_note(self, text: str) -> None:
        view = self._state.view
        self._state.session.edit(
            "the note", view.work.with_text("notes", view.document, text), view.document
        )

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


def _page(document: Document) -> str:
    """The text, after a title too long for the heading, and before the source's other columns."""
    is_cut = len(document.title) > _HEADING and not document.text.startswith(document.title)
    shown = "", "; ".join(document.labels), document.split, document.link
    facts = [f"{name}: {value}" for name, value in document.fields.items() if value not in shown]
    title = document.title if is_cut or not document.text else ""
    return "\n\n".join(filter(None, [title, document.text, *facts]))


def _paragraphs(text: str, highlighter: Highlighter, progress: Progress) -> list[Paragraph]:
    paragraphs = []
    for line in unwrapped(text):
        progress.check()
        parts = textwrap.wrap(line, _PAGE) if len(line) > _PAGE else [line]
        paragraphs += [highlighter.runs(part) for part in parts]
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
