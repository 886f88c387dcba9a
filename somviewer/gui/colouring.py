"""The layer that the document map is coloured by."""

from dataclasses import dataclass

from PySide6.QtCore import QObject, Signal

from somviewer.atlas import Atlas
from somviewer.errors import SomviewerError
from somviewer.explore import layers
from somviewer.explore.difference import Difference
from somviewer.gui.session import Session


@dataclass(frozen=True)
class Comparison:
    field: str
    first: tuple[str, ...]
    second: tuple[str, ...]  # none: all the others


class Colouring(QObject):
    changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.session = session
        self.wanted: str | Comparison = "density"  # a name that `Atlas.layer` takes
        self.layer: layers.Layer | None = None  # None: density
        self.difference: Difference | None = None
        self._lane = session.new_lane()
        session.collection_changed.connect(self._forget)
        session.atlas_changed.connect(self._start_over)
        session.annotations_changed.connect(lambda: self.choose(self.wanted))

    def choose(self, wanted: str | Comparison) -> None:
        self.wanted, atlas = wanted, self.session.atlas
        if atlas and wanted != "density":
            self._lane.run(lambda _: _colour(atlas, wanted), self._coloured)
        else:
            self._lane.cancel()
            if self.layer:
                self._coloured((None, None, ""))

    def _coloured(self, result: tuple[layers.Layer | None, Difference | None, str]) -> None:
        self.layer, self.difference, problem = result
        self.changed.emit()
        if problem:
            self.session.noted.emit(problem)

    def _forget(self) -> None:
        self.wanted, self.layer, self.difference = "density", None, None

    def _start_over(self) -> None:
        self.layer = self.difference = None
        self.choose(self.wanted)


def _colour(
    atlas: Atlas, wanted: str | Comparison
) -> tuple[layers.Layer | None, Difference | None, str]:
    try:
        if isinstance(wanted, str):
            return atlas.layer(wanted), None, ""
        difference = atlas.difference(wanted.field, wanted.first, wanted.second)
    except SomviewerError as problem:  # such as a group that is empty, while the user still picks
        return None, None, str(problem)
    calm = "" if difference.leanings.any() else "No cell differs by more than chance explains"
    return layers.of_difference(difference), difference, calm
