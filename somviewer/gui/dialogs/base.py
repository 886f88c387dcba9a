"""What the small dialogs that change the user's work share."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFormLayout, QPushButton, QWidget

from somviewer.gui.state.state import State
from somviewer.gui.widgets.basic import Dialog, button


class FormDialog(Dialog):
    """It closes when another map opens."""

    def __init__(self, title: str, state: State, parent: QWidget) -> None:
        super().__init__(title, parent)
        self._state, self.form = state, QFormLayout()
        self.column.addLayout(self.form)
        state.watch(self, self.reject, "opened")

    def add_link(self, text: str, pressed: Callable[[], object]) -> QPushButton:
        """For what can be done in place of filling in the form. Add it after the rows."""
        link = button(text, pressed, "link")
        self.column.addWidget(link, 0, Qt.AlignmentFlag.AlignRight)
        return link
