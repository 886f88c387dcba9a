"""Evaluate the open map, or compare the algorithms on its collection."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import (
    QCheckBox,
    QFileDialog,
    QHBoxLayout,
    QHeaderView,
    QTableWidget,
    QTableWidgetItem,
    QVBoxLayout,
    QWidget,
)

from somviewer.algorithms import ALGORITHMS
from somviewer.drawing import theme
from somviewer.evaluation.evaluate import Evaluation, ExternalQueries, compare, evaluate
from somviewer.evaluation.query_set import Scores
from somviewer.explore.annotated import AnnotatedModel
from somviewer.gui.panels.comparison.charts import COLOURS, BoxCard, ErrorCard, RecallCard
from somviewer.gui.panels.comparison.replay import Replay
from somviewer.gui.state.state import State
from somviewer.gui.widgets.basic import (
    ACROSS,
    DOWN,
    Card,
    Hint,
    Line,
    button,
    choice,
    plain_table,
    split,
)
from somviewer.model.model import Model
from somviewer.progress import Progress

_HITS = 10
_COLUMNS = {
    "": "",
    "Time": "Seconds to train both maps",
    "MSE": "Mean squared distance from a document to its cell. Lower is closer.",
    "TE": "Topographic error: the share of documents whose two best cells do not touch",
    "Purity": "The share of documents that carry their cell's commonest label",
    "P@10": "The share of the first ten hits that are relevant",
    "AP": "Average precision over the first 1,000 hits",
}


class ComparisonPanel(QWidget):
    def __init__(self, state: State) -> None:
        super().__init__()
        self.setAccessibleName("Comparison")
        self.column = QVBoxLayout(self)
        self.column.setContentsMargins(0, 0, 0, 0)
        self._state = state
        self.evaluation: Evaluation | None = None
        self._files: dict[str, Path] = {}
        self.boxes = {key: QCheckBox(each.title) for key, each in ALGORITHMS.items()}
        self.compare = button("Compare", self._compare, "primary", "Train each from the same start")
        self.evaluate = button("Evaluate the open map", self._evaluate)
        self.queries = button(
            "Queries…",
            lambda: self._pick("queries", self.queries),
            "link",
            "Use your own queries in place of held-out documents",
        )
        self.qrels = button(
            "Judgements…",
            lambda: self._pick("qrels", self.qrels),
            "link",
            "Which documents answer which of your queries",
        )
        self.method = Line("", "muted")
        self.topic = choice({}, "small")
        self.topic.setMinimumContentsLength(12)
        self.ranking = choice({"neurons": "Map alone", "blend": "Full search"}, "small")
        self.ranking.setMinimumContentsLength(9)
        self.ranking.setToolTip("Map alone ranks neuron by neuron, as the papers do")

        self.table = plain_table(QTableWidget(0, len(_COLUMNS)))
        self.table.setHorizontalHeaderLabels(list(_COLUMNS))
        self.table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.table.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        scores = Card("Scores")
        scores.header.addWidget(self.ranking)
        scores.header.addWidget(self.topic)
        scores.body.addWidget(self.table)
        scores.body.addWidget(
            Line(
                "TE: topographic error. P@10: precision of ten hits. AP: average precision.",
                "muted",
            )
        )
        self.replay = Replay()
        self.errors = ErrorCard()
        self.recall = RecallCard()
        self.anova = BoxCard()
        upper = split(ACROSS, (scores, 54), (self.replay, 46))
        self.results = split(
            DOWN,
            (upper, 58),
            (split(ACROSS, (self.errors, 1), (self.recall, 1), (self.anova, 1)), 42),
        )
        self.hint = Hint(
            "Tick some algorithms and press Compare, or evaluate the open map.\n"
            "TF-IDF, BM25 and LSA are always scored beside the maps."
        )

        controls, status = QHBoxLayout(), QHBoxLayout()
        for box in self.boxes.values():
            box.setChecked(True)
            controls.addWidget(box)
        controls.addWidget(self.compare)
        controls.addStretch()
        controls.addWidget(self.evaluate)
        status.addWidget(self.method)
        status.addStretch()
        status.addWidget(self.queries)
        status.addWidget(self.qrels)
        self.column.addLayout(controls)
        self.column.addWidget(self.hint, 1)
        self.column.addWidget(self.results, 1)
        self.column.addLayout(status)

        for each in (self.topic, self.ranking, self.errors.side):
            each.activated.connect(self._redraw)
        self.table.itemSelectionChanged.connect(self._switch_maps)
        state.watch(self, self._refresh, "is_busy", "model")
        state.watch(self, self._forget, "opened")
        self._forget()

    def _compare(self) -> None:
        chosen = [key for key, box in self.boxes.items() if box.isChecked()]
        self._run(
            lambda model, asked, progress: compare(
                model.collection, model.settings, chosen, asked, _HITS, progress
            )
        )

    def _evaluate(self) -> None:
        self._run(lambda model, asked, progress: evaluate(model, asked, _HITS, progress))

    def _run(self, work: Callable[[Model, ExternalQueries | None, Progress], Evaluation]) -> None:
        queries, qrels = self._files.get("queries"), self._files.get("qrels")
        if model := self._state.view.model:
            self._state.session.run(
                lambda progress: work(
                    model, ExternalQueries.read(queries, qrels, progress), progress
                ),
                self.present,
            )

    def present(self, evaluation: Evaluation | None) -> None:
        self.evaluation = evaluation
        self.results.setVisible(bool(evaluation))
        self.hint.setVisible(not evaluation)
        self.method.setText(evaluation.method if evaluation and evaluation.baselines else "")
        if evaluation:
            self.topic.clear()
            self.topic.addItem("All topics", None)
            for topic in evaluation.topics[:500]:
                self.topic.addItem(topic, topic)
            runs = evaluation.runs
            ranking = runs[0].model.settings.ranking if len(runs) == 1 else "neurons"
            self.ranking.setCurrentIndex(self.ranking.findData(ranking))
            self._redraw()
            self.table.selectRow(0)
            self._switch_maps()

    def _redraw(self) -> None:
        assert self.evaluation
        runs, topic, ranking = (
            self.evaluation.runs,
            self.topic.currentData(),
            self.ranking.currentData(),
        )
        own = [run.scores[ranking].about(topic) for run in runs if run.scores]
        others = [scores.about(topic) for scores in self.evaluation.baselines]
        self.errors.present(runs)
        self.recall.present(own + others)
        self.anova.present(own if len(own) > 1 else own + others)

        by_name: dict[str, Scores] = {scores.name: scores for scores in own + others}
        rows: dict[str, list[float | None]] = {}
        for run in runs:
            trained = run.model.document_map
            seconds = trained.seconds + run.model.word_map.seconds
            rows[run.name] = [
                seconds or None,
                trained.curve[-1],
                trained.topographic_error,
                run.purity,
            ]
        rows |= {scores.name: [None] * 4 for scores in others}
        self.table.setRowCount(len(rows))
        for row, (name, values) in enumerate(rows.items()):
            scores = by_name.get(name)
            values += [scores.precision, scores.average_precision] if scores else [None, None]
            swatch = QPixmap(12, 4)
            swatch.fill(theme.colour(COLOURS[name]))
            self.table.setItem(row, 0, QTableWidgetItem(swatch, name))
            for column, (value, tip) in enumerate(
                zip(values, list(_COLUMNS.values())[1:], strict=True), 1
            ):
                text = "" if value is None else f"{value:.2f} s" if column == 1 else f"{value:.3f}"
                self.table.setItem(row, column, item := QTableWidgetItem(text + "  "))
                item.setToolTip(tip)

    def _switch_maps(self) -> None:
        if self.evaluation and 0 <= (row := self.table.currentRow()) < len(self.evaluation.runs):
            self.replay.present(
                self.evaluation.runs[row].name, AnnotatedModel(self.evaluation.runs[row].model)
            )

    def _pick(self, kind: str, shown_on: QWidget) -> None:
        def picked(name: str) -> None:
            self._files[kind] = Path(name)
            self._refresh()

        self._files.pop(kind, None)
        self._refresh()
        dialog = QFileDialog(self, shown_on.toolTip())
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
        dialog.fileSelected.connect(picked)
        dialog.open()

    def _forget(self) -> None:
        self._files.clear()
        self.present(None)
        self._refresh()

    def _refresh(self) -> None:
        for each in (self.compare, self.evaluate):
            each.setEnabled(bool(self._state.view.model) and not self._state.view.is_busy)
        for each, kind, name in (
            (self.queries, "queries", "Queries"),
            (self.qrels, "qrels", "Judgements"),
        ):
            path = self._files.get(kind)
            each.setText(f"{name}: {path.name}".replace("&", "&&") if path else f"{name}…")
