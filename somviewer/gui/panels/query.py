"""The query box and its hits."""

from pathlib import Path

from PySide6.QtCore import QMimeData, QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QListWidget, QPlainTextEdit

from somviewer.gui.focus import Focus
from somviewer.gui.widgets.basic import Card, button, local_paths
from somviewer.gui.widgets.hit_list import HitList, HitRow
from somviewer.util.strings import counted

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
    def __init__(self, focus: Focus) -> None:
        super().__init__("Find similar")
        self.focus, self.session = focus, focus.session
        self.box, self.hits = _QueryBox(), HitList()
        self._in_box = self._rest = ""
        self.examples = QListWidget()
        self.examples.setWordWrap(True)
        self.examples.setObjectName("examples")
        self.examples.setAccessibleName("Example queries")
        self.examples.setSelectionMode(QListWidget.SelectionMode.NoSelection)
        self.examples.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.examples.setCursor(Qt.CursorShape.PointingHandCursor)
        self.clear = button("Clear", lambda: focus.set_query(""), "link")
        self.vector = button(
            "Vector", lambda: focus.explain(focus.query), "link", "How this text becomes numbers"
        )
        self.header.addWidget(self.vector)
        self.header.addWidget(self.clear)
        self.column.insertWidget(1, self.box)
        self.body.addWidget(self.examples)
        self.body.addWidget(self.hits)

        self.box.textChanged.connect(self._typed)
        self.box.file_given.connect(focus.ask_file)
        self.box.long_text_given.connect(focus.set_query)
        for signal in (self.examples.itemClicked, self.examples.itemActivated):
            signal.connect(lambda item: focus.set_query(item.text()))
        self.hits.itemSelectionChanged.connect(self._open)
        self.hits.clicked.connect(self._open)
        self.hits.marked.connect(focus.mark)
        focus.query_set.connect(self._fill)
        focus.reply_changed.connect(self._refresh)
        self.session.atlas_changed.connect(self._offer_examples)
        self._refresh()

    def _typed(self) -> None:
        if (text := self.box.toPlainText()) != self._in_box:  # a drop signals without a change
            self._in_box = text
            self.focus.ask(text.replace(_REST, self._rest))

    def _fill(self, text: str) -> None:
        self._rest = text[_MOST_SHOWN:]
        with QSignalBlocker(self.box):
            self.box.setPlainText(text[:_MOST_SHOWN] + _REST * bool(self._rest))
        self._in_box = self.box.toPlainText()

    def _offer_examples(self) -> None:
        self.examples.clear()
        if atlas := self.session.atlas:
            self.examples.addItems(
                list(atlas.collection.examples or [region.name for region in atlas.regions[:5]])
            )

    def _refresh(self) -> None:
        reply, asked = self.focus.reply, bool(self.focus.query.strip())
        rows = (
            [
                HitRow(hit, snippet, self.focus.marks.get(hit.position, False))
                for hit, snippet in zip(reply.answer.hits, reply.snippets, strict=True)
            ]
            if reply
            else []
        )
        self.hits.present(rows)
        self.hits.setVisible(asked)
        self.examples.setVisible(not asked)
        self.clear.setVisible(asked)
        self.vector.setVisible(bool(rows))
        if not self.session.atlas:
            self.show_hint("Hits appear here once the maps are ready.")
        elif reply and not rows:
            self.show_hint("The map knows none of these words. Try others, or check the spelling.")
        else:
            self.show_hint("")
        offering = self.session.atlas and not asked
        self.caption.setText(
            counted(len(rows), "hit") if rows else "or try an example" if offering else ""
        )

    def _open(self) -> None:
        for index in self.hits.selectedIndexes():
            self.focus.read(self.hits.rows[index.row()].hit.position)
