"""The one module that owns threads."""

import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, TypeVar

from PySide6.QtCore import QCoreApplication, QEvent, QObject, Qt, Signal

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
        self._thread = ThreadPoolExecutor(1, "somviewer-task")
        self._returned.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    @property
    def busy(self) -> bool:
        return self.progress is not None

    def run(self, work: Callable[[Progress], Result], done: Callable[[Result], object]) -> None:
        self.cancel()
        self.progress = progress = TaskProgress()

        def task() -> None:
            try:
                progress.check()
                time.sleep(self._delay)
                result = work(progress)
                self._returned.emit(progress, lambda: done(result))
            except Cancelled:
                pass
            except Exception as error:
                self._returned.emit(progress, lambda error=error: self.failed.emit(error))

        self._thread.submit(task)

    def finish(self) -> None:
        """Wait for the task, and for any that its answer starts."""
        while self.busy:
            self._thread.submit(lambda: None).result()
            QCoreApplication.sendPostedEvents(self, QEvent.Type.MetaCall)

    def cancel(self) -> None:
        if self.progress:
            self.progress.cancel()
        self.progress = None

    def close(self) -> None:
        self.cancel()
        self._thread.shutdown()

    def _deliver(self, progress: Progress, call: Callable[[], Any]) -> None:
        if progress is self.progress:
            self.progress = None
            with pause_workers():
                call()


@dataclass(frozen=True)
class Job:
    """`prepare` runs on the GUI thread when the job's turn comes, and gives what a worker does."""

    prepare: Callable[[], Callable[[Progress], Any]]
    done: Callable[[Any], object]
    writes: bool = False  # then only the user's own Cancel stops it


class JobQueue(QObject):
    """The long jobs, one after another."""

    changed = Signal()
    failed = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._jobs: list[Job] = []  # the first is running
        self._runner = LatestTaskRunner(self)
        self._runner.failed.connect(lambda error: self._end(lambda: self.failed.emit(error)))

    @property
    def progress(self) -> Progress | None:
        return self._runner.progress

    def submit(self, job: Job) -> None:
        self._jobs.append(job)
        self._start()

    def cancel(self) -> None:
        """The running job."""
        if self._runner.busy:
            self._runner.cancel()
            self._end(lambda: None)

    def make_way(self) -> None:
        """Cancel all jobs but those that write."""
        if self._runner.busy and not self._jobs[0].writes:
            self._runner.cancel()
        self._jobs = [job for job in self._jobs if job.writes]
        self._start()

    def close(self) -> None:
        self.make_way()
        self._runner.finish()
        self._runner.close()

    def _start(self) -> None:
        if self._jobs and not self._runner.busy:
            job = self._jobs[0]
            self._runner.run(job.prepare(), lambda result: self._end(lambda: job.done(result)))
        self.changed.emit()

    def _end(self, tell: Callable[[], object]) -> None:
        del self._jobs[0]
        try:
            tell()
        finally:
            self._start()
