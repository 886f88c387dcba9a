"""The document map and the word map."""

from collections import Counter

from somviewer.atlas import Atlas
from somviewer.errors import counted
from somviewer.gui.focus import Focus, Side
from somviewer.gui.hexmap import HexMap, Marks, Picture
from somviewer.gui.pictures import document_picture, word_picture
from somviewer.gui.widgets import Card, button
from somviewer.pipeline import Draft


class _MapPanel(Card):
    side: Side
    unit: str

    def __init__(self, title: str, focus: Focus) -> None:
        super().__init__(title)
        self.focus, self.session = focus, focus.session
        self._subject: Draft | Atlas | None = None
        self.map = HexMap(self._hover_text)
        self.map.setAccessibleName(title)
        self.body.addWidget(self.map)
        self.fit = button("Show all", self.map.fit, "link", "Zoom out to the whole map (0)")
        self.header.addWidget(self.fit)
        self.map.zoomed.connect(self.fit.setVisible)
        self.map.picked.connect(lambda cells: focus.select(self.side, cells))
        self.session.atlas_changed.connect(self._redraw)
        self.session.drafts_changed.connect(self._redraw)
        self.session.job_changed.connect(self._explain)
        for signal in (focus.selection_changed, focus.reply_changed, focus.document_changed):
            signal.connect(self._remark)
        self._redraw()

    def draft(self) -> Draft | None:
        raise NotImplementedError

    def picture(self, atlas: Atlas) -> Picture:
        raise NotImplementedError

    def marks(self, atlas: Atlas, selected: frozenset[int]) -> Marks:
        raise NotImplementedError

    def describe(self, atlas: Atlas, cell: int) -> list[str]:
        raise NotImplementedError

    def _redraw(self) -> None:
        if (subject := self.draft() or self.session.shown) and subject is self._subject:
            return
        self._subject, picture, caption = subject, None, ""
        if draft := self.draft():
            lattice = draft.snapshot.lattice
            picture = Picture(lattice, draft.snapshot.counts, self.unit)
            caption = f"epoch {len(draft.snapshot.curve) - 1} · {lattice.rows}×{lattice.columns}"
        elif atlas := self.session.shown:
            picture = self.picture(atlas)
            size = f"{picture.lattice.rows}×{picture.lattice.columns}"
            caption = f"{counted(int(picture.counts.sum()), self.unit)} · {size}"
        self.caption.setText(caption)
        self.map.present(picture, Marks())
        self._explain()
        self._remark()

    def _remark(self) -> None:
        if (atlas := self.session.shown) and self.map.picture:
            selection = self.focus.selection
            selected = selection.cells if selection.side == self.side else frozenset()
            self.map.present(self.map.picture, self.marks(atlas, selected))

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
        return "\n".join(
            [counted(int(picture.counts[cell]), self.unit), *self.describe(atlas, cell)]
        )


class DocumentMapPanel(_MapPanel):
    side, unit = "documents", "document"

    def __init__(self, focus: Focus) -> None:
        super().__init__("Document map", focus)

    def draft(self) -> Draft | None:
        return self.session.document_draft

    def picture(self, atlas: Atlas) -> Picture:
        return document_picture(atlas)

    def marks(self, atlas: Atlas, selected: frozenset[int]) -> Marks:
        listing, reply, document = self.focus.listing, self.focus.reply, self.focus.document
        cell = -1 if document is None else int(atlas.document_map.cells[document])
        ring = cell if cell >= 0 else None
        if listing and listing.selection.side == "words":
            return Marks(glow=listing.echo, ring=ring, key="use the selected words")
        dots = Counter(hit.cell for hit in reply.answer.hits) if reply else {}
        return Marks(selected, dots=dots, ring=ring, key="hits" if dots else "")

    def describe(self, atlas: Atlas, cell: int) -> list[str]:
        typical = atlas.document_map.members(cell)[:4]
        titles = [f"• {atlas.documents[at].heading[:70]}" for at in typical]
        return [f"Region: {atlas.region_of(cell)}", *titles]


class WordMapPanel(_MapPanel):
    side, unit = "words", "word"

    def __init__(self, focus: Focus) -> None:
        super().__init__("Word map", focus)

    def draft(self) -> Draft | None:
        return self.session.word_draft

    def picture(self, atlas: Atlas) -> Picture:
        return word_picture(atlas)

    def marks(self, atlas: Atlas, selected: frozenset[int]) -> Marks:
        listing, reply = self.focus.listing, self.focus.reply
        if listing and listing.selection.side == "documents" and listing.echo.any():
            return Marks(glow=listing.echo, key="in the selection")
        if reply and reply.word_cells.any():
            return Marks(selected, glow=reply.word_cells, key="in the query")
        return Marks(selected)

    def describe(self, atlas: Atlas, cell: int) -> list[str]:
        words = atlas.words_in(cell)[:12]
        return [", ".join(words[start : start + 4]) for start in range(0, len(words), 4)]
