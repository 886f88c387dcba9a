"""The query box and its hits."""

from pathlib import Path

from PySide6.QtCore import QMimeData, QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QListWidget, QPlainTextEdit

from somviewer.gui.actions.commands import Commands
from somviewer.gui.state.state import State
from somviewer.gui.widgets.basic import Card, button, local_paths
from somviewer.gui.widgets.hit_list import HitList, HitRow
from somviewer.util.strings import counted
from somviewer.work.work import STARRED

_MOST_SHOWN = 10_000  # characters; all of a longer text is searched for, but the box stays quick
_REST = " [… and the rest]"


class _QueryBox(QPlainTextEdit):
    file_given = Signal(Path)
    long_text_given = Signal(str)

    def __init__(self) -> None:
        super().__init__(tabChangesFocus=True)
        self.setObjectName("query")
        self.setAccessibleName("Query")
        self.setPlaceholderText("Type a few words, paste a text, or drop a file")
        self.setFixedHeight(3 * self.fontMetrics().lineSpacing() + 20)

    def canInsertFromMimeData(self, source: QMimeData) -> bool:
        return bool(local_paths(source)) or super().canInsertFromMimeData(source)

    def insertFromMimeData(self, source: QMimeData) -> None:
        if paths := local_paths(source):
            self.file_given.emit(paths[0])
        elif len(source.text()) > _MOST_SHOWN:
            self.long_text_given.emit(source.text())
        else:
            super().insertFromMimeData(source)


class QueryPanel(Card):
    def __init__(self, state: State, commands: Commands) -> None:
        super().__init__("Find similar")
        self._state, search = state, state.search
        self.box, self.hits = _QueryBox(), HitList()
        self._in_box = self._rest = self._asked = ""
        self.examples = QListWidget()
        self.examples.setWordWrap(True)
        self.examples.setObjectName("examples")
        self.examples.setAccessibleName("Example queries")
        self.examples.setSelectionMode(QListWidget.SelectionMode.NoSelection)
        self.examples.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.examples.setCursor(Qt.CursorShape.PointingHandCursor)
        self.clear = button("Clear", lambda: search.ask(""), "link")
        self.vector = button(
            "Vector",
            lambda: commands.explain(state.view.query),
            "link",
            "How this text becomes numbers",
        )
        self.header.addWidget(self.vector)
        self.header.addWidget(self.clear)
        self.column.insertWidget(1, self.box)
        self.body.addWidget(self.examples)
        self.body.addWidget(self.hits)

        self.box.textChanged.connect(self._typed)
        self.box.file_given.connect(search.ask_file)
        self.box.long_text_given.connect(search.ask)
        for signal in (self.examples.itemClicked, self.examples.itemActivated):
            signal.connect(lambda item: search.ask(item.text()))
        self.hits.itemSelectionChanged.connect(self._open)
        self.hits.clicked.connect(self._open)
        self.hits.marked.connect(search.judge)
        state.watch(self, self._fill, "query")
        state.watch(self, self._refresh, "reply", "model", "has_query")
        state.watch(self, self._offer_examples, "naming")
        self._refresh()

    def _typed(self) -> None:
        if (text := self.box.toPlainText()) != self._in_box:  # a drop signals without a change
            self._in_box = text
            self._asked = text.replace(_REST, self._rest)
            self._state.search.ask(self._asked)

    def _fill(self) -> None:
        if (text := self._state.view.query) != self._asked:
            self._asked, self._rest = text, text[_MOST_SHOWN:]
            with QSignalBlocker(self.box):
                self.box.setPlainText(text[:_MOST_SHOWN] + (_REST if self._rest else ""))
            self._in_box = self.box.toPlainText()

    def _offer_examples(self) -> None:
        self.examples.clear()
        if annotated := self._state.view.annotated:
            self.examples.addItems(
                list(
                    annotated.collection.examples
                    or [region.name for region in annotated.regions[:5]]
                )
            )

    def _refresh(self) -> None:
        view = self._state.view
        reply, asked, rows = view.reply, view.has_query, []
        if reply and view.model:
            starred, keys = view.work.facts("tags", STARRED), view.model.documents.keys
            for hit, snippet in zip(reply.answer.hits, reply.snippets, strict=True):
                rows.append(HitRow(hit, snippet, keys[hit.position] in starred))
        self.hits.present(rows)
        self.hits.setVisible(asked)
        self.examples.setVisible(not asked)
        self.clear.setVisible(asked)
        self.vector.setVisible(bool(rows))
        if not view.annotated:
            self.show_hint("Hits appear here once the maps are ready.")
        elif reply and not rows:
            self.show_hint("The map knows none of these words. Try others, or check the spelling.")
        else:
            self.show_hint("")
        offering = view.annotated and not asked
        self.caption.setText(
            counted(len(rows), "hit") if rows else "or try an example" if offering else ""
        )

    def _open(self) -> None:
        for index in self.hits.selectedIndexes():
            self._state.search.open_document(self.hits.rows[index.row()].hit.position)
