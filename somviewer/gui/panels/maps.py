"""The document map and the word map."""

from collections import Counter
from dataclasses import replace

from PySide6.QtWidgets import QLineEdit

from somviewer.atlas import Atlas
from somviewer.drawing.map_pictures import document_picture, finer_labels, word_picture
from somviewer.drawing.picture import Label, Overlay, Picture
from somviewer.gui.panels.layer_picker import LayerPicker
from somviewer.gui.selection import Side
from somviewer.gui.state import State
from somviewer.gui.widgets.basic import Card, button
from somviewer.gui.widgets.hexmap import HexMap
from somviewer.model.build import Draft
from somviewer.util.strings import counted


class _MapPanel(Card):
    side: Side
    unit: str
    delay: int  # milliseconds; the maps take turns to draw

    def __init__(self, title: str, state: State) -> None:
        super().__init__(title)
        self.state, self.session = state, state.session
        self._subject: object = None
        self.map = HexMap(self._hover_text, self.delay)
        self.map.setAccessibleName(title)
        self.body.addWidget(self.map, 1)
        self.fit = button("Show all", self.map.fit, "link", "Zoom out to the whole map (0)")
        self.header.addWidget(self.fit)
        self.map.zoomed.connect(self.fit.setVisible)
        self.map.picked.connect(lambda cells: state.selection.select(self.side, cells))
        session, focus = self.session, state.focus
        for signal in (session.atlas_changed, session.drafts_changed, session.annotations_changed):
            signal.connect(self.redraw)
        for signal in (state.selection.changed, focus.reply_changed, focus.document_changed):
            signal.connect(self.redraw)
        session.job_changed.connect(self._explain)
        self.fit.hide()
        self._explain()

    def draft(self) -> Draft | None:
        raise NotImplementedError

    def subject(self, atlas: Atlas) -> object:
        """The picture is made again when this changes."""
        return atlas

    def picture(self, atlas: Atlas) -> Picture:
        raise NotImplementedError

    def overlay(self, atlas: Atlas, selected: frozenset[int]) -> Overlay:
        raise NotImplementedError

    def describe(self, atlas: Atlas, cell: int) -> list[str]:
        raise NotImplementedError

    def redraw(self) -> None:
        draft, atlas, picture, overlay = (
            self.draft(),
            self.session.shown,
            self.map.picture,
            Overlay(),
        )
        subject = draft or (atlas and self.subject(atlas))
        if draft and subject == self._subject:
            return
        if draft:
            picture = Picture(draft.snapshot.lattice, draft.snapshot.counts, self.unit)
            caption = f"epoch {len(draft.snapshot.curve) - 1}"
        elif atlas:
            picture = picture if picture and subject == self._subject else self.picture(atlas)
            choice = self.state.selection.choice
            overlay = self.overlay(atlas, choice.cells if choice.side == self.side else frozenset())
            caption = counted(int(picture.counts.sum()), self.unit)
        else:
            picture, caption = None, ""
        self._subject = subject
        self.caption.setText(
            (picture and f"{caption} · {picture.lattice.rows}×{picture.lattice.columns}") or ""
        )
        self.map.present(picture, overlay)
        self._explain()

    def _explain(self) -> None:
        if self.map.picture:
            self.show_hint("")
        elif self.session.progress:
            self.show_hint(f"{self.session.progress.stage or 'Starting'}…")
        elif self.session.collection:
            self.show_hint(f"Press Train to map {self.session.collection.name}.")
        else:
            self.show_hint("Drop a folder or some files here, or choose Open.")

    def _hover_text(self, cell: int) -> str:
        atlas, picture = self.session.shown, self.map.picture
        if not atlas or not picture:
            return "Still training"
        lines = [counted(int(picture.counts[cell]), self.unit), picture.colouring.describe(cell)]
        return "\n".join(filter(None, lines + self.describe(atlas, cell)))


class DocumentMapPanel(_MapPanel):
    side, unit, delay = "documents", "document", 25

    def __init__(self, state: State) -> None:
        super().__init__("Document map", state)
        self.search = QLineEdit(placeholderText='Find words or a "phrase"', clearButtonEnabled=True)
        self.search.setObjectName("small")
        self.search.setToolTip("Every word must be there. author:smith looks in a column.")
        self.search.setAccessibleName("Find words")
        self.search.setMaximumWidth(190)
        self.layers = LayerPicker(state)
        self.header.addWidget(self.search, 1)
        self.header.addWidget(self.layers.box)
        self.body.insertWidget(0, self.layers)
        self._finer: tuple[object, list[Label]] = None, []
        self._lane = self.session.new_lane()
        self.search.textEdited.connect(lambda text: state.selection.update(words=text))
        state.selection.changed.connect(self._show_words)
        state.colouring.changed.connect(self.redraw)
        self.map.zoomed.connect(self._name_finer_regions)
        self.session.annotations_changed.connect(
            lambda: self._name_finer_regions(self.fit.isVisible())
        )

    def draft(self) -> Draft | None:
        return self.session.document_draft

    def subject(self, atlas: Atlas) -> object:
        return atlas.view, self.state.colouring.layer, self._finer[0] is atlas.view

    def picture(self, atlas: Atlas) -> Picture:
        finer = self._finer[1] if self._finer[0] is atlas.view else []
        return replace(
            document_picture(atlas.view), layer=self.state.colouring.layer, finer_labels=finer
        )

    def overlay(self, atlas: Atlas, selected: frozenset[int]) -> Overlay:
        listing, focus = self.state.selection.listing, self.state.focus
        cell = -1 if focus.document is None else int(atlas.document_map.cells[focus.document])
        overlay = Overlay(selected, ring=cell if cell >= 0 else None)
        if focus.reply and focus.reply.answer.hits:
            dots = Counter(hit.cell for hit in focus.reply.answer.hits)
            trail = [stop.cell for stop in focus.reply.trail]
            overlay = replace(
                overlay,
                dots=dots,
                trail=trail,
                key="hits; numbers are paragraphs" if trail else "hits",
            )
        if listing and listing.side == "words":
            return replace(overlay, glow=listing.echo, key="use the selected words")
        if listing and listing.found is not None and not self.state.colouring.difference:
            return replace(
                overlay,
                glow=listing.found,
                every_glow_counts=True,
                key=f"{listing.found.sum():,.0f} found",
            )
        return overlay

    def describe(self, atlas: Atlas, cell: int) -> list[str]:
        titles = [
            f"• {atlas.documents[at].heading[:70]}"
            for at in atlas.document_map.members(cell)[:4].tolist()
        ]
        trail = self.state.focus.reply.trail if self.state.focus.reply else []
        stops = [
            f"Paragraph {n}: {stop.text[:60]}…"
            for n, stop in enumerate(trail, 1)
            if stop.cell == cell
        ]
        return [f"Region: {atlas.region_of(cell)}", *titles, *stops]

    def _show_words(self) -> None:
        if self.search.text() != self.state.selection.choice.words:
            self.search.setText(self.state.selection.choice.words)

    def _name_finer_regions(self, zoomed: bool) -> None:
        def named(result: tuple[object, list[Label]]) -> None:
            self._finer = result
            self.redraw()

        atlas = self.session.shown
        if zoomed and atlas and self._finer[0] is not atlas.view and not self._lane.busy:
            view = atlas.view
            self._lane.run(lambda _: (view, finer_labels(view)), named)


class WordMapPanel(_MapPanel):
    side, unit, delay = "words", "word", 55

    def __init__(self, state: State) -> None:
        super().__init__("Word map", state)

    def draft(self) -> Draft | None:
        return self.session.word_draft

    def picture(self, atlas: Atlas) -> Picture:
        return word_picture(atlas.model)

    def overlay(self, atlas: Atlas, selected: frozenset[int]) -> Overlay:
        listing, reply = self.state.selection.listing, self.state.focus.reply
        if listing and listing.side == "documents" and listing.echo.any():
            return Overlay(glow=listing.echo, key="in the selection")
        if reply and reply.word_cells.any():
            return Overlay(selected, glow=reply.word_cells, key="in the query")
        return Overlay(selected)

    def describe(self, atlas: Atlas, cell: int) -> list[str]:
        words = atlas.words_in(cell)[:12]
        return [", ".join(words[start : start + 4]) for start in range(0, len(words), 4)]
