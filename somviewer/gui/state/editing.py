"""Changing the regions. A worker names the new ones first, so that no panel has to wait."""

from collections.abc import Callable

from somviewer.explore.annotated import AnnotatedModel
from somviewer.gui.state.session import Session, ready
from somviewer.gui.state.store import Store
from somviewer.gui.tasks import Job
from somviewer.progress import Progress
from somviewer.work.region_edits import Editor
from somviewer.work.work import Work


class RegionEditing:
    def __init__(self, store: Store, session: Session) -> None:
        self._store, self._session, self._sliding = store, session, store.new_runner(delay=0.03)

    def edit(
        self, label: str, change: Callable[[Editor], Work], seen: AnnotatedModel | None = None
    ) -> None:
        """It is of the regions that the user has `seen`, even if the map has changed since."""
        if seen := seen or self._store.view.annotated:
            work, done = self._task(label, change, seen)
            self._session.jobs.submit(Job(lambda: work, done, writes=True))

    def set_level(self, count: int) -> None:
        if seen := self._store.view.annotated:
            label = "the number of regions"
            self._sliding.run(*self._task(label, lambda own: own.at_level(count), seen, label))

    def _task(
        self,
        label: str,
        change: Callable[[Editor], Work],
        seen: AnnotatedModel,
        subject: object = None,
    ) -> tuple[Callable[[Progress], Work], Callable[[Work], None]]:
        opened = self._store.view.opened

        def work(progress: Progress) -> Work:
            progress.begin("Naming regions")
            return ready(AnnotatedModel(seen.model, change(seen.editor), seen.finer)).work

        def done(after: Work) -> None:
            if (view := self._store.view).opened == opened:
                self._session.edit(label, view.work.applying(after.since(seen.work)), subject)

        return work, done
