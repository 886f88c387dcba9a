"""What to export, and in which format."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtWidgets import QFormLayout, QWidget

from somviewer.errors import SomviewerError
from somviewer.explore.annotated import TAG
from somviewer.export import FORMATS, Request, export
from somviewer.gui.state.state import State
from somviewer.gui.widgets.basic import Dialog, choice
from somviewer.progress import Progress
from somviewer.settings import FIGURES, PAGE_TEXTS
from somviewer.util.strings import counted

AskWhere = Callable[[str, Callable[[Path], None]], None]  # takes a suffix, and what to do then

_PICTURES = ".png", ".svg", ".pdf"


class ExportDialog(Dialog):
    def __init__(self, state: State, ask_where: AskWhere, parent: QWidget) -> None:
        super().__init__("Export", parent)
        view = state.view
        assert view.annotated
        self._state, self._ask_where, self._view, self._annotated = (
            state,
            ask_where,
            view,
            view.annotated,
        )
        scopes = {"all": f"All: {counted(len(view.annotated.documents), 'document')}"}
        if view.selected is not None:
            scopes = {
                "selection": f"The selection: {counted(len(view.selected), 'document')}"
            } | scopes
        self.format = choice({suffix: kind.name for suffix, kind in FORMATS.items()})
        self.scope = choice(scopes)
        kinds = {"documents": "A document"}
        if view.annotated.model.unit == "passage":
            kinds["passages"] = "A passage"
        if view.work.quotations:
            kinds["quotations"] = "A quotation, with its page and context"
        self.rows = choice(kinds)
        if view.selected is not None and view.listing and view.listing.lines.kind == "quotation":
            self.rows.setCurrentIndex(self.rows.findData("quotations"))
        self.figure = choice(FIGURES)
        self.text = choice({key: text.capitalize() for key, text in PAGE_TEXTS.items()})
        self._form = QFormLayout()
        for label, box in (
            ("&Format", self.format),
            ("&Documents", self.scope),
            ("Each &row is", self.rows),
            ("&Show", self.figure),
            ("&Include", self.text),
        ):
            box.setMinimumWidth(300)
            self._form.addRow(label, box)
        self.column.addLayout(self._form)
        self.column.setSizeConstraint(QFormLayout.SizeConstraint.SetFixedSize)
        self.add_buttons("Export…", self._export)
        self.format.activated.connect(self._arrange)
        self._arrange()

    def _arrange(self) -> None:
        suffix = self.format.currentData()
        self._form.setRowVisible(self.scope, suffix not in (*_PICTURES, ".cod"))
        self._form.setRowVisible(self.rows, suffix in (".xlsx", ".csv") and self.rows.count() > 1)
        self._form.setRowVisible(self.figure, suffix in _PICTURES)
        self._form.setRowVisible(self.text, suffix == ".html")

    def _export(self) -> None:
        """What was on the screen when the dialog opened."""
        state, view, annotated = self._state, self._view, self._annotated
        request = Request(
            annotated,
            np.arange(len(annotated.documents)),
            (view.colouring and view.colouring.layer) or annotated.layer("density"),
            self.figure.currentData(),
            self.text.currentData(),
            force=True,  # the file dialog asks
            rows=self.rows.currentData(),
        )
        if self.scope.currentData() == "selection" and (listing := view.listing):
            tags = listing.choice.filters.get(TAG, ())
            request = replace(
                request, positions=np.sort(listing.items), passages=listing.rows, tags=tags
            )

        def write(path: Path) -> None:
            if path.suffix.lower() not in _PICTURES:
                state.session.run(partial(export, request, path), state.announced.emit, writes=True)
                return
            try:  # Qt draws widgets on this thread only
                state.announced.emit(export(request, path, Progress()))
            except SomviewerError as error:
                state.report(error)

        self.accept()
        self._ask_where(self.format.currentData(), write)
