"""Precision by recall: on average, and for the current query."""

import numpy as np

from somviewer.drawing import curves
from somviewer.drawing.chart import Series
from somviewer.evaluation.label_judge import LabelJudge
from somviewer.evaluation.measures import RECALLS, precision_by_recall, ranks_of_relevant
from somviewer.evaluation.trial import Trial
from somviewer.gui.panels.plots.base import Plot
from somviewer.gui.state.state import State
from somviewer.gui.widgets.basic import combo, refill, set_key
from somviewer.progress import Progress
from somviewer.util.arrays import Floats
from somviewer.util.strings import counted

_DRAFT_STRIDE = 6  # while the map trains, every sixth query keeps the curve moving
_MOST_TOPICS = 500


class RecallPlot(Plot):
    def __init__(self, state: State) -> None:
        super().__init__("Precision by recall", curves.recall_chart(), state)
        self.topic = combo({}, "small")
        self.topic.setMinimumContentsLength(8)
        self.topic.setToolTip("The topic whose documents count as relevant to this query")
        self.header.addWidget(self.topic)
        self.chart.setToolTip(
            "Of the hits so far, the share that is relevant (precision),\n"
            "as more of the relevant documents are found (recall). Higher is better."
        )
        self._averages: list[Series] = []
        self._averaged_over = ""  # how many queries
        self._judge: LabelJudge | None = None  # of the map, once a worker has made it
        self._chosen = ""  # the user's topic
        self._runner = state.new_runner(delay=0.12)
        self.topic.activated.connect(self._choose)
        state.watch(self, self._forget, "opened")
        state.watch_part(
            self,
            self._judge_model,
            lambda view: (view.model, not view.draft, view.ranking, view.trial),
        )
        state.watch(self, self._judge_draft, "draft")
        state.watch(self, self._redraw, "reply")
        self._redraw()

    def _forget(self) -> None:
        self._chosen = ""
        self._drafted([])

    def _judge_model(self) -> None:
        self._runner.cancel()
        view, self._judge = self._state.view, None

        def work(progress: Progress) -> tuple[LabelJudge, Trial, list[Series]]:
            assert view.model
            judge = view.model.index.derived(LabelJudge)
            trial = view.trial or judge.trial
            return judge, trial, curves.averages(trial, view.model.row_map, view.ranking, progress)

        if view.measurements or not (view.model and (view.trial or view.model.collection.labelled)):
            self._averages = []
        elif not view.draft:
            self._runner.run(work, self._judged)
        self._redraw()

    def _judged(self, result: tuple[LabelJudge, Trial, list[Series]]) -> None:
        self._judge, trial, self._averages = result
        self._averaged_over = counted(len(trial.query_set.cases), f"{trial.kind} query")
        self._redraw()

    def _judge_draft(self) -> None:
        view = self._state.view
        draft, external = view.draft, view.external
        if not (draft and (index := draft.index)) or self._runner.busy:
            return

        def work(progress: Progress) -> list[Series]:
            trial = index.derived(external.trial) if external else index.derived(LabelJudge).trial
            ranking = view.rank_by or index.encoder.settings.ranking
            return curves.averages(trial, draft.row_map(), ranking, progress, _DRAFT_STRIDE)

        if (external or index.collection.labelled) and not index.encoder.measurements:
            self._runner.run(work, self._drafted)

    def _drafted(self, averages: list[Series]) -> None:
        self._averages = averages
        self._redraw()

    def _choose(self) -> None:
        self._chosen = self.topic.currentData()
        self._present()

    def _redraw(self) -> None:
        """The topic is the user's, or that of the document that asks. The hits never decide it."""
        view, known = self._state.view, list[str]()
        if view.annotated and view.reply and view.reply.itself is not None:
            known = list(view.annotated.documents.preview(view.reply.itself).labels)
        topics = list(self._judge.members)[:_MOST_TOPICS] if self._judge else []
        refill(self.topic, {"": "Its topic…"} | {name: name for name in topics + known})
        wanted = known[0] if known and self._chosen not in known else self._chosen
        set_key(self.topic, wanted)
        self._present()

    def _present(self) -> None:
        view, own = self._state.view, self._own_curve()
        labelled = bool(view.collection and view.collection.labelled)
        series = self._averages + (
            [] if own is None else [Series("This query", RECALLS, own, "accent")]
        )
        self.chart.present(series)
        reply = view.reply
        self.topic.setVisible(labelled and bool(reply and reply.answer.hits and not reply.verdicts))
        starred = "from the hits you starred" if series and not labelled else ""
        self.caption.setText(self._averaged_over if self._averages else starred)
        if series:
            self.show_hint("")
        elif view.collection and not (labelled or view.external):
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
        if reply.verdicts:
            return precision_by_recall(reply.verdicts.ranks) if len(reply.verdicts.ranks) else None
        if self._judge and (topic := self.topic.currentData()):
            itself = [] if reply.itself is None else [reply.itself]
            return self._judge.curve(reply.unrefined, topic, itself)
        if annotated.collection.labelled or self._averages or not reply.starred:
            return None
        relevant = np.zeros(len(reply.unrefined), bool)
        relevant[reply.starred] = True
        return precision_by_recall(ranks_of_relevant(reply.unrefined, relevant))
