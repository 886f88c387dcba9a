"""How a long job reports what it is doing, and how it is cancelled."""

import threading
from collections.abc import Iterable, Iterator
from typing import NamedTuple, TypeVar

from somviewer.errors import Cancelled

Step = TypeVar("Step")


class Status(NamedTuple):
    stage: str
    done: int
    total: int


class Progress:
    """A silent listener. Subclasses override `changed` to show something."""

    def __init__(self) -> None:
        self.stage = ""
        self.done = 0
        self.total = 0  # 0 where the length of the stage is unknown
        self._cancelled = threading.Event()

    @property
    def status(self) -> Status:
        return Status(self.stage, self.done, self.total)

    def begin(self, stage: str, total: int = 0) -> None:
        self.stage, self.done, self.total = stage, 0, total
        self.advance(0)

    def advance(self, steps: int = 1) -> None:
        self.check()
        self.done += steps
        self.changed()

    def follow(self, status: Status) -> None:
        """Take on that of a job which runs elsewhere."""
        if (status.stage, status.total) != (self.stage, self.total):
            self.begin(status.stage, status.total)
        self.advance(status.done - self.done)

    def counting(self, steps: Iterable[Step]) -> Iterator[Step]:
        for step in steps:
            yield step
            self.advance()

    def check(self) -> None:
        """Raise `Cancelled` if someone has asked the job to stop."""
        if self._cancelled.is_set():
            raise Cancelled

    def cancel(self) -> None:
        """Ask the job to stop. Any thread may call this."""
        self._cancelled.set()

    def changed(self) -> None:
        """Called on the job's thread when `stage` or `done` has changed."""
