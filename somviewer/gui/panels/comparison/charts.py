"""The comparison's three charts. The table beside them is their key."""

import math
from collections.abc import Sequence
from itertools import cycle

import numpy as np

from somviewer.algorithms import ALGORITHMS
from somviewer.drawing.chart import Chart, Series
from somviewer.drawing.curves import recall_chart
from somviewer.drawing.scheme import CLASSES
from somviewer.evaluation import measures
from somviewer.evaluation.evaluate import Run
from somviewer.evaluation.query_set import Scores
from somviewer.gui.widgets.basic import Card, combo

_BASELINES = {"TF-IDF": "faint", "BM25": "muted", "LSA": "ink"}
COLOURS = _BASELINES | {
    algorithm.title: colour for algorithm, colour in zip(ALGORITHMS.values(), cycle(CLASSES))
}


def brief(name: str) -> str:
    return name.rpartition("(")[2].removesuffix(")").removesuffix(" SOM")


class ErrorCard(Card):
    def __init__(self) -> None:
        super().__init__("MSE ÷ its first value")
        self.chart = Chart("epoch", key=False)
        self.side = combo({"document_map": "Documents", "word_map": "Words"}, "small")
        self.header.addWidget(self.side)
        self.body.addWidget(self.chart)

    def present(self, runs: Sequence[Run]) -> None:
        series, epochs = [], 1
        reached: list[float] = []
        for run in runs:
            curve = np.array(getattr(run.model, self.side.currentData()).curve)
            epochs = len(curve) - 1
            reached += filter(None, [measures.epochs_to(curve.tolist(), curve[0] / math.e)])
            series.append(
                Series(
                    brief(run.name), range(len(curve)), curve / (curve[0] or 1), COLOURS[run.name]
                )
            )
        self.chart.present([*series, Series("1/e", [0, epochs], [1 / math.e] * 2, "muted", True)])
        self.chart.note = (
            f"dashed: 1/e, reached at epoch {min(reached):.1f}"
            if reached
            else "dashed: 1/e, which none reaches"
        )


class RecallCard(Card):
    def __init__(self) -> None:
        super().__init__("Precision by recall")
        self.chart = recall_chart(key=False)
        self.body.addWidget(self.chart)

    def present(self, scores: Sequence[Scores]) -> None:
        self.chart.present(
            [
                Series(
                    brief(s.name), measures.RECALLS, s.curve, COLOURS[s.name], s.name in _BASELINES
                )
                for s in scores
            ]
        )
        self.show_hint("" if scores else "Scoring hits takes labels, or queries with judgements.")


class BoxCard(Card):
    """The second paper's analysis: each curve's precision values are one sample."""

    def __init__(self) -> None:
        super().__init__("One-way ANOVA")
        self.chart = Chart("", key=False)
        self.chart.note = f"precision at {len(measures.RECALLS)} levels of recall"
        self.body.addWidget(self.chart)

    def present(self, scores: Sequence[Scores]) -> None:
        series = []
        for place, each in enumerate(scores):
            least, lower, median, upper, most = np.percentile(each.curve, [0, 25, 50, 75, 100])
            left, right = place - 0.28, place + 0.28
            bottom, top, gap = (place, lower), (place, upper), (np.nan, np.nan)
            box = [bottom, (left, lower), (left, upper), (right, upper), (right, lower), bottom]
            bar = [(left, median), (right, median)]
            whiskers = [(place, least), bottom, gap, top, (place, most)]
            x, y = np.array([*box, gap, *bar, gap, *whiskers]).T
            series.append(Series(each.name, x, y, COLOURS[each.name]))
        self.chart.present(series)
        self.chart.set_ticks("bottom", [(at, brief(each.name)) for at, each in enumerate(scores)])
        self.chart.plot.setRange(xRange=(-0.5, len(scores) - 0.5), yRange=(0, 1.03), padding=0)
        test = measures.anova([each.curve for each in scores]) if scores else None
        if test:
            self.caption.setText(f"F = {test[0]:.2f}, p = {test[1]:.2g}")
        else:
            self.caption.setText("no spread to test" if scores else "")
        self.show_hint("" if scores else "No scores to compare.")
