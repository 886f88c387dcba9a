"""The word map."""

from dataclasses import replace

from PySide6.QtWidgets import QLineEdit

from somviewer.drawing.map_pictures import word_picture
from somviewer.drawing.picture import Overlay, Picture
from somviewer.explore import layers, links
from somviewer.explore.annotated import AnnotatedModel
from somviewer.gui.panels.maps.base import MapPanel
from somviewer.gui.state.state import State
from somviewer.gui.state.view import ViewState
from somviewer.gui.widgets.basic import button


class WordMapPanel(MapPanel):
    side, delay = "words", 55

    def __init__(self, state: State) -> None:
        super().__init__("Word map", state)
        self.search = QLineEdit(placeholderText="Find a word")
        self.search.setObjectName("small")
        self.search.setAccessibleName("Find a word on the word map")
        self.gaps = button(
            "Gaps", self.repicture, "link", "The U-matrix: ridges lie between groups"
        )
        self.gaps.setCheckable(True)
        self.gaps.toggled.connect(lambda on: self.gaps.setText("Density" if on else "Gaps"))
        self.search.setFixedWidth(7 * self.fontMetrics().height())
        self.header.addWidget(self.search)
        self.header.addWidget(self.gaps)
        self.search.textEdited.connect(self._find)
        state.watch(self, self.search.clear, "model")

    def unit_in(self, view: ViewState) -> str:
        return "word"

    def picture(self, annotated: AnnotatedModel, view: ViewState) -> Picture:
        layer = layers.u_matrix(annotated.word_map) if self.gaps.isChecked() else None
        return replace(word_picture(annotated.model), layer=layer)

    def _find(self, typed: str) -> None:
        if annotated := self._state.view.shown:
            words = links.words_like(annotated.model, typed)
            self._state.selection.select(
                "words", frozenset(annotated.word_map.cells[words].tolist())
            )
            if typed.strip() and not len(words):
                self._state.announced.emit(f"'{typed}' is not among the words that shape the maps")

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
