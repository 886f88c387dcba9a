"""Yes, no or skip, for what is in the reader."""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QComboBox, QHBoxLayout, QPushButton, QSizePolicy

from somviewer.explore.screening import VERDICTS
from somviewer.gui.state.state import State
from somviewer.gui.widgets.basic import Card, Paragraph, button, refill
from somviewer.util.strings import one_line


class DecidingPanel(Card):
    def __init__(self, state: State, shown_row: Callable[[], int | None]) -> None:
        """`shown_row` is what the user has before their eyes."""
        super().__init__("Find the rest of")
        self._state, self._shown_row = state, shown_row
        self.tag = QComboBox(editable=True, insertPolicy=QComboBox.InsertPolicy.NoInsert)
        self.tag.setObjectName("small")
        self.tag.setAccessibleName("Tag")
        self.tag.setToolTip("Choose a tag, or type a new one and press Return")
        self.tag.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.header.insertWidget(1, self.tag, 9)
        self.why, row = Paragraph(), QHBoxLayout()
        self.verdicts: dict[str, QPushButton] = {}
        for verdict in VERDICTS:
            decide, key = partial(self._decide, verdict), verdict[0].upper()
            own = button(f"{verdict.capitalize()}  ({key})", decide, "primary" * (verdict == "yes"))
            row.addWidget(self.verdicts.setdefault(verdict, own))
            QShortcut(QKeySequence(key), own, own.click).setAutoRepeat(False)
        self.body.addLayout(row)
        self.body.addWidget(self.why, 1)
        self.tag.textActivated.connect(self._seek)
        if line := self.tag.lineEdit():
            line.editingFinished.connect(self._seek)
        state.watch(self, self._offer, "sought", "work.tag_names")
        state.watch(self, self._redraw, "step", "document", "model")
        self._redraw()

    def _seek(self) -> None:
        if (tag := one_line(self.tag.currentText())) and self._state.view.sought:
            self._state.screener.seek(tag)
            self.verdicts["skip"].setFocus()

    def _decide(self, verdict: str) -> None:
        if (row := self._shown_row()) is not None:
            self._state.screener.decide(verdict, row)

    def _offer(self) -> None:
        view = self._state.view
        refill(self.tag, {tag: tag for tag in sorted({*view.work.tag_names, *view.work.decisions})})
        self.tag.setCurrentText(view.sought)

    def _redraw(self) -> None:
        view = self._state.view
        self.show_hint("" if view.model else "Once the maps are ready, you can screen here.")
        for own in self.verdicts.values():
            own.setEnabled(bool(view.step) and view.position is not None)
        if not (view.model and (step := view.step)):
            self.why.clear()
        elif not (suggestion := step.suggestion):
            self.why.setText("Everything has been read.")
        elif suggestion.position != view.position:
            self.why.setText("You have opened this one yourself. Your answer is for it.")
        elif not step.screening.scores.any():
            self.why.setText(
                "Describe what you seek in Find similar, or tag a few examples. "
                "Until then, suggestions come from all over the map."
            )
        else:
            words = " · ".join(
                view.model.encoder.vocabulary.words[term] for term in suggestion.terms
            )
            origin = (
                "From a part of the map that you have not read."
                if suggestion.is_detour
                else "The likeliest."
            )
            self.why.setText(origin + f" For it: {words}" * bool(words))
