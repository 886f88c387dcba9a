"""The long jobs, with their progress and their maps in training kept in the view."""

import time

from PySide6.QtCore import QTimer

from somviewer.gui.state.store import Store
from somviewer.gui.tasks import JobQueue
from somviewer.model.build import Draft, Watch
from somviewer.progress import Progress

_GLANCE_MS = 80
_SHORTEST_SHOW = 0.4  # seconds; a small document map would otherwise train between two glances


class ShownJobs(JobQueue):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self._store = store
        self._draft: tuple[Progress, Draft] | None = None
        self._steps = 0  # epochs that may still be done while paused
        self._glances = QTimer(self, interval=_GLANCE_MS)
        self._glances.timeout.connect(self._glance)
        self.changed.connect(self._glance)

    def close(self) -> None:
        super().close()
        self._glances.stop()

    def pause(self, paused: bool) -> None:
        self._steps = 0
        self._store.update(is_paused=paused)

    def step(self) -> None:
        self._steps += 1

    def watch(self, progress: Progress) -> Watch:
        """For the job with that progress to hand its drafts to."""
        due = 0.0

        def keep(draft: Draft) -> None:
            nonlocal due
            self._draft = progress, draft
            if draft.rows:
                while self._store.view.is_paused and not self._steps:
                    progress.check()
                    time.sleep(_GLANCE_MS / 4000)
                self._steps = max(0, self._steps - 1)
                time.sleep(max(0, due - time.monotonic()))
                due = time.monotonic() + _SHORTEST_SHOW / progress.total

        return keep

    def _glance(self) -> None:
        progress, latest = self.progress, self._draft
        if not progress:
            self._draft = None
            self._glances.stop()
        elif not self._glances.isActive():
            self._glances.start()
        self._store.update(
            job=progress.status if progress else None,
            draft=latest[1] if latest and latest[0] is progress else None,
            is_paused=self._store.view.is_paused and bool(progress),
        )
