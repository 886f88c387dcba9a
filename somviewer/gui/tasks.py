"""The one module that owns threads."""

import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, Signal

from somviewer.errors import Cancelled
from somviewer.progress import Progress

Result = TypeVar("Result")


_free = threading.Event()
_free.set()


@contextmanager
def pause_workers() -> Iterator[None]:
    """Workers pause at their next check, and leave the cores and the GIL to the window."""
    _free.clear()
    try:
        yield
    finally:
        _free.set()


class TaskProgress(Progress):
    def check(self) -> None:
        _free.wait(0.05)
        super().check()


class LatestTaskRunner(QObject):
    """A worker thread with one task at a time. A new task cancels the last and drops its answer."""

    failed = Signal(object)
    _returned = Signal(object, object)  # the task's Progress, and what to call on the GUI thread

    def __init__(self, parent: QObject, delay: float = 0) -> None:
        """Each task waits `delay` seconds, in which the window can draw undisturbed."""
        super().__init__(parent)
        self._delay = delay
        self.progress: Progress | None = None  # of the task whose answer is awaited
        self._thread = ThreadPoolExecutor(1, "somviewer-lane")
        self._returned.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    @property
    def busy(self) -> bool:
        return self.progress is not None

    def run(
        self,
        work: Callable[[Progress], Result],
        done: Callable[[Result], None],
        progress: TaskProgress | None = None,
    ) -> None:
        self.cancel()
        self.progress = ticket = progress or TaskProgress()

        def task() -> None:
            try:
                ticket.check()
                time.sleep(self._delay)
                result = work(ticket)
                self._returned.emit(ticket, lambda: done(result))
            except Cancelled:
                pass
            except Exception as error:
                self._returned.emit(ticket, lambda error=error: self.failed.emit(error))

        self._thread.submit(task)

    def cancel(self) -> None:
        if self.progress:
            self.progress.cancel()
        self.progress = None

    def close(self) -> None:
        self.cancel()
        self._thread.shutdown()

    def _deliver(self, ticket: Progress, call: Callable[[], Any]) -> None:
        if ticket is self.progress:
            self.progress = None
            with pause_workers():
                call()
