"""The document map."""

from collections import Counter
from dataclasses import replace

import numpy as np

from somviewer.drawing.map_pictures import document_picture, finer_labels
from somviewer.drawing.picture import Label, Overlay, Picture
from somviewer.explore.annotated import AnnotatedModel
from somviewer.explore.excerpts import captions
from somviewer.gui.panels.maps.base import MapPanel
from somviewer.gui.panels.maps.layer_picker import LayerPicker
from somviewer.gui.state.state import State
from somviewer.gui.state.view import ViewState
from somviewer.search.trail import waypoints


class DocumentMapPanel(MapPanel):
    side, delay = "documents", 25
    overlaid = *MapPanel.overlaid, "document", "passage", "step"

    def __init__(self, state: State) -> None:
        super().__init__("Document map", state)
        self.layers = LayerPicker(state)
        self.header.addWidget(self.layers.box)
        self.body.insertWidget(0, self.layers)
        self._finer: tuple[object, list[Label]] = None, []  # with the naming that they are for
        self._runner = state.new_runner()
        self.map.zoomed.connect(self._name_finer_regions)
        state.watch(self, self._name_afresh, "naming")

    def unit_in(self, view: ViewState) -> str:
        index = view.index
        return "passage" if index and not index.rows.passages.are_documents else "document"

    def needs(self, view: ViewState) -> object:
        return view.naming, view.colouring, view.step

    def picture(self, annotated: AnnotatedModel, view: ViewState) -> Picture:
        return replace(
            document_picture(annotated),
            layer=source.layer if (source := view.colouring or view.step) else None,
            finer_labels=self._finer[1] if self._finer[0] == view.naming else [],
        )

    def overlay(
        self, annotated: AnnotatedModel, view: ViewState, selected: frozenset[int]
    ) -> Overlay:
        listing, reply = view.listing, view.reply
        overlay = Overlay(selected)
        if view.position is not None:
            cells = annotated.passage_map.cells
            own = cells[annotated.model.passages.rows_of(np.array([view.position]))]
            ring = int(own[0] if view.passage is None else cells[view.passage])
            overlay = replace(overlay, ring=ring if ring >= 0 else None)
            if len(own) > 1:
                spread = frozenset(own[own >= 0].tolist())
                overlay = replace(overlay, spread=spread, way=waypoints(own))
        if step := view.step:
            return replace(
                overlay,
                glow=step.likely,
                every_glow_counts=True,
                dots=step.finds,
                key="likely; dots are finds",
            )
        if reply and reply.answer.hits:
            overlay = replace(
                overlay,
                dots=Counter(hit.cell for hit in reply.answer.hits if hit.cell >= 0),
                trail=[stop.cell for stop in reply.trail],
                key="hits; numbers are paragraphs" if reply.trail else "hits",
            )
        if listing and listing.side == "words":
            return replace(overlay, glow=listing.linked_cells, key="use the selected words")
        if listing and listing.found is not None and not view.difference:
            key = f"{listing.found.sum():,.0f} found on the map"
            return replace(overlay, glow=listing.found, every_glow_counts=True, key=key)
        return overlay

    def describe(self, annotated: AnnotatedModel, cell: int) -> list[str]:
        typical = captions(annotated.model, annotated.passage_map.members(cell)[:4])
        reply = self._state.view.reply
        stops = enumerate(reply.trail if reply else [], 1)
        return [
            f"Region: {annotated.region_of(cell)}",
            *(f"• {caption[:70]}" for caption in typical),
            *(f"Paragraph {n}: {stop.text[:60]}…" for n, stop in stops if stop.cell == cell),
        ]

    def _name_afresh(self) -> None:
        self._runner.cancel()
        self._finer = None, []
        self._name_finer_regions(self.fit.isVisible())

    def _name_finer_regions(self, zoomed: bool) -> None:
        def named(labels: list[Label]) -> None:
            self._finer = view.naming, labels
            self.repicture()

        view = self._state.view
        if zoomed and (annotated := view.shown) and not self._finer[0] and not self._runner.busy:
            self._runner.run(lambda _: finer_labels(annotated), named)
