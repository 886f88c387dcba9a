"""Evaluate the open map, or compare the algorithms on its collection."""

from collections.abc import Callable, Sequence
from functools import partial
from importlib import import_module
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import (
    QApplication,
    QCheckBox,
    QHBoxLayout,
    QHeaderView,
    QTableWidget,
    QTableWidgetItem,
    QVBoxLayout,
    QWidget,
)

from somviewer.algorithms import ALGORITHMS
from somviewer.drawing import scheme
from somviewer.drawing.figure import Figure, of_charts
from somviewer.drawing.map_pictures import document_picture
from somviewer.errors import SomviewerError
from somviewer.evaluation.evaluate import Evaluation, ExternalQueries, compare, evaluate
from somviewer.explore.annotated import AnnotatedModel
from somviewer.export import FORMATS, figures, tables
from somviewer.export.comparison import UNLIKE, Results
from somviewer.gui.actions.files import FileActions
from somviewer.gui.panels.comparison.charts import COLOURS, BoxCard, ErrorCard, RecallCard, brief
from somviewer.gui.panels.comparison.replay import Replay
from somviewer.gui.state.state import State
from somviewer.gui.widgets.basic import (
    ACROSS,
    DOWN,
    Card,
    Hint,
    Line,
    button,
    button_for,
    combo,
    packed,
    plain_table,
    pop_up,
    refill,
    set_key,
    split,
)
from somviewer.model.model import Model
from somviewer.progress import Progress
from somviewer.util.files import replacing

_HITS = 10
_RANKINGS = {"neurons": "Map alone", "pool": "Pool", "blend": "Blend"}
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
    _arrived = Signal(int, object)  # from the worker: which collection, and its results so far

    def __init__(self, state: State, files: FileActions) -> None:
        super().__init__()
        self.setAccessibleName("Comparison")
        self._state = state
        self.evaluation: Evaluation | None = None
        self._files, self._is_comparing = files, False
        self.boxes = {key: QCheckBox(brief(each.title)) for key, each in ALGORITHMS.items()}
        self.compare = button("Compare", self._compare, "primary", "Train each from the same start")
        self.evaluate = button("Evaluate the open map", self._evaluate)
        self.queries = button_for(files.queries, "Queries…", "link")
        self.copy = button("Copy", self._offer_copies, "link")
        self.export = button("Export…", self._offer_exports, "link")
        self.method = Line("", "muted")
        self.topic = combo({}, "small")
        self.topic.setMinimumContentsLength(12)
        self.ranking = combo({}, "small")
        self.ranking.setMinimumContentsLength(9)
        self.ranking.setToolTip("Map alone ranks neuron by neuron, as the papers do")

        self.table = plain_table(QTableWidget(0, len(_COLUMNS)))
        self.table.setHorizontalHeaderLabels(list(_COLUMNS))
        self.table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.table.horizontalHeader().setStretchLastSection(True)
        scores = Card("Scores")
        scores.header.addWidget(self.ranking)
        scores.header.addWidget(self.topic)
        scores.body.addWidget(self.table)
        self.footnote = Line("", "muted")
        scores.body.addWidget(self.footnote)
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
        status.addWidget(self.copy)
        status.addWidget(self.export)
        column = packed(QVBoxLayout(self))
        column.addLayout(controls)
        column.addWidget(self.hint, 1)
        column.addWidget(self.results, 1)
        column.addLayout(status)

        for each in (self.topic, self.ranking, self.errors.side):
            each.activated.connect(self._redraw)
        self.table.itemSelectionChanged.connect(self._switch_maps)
        state.watch(self, self._refresh, "is_busy", "model", "external")
        self._arrived.connect(self._arrive)
        state.watch(self, self._forget, "opened")
        self._forget()

    def _compare(self) -> None:
        chosen = [key for key, box in self.boxes.items() if box.isChecked() and box.isEnabled()]
        self._is_comparing = True
        arrived = partial(self._arrived.emit, self._state.view.opened)

        def watch(evaluation: Evaluation) -> None:
            arrived(_warmed(evaluation))

        self._run(
            lambda model, asked, progress: compare(
                model.collection, model.settings, chosen, asked, _HITS, progress, watch
            )
        )

    def _evaluate(self) -> None:
        self._is_comparing = False
        self._run(lambda model, asked, progress: _warmed(evaluate(model, asked, _HITS, progress)))

    def _run(self, work: Callable[[Model, ExternalQueries | None, Progress], Evaluation]) -> None:
        view = self._state.view
        if model := view.model:
            self._state.session.run(
                partial(work, model, view.external), partial(self._arrive, view.opened)
            )

    def _arrive(self, opened: int, evaluation: Evaluation) -> None:
        if opened == self._state.view.opened and evaluation is not self.evaluation:
            self.present(evaluation)

    def present(self, evaluation: Evaluation | None) -> None:
        """More results of the same comparison leave the user's choices as they are."""
        before, self.evaluation = self.evaluation, evaluation
        for part in (self.results, self.copy, self.export):
            part.setVisible(bool(evaluation))
        self.hint.setVisible(not evaluation)
        self.method.setText(evaluation.method if evaluation and evaluation.baselines else "")
        if not evaluation:
            return
        first, is_new = evaluation.runs[0], not (before and before.runs[0] is evaluation.runs[0])
        if is_new:
            self.topic.clear()
            self.topic.addItem("All topics", None)
            for topic in evaluation.topics[:500]:
                self.topic.addItem(topic, topic)
            refill(
                self.ranking, {key: name for key, name in _RANKINGS.items() if key in first.scores}
            )
            ranking = "neurons" if self._is_comparing else first.model.settings.ranking
            set_key(self.ranking, ranking)
            self.ranking.setVisible(bool(first.scores))
            self.topic.setVisible(bool(evaluation.topics))
        self._redraw()
        if is_new:
            self.table.selectRow(0)
        self._switch_maps()

    def _results(self) -> Results:
        assert self.evaluation
        return Results(self.evaluation, self.ranking.currentData(), self.topic.currentData())

    def _redraw(self) -> None:
        results = self._results()
        self.errors.present(results.evaluation.runs)
        self.recall.present(results.of_all)
        self.anova.present(results.tested)
        self.footnote.setText(
            results.footnote
            or "TE: topographic error. P@10: precision of ten hits. AP: average precision."
        )
        scores = results.scores()
        self.table.setRowCount(scores.count)
        for row, (name, *values) in enumerate(scores.rows):
            swatch = QPixmap(12, 4)
            title, mark, _ = str(name).partition(UNLIKE)
            swatch.fill(scheme.colour(COLOURS[title]))
            self.table.setItem(row, 0, item := QTableWidgetItem(swatch, f"{brief(title)}{mark}  "))
            item.setToolTip(title)
            for column, (value, tip) in enumerate(
                zip(values, list(_COLUMNS.values())[1:], strict=True), 1
            ):
                text = "" if value == "" else f"{value:.2f} s" if column == 1 else f"{value:.3f}"
                self.table.setItem(row, column, item := QTableWidgetItem(text + "  "))
                item.setToolTip(tip)

    def _figure(self, cards: Sequence[ErrorCard | RecallCard | BoxCard]) -> Figure:
        results = self._results()
        evaluation, topic = results.evaluation, f", on {results.topic}" * bool(results.topic)
        caption = f"{evaluation.runs[0].model.collection.name}."
        if results.of_all:
            caption += (
                f" {evaluation.method}{topic}. Ranking: {self.ranking.currentText().lower()}."
            )
        charts = {
            ": ".join(filter(None, [card.heading.text(), card.caption.text()])): card.chart
            for card in cards
            if card.chart.series
        }
        return of_charts(charts, caption)

    def _offer_copies(self) -> None:
        clipboard, offers = QApplication.clipboard(), dict[str, Callable[[], object]]()
        for name, table in self._results().tables().items():
            offers[f"Table: {name}"] = partial(clipboard.setText, tables.as_text(table))
        for card in (self.errors, self.recall, self.anova):
            if card.chart.series:
                offers[f"Picture: {card.heading.text()}"] = partial(self._copy_picture, card)
        pop_up(self, offers)

    def _copy_picture(self, card: ErrorCard | RecallCard | BoxCard) -> None:
        QApplication.clipboard().setImage(figures.image_of(self._figure([card])))

    def _offer_exports(self) -> None:
        sheets = self._results().tables()
        figure = self._figure([self.errors, self.recall, self.anova])

        def write(suffix: str, path: Path) -> None:
            try:
                with replacing(path) as draft:
                    if suffix == ".xlsx":
                        tables.write_sheets(sheets, draft, Progress())
                    else:
                        figures.save(figure, draft, suffix)
                self._state.announced.emit(f"Wrote {path.name}")
            except SomviewerError as error:
                self._state.report(error)

        ask = self._files.ask_where
        pop_up(
            self,
            {
                f"{FORMATS[suffix].name}…": partial(ask, suffix, partial(write, suffix), "compared")
                for suffix in (".xlsx", ".png", ".svg", ".pdf")
            },
        )

    def _switch_maps(self) -> None:
        if self.evaluation and 0 <= (row := self.table.currentRow()) < len(self.evaluation.runs):
            self.replay.present(
                self.evaluation.runs[row].name, AnnotatedModel(self.evaluation.runs[row].model)
            )

    def _forget(self) -> None:
        self.present(None)
        self._refresh()

    def _refresh(self) -> None:
        view = self._state.view
        for each in (self.compare, self.evaluate):
            each.setEnabled(bool(view.model) and not view.is_busy)
        for of_words in (self.evaluate, self.queries, self.errors.side):
            of_words.setVisible(not view.measurements)
        for key, box in self.boxes.items():
            box.setEnabled(not (view.measurements and ALGORITHMS[key].distributions))
        name = view.external.queries.name.replace("&", "&&") if view.external else ""
        self.queries.setText(f"Queries: {name}" if name else "Queries…")


def _warmed(evaluation: Evaluation) -> Evaluation:
    """On the worker, do what is slow the first time that the latest run is shown."""
    import_module("scipy.special")  # for the ANOVA
    document_picture(AnnotatedModel(evaluation.runs[-1].model))
    return evaluation
