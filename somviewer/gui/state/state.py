"""The store, with the means of changing what it holds."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QObject, QSettings

from somviewer import corpus
from somviewer.gui.state.colouring import keep_coloured
from somviewer.gui.state.editing import RegionEditing
from somviewer.gui.state.mapper import Mapper
from somviewer.gui.state.memory import Memory
from somviewer.gui.state.screening import Screener
from somviewer.gui.state.search import Searcher
from somviewer.gui.state.selection import Selection
from somviewer.gui.state.session import Session, is_map
from somviewer.gui.state.store import Store


class State(Store):
    def __init__(self, parent: QObject, preferences: QSettings) -> None:
        super().__init__(parent)
        self.memory = Memory(self, preferences)
        self.session = Session(self)
        self.mapper = Mapper(self, self.session, self.memory)
        self.editing = RegionEditing(self, self.session)
        self.selection, self.search = Selection(self), Searcher(self, self.session)
        self.screener = Screener(self, self.session, self.search)
        keep_coloured(self)

    def open(self, paths: Sequence[Path]) -> None:
        """Open a saved map, or read and map documents. No paths: the built-in sample."""
        if is_map(paths):
            self.session.open(paths[0])
        elif paths:
            self.mapper.read_files(paths)
        else:
            self.mapper.read(corpus.read_sample, is_sample=True)
