"""What to export, and in which format."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtWidgets import QCheckBox, QFormLayout, QLineEdit, QWidget

from somviewer.drawing.figure import Drawn, Figure
from somviewer.errors import SomviewerError
from somviewer.explore.annotated import TAG
from somviewer.explore.layers import REGIONS
from somviewer.export import FORMATS, Request, export, figures, page
from somviewer.gui.state.state import State
from somviewer.gui.state.view import ViewState
from somviewer.gui.widgets.basic import Dialog, Paragraph, combo, set_key
from somviewer.progress import Progress
from somviewer.settings import FIGURES, PAGE_TEXTS, THEMES
from somviewer.util.strings import counted

AskWhere = Callable[[str, Callable[[Path], None]], None]  # takes a suffix, and what to do then
Shown = dict[str, Callable[[], Drawn | None]]  # what each panel shows now

REPORT = ".docx"

_PICTURES, _TABLES = (".png", ".svg", ".pdf"), (".xlsx", ".csv")


class ExportDialog(Dialog):
    def __init__(
        self, state: State, ask_where: AskWhere, shown: Shown, parent: QWidget, tag: str = ""
    ) -> None:
        """With a tag, it starts on the references that have it."""
        super().__init__("Export", parent)
        view = state.view
        assert view.annotated
        self._state, self._ask_where, self._view = state, ask_where, view
        self._tagged = view.annotated.field(TAG).groups[tag] if tag else np.zeros(0, int)
        total, copies = len(view.annotated.documents), len(view.annotated.model.index.copies)
        scopes = {}
        if tag:
            scopes["tag"] = f"Tagged {tag}: {counted(len(self._tagged), 'document')}"
        if view.selected is not None:
            scopes["selection"] = f"The selection: {counted(len(view.selected), 'document')}"
        scopes["all"] = f"All: {counted(total, 'document')}"
        if copies:
            scopes["once"] = f"Without copies: {counted(total - copies, 'document')}"
        self._tag = tag
        self._figures = {name: made for name, panel in shown.items() if (made := panel())}
        offered = (each for each in FORMATS if self._figures or each not in _PICTURES)
        self.format = combo({suffix: FORMATS[suffix].name for suffix in offered})
        set_key(self.format, ".ris" if tag else None)
        self.scope = combo(scopes)
        kinds = {"documents": "A document"}
        if view.annotated.model.unit == "passage":
            kinds["passages"] = "A passage"
        if view.work.quotations:
            kinds["quotations"] = "A quotation, with its page and context"
        self.rows = combo(kinds | {"regions": "A theme, with its size and share"})
        self.themes = combo(THEMES)
        self.by = combo({"": "Nothing"} | {name: name for name in view.field_names})
        set_key(self.themes, view.themes_of)
        set_key(self.by, view.themes_by)
        if view.selected is not None and view.listing and view.listing.lines.kind == "quotation":
            set_key(self.rows, "quotations")
        self.figure = combo({name: FIGURES.get(name, name) for name in self._figures})
        self.text = combo({key: text.capitalize() for key, text in PAGE_TEXTS.items()})
        self.caption = QLineEdit()
        self.call_outs = QCheckBox("&Letter the selected cells, and list what they hold")
        self.disclosure = Paragraph()
        self._disclosing = state.new_runner(owner=self)
        self._form = QFormLayout()
        for label, field in (
            ("&Format", self.format),
            ("&Documents", self.scope),
            ("Each &row is", self.rows),
            ("&Themes are", self.themes),
            ("Compare &by", self.by),
            ("&Show", self.figure),
            ("&Caption", self.caption),
            ("", self.call_outs),
            ("&Include", self.text),
            ("It gives away", self.disclosure),
        ):
            field.setMinimumWidth(300)
            self._form.addRow(label, field)
        self.column.addLayout(self._form)
        self.column.setSizeConstraint(QFormLayout.SizeConstraint.SetFixedSize)
        self.add_buttons("Export…", self._export)
        for box in self.format, self.scope, self.rows, self.figure, self.text:
            box.activated.connect(self._arrange)
        self._arrange()

    def _arrange(self) -> None:
        suffix = self.format.currentData()
        self._form.setRowVisible(self.scope, suffix not in (*_PICTURES, ".cod"))
        self._form.setRowVisible(self.rows, suffix in _TABLES)
        self._form.setRowVisible(
            self.themes, self._lists_themes() and bool(self._view.work.tag_names)
        )
        self._form.setRowVisible(self.by, self._lists_themes() and self.by.count() > 1)
        self._form.setRowVisible(self.figure, suffix in _PICTURES)
        self._form.setRowVisible(self.caption, suffix in _PICTURES)
        is_map = self.figure.currentData() in ("documents", "words")
        self._form.setRowVisible(self.call_outs, suffix in _PICTURES and is_map)
        if suffix in _PICTURES and not self.caption.isModified():
            self.caption.setText(self._figure().caption)
            self.caption.home(False)
        for field in self.text, self.disclosure:
            self._form.setRowVisible(field, suffix == ".html")
        if suffix == ".html":
            request = self._request()
            self._disclosing.run(lambda _: page.disclosure(request), self._disclose)

    def _disclose(self, kinds: dict[str, str]) -> None:
        self.disclosure.setText("\n".join(f"{kind}: {own}" for kind, own in kinds.items()))

    def _export(self) -> None:
        request = self._request()
        self.accept()
        self._ask_where(self.format.currentData(), partial(write, self._state, request))

    def _request(self) -> Request:
        """What was on the screen when the dialog opened."""
        view, suffix = self._view, self.format.currentData()
        request = request_for(view, suffix, self.rows.currentData())
        request = replace(request, text=self.text.currentData())
        if suffix in _PICTURES:
            request = replace(
                request, on_screen=replace(self._figure(), caption=self.caption.text())
            )
        if self._lists_themes():
            request = replace(request, by=self.by.currentData(), themes=self.themes.currentData())
        if self.scope.currentData() == "tag":
            request = replace(request, positions=self._tagged, tags=[self._tag])
        elif self.scope.currentData() == "once":
            request = replace(request, positions=request.annotated.find(copies=False))
        elif self.scope.currentData() == "selection" and (listing := view.listing):
            tags = listing.choice.filters.get(TAG, ())
            request = replace(
                request, positions=np.sort(listing.items), passages=listing.rows, tags=tags
            )
        return request

    def _figure(self) -> Figure:
        return self._figures[self.figure.currentData()](self.call_outs.isChecked())

    def _lists_themes(self) -> bool:
        suffix = self.format.currentData()
        return suffix == REPORT or (suffix in _TABLES and self.rows.currentData() == "regions")


def request_for(view: ViewState, suffix: str, rows: str) -> Request:
    """For all the documents, coloured as they are on the screen."""
    assert view.annotated
    annotated, plain = view.annotated, REGIONS if suffix == REPORT else "density"
    layer = (view.colouring and view.colouring.layer) or annotated.layer(plain)
    everything = np.arange(len(annotated.documents))
    return Request(annotated, everything, layer, force=True, rows=rows)  # the file dialog asks


def write(state: State, request: Request, path: Path) -> None:
    """Pictures are drawn on this thread, as Qt needs, and the rest is left to a worker."""
    try:
        if path.suffix.lower() in _PICTURES:
            state.announced.emit(export(request, path, Progress()))
            return
        if path.suffix.lower() == REPORT:
            request = replace(request, picture=figures.png_of(request))
        state.session.run(partial(export, request, path), state.announced.emit, writes=True)
    except SomviewerError as error:
        state.report(error)
