"""Precision by recall: on average, and for the current query."""

from collections.abc import Callable
from functools import cache

import numpy as np

from somviewer.drawing import curves
from somviewer.drawing.chart import Series
from somviewer.evaluation.label_judge import LabelJudge
from somviewer.evaluation.measures import RECALLS, precision_by_recall, ranks_of_relevant
from somviewer.gui.state.state import State
from somviewer.gui.widgets.basic import Card, choice
from somviewer.progress import Progress
from somviewer.util.arrays import Floats

_DRAFT_STRIDE = 6  # while the map trains, every sixth query keeps the curve moving
_MOST_TOPICS = 500


class RecallPlot(Card):
    def __init__(self, state: State) -> None:
        super().__init__("Precision by recall")
        self._state = state
        self.chart = curves.recall_chart()
        self.body.addWidget(self.chart)
        self.topic = choice({}, "small")
        self.topic.setToolTip("The topic whose documents count as relevant to this query")
        self.header.addWidget(self.topic)
        self.chart.setToolTip(
            "Of the hits so far, the share that is relevant (precision),\n"
            "as more of the relevant documents are found (recall). Higher is better."
        )
        self._averages: list[Series] = []
        self._judge: LabelJudge | None = None  # of the annotated, once a worker has made them
        self._draft_judge: tuple[object, Callable[[], LabelJudge]] | None = None
        self._runner = state.new_runner(delay=0.12)
        self.topic.activated.connect(self._redraw)
        state.watch(self, lambda: self._drafted([]), "opened")
        state.watch_part(self, self._judge_model, lambda view: (view.model, not view.draft))
        state.watch(self, self._judge_draft, "draft")
        state.watch(self, self._guess_topic, "reply")
        self._redraw()

    def _judge_model(self) -> None:
        self._runner.cancel()
        model, drafted = self._state.view.model, self._draft_judge
        self._judge = self._draft_judge = None

        def work(progress: Progress) -> tuple[LabelJudge, list[Series]]:
            assert model
            judge = (
                drafted[1]()
                if drafted and drafted[0] is model.index
                else model.index.derived(LabelJudge)
            )
            return judge, curves.averages(judge, model.row_map, progress)

        if not (model and model.collection.labelled):
            self._averages = []
        elif not self._state.view.draft:
            self._runner.run(work, self._judged)
        self._redraw()

    def _judged(self, result: tuple[LabelJudge, list[Series]]) -> None:
        self._judge, self._averages = result
        self.topic.clear()
        self.topic.addItems(list(self._judge.members)[:_MOST_TOPICS])
        self._guess_topic()

    def _judge_draft(self) -> None:
        draft = self._state.view.draft
        if draft and (index := draft.index) and index.collection.labelled and not self._runner.busy:
            self._draft_judge = self._draft_judge or (index, cache(lambda: LabelJudge(index)))
            judge = self._draft_judge[1]
            self._runner.run(
                lambda progress: curves.averages(judge(), draft.row_map(), progress, _DRAFT_STRIDE),
                self._drafted,
            )

    def _drafted(self, averages: list[Series]) -> None:
        self._averages = averages
        self._redraw()

    def _guess_topic(self) -> None:
        if self._judge and (reply := self._state.view.reply):
            label = self._judge.commonest([hit.position for hit in reply.answer.hits[:10]])
            if label and self.topic.findText(label) < 0:
                self.topic.addItem(label)
            self.topic.setCurrentText(label or "")
        self._redraw()

    def _redraw(self) -> None:
        collection, own = self._state.view.collection, self._own_curve()
        labelled = bool(collection and collection.labelled)
        series = self._averages + (
            [] if own is None else [Series("This query", RECALLS, own, "accent")]
        )
        self.chart.present(series)
        self.topic.setVisible(labelled and own is not None)
        if not labelled:
            caption = "from the hits you starred" if series else ""
        elif own is not None:
            caption = "topic"
        elif self._judge and series:
            kind = "test" if self._judge.test_documents else "sample"
            caption = f"{len(self._judge.queries):,} {kind} queries"
        else:
            caption = ""
        self.caption.setText(caption)
        if series:
            self.show_hint("")
        elif collection and not labelled:
            self.show_hint(
                "These documents have no labels. Search, "
                "then star the relevant hits (☆) to draw the curve from them."
            )
        elif self._judge:
            self.show_hint("No two documents share a label, so there is no average curve.")
        else:
            self.show_hint("How well the search finds documents on the same topic appears here.")

    def _own_curve(self) -> Floats | None:
        reply, annotated = self._state.view.reply, self._state.view.shown
        if not (reply and reply.answer.hits and annotated):
            return None
        scores = reply.unrefined
        if self._judge and self.topic.currentText() in self._judge.members:
            return self._judge.curve(scores, self.topic.currentText())
        starred = reply.starred
        if annotated.collection.labelled or not starred:
            return None
        relevant = np.zeros(len(scores), bool)
        relevant[starred] = True
        return precision_by_recall(ranks_of_relevant(scores, relevant))
