"""Keeps a project in its file, or else in the recovery folder, and takes in others' changes."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal

from somviewer.errors import SomviewerError
from somviewer.gui.state.recovery import Slot
from somviewer.gui.tasks import LatestTaskRunner
from somviewer.project.project import Project, Stored
from somviewer.work.work import Work

_GATHERING_MS = 150  # keystrokes within this time are one write
_LOOKING_MS = 1000  # between looks at what other programs have written


class Autosave(QObject):
    changed = Signal()
    failed = Signal(object)
    closed = Signal()
    model_written = Signal(bool)  # False if another program's has taken its place instead

    def __init__(
        self, parent: QObject, project: Project, path: Path | None, slot: Slot | None
    ) -> None:
        super().__init__(parent)
        self.project, self.path, self._slot = project, path, slot
        self.is_sample = False  # then it is only kept once it has some work
        self._stuck = self._leaving = self._discarding = False
        self._runner = LatestTaskRunner(self)
        self._runner.failed.connect(self._failed)
        self._soon = QTimer(self, singleShot=True, interval=_GATHERING_MS)
        self._looks = QTimer(self, interval=_LOOKING_MS)
        self._soon.timeout.connect(self._write)
        self._looks.timeout.connect(self._look)
        self._looks.start()

    @property
    def kept_in(self) -> Path | None:
        return self.path or (self._slot.path if self._slot else None)

    @property
    def is_stored(self) -> bool:
        if self.kept_in:
            return self.project.is_stored(self.kept_in)
        return self.is_sample and self.project.whole.work == Work()

    @property
    def busy(self) -> bool:
        return self._runner.busy or self._soon.isActive()

    def touch(self) -> None:
        """The project has changed."""
        self._stuck = False
        if not self.is_stored and not self._soon.isActive():
            self._soon.start()

    def move_to(self, path: Path) -> None:
        """The project has been saved there."""
        self.path = path
        self.touch()
        self._go_on()

    def leave(self, discarding: bool) -> None:
        """Write what is left to write, and then close."""
        self._leaving, self._discarding = True, discarding and not self.path
        self._looks.stop()
        self._go_on()

    def finish(self) -> None:
        self._runner.finish()

    def _look(self) -> None:
        if self.path:
            self._write()

    def _write(self) -> None:
        self._soon.stop()
        if self._runner.busy:
            return
        try:
            if not self.kept_in:
                self._slot = Slot.new(self.project.whole.collection.name)
        except OSError as error:
            self._failed(SomviewerError(f"There is no recovery folder: {error.strerror}."))
            return
        assert self.kept_in
        storing = replace(self.project.storing(self.kept_in), following=True)
        self._runner.run(storing.run, self._written)

    def _written(self, stored: Stored) -> None:
        self.project.stored(stored)
        if stored.outpaced or (self.kept_in and stored.sent.model is self.project.whole.model):
            self.model_written.emit(not stored.outpaced)
        if stored.problem:
            self.failed.emit(SomviewerError(stored.problem))
        self._go_on()

    def _failed(self, error: Exception) -> None:
        if self.path:
            self.path, advice = None, "Nothing is lost: this map is now kept apart from that file."
        else:
            self._stuck, advice = True, "Your latest work is only in this window."
        if isinstance(error, SomviewerError):
            error = SomviewerError(f"{error}\n\n{advice} Choose Save to give it a file.")
        self.failed.emit(error)
        self._go_on()

    def _go_on(self) -> None:
        if self._runner.busy:
            return
        if self._slot and (self.path or self._discarding):
            self._slot.discard()
            self._slot = None
        if not (self.is_stored or self._stuck or self._discarding):
            self._write()
        elif self._leaving:
            self._soon.stop()
            self._runner.close()
            if self._slot:
                self._slot.release()
            self.closed.emit()
        self.changed.emit()
