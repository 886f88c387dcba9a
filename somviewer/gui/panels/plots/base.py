"""A panel with one chart, which can be exported."""

from somviewer.drawing.chart import Chart
from somviewer.drawing.figure import Drawn, of_charts
from somviewer.gui.state.state import State
from somviewer.gui.widgets.basic import Card


class Plot(Card):
    def __init__(self, title: str, chart: Chart, state: State) -> None:
        super().__init__(title)
        self._state, self.chart = state, chart
        self.body.addWidget(chart)

    def figure(self) -> Drawn | None:
        if not self.chart.series:
            return None
        figure = of_charts({self.heading.text(): self.chart}, self._state.view.caption())
        return lambda _: figure
