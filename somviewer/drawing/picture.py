"""What a map shows, and where on the screen."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from somviewer.explore.layers import Layer, density
from somviewer.som import Lattice
from somviewer.util.arrays import Floats, Ints


@dataclass(frozen=True)
class Label:
    text: str
    cells: Sequence[int]  # where it may stand, the best first
    strong: bool = False


@dataclass(frozen=True, eq=False)
class Picture:
    lattice: Lattice
    counts: Ints
    unit: str  # what is counted, in the singular
    borders: tuple[Ints, ...] | None = None  # between regions: the cells, and their sides
    labels: Sequence[Label] = ()  # the most important first; those that would overlap are left out
    finer_labels: Sequence[Label] = ()  # in their place once the map is zoomed in
    contents: Callable[[int], list[str]] | None = None  # of a cell, once it is large enough
    layer: Layer | None = None  # in place of density

    @cached_property
    def colouring(self) -> Layer:
        return self.layer or density(self.counts, self.unit)


@dataclass(frozen=True, eq=False)
class Overlay:
    selected: frozenset[int] = frozenset()
    glow: Floats | None = None  # how strongly each cell is lit
    dots: dict[int, int] = field(default_factory=dict)  # hits in each cell
    ring: int | None = None  # the open document's cell
    every_glow_counts: bool = False  # even the faintest
    trail: Sequence[int] = ()
    spread: frozenset[int] = frozenset()  # all the cells of the open document
    way: Sequence[int] = ()  # some of them, from its start to its end
    key: str = ""  # what the dots or the glow mean


@dataclass(frozen=True)
class Viewport:
    """A point p of the lattice appears at origin + scale × p."""

    area: QRectF
    scale: float
    origin: QPointF
    zoom: float  # 1 with the whole map in view

    @classmethod
    def of(
        cls, lattice: Lattice, area: QRectF, zoom: float = 1, pan: QPointF | None = None
    ) -> "Viewport":
        width, height = lattice.extent
        scale = zoom * max(
            1e-3, min(area.width() / (width + 1.2), area.height() / (height + 1.35), 120)
        )
        origin = area.center() - QPointF(width, height) * scale / 2 + (pan or QPointF())
        return cls(area, scale, origin, zoom)

    def to_screen(self, points: Floats) -> Floats:
        placed: Floats = points * self.scale + np.array([self.origin.x(), self.origin.y()])
        return placed

    def centres(self, lattice: Lattice, cells: Iterable[int]) -> list[QPointF]:
        """On the screen."""
        return [QPointF(x, y) for x, y in self.to_screen(lattice.positions[list(cells)]).tolist()]

    def to_lattice(self, point: QPointF) -> QPointF:
        return (point - self.origin) / self.scale

    def sees(self, points: Floats) -> Ints:
        """Which of these lattice points are within a cell of the area."""
        x, y = self.to_screen(points).T
        box = self.area.adjusted(-self.scale, -self.scale, self.scale, self.scale)
        return np.flatnonzero(
            (x > box.left()) & (x < box.right()) & (y > box.top()) & (y < box.bottom())
        )

    def cells(self, lattice: Lattice, most: int) -> Ints | None:
        """Those within a cell of the area, unless there are far more than `most`."""
        first, last = map(self.to_lattice, (self.area.topLeft(), self.area.bottomRight()))
        pitch = lattice.tile.row_height
        rows = np.arange(lattice.rows)[
            max(0, int(first.y() / pitch) - 2) : max(0, int(last.y() / pitch) + 3)
        ]
        columns = np.arange(lattice.columns)[max(0, int(first.x()) - 2) : max(0, int(last.x()) + 3)]
        if len(rows) * len(columns) > 2 * most:
            return None
        around = (rows[:, None] * lattice.columns + columns).ravel()
        return around[self.sees(lattice.positions[around])]
