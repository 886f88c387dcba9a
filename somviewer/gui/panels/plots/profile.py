"""How the selected rows of a table of numbers differ from the average."""

import numpy as np

from somviewer.drawing.chart import Chart, Series
from somviewer.gui.panels.plots.base import Plot
from somviewer.gui.state.state import State
from somviewer.gui.state.view import ViewState
from somviewer.util.arrays import Floats, dense, largest
from somviewer.util.strings import counted

_MOST = 13  # columns; those furthest from the average


class ProfilePanel(Plot):
    def __init__(self, state: State) -> None:
        super().__init__("Profile", Chart("standard deviations from the mean", key=False), state)
        self.chart.plot.showGrid(x=True, y=False)
        self.chart.plot.getViewBox().invertY()
        state.supply(self, self.appeared, _needs, _mean, self._present)
        self._present(None)

    def _present(self, found: tuple[int, Floats] | None) -> None:
        table = self._state.view.measurements
        self.show_hint(
            "" if found else "Click a cell or a region to see what is high or low there."
        )
        self.caption.setText(f"mean of {counted(found[0], 'row')}" if found else "")
        if not (found and table):
            self.chart.present([])
            return
        scores, means = found[1], table.in_units(found[1])
        shown = np.sort(largest(np.abs(scores), _MOST)).tolist()
        names = (f"{table.columns[at][:24]}: {means[at]:,.4g}" for at in shown)
        self.chart.set_ticks("left", list(enumerate(names)))
        reach = max(1.05, 1.05 * float(np.abs(scores).max()))
        self.chart.plot.setRange(xRange=(-reach, reach), yRange=(-0.6, len(shown) - 0.4), padding=0)
        self.chart.present(
            [
                Series("", [0, own], [place] * 2, "accent" if own > 0 else "structure", width=8)
                for place, own in enumerate(scores[shown].tolist())
            ]
        )


def _needs(view: ViewState) -> object:
    return view.listing if view.measurements and view.listing and len(view.listing.rows) else None


def _mean(view: ViewState) -> tuple[int, Floats]:
    assert view.model and view.listing
    return len(view.listing.rows), dense(view.model.index.points[view.listing.rows]).mean(0)
