"""What to export, and in which format."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QFormLayout, QWidget

from somviewer.errors import SomviewerError
from somviewer.export import FORMATS
from somviewer.gui.session import Writing
from somviewer.gui.state import State
from somviewer.gui.widgets.basic import Dialog, choice
from somviewer.progress import Progress
from somviewer.settings import FIGURES, PAGE_TEXTS
from somviewer.util.strings import counted

AskWhere = Callable[[str, Callable[[Path], None]], None]  # takes a suffix, and what to do then

_PICTURES = ".png", ".svg", ".pdf"


class ExportDialog(Dialog):
    def __init__(self, state: State, ask_where: AskWhere, parent: QWidget) -> None:
        super().__init__("Export", parent)
        assert state.session.atlas
        self._state, self._ask_where, selected = state, ask_where, state.selection.documents
        scopes = (
            {}
            if selected is None
            else {"selection": f"The selection: {counted(len(selected), 'document')}"}
        )
        self.format = choice({suffix: kind.name for suffix, kind in FORMATS.items()})
        self.scope = choice(
            scopes | {"all": f"All: {counted(len(state.session.atlas.documents), 'document')}"}
        )
        self.figure = choice(FIGURES)
        self.text = choice({key: text.capitalize() for key, text in PAGE_TEXTS.items()})
        self._form = QFormLayout()
        for label, box in (
            ("&Format", self.format),
            ("&Documents", self.scope),
            ("&Show", self.figure),
            ("&Include", self.text),
        ):
            box.setMinimumWidth(300)
            self._form.addRow(label, box)
        self.column.addLayout(self._form)
        self.column.setSizeConstraint(QFormLayout.SizeConstraint.SetFixedSize)
        self.add_buttons("Export…", self._export)
        self.format.activated.connect(self._arrange)
        state.session.atlas_changed.connect(self.reject)
        self._arrange()

    def _arrange(self) -> None:
        suffix = self.format.currentData()
        self._form.setRowVisible(self.scope, suffix not in (*_PICTURES, ".cod"))
        self._form.setRowVisible(self.figure, suffix in _PICTURES)
        self._form.setRowVisible(self.text, suffix == ".html")

    def _export(self) -> None:
        session, atlas = self._state.session, self._state.session.atlas
        assert atlas
        options: dict[str, Any] = {
            "positions": self._state.selection.documents
            if self.scope.currentData() == "selection"
            else None,
            "layer": self._state.colouring.layer or "density",
            "figure": self.figure.currentData(),
            "text": self.text.currentData(),
        }

        def write(path: Path) -> None:
            def work(progress: Progress) -> str:
                return atlas.export(path, progress, force=True, **options)  # the file dialog asked

            if path.suffix.lower() not in _PICTURES:
                session.run(work, session.noted.emit, Writing())
                return
            try:  # Qt draws widgets on this thread only
                session.noted.emit(work(Progress()))
            except SomviewerError as error:
                session.report(error)

        self.accept()
        self._ask_where(self.format.currentData(), write)
