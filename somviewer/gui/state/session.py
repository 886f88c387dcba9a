"""The open project as the window sees it: opening it, the user's work on it, and saving it."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from PySide6.QtCore import QObject

from somviewer.corpus import rereading
from somviewer.corpus.collection import Collection
from somviewer.errors import OnlyScans
from somviewer.explore.annotated import AnnotatedModel
from somviewer.gui.state import recovery
from somviewer.gui.state.autosave import Autosave
from somviewer.gui.state.jobs import ShownJobs
from somviewer.gui.state.store import Store
from somviewer.gui.state.view import ViewState
from somviewer.gui.tasks import Job, LatestTaskRunner
from somviewer.model.model import Model
from somviewer.progress import Progress
from somviewer.project.project import Project, Stored
from somviewer.settings import MAP_SUFFIX
from somviewer.work.work import Work

Result = TypeVar("Result")
# What the view of a map that has just opened asks for.
Asked = Callable[[AnnotatedModel], dict[str, Any]]


class Session(QObject):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self._store, self.jobs = store, ShownJobs(store)
        self._autosave: Autosave | None = None
        self._autosaves: list[Autosave] = []  # with those that are still writing their last
        self._discarded: tuple[Model, Work] | None = None
        self._unwritten: list[Callable[[], None]] = []
        self._checking = store.new_runner(delay=0.12)
        self.jobs.failed.connect(self._fail)

    @property
    def project(self) -> Project | None:
        return self._autosave.project if self._autosave else None

    @property
    def idle(self) -> bool:
        runners = self._store.findChildren(LatestTaskRunner)
        return not (any(own.busy for own in runners) or any(own.busy for own in self._autosaves))

    def run(
        self,
        work: Callable[[Progress], Result],
        done: Callable[[Result], object],
        writes: bool = False,
    ) -> None:
        """A long job, after those that are waiting."""
        self.jobs.submit(Job(lambda: work, done, writes))

    def cancel(self) -> None:
        if self.jobs.progress:
            self.jobs.cancel()
            self._store.announced.emit("Cancelled")

    def _fail(self, error: BaseException) -> None:
        if isinstance(error, OnlyScans):
            self._store.update(only_scans=True)
        else:
            self._store.report(error)

    # Opening and leaving

    def discard(self) -> None:
        """Delete the map as it is now when the window leaves it. Later work would be kept."""
        if self.project:
            self._discarded = self.project.whole.model, self.project.whole.work

    def close(self) -> None:
        self.jobs.close()
        self._leave()
        for autosave in list(self._autosaves):
            autosave.finish()
        self._store.close()

    def open(self, path: Path, asked: Asked = lambda _: {}) -> None:
        slot = recovery.Slot(path) if recovery.is_inside(path) else None

        def read(progress: Progress) -> Project:
            project = Project.open(path, progress)
            ready(project.whole)
            return project

        def done(project: Project) -> None:
            if slot and not slot.claim():  # only now, as a job that is cancelled would keep it
                self._store.failed.emit(f"{recovery.name_of(path)} is open in another window.")
                return
            self.turn_to(is_recovered=bool(slot))
            self.keep(project, None if slot else path.resolve(), slot)
            self._store.update(**asked(project.whole))
            self._check_sources(project.whole.collection, path)

        self.jobs.make_way()
        self.run(read, done)

    def _check_sources(self, collection: Collection, path: Path) -> None:
        """A map that someone else made must not lead us onto a network share."""
        drives = {each.path.drive for each in collection.sources} - {path.drive}
        if not any(drive.startswith("\\\\") for drive in drives):
            self._checking.run(
                partial(rereading.have_changed, collection.sources),
                lambda changed: self._store.update(sources_changed=changed),
            )

    def stop_checking_sources(self) -> None:
        self._checking.cancel()
        self._store.update(sources_changed=False)

    def turn_to(self, **changes: Any) -> None:
        """Leave the open map, and start from a fresh view."""
        self._leave()
        self._checking.cancel()
        view = self._store.view
        fresh = ViewState(opened=view.opened + 1, job=view.job, recoverable=recovery.unclaimed())
        self._store.update(**vars(fresh) | changes)

    def keep(
        self, project: Project, path: Path | None = None, slot: recovery.Slot | None = None
    ) -> None:
        """Make it the open project. From now on it saves itself."""

        def closed() -> None:
            self._autosaves.remove(autosave)
            autosave.deleteLater()
            self._store.update(recoverable=recovery.unclaimed())

        self._autosave = autosave = Autosave(self, project, path, slot)
        self._autosaves.append(autosave)
        autosave.changed.connect(self.show)
        autosave.failed.connect(self._store.report)
        autosave.closed.connect(closed)
        autosave.model_written.connect(lambda written: self._settle(autosave, written))
        self._unwritten = []
        self.changed()

    def if_outpaced(self, again: Callable[[], None]) -> None:
        """How to make the latest change of the model again, if another program writes first."""
        self._unwritten.append(again)

    def _settle(self, autosave: Autosave, written: bool) -> None:
        changes = []
        if autosave is self._autosave:
            changes, self._unwritten = self._unwritten, []
        if not written:
            for change in changes:
                change()
            if not changes:
                self._store.failed.emit(
                    "Another program changed the documents first, "
                    "so your last change to them was not made."
                )

    def _leave(self) -> None:
        autosave, discarded = self._autosave, self._discarded
        self._autosave = self._discarded = None
        if autosave:
            autosave.leave(discarded == (autosave.project.whole.model, autosave.project.whole.work))

    # The user's work

    def edit(self, label: str, work: Work, subject: object = None) -> None:
        if self.project:
            self.project.edit(label, work, subject)
            self.changed()

    def undo(self) -> None:
        if self.project:
            self.project.undo()
            self._unwritten = []
            self.changed()

    def redo(self) -> None:
        if self.project:
            self.project.redo()
            self.changed()

    # Saving

    def save_as(self, path: Path, then: Callable[[], object] = lambda: None) -> None:
        """Always the whole map, also from within the map of a selection."""
        if not (autosave := self._autosave):
            return
        target = path.resolve()

        def done(stored: Stored) -> None:
            autosave.project.stored(stored)
            if autosave is self._autosave:
                autosave.move_to(target)
                self.show(is_sample=False, is_recovered=False)
            if stored.problem:
                self._store.failed.emit(stored.problem)
            self._store.announced.emit(f"Saved {path.name}. From now on it saves itself")
            then()

        def prepare() -> Callable[[Progress], Stored]:
            return autosave.project.storing(target, anew=target != autosave.path).run

        self.jobs.submit(Job(prepare, done, writes=True))

    # Showing

    def changed(self, **changes: Any) -> None:
        """The project has, so it is saved and shown."""
        assert self._autosave
        self._autosave.is_sample = changes.get("is_sample", self._store.view.is_sample)
        self._autosave.touch()
        self.show(**changes)

    def show(self, **changes: Any) -> None:
        if not (autosave := self._autosave):
            return
        project, view = autosave.project, self._store.view
        now, history = project.now, project.history
        if now.model is not view.model:
            changes = {"settings": now.settings, "earlier_run": ("", ()), "draft": None} | changes
        if now.model is not view.model or now.work is not view.work:
            changes["annotated"] = now
        self._store.update(
            collection=now.collection,
            depth=project.depth,
            undo=history.done[-1].label if history.done else "",
            redo=history.undone[-1].label if history.undone else "",
            path=autosave.path,
            kept_in=autosave.kept_in,
            is_stored=autosave.is_stored,
            **changes,
        )


def ready(annotated: AnnotatedModel) -> AnnotatedModel:
    """Work out, on the worker's thread, what the panels ask for as soon as they get the map."""
    model = annotated.model
    _ = model.most_regions, model.unplaced, model.collection.labelled
    _ = annotated.field_names, annotated.regions
    model.row_map.members()
    model.documents.positions_of([])
    return annotated


def is_map(paths: Sequence[Path]) -> bool:
    return len(paths) == 1 and paths[0].suffix.lower() == MAP_SUFFIX
