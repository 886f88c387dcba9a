"""The word map."""

from somviewer.drawing.map_pictures import word_picture
from somviewer.drawing.picture import Overlay, Picture
from somviewer.explore.annotated import AnnotatedModel
from somviewer.gui.panels.maps.base import MapPanel
from somviewer.gui.state.state import State
from somviewer.gui.state.view import ViewState
from somviewer.model.build import Draft
from somviewer.som import Snapshot


class WordMapPanel(MapPanel):
    side, delay = "words", 55

    def __init__(self, state: State) -> None:
        super().__init__("Word map", state)

    def snapshot(self, draft: Draft) -> Snapshot | None:
        return draft.words

    def unit_in(self, draft: Draft) -> str:
        return "word"

    def picture(self, annotated: AnnotatedModel, view: ViewState) -> Picture:
        return word_picture(annotated.model)

    def overlay(
        self, annotated: AnnotatedModel, view: ViewState, selected: frozenset[int]
    ) -> Overlay:
        listing, reply = view.listing, view.reply
        if listing and listing.side == "documents" and listing.linked_cells.any():
            return Overlay(glow=listing.linked_cells, key="in the selection")
        if reply and reply.word_cells.any():
            return Overlay(selected, glow=reply.word_cells, key="in the query")
        return Overlay(selected)

    def describe(self, annotated: AnnotatedModel, cell: int) -> list[str]:
        words = annotated.words_in(cell)[:12]
        return [", ".join(words[start : start + 4]) for start in range(0, len(words), 4)]
