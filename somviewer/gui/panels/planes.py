"""A table's component planes: the map once for each column, coloured by the neurons' values."""

import math

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QGridLayout, QScrollArea, QVBoxLayout, QWidget

from somviewer.drawing.figure import Drawn, of_planes
from somviewer.drawing.picture import Overlay, Picture
from somviewer.explore import layers
from somviewer.gui.state.state import State
from somviewer.gui.widgets.basic import Card, Line, packed, tooltip
from somviewer.gui.widgets.hexmap import HexMap

_MOST = 60
_SMALLEST = 115  # pixels


class _Plane(QWidget):
    def __init__(self, state: State) -> None:
        super().__init__()
        self.title, self.map = Line(), HexMap(self._describe)
        self.map.picked.connect(lambda cells: state.selection.select("documents", cells))
        self.setMinimumHeight(_SMALLEST + 20)
        column = packed(QVBoxLayout(self), self.title)
        column.setSpacing(0)
        column.addWidget(self.map, 1)

    def _describe(self, cell: int) -> str:
        return self.map.picture.colouring.describe(cell) if self.map.picture else ""


class PlanesPanel(Card):
    def __init__(self, state: State) -> None:
        super().__init__("Component planes")
        self._state, self._pictures = state, dict[str, Picture]()
        self.planes: list[_Plane] = []
        self._grid = packed(QGridLayout(inside := QWidget()))
        area = QScrollArea(widgetResizable=True)
        area.setObjectName("form")
        area.setWidget(inside)
        self.body.addWidget(area)
        state.watch(self, self._repicture, "model", "draft", "replayed")
        state.watch(self, self._present, "choice.cells")

    def figure(self) -> Drawn | None:
        if not self._pictures:
            return None
        figure = of_planes(self._pictures, self._overlay(), self._state.view.caption())
        return lambda _: figure

    def resizeEvent(self, _: QResizeEvent) -> None:
        self._arrange()

    def _repicture(self) -> None:
        view, self._pictures = self._state.view, {}
        trained = view.trained
        if (table := view.measurements) and trained and trained.codebook is not None:
            columns = zip(table.columns[:_MOST], table.in_units(trained.codebook).T, strict=False)
            self._pictures = {
                name: Picture(
                    trained.lattice, trained.counts, "row", layer=layers.component(own, name)
                )
                for name, own in columns
            }
            self.caption.setText(
                f"{_MOST} of {len(table.columns):,}" * (len(table.columns) > _MOST)
            )
        if self._pictures and len(self.planes) != len(self._pictures):
            for plane in self.planes:
                plane.hide()
                plane.deleteLater()
            self.planes = [_Plane(self._state) for _ in self._pictures]
            self._arrange()
        self._present()

    def _overlay(self) -> Overlay:
        view = self._state.view
        return Overlay(view.choice.cells if view.shown else frozenset())

    def _present(self) -> None:
        for plane, (name, picture) in zip(self.planes, self._pictures.items(), strict=False):
            plane.title.setText(name)
            plane.title.setToolTip(tooltip(name))
            plane.map.setAccessibleName(name)
            plane.map.present(picture, self._overlay())

    def _arrange(self) -> None:
        """As large as they can be while all are in view, or else in rows that scroll."""
        count, width = len(self.planes), self.width() - 40
        sizes = {
            across: min(width / across, (self.height() - 45) / math.ceil(count / across) - 35)
            for across in range(1, min(count, max(1, width // _SMALLEST)) + 1)
        }
        across = max(sizes, key=sizes.__getitem__, default=1)
        for place, plane in enumerate(self.planes):
            self._grid.addWidget(plane, *divmod(place, across))
        for column in range(self._grid.columnCount()):
            self._grid.setColumnStretch(column, column < across)
