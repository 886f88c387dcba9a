"""What the two maps' panels share."""

from textwrap import shorten

from somviewer.drawing.figure import Drawn, of_map, worth_calling
from somviewer.drawing.picture import Overlay, Picture
from somviewer.explore.annotated import AnnotatedModel
from somviewer.gui.state.parts import Side
from somviewer.gui.state.state import State
from somviewer.gui.state.view import ViewState
from somviewer.gui.widgets.basic import Card, button
from somviewer.gui.widgets.hexmap import HexMap
from somviewer.util.strings import counted


class MapPanel(Card):
    side: Side
    overlaid: tuple[str, ...] = "choice", "listing", "reply"  # what the overlay depends on
    delay: int  # milliseconds; the maps take turns to draw

    def __init__(self, title: str, state: State) -> None:
        super().__init__(title)
        self._state = state
        self.map = HexMap(self._hover_text, self.delay)
        self.map.setAccessibleName(title)
        self.body.addWidget(self.map, 1)
        self.fit = button("Show all", self.map.fit, "link", "Zoom out to the whole map (0)")
        self.header.addWidget(self.fit)
        self.map.zoomed.connect(self.fit.setVisible)
        self.map.picked.connect(lambda cells: state.selection.select(self.side, cells))
        state.watch_part(self, self.repicture, self._subject)
        state.watch(self, lambda: self._present(self.map.picture), *self.overlaid)
        state.watch(self, self._explain, "job", "collection")
        self.fit.hide()
        self._explain()

    def unit_in(self, view: ViewState) -> str:
        raise NotImplementedError

    def needs(self, view: ViewState) -> object:
        """The picture is made again when this changes."""
        return view.model

    def picture(self, annotated: AnnotatedModel, view: ViewState) -> Picture:
        raise NotImplementedError

    def overlay(
        self, annotated: AnnotatedModel, view: ViewState, selected: frozenset[int]
    ) -> Overlay:
        raise NotImplementedError

    def describe(self, annotated: AnnotatedModel, cell: int) -> list[str]:
        raise NotImplementedError

    def repicture(self) -> None:
        view, picture, caption = self._state.view, None, ""
        if frame := view.frame(self.side):
            picture = Picture(frame.lattice, frame.counts, self.unit_in(view))
            caption = f"epoch {frame.epoch}"
        elif view.shown:
            picture = self.picture(view.shown, view)
            caption = counted(int(picture.counts.sum()), picture.unit)
            if self.side == "documents":
                caption = f"{view.shown.model.made_by} · {caption}"
        self.caption.setText(
            f"{caption} · {picture.lattice.rows}×{picture.lattice.columns}" if picture else ""
        )
        self._present(picture)
        self._explain()

    def figure(self) -> Drawn | None:
        view, picture, overlay = self._state.view, self.map.picture, self.map.overlay
        if not picture or (view.measurements and self.side == "words"):
            return None
        seen = self.map.viewport if self.map.viewport.zoom > 1 else None
        caption = view.caption(self.side)
        if view.reply and (overlay.dots or overlay.key == "in the query"):
            caption += f" Query: “{shorten(view.query[:2000], 120, placeholder='…')}”"
        called = worth_calling(picture, overlay, seen)
        return lambda lettered: of_map(picture, overlay, caption, called * lettered, seen)

    def _subject(self, view: ViewState) -> object:
        if draft := view.draft:
            return (draft.rows if self.side == "documents" else draft.words,)
        return self.needs(view), view.replayed

    def _present(self, picture: Picture | None) -> None:
        view, overlay = self._state.view, Overlay()
        if view.shown:
            selected = view.choice.cells if view.choice.side == self.side else frozenset()
            overlay = self.overlay(view.shown, view, selected)
        self.map.present(picture, overlay)

    def _explain(self) -> None:
        view = self._state.view
        if self.map.picture:
            self.show_hint("")
        elif view.job:
            self.show_hint(f"{view.job.stage or 'Starting'}…")
        elif view.collection:
            self.show_hint(f"Press Train to map {view.collection.name}.")
        else:
            self.show_hint("Drop a folder or some files here, or choose Open.")

    def _hover_text(self, cell: int) -> str:
        annotated, picture = self._state.view.shown, self.map.picture
        if not annotated or not picture:
            return "In training"
        lines = [counted(int(picture.counts[cell]), picture.unit), picture.colouring.describe(cell)]
        return "\n".join(filter(None, lines + self.describe(annotated, cell)))
