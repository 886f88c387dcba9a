"""The mean squared error of both maps, epoch by epoch."""

from somviewer.drawing import curves
from somviewer.drawing.chart import Chart
from somviewer.gui.panels.plots.base import Plot
from somviewer.gui.state.state import State
from somviewer.gui.state.view import as_earlier_run


class ErrorPlot(Plot):
    def __init__(self, state: State) -> None:
        super().__init__("Mean squared error", Chart("epoch"), state)
        self.setToolTip("How far documents and words lie from their cells. Lower is a closer fit.")
        state.watch(self, self._redraw, "model", "draft", "earlier_run")
        self._redraw()

    def _redraw(self) -> None:
        view = self._state.view
        documents = view.model.row_map.curve if view.model else ()
        words, before = view.model.word_map.curve if view.model else (), view.earlier_run
        settings = view.model.settings if view.model and not view.draft else view.settings
        if draft := view.draft:
            before, words = as_earlier_run(view.model, settings), draft.words.curve
            documents = draft.rows.curve if draft.rows else ()
        curves.show_errors(self.chart, documents, () if view.measurements else words, before)
        self.chart.plot.setXRange(0, max(settings.epochs, len(before[1]) - 1), 0)
        self.caption.setText(f"{documents[-1]:.3f}" if documents else "")
        self.show_hint("" if words else "The error falls here as the maps train.")
