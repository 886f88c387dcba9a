"""The reader's panel: where the user is, the text, and what can be done with it."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import QPoint, Qt, QUrl
from PySide6.QtGui import QDesktopServices, QKeySequence
from PySide6.QtWidgets import QHBoxLayout, QLineEdit, QSizePolicy

from somviewer.documents import Document
from somviewer.gui.actions.commands import Commands
from somviewer.gui.dialogs.annotating import QuotationDialog
from somviewer.gui.panels.reader.reading import Reading, original_of
from somviewer.gui.panels.reader.sheet import Sheet
from somviewer.gui.panels.reader.text import SheetView
from somviewer.gui.state.parts import Landing
from somviewer.gui.state.state import State
from somviewer.gui.widgets.basic import (
    Card,
    Line,
    action,
    button,
    button_for,
    on_context_menu,
    packed,
    pop_up,
    tool_row,
    tooltip,
)
from somviewer.gui.widgets.strip import Strip
from somviewer.work.quotations import quotation_of

_SHOWN = "model", "document", "landing", "choice.words", "highlighter", "work.quotations"


class ReaderPanel(Card):
    def __init__(self, state: State, commands: Commands) -> None:
        super().__init__("Reader")
        self._state, self._commands = state, commands
        self._reading: Reading | None = None
        self._landed: tuple[int | None, Landing | None] = None, None  # in which document, and where
        self._last_match: int | None = None
        self._runner, self._seeker = state.new_runner(), state.new_runner()
        self.details, self.place = Line("", "muted"), Line("", "keywords")
        self.text, self.strip = SheetView(), Strip(self._describe_share)
        self.note = QLineEdit(placeholderText="Add a note")
        self.note.setObjectName("small")
        self.note.setAccessibleName("Note")
        self.note.setMaxLength(2**30)
        key = QKeySequence.StandardKey
        self.to_previous = action(
            self, "&Previous match", lambda: self._seek(-1), key.FindPrevious, "Previous match"
        )
        self.to_next = action(
            self, "&Next match", lambda: self._seek(1), key.FindNext, "Next match"
        )
        self.previous = button_for(self.to_previous, "↑", "link")
        self.next = button_for(self.to_next, "↓", "link")
        self.similar = button("More like this", self._ask_like, "link")
        self.tag = button("Tag…", self._tag, "link", "Tag this document, or the selected text")
        self.original = button("Open the original", self._open_original, "link")
        self.link = button(
            "Open link", lambda: QDesktopServices.openUrl(self._preview().link), "link"
        )
        self.more = button("⋯", lambda: self._offer(None), "link", "More")
        self.header.addWidget(self.previous)
        self.header.addWidget(self.next)
        facts = packed(QHBoxLayout(), self.place)
        self.details.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        facts.addWidget(self.details, 1)
        self.body.addLayout(facts)
        self.body.addLayout(packed(QHBoxLayout(), self.text, self.strip), 1)
        self.body.addWidget(tool_row(self.similar, self.tag, self.original, self.link, self.more))
        self.body.addWidget(self.note)

        self.note.textEdited.connect(self._keep_note)
        self.text.scrolled.connect(self._follow)
        self.text.ran_short.connect(lambda: None if self._runner.busy else self._read())
        self.text.jumped.connect(self._jump)
        self.text.selectionChanged.connect(
            lambda: self.tag.setText("Tag the selection…" if self.text.selection else "Tag…")
        )
        self.strip.picked.connect(lambda share: self._jump(round(share * self._length())))
        on_context_menu(self.text, self._offer)
        commands.tagging_in(self.text, self._tag)
        state.watch(self, self._describe, "model", "document", "tagging", "work.notes")
        state.watch(self, self._read, *_SHOWN, "work.tag_colours", "dividing")
        self._describe()
        self._read()

    def shown_row(self) -> int | None:
        """That the user landed in, once it is on the screen."""
        view = self._state.view
        is_shown = self._reading and self._reading.model is view.model and self.isVisible()
        if not (self._reading and is_shown and self._landed == (view.document, view.landing)):
            return None
        return self._reading.row_at(view.landing.start if view.landing else 0)

    def _position(self) -> int:
        assert self._state.view.position is not None
        return self._state.view.position

    def _preview(self) -> Document:
        assert self._state.view.model
        return self._state.view.model.documents.preview(self._position())

    def _length(self) -> int:
        return max(1, len(self._reading.document.text)) if self._reading else 1

    # Showing

    def _describe(self) -> None:
        view = self._state.view
        self.similar.setVisible(not view.measurements)
        if not view.annotated or view.document is None or view.position is None:
            self.heading.setText("Reader")
            self.heading.setToolTip("")
            self.show_hint("Click a title or a hit to read it here.")
            return
        document = self._preview()
        self.heading.setText(document.heading)
        self.heading.setToolTip(tooltip(document.heading))
        facts = [f"#{tag}" for tag in view.annotated.tags_of(view.position)]
        facts += [", ".join(document.labels), document.date]
        facts += dict.fromkeys([document.id, document.file])
        self.details.setText(" · ".join(filter(None, facts)))
        self.link.setVisible(document.link.lower().startswith(("https://", "http://")))
        self.link.setToolTip(tooltip(document.link))
        self.original.setVisible(bool(document.file) and self.link.isHidden())
        if self.note.text().strip() != (note := view.work.note_on(view.document)):
            self.note.setText(note)
        self.show_hint("")

    def _read(self) -> None:
        view = self._state.view
        if not view.model or view.position is None:
            self._runner.cancel()
            self._present(None, None, (None, None))
            return
        wanted = view.document, view.landing
        landing = view.landing.start if view.landing else 0
        place = sum(self.text.in_view) // 2 if wanted == self._landed else landing

        earlier, top = self._reading if wanted == self._landed else None, self.text.in_view[0]

        def work(_: object) -> Callable[[], object]:
            reading = Reading.of(view)
            if earlier and (moved := reading.place_of(earlier, top)) != top:
                return partial(self._jump, moved)
            return partial(self._present, reading, reading.sheet(place, landing), wanted)

        self._runner.run(work, lambda then: then())

    def _present(
        self,
        reading: Reading | None,
        sheet: Sheet | None,
        wanted: tuple[int | None, Landing | None],
    ) -> None:
        stays, self._landed, self._reading = wanted == self._landed, wanted, reading
        is_long = bool(
            reading and sheet and (len(reading.rows) > 1 or sheet.stop - sheet.start < sheet.length)
        )
        self.strip.setVisible(is_long)
        policy = Qt.ScrollBarPolicy
        self.text.setVerticalScrollBarPolicy(
            policy.ScrollBarAlwaysOff if is_long else policy.ScrollBarAsNeeded
        )
        self.body.activate()
        self.text.present(sheet, stays)
        has_matches = bool(reading and reading.highlighter and len(reading.matching))
        for command, shown in ((self.to_previous, self.previous), (self.to_next, self.next)):
            command.setEnabled(has_matches)
            shown.setVisible(has_matches)
        if not reading:
            return
        self._draw_strip(reading)
        if (landing := wanted[1]) and not stays:
            context = reading.model.passages.span(reading.row_at(landing.start))[0]
            self.text.pick_out(landing.start, landing.end, min(context, landing.start))
            self._last_match = landing.start if landing.end > landing.start else None
        self._follow()

    def _draw_strip(self, reading: Reading) -> None:
        model, length, reply = reading.model, self._length(), self._state.view.reply
        starts = model.passages.starts
        hits = (
            [h.start for h in reply.answer.hits if h.position == reading.position] if reply else []
        )
        is_finding = self._state.view.choice.words.strip() and not reading.highlighter.marks
        marks = [((starts[reading.matching] if is_finding else np.array(hits)) / length, "accent")]
        marks += [
            (np.array([each.start / length]), reading.colours[each.tag])
            for each in reading.quotations
            if each.start >= 0
        ]
        self.strip.present(starts[reading.rows] / length, reading.regions, marks)

    def _follow(self) -> None:
        """The place is where the user landed, for as long as that is in view."""
        view = self._state.view
        if not (reading := self._reading) or reading.model is not view.model:
            return
        (top, bottom), landing = self.text.in_view, self._landed[1]
        at = landing.start if landing and top <= landing.start <= bottom else top
        place, pages = reading.place_at(at), len(reading.document.pages)
        where = f"Page {place.page} of {pages}" if place.page else place.time
        self.place.setText(" · ".join(filter(None, [where, place.heading])))
        self.place.setVisible(bool(self.place.text()))
        self.strip.show_view(top / self._length(), bottom / self._length())
        if self._landed == (view.document, view.landing):
            self._state.update(passage=reading.row_at(at))

    def _describe_share(self, share: float) -> str:
        annotated, reading = self._state.view.annotated, self._reading
        if not (annotated and reading and reading.model is annotated.model):
            return ""
        at = round(share * self._length())
        cell = int(reading.model.row_map.cells[reading.row_at(at)])
        region = f"Region: {annotated.region_of(cell)}" if cell >= 0 else "Not on the map"
        return f"{reading.place_at(at)}\n{region}".strip()

    # Moving

    def _jump(self, place: int) -> None:
        self._state.search.open_document(self._position(), place, place)

    def _seek(self, step: int) -> None:
        if not (reading := self._reading):
            return
        (top, bottom), last = self.text.in_view, self._last_match
        place = last if last is not None and top <= last <= bottom else top - (step > 0)

        def found(span: tuple[int, int] | None) -> None:
            if not span:
                self._state.announced.emit("No match in this document's text")
            elif self._state.view.position == reading.position:
                self._state.search.open_document(reading.position, *span)

        self._seeker.run(lambda progress: reading.match_from(place, step, progress), found)

    # Acting

    def _offer(self, point: QPoint | None) -> None:
        reading, position, text = self._reading, self._position(), self.text
        at = text.place_under(point) if point else -1
        quoted = [q for q in reading.quotations if q.start <= at < q.end] if reading else []
        words, is_of_words = text.selected_text, not self._state.view.measurements
        commands, ask = self._commands, partial(self._state.search.ask, words)
        edit = partial(commands.edit_quotation, quoted[0]) if quoted else None
        pop_up(
            self,
            {
                "&Copy": text.copy if words else None,
                "&Tag the selection…" if text.selection else "&Tag the document…": self._tag,
                "Find &similar to the selection": ask if words and is_of_words else None,
                "&Edit the quotation…": edit,
                "&More like this": self._ask_like if is_of_words else None,
                "&Open the original": self._open_original if self._preview().file else None,
                "Show its &vector": partial(commands.explain, position) if is_of_words else None,
                "&Remove from the map": partial(commands.remove_documents, position),
            },
        )

    def _tag(self) -> None:
        key, span = self._landed[0], self.text.selection
        if self._reading and key is not None and span:
            quotation = quotation_of(key, self._reading.document.text, *span)
            dialog = QuotationDialog(self._state, quotation, "", self.window())
            dialog.accepted.connect(self.text.deselect)
            dialog.open()
        else:
            self._commands.tag_documents(self._state.view.position)

    def _ask_like(self) -> None:
        if (row := self._state.view.passage) is not None:
            self._state.search.ask_passage(row)

    def _open_original(self) -> None:
        assert self._state.view.model
        if not (path := original_of(self._state.view.model, self._position())):
            self._state.failed.emit(
                f"{self._preview().file} is no longer where it was read from, "
                "or lies inside an archive."
            )
        elif not QDesktopServices.openUrl(QUrl.fromLocalFile(path)):
            self._state.failed.emit(f"No program on this computer opens {path.name}.")

    def _keep_note(self, text: str) -> None:
        view = self._state.view
        work = view.work.with_text("notes", view.document, text)
        self._state.session.edit("the note", work, view.document)
