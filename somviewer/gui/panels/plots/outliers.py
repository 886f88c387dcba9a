"""The first paper's idea, to try: outliers drag the means, and the medians stay."""

from functools import partial
from typing import Any

import numpy as np
from PySide6.QtWidgets import QGridLayout

from somviewer.algorithms import ALGORITHMS
from somviewer.drawing.chart import Chart, Series
from somviewer.drawing.figure import Drawn, of_charts
from somviewer.explore.net import Dragged, Plane, dragged
from somviewer.gui.panels.plots.net import net_series, plane_in, plane_needs, xy
from somviewer.gui.state.state import State
from somviewer.gui.widgets.basic import Card, Line, button
from somviewer.progress import Progress
from somviewer.util.strings import counted

_RIVALS = "batch", "mmwq"
_HINT = "The points of the open map appear here."
_SHARE = 0.01  # of the points, for each click
_ROOM = 5  # standard deviations, each way


class OutliersPanel(Card):
    def __init__(self, state: State) -> None:
        super().__init__("Outliers")
        self._runner = state.new_runner()
        self._plane: Plane | None = None
        self.outliers = np.zeros((0, 2))
        self.results: list[Dragged] = []
        self.charts = [Chart("") for _ in _RIVALS]
        self.titles = [Line("", "heading") for _ in _RIVALS]
        self.clear = button("Clear", partial(self._add, None), "link")
        self.header.addWidget(self.clear)
        self.body.addWidget(
            Line("Click far from the data to add outliers. Both maps go on training.", "muted")
        )
        self.body.addLayout(grid := QGridLayout(), 1)
        for column, (title, chart) in enumerate(zip(self.titles, self.charts, strict=True)):
            grid.addWidget(title, 0, column)
            grid.addWidget(chart, 1, column)
            grid.setColumnStretch(column, 1)
            chart.plot.scene().sigMouseClicked.connect(partial(self._clicked, chart))
        state.supply(self, self.appeared, plane_needs, plane_in, self._project)
        self.show_hint(_HINT)

    def figure(self) -> Drawn | None:
        caption = (
            f"Maps of 5×5 cells, before and after adding {counted(len(self.outliers), 'outlier')}."
        )
        charts = {
            title.text(): chart for title, chart in zip(self.titles, self.charts, strict=True)
        }
        return (lambda _: of_charts(charts, caption)) if self.results else None

    def _project(self, plane: Plane | None) -> None:
        self._plane = plane
        if plane:
            centre, reach = plane.points.mean(0), _ROOM * plane.points.std(0) + 1e-6
            x, y = np.column_stack([centre - reach, centre + reach]).tolist()
            for chart in self.charts:
                chart.plot.setRange(xRange=x, yRange=y, padding=0)
        self._add(None)

    def _clicked(self, chart: Chart, click: Any) -> None:
        at = chart.plot.getViewBox().mapSceneToView(click.scenePos())
        self._add((at.x(), at.y()))

    def _add(self, at: tuple[float, float] | None) -> None:
        """With None, they all go."""
        if at and self._plane:
            points, rng = self._plane.points, np.random.default_rng(len(self.outliers))
            more = rng.normal(at, points.std(0) / 8, (max(1, round(_SHARE * len(points))), 2))
            self.outliers = np.vstack([self.outliers, more])
        else:
            self.outliers = np.zeros((0, 2))
        self._train()

    def _train(self) -> None:
        plane, outliers = self._plane, self.outliers

        def work(progress: Progress) -> list[Dragged]:
            return [
                dragged(plane.points, outliers, name, progress.check) for name in _RIVALS if plane
            ]

        self._runner.run(work, self._present)

    def _present(self, results: list[Dragged]) -> None:
        self.results = results if self._plane else []
        self.clear.setVisible(len(self.outliers) > 0)
        self.caption.setText(counted(len(self.outliers), "outlier"))
        self.show_hint("" if self.results else _HINT)
        for at, result in enumerate(self.results):
            assert self._plane
            name = ALGORITHMS[_RIVALS[at]].title
            self.titles[at].setText(f"{name}: pulled {max(0, result.pull):.2f} σ")
            self.charts[at].present(
                [
                    Series("", *xy(self._plane.points), "faint", dots=3),
                    Series("Outliers", *xy(self.outliers), "ink", dots=5),
                    *net_series(result.lattice, result.before, "Before", "structure"),
                    *net_series(result.lattice, result.after, "After", "accent"),
                ]
            )
