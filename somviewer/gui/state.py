"""All that the panels share. They read and change this, never each other."""

from PySide6.QtCore import QObject

from somviewer.gui.colouring import Colouring
from somviewer.gui.focus import Focus
from somviewer.gui.selection import Selection
from somviewer.gui.session import Session


class State:
    def __init__(self, parent: QObject) -> None:
        self.session = Session(parent)
        self.colouring = Colouring(self.session)
        self.selection = Selection(self.session, self.colouring)
        self.focus = Focus(self.session)
