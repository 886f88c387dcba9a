"""The themes' shares over time."""

import math
from textwrap import shorten

import numpy as np

from somviewer.drawing import scheme
from somviewer.drawing.chart import Chart, Series
from somviewer.explore.themes import ThemeTable
from somviewer.gui.state.state import State
from somviewer.gui.state.view import ViewState
from somviewer.gui.widgets.basic import Card
from somviewer.work.tags import COLOURS

DATE = "Date"

_UNASKED = 3  # of the largest themes
_FEWEST = 10  # documents in a period; the shares of fewer jump about


class TrendPanel(Card):
    def __init__(self, state: State) -> None:
        super().__init__("Share over time, %")
        self._state, self.chart = state, Chart("")
        self._table: ThemeTable | None = None
        self.body.addWidget(self.chart)
        state.supply(self, self.appeared, _needs, _table, self._present)
        state.watch(self, lambda: self._present(self._table), "choice")

    def _present(self, table: ThemeTable | None) -> None:
        self._table, series = table, list[Series]()
        if table and (crosstab := table.crosstab) and crosstab.totals.any():
            chosen = [
                at for at, own in enumerate(table.themes) if self._state.view.choice.holds(own)
            ]
            free, periods = list(scheme.CLASSES), np.arange(len(crosstab.groups))
            used = crosstab.totals >= min(_FEWEST, np.median(crosstab.totals[crosstab.totals > 0]))
            for at in chosen[: len(free)] or range(len(table.themes))[:_UNASKED]:
                own = scheme.CLASSES[COLOURS.index(table.themes[at].colour)]
                free.remove(colour := own if own in free else free[0])
                name = shorten(table.names[at].split(", ")[0], 17, placeholder="…")
                series.append(Series(name, periods[used], 100 * crosstab.shares[at, used], colour))
            ticks = list(enumerate(crosstab.groups))[:: math.ceil(len(periods) / 4)]
            self.chart.set_ticks("bottom", ticks)
            self.chart.plot.setXRange(0, len(periods) - 1, 0.14)
            self.chart.plot.setYRange(0, max([1, *(np.max(own.y, initial=0) for own in series)]))
        self.chart.present(series)


def _needs(view: ViewState) -> object:
    return (view.themes_of, view.theming) if DATE in view.field_names else None


def _table(view: ViewState) -> ThemeTable:
    assert view.annotated
    return view.annotated.themes(DATE, view.themes_of)
