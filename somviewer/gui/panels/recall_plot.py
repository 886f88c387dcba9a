"""Precision by recall: on average, and for the current query."""

from collections.abc import Callable
from functools import cache

import numpy as np

from somviewer.drawing import curves
from somviewer.drawing.chart import Series
from somviewer.evaluation.label_judge import LabelJudge
from somviewer.evaluation.measures import RECALLS, precision_by_recall, ranks_of_relevant
from somviewer.gui.focus import Focus
from somviewer.gui.widgets.basic import Card, choice
from somviewer.model.model import Vectors
from somviewer.search import Index
from somviewer.util.arrays import Floats

_DRAFT_STRIDE = 6  # while the map trains, every sixth query keeps the curve moving
_MOST_TOPICS = 500


class RecallPlot(Card):
    def __init__(self, focus: Focus) -> None:
        super().__init__("Precision by recall")
        self.focus, self.session = focus, focus.session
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
        self._topics: LabelJudge | None = None  # of the atlas, once a worker has made them
        self._draft_topics: tuple[Vectors, Callable[[], LabelJudge]] | None = None
        self._lane = self.session.new_lane(delay=0.12)
        self.topic.activated.connect(self._redraw)
        self.session.collection_changed.connect(lambda: self._drafted([]))
        self.session.atlas_changed.connect(self._judge_atlas)
        self.session.drafts_changed.connect(self._judge_draft)
        focus.reply_changed.connect(self._guess_topic)
        self._redraw()

    def _judge_atlas(self) -> None:
        self._lane.cancel()
        self._topics = self._draft_topics = None
        atlas = self.session.atlas
        if atlas and atlas.collection.labelled:
            self._lane.run(
                lambda progress: (
                    atlas.topics,
                    curves.averages(atlas.topics, atlas.document_map, progress),
                ),
                self._judged,
            )
        self._redraw()

    def _judged(self, result: tuple[LabelJudge, list[Series]]) -> None:
        self._topics, self._averages = result
        self.topic.clear()
        self.topic.addItems(list(self._topics.members)[:_MOST_TOPICS])
        self._guess_topic()

    def _judge_draft(self) -> None:
        draft = self.session.document_draft
        if not self.session.word_draft:  # cancelled
            self._averages = []
            self._judge_atlas()
        elif (
            draft
            and (vectors := draft.vectors)
            and vectors.collection.labelled
            and not self._lane.busy
        ):
            if not self._draft_topics or self._draft_topics[0] is not vectors:
                self._draft_topics = vectors, cache(lambda: LabelJudge(Index(vectors)))
            topics = self._draft_topics[1]
            self._lane.run(
                lambda progress: curves.averages(
                    topics(), draft.document_map(), progress, _DRAFT_STRIDE
                ),
                self._drafted,
            )

    def _drafted(self, averages: list[Series]) -> None:
        self._averages = averages
        self._redraw()

    def _guess_topic(self) -> None:
        if self._topics and (reply := self.focus.reply):
            label = self._topics.commonest([hit.position for hit in reply.answer.hits[:10]])
            if label and self.topic.findText(label) < 0:
                self.topic.addItem(label)
            self.topic.setCurrentText(label or "")
        self._redraw()

    def _redraw(self) -> None:
        collection, own = self.session.collection, self._own_curve()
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
        elif self._topics and series:
            kind = "test" if self._topics.test_documents else "sample"
            caption = f"{len(self._topics.queries):,} {kind} queries"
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
        elif self._topics:
            self.show_hint("No two documents share a label, so there is no average curve.")
        else:
            self.show_hint("How well the search finds documents on the same topic appears here.")

    def _own_curve(self) -> Floats | None:
        reply, atlas = self.focus.reply, self.session.shown
        if not (reply and reply.answer.hits and atlas):
            return None
        scores = reply.unrefined
        if self._topics and self.topic.currentText() in self._topics.members:
            return self._topics.curve(scores, self.topic.currentText())
        starred = [at for at, relevant in self.focus.marks.items() if relevant]
        if atlas.collection.labelled or not starred:
            return None
        relevant = np.zeros(len(scores), bool)
        relevant[starred] = True
        return precision_by_recall(ranks_of_relevant(scores, relevant))
