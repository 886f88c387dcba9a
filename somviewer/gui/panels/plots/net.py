"""The net of neurons in the data's space, as it unfolds."""

from somviewer.drawing.chart import Chart, Series
from somviewer.explore import net
from somviewer.explore.net import Plane
from somviewer.gui.panels.plots.base import Plot
from somviewer.gui.state.state import State
from somviewer.gui.state.view import ViewState
from somviewer.gui.widgets.basic import combo, refill
from somviewer.som import Lattice
from somviewer.util.arrays import Floats


class NetPanel(Plot):
    def __init__(self, state: State) -> None:
        super().__init__("Net", Chart(""), state)
        self.across, self.up = combo({}, "small"), combo({}, "small")
        self._plane: Plane | None = None
        for box, name in ((self.across, "Across"), (self.up, "Up")):
            box.setToolTip(name)
            box.setAccessibleName(name)
            box.setMinimumContentsLength(9)
            box.activated.connect(self._choose)
            self.header.addWidget(box)
        state.supply(self, self.appeared, plane_needs, plane_in, self._project)
        state.watch(self, self._redraw, "model", "draft", "replayed")
        self._redraw()

    def _choose(self) -> None:
        chosen = self.across.currentIndex() - 1, self.up.currentIndex()
        if chosen[0] == chosen[1] and not self.up.isVisible():
            chosen = chosen[0], (chosen[0] + 1) % self.up.count()
        self._state.update(plane=chosen if chosen[0] >= 0 else None)

    def _project(self, plane: Plane | None) -> None:
        self._plane, view = plane, self._state.view
        columns = {name: name for name in view.measurements.columns} if view.measurements else {}
        refill(self.across, {"": "Main axes"} | columns)
        refill(self.up, columns)
        across, up = view.plane if view.plane and columns else (-1, 0)
        self.across.setCurrentIndex(across + 1)
        self.up.setCurrentIndex(up)
        self.across.setVisible(len(columns) > 1)
        self.up.setVisible(across >= 0)
        self.chart.x_name = plane.name if plane else ""
        self._redraw()

    def _redraw(self) -> None:
        view, plane, series = self._state.view, self._plane, list[Series]()
        trained = view.trained
        if plane and plane.index is view.index:
            series = [Series("Data", *xy(plane.points), "faint", dots=4)]
            if trained and trained.codebook is not None:
                series += net_series(
                    trained.lattice, plane.of(trained.codebook), "Neurons", "accent"
                )
        self.chart.present(series)
        too_many = view.index and plane_needs(view) is None
        self.show_hint(f"The net is drawn for up to {net.MOST_ROWS:,} rows." if too_many else "")


def xy(points: Floats) -> tuple[Floats, Floats]:
    return points[:, 0], points[:, 1]


def net_series(lattice: Lattice, neurons: Floats, name: str, colour: str) -> list[Series]:
    return [
        Series("", *xy(net.threads(lattice, neurons)), colour, width=1),
        Series(name, *xy(neurons), colour, dots=5),
    ]


def plane_needs(view: ViewState) -> object:
    is_small = view.collection and len(view.collection.documents) <= net.MOST_ROWS
    return (view.index, view.plane) if view.index and is_small else None


def plane_in(view: ViewState) -> Plane:
    assert view.index
    if view.plane and view.measurements and max(view.plane) < len(view.measurements.columns):
        return Plane.of_columns(view.index, *view.plane)
    return Plane.principal(view.index)
