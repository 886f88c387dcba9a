"""The query box and its hits."""

from pathlib import Path
from textwrap import shorten

import numpy as np
from PySide6.QtCore import QMimeData, QSignalBlocker, QSize, Qt, Signal
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QPlainTextEdit, QSizePolicy, QSpinBox

from somviewer.gui.actions.commands import Commands
from somviewer.gui.state.state import State
from somviewer.gui.widgets.basic import (
    Card,
    Line,
    button,
    combo,
    local_paths,
    on_context_menu,
    pop_up,
    set_key,
    tool_row,
)
from somviewer.gui.widgets.hit_list import HitList, HitRow
from somviewer.settings import RANKINGS
from somviewer.util.arrays import Ints, distinct
from somviewer.util.strings import counted
from somviewer.work.work import STARRED

_MOST_SHOWN = 10_000  # characters; all of a longer text is searched for, but the box stays quick
_RANKINGS = {"blend": "Blend", "neurons": "Neurons", "pool": "Pool"}
_REST = " [… and the rest]"


class _QueryBox(QPlainTextEdit):
    file_given = Signal(Path)
    long_text_given = Signal(str)

    def __init__(self) -> None:
        super().__init__(tabChangesFocus=True)
        self.setObjectName("query")
        self.setAccessibleName("Query")
        self.setPlaceholderText("Type a few words, paste a text, or drop a file")
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)

    def sizeHint(self) -> QSize:
        return QSize(100, 3 * self.fontMetrics().lineSpacing() + 20)

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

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
        self._state, self._commands, search = state, commands, state.search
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
        self.sort = button(
            "Sort again",
            self._sort,
            "link",
            "By your ☆ and ×. Until then, only the hits further down follow them",
        )
        self.rest = button(
            "Find the rest",
            self._find_the_rest,
            "link",
            "Read on one by one, and learn when you may stop",
        )
        self.save = button("Save", self._keep, "link", "Keep this query among the examples")
        self.tools = tool_row(self.rest, self.save, self.sort)
        self.ranking = combo(_RANKINGS, "small")
        self.ranking.setAccessibleName("Rank by")
        self.ranking.setToolTip(
            "\n".join(f"{_RANKINGS[k]}: {tip.lower()}" for k, tip in RANKINGS.items())
        )
        if row := self.tools.layout():
            row.addWidget(self.ranking)
        self.cut_off = QSpinBox(prefix="First ", minimum=1, maximum=10_000, value=10)
        self.verdict = Line()
        self.cut_off.setAccessibleName("Cut-off")
        self.cut_off.setToolTip("Among so many hits: how many of the relevant documents are found")
        self.cut_off.setFixedWidth(6 * self.fontMetrics().height())
        self.judging = tool_row(self.cut_off, self.verdict)
        self._listed_for: object = None
        self.header.addWidget(self.vector)
        self.header.addWidget(self.clear)
        self.column.insertWidget(1, self.box)
        self.body.addWidget(self.examples)
        self.body.addWidget(self.hits)
        self.body.addWidget(self.judging)
        self.body.addWidget(self.tools)

        self.ranking.activated.connect(lambda: state.update(rank_by=self.ranking.currentData()))
        self.cut_off.valueChanged.connect(self._show_verdict)
        self.box.textChanged.connect(self._typed)
        self.box.file_given.connect(search.ask_file)
        self.box.long_text_given.connect(search.ask)
        for signal in (self.examples.itemClicked, self.examples.itemActivated):
            signal.connect(lambda item: search.ask(item.data(Qt.ItemDataRole.UserRole)))
        self.hits.itemSelectionChanged.connect(self._open)
        self.hits.clicked.connect(self._open)
        self.hits.reached.connect(search.saw_hits)
        self.hits.marked.connect(search.judge)
        on_context_menu(self.hits, self._offer)
        commands.tagging_in(self.hits, lambda: commands.tag_documents(self._picked()))
        state.watch(self, self._fill, "query")
        state.watch(self, self._refresh, "reply", "model", "has_query", "tagging", "work.queries")
        state.watch(self, self._offer_examples, "naming", "work.queries", "trial")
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
            saved = {f"★ {name}": max(own) for name, own in sorted(annotated.work.queries.items())}
            others = annotated.collection.examples or [own.name for own in annotated.regions[:5]]
            offers = {own: own for own in others}
            if trial := self._state.view.trial:
                offers = {
                    f"{number}. {shorten(case.text, 120, placeholder='…')}": case.text
                    for number, case in enumerate(trial.query_set.cases, 1)
                }
            for name, text in (saved | offers).items():
                QListWidgetItem(name, self.examples).setData(Qt.ItemDataRole.UserRole, text)

    def _is_saved(self) -> bool:
        view = self._state.view
        return any(view.query.strip() in own for own in view.work.queries.values())

    def _keep(self) -> None:
        self._state.search.keep("queries", self._state.view.query, not self._is_saved())

    def _sort(self) -> None:
        self._state.update(sortings=self._state.view.sortings + 1)

    def _find_the_rest(self) -> None:
        reply = self._state.view.reply
        self._state.screener.seek(STARRED if reply and reply.starred else "")
        self._state.wanted.emit("deciding")

    def _refresh(self) -> None:
        view = self._state.view
        reply, asked, rows = view.reply, view.has_query, []
        if reply and view.annotated:
            for hit, snippet in zip(reply.answer.hits, reply.snippets, strict=True):
                tags = view.annotated.tags_of(hit.position)
                is_out = hit.position in reply.crossed_out
                others = [tag for tag in tags if tag != STARRED]
                is_relevant = bool(reply.verdicts and reply.verdicts.relevant[hit.position])
                rows.append(HitRow(hit, snippet, STARRED in tags, is_out, others, is_relevant))
        before, self._listed_for = self._listed_for, reply and reply.asked
        self.hits.present(rows, before != self._listed_for)
        self.tools.setVisible(bool(rows))
        self.sort.setVisible(bool(reply and not reply.is_in_order))
        self.save.setText("Forget" if self._is_saved() else "Save")
        self.hits.setVisible(asked)
        self.examples.setVisible(not asked)
        self.clear.setVisible(asked)
        self.vector.setVisible(bool(rows))
        if not view.annotated:
            self.show_hint("Hits appear here once the maps are ready.")
        elif reply and not rows and view.choice.narrows:
            self.show_hint(
                "No hit passes the filter and the words to find. Clear those to see all."
            )
        elif reply and not rows:
            self.show_hint("The map knows none of these words. Try others, or check the spelling.")
        else:
            self.show_hint("")
        offering = view.annotated and not asked
        count = "best first" if reply and reply.answer.has_more else counted(len(rows), "hit")
        count += ", filtered" * view.choice.narrows
        if reply and reply.examined < 1:
            count = f"{reply.examined:.{1 if reply.examined < 0.1 else 0}%} examined"
        set_key(self.ranking, view.ranking)
        self._show_verdict()
        self.caption.setText(count if rows else "or try an example" if offering else "")

    def _show_verdict(self) -> None:
        reply, first = self._state.view.reply, self.cut_off.value()
        ranks = reply.verdicts.ranks if reply and reply.verdicts else ()
        self.judging.setVisible(len(ranks) > 0)
        if len(ranks):
            found = int(np.searchsorted(ranks, first, "right"))
            self.verdict.setText(
                f"  {found} of {len(ranks)}: precision {found / first:.2f}, "
                f"recall {found / len(ranks):.2f}"
            )

    def _open(self) -> None:
        if len(hits := self.hits.selected_hits) == 1:
            self._state.search.open_document(hits[0].position, hits[0].landing, hits[0].landing)

    def _offer(self, _: object) -> None:
        if (picked := self._picked()) is not None:
            pop_up(self, self._commands.offered_for(picked))

    def _picked(self) -> Ints | None:
        """The selected hits' documents, or else all hits'. None while others are on their way."""
        if not self.hits.rows or self._listed_for != self._state.view.asked:
            return None
        hits = self.hits.selected_hits or [row.hit for row in self.hits.rows]
        return distinct(np.array([hit.position for hit in hits], int))
