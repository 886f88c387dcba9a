"""The open project as the window sees it: the jobs that open, change and save it."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from PySide6.QtCore import QObject

from somviewer import corpus
from somviewer.corpus import recasting, rereading
from somviewer.corpus.collection import Collection
from somviewer.errors import OnlyScans, SomviewerError
from somviewer.explore.annotated import ADDED, AnnotatedModel
from somviewer.gui.state import recovery
from somviewer.gui.state.autosave import Autosave
from somviewer.gui.state.jobs import ShownJobs
from somviewer.gui.state.memory import Memory
from somviewer.gui.state.parts import Choice
from somviewer.gui.state.store import Store
from somviewer.gui.state.view import ViewState, as_earlier_run
from somviewer.gui.tasks import Job, LatestTaskRunner
from somviewer.model.build import build
from somviewer.model.model import Model
from somviewer.progress import Progress
from somviewer.project import remapping
from somviewer.project.project import Project, Stored
from somviewer.project.remapping import Remapping
from somviewer.settings import MAP_SUFFIX, ReadOptions
from somviewer.util.arrays import Ints
from somviewer.work.work import Work

Result = TypeVar("Result")
# What the view of a map that has just opened asks for.
Asked = Callable[[AnnotatedModel], dict[str, Any]]


class Session(QObject):
    def __init__(self, store: Store, memory: Memory) -> None:
        super().__init__(store)
        self._store, self._memory, self.jobs = store, memory, ShownJobs(store)
        self._autosave: Autosave | None = None
        self._autosaves: list[Autosave] = []  # with those that are still writing their last
        self._discarded: tuple[Model, Work] | None = None
        self._unwritten: list[Callable[[], None]] = []  # each makes a change of the model again
        self._checking = store.new_runner(delay=0.12)
        self._read_again: Callable[[ReadOptions], None] = self.refresh  # the last files given
        self.jobs.failed.connect(self._fail)

    @property
    def project(self) -> Project | None:
        return self._autosave.project if self._autosave else None

    @property
    def idle(self) -> bool:
        runners = self._store.findChildren(LatestTaskRunner)
        return not any(each.busy for each in runners) and not any(
            each.busy for each in self._autosaves
        )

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

    # Opening

    def open(self, paths: Sequence[Path], asked: Asked = lambda _: {}) -> None:
        """Open a saved map, or read and map documents. No paths: the built-in sample."""
        if is_map(paths):
            self._open_map(paths[0], asked)
        elif paths:
            self._read_files(paths, ReadOptions())
        else:
            self.read(corpus.read_sample, is_sample=True)

    def recognise(self) -> None:
        """Read the scans and pictures among the files that were given last, or on the map."""
        again = self._read_again if self._store.view.only_scans else self.refresh
        self._store.update(only_scans=False)
        again(ReadOptions(ocr=True))

    def _read_files(self, paths: Sequence[Path], options: ReadOptions) -> None:
        self._read_again = partial(self._read_files, paths)
        self.read(lambda progress: corpus.read(paths, options, progress))

    def _fail(self, error: BaseException) -> None:
        if isinstance(error, OnlyScans):
            self._store.update(only_scans=True)
        else:
            self._store.report(error)

    def read(self, read: Callable[[Progress], Collection], is_sample: bool = False) -> None:
        def done(collection: Collection) -> None:
            settings = self._store.view.settings.for_another_collection()
            settings = replace(settings, meanings_if_short=self._memory.meanings == "yes")
            self._turn_to(None, collection=collection, is_sample=is_sample, settings=settings)
            self.train()

        self.jobs.make_way()
        self.run(read, done)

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

    def _open_map(self, path: Path, asked: Asked) -> None:
        slot = recovery.Slot(path) if recovery.is_inside(path) else None

        def read(progress: Progress) -> Project:
            if slot and not slot.claim():
                raise SomviewerError(f"{recovery.name_of(path)} is open in another window.")
            project = Project.open(path, progress)
            ready(project.whole)
            return project

        def done(project: Project) -> None:
            autosave = Autosave(self, project, None if slot else path.resolve(), slot)
            self._turn_to(autosave, is_recovered=bool(slot))
            self._store.update(**asked(project.whole))
            # A map that someone else made must not lead us onto a network share.
            sources = project.whole.collection.sources
            if all(
                not each.path.drive.startswith("\\\\") or each.path.drive == path.drive
                for each in sources
            ):
                self._checking.run(
                    lambda progress: rereading.have_changed(sources, progress),
                    lambda changed: self._store.update(sources_changed=changed),
                )

        self.jobs.make_way()
        self.run(read, done)

    def _turn_to(self, autosave: Autosave | None, **changes: Any) -> None:
        self._leave()
        self._checking.cancel()
        view = self._store.view
        fresh = ViewState(opened=view.opened + 1, job=view.job, recoverable=recovery.unclaimed())
        self._store.update(**vars(fresh) | changes)
        if autosave:
            self._keep(autosave)

    def _keep(self, autosave: Autosave) -> None:
        def closed() -> None:
            self._autosaves.remove(autosave)
            autosave.deleteLater()
            self._store.update(recoverable=recovery.unclaimed())

        self._autosave = autosave
        self._autosaves.append(autosave)
        autosave.changed.connect(self._show)
        autosave.failed.connect(self._store.report)
        autosave.closed.connect(closed)
        autosave.model_written.connect(lambda written: self._settle(autosave, written))
        self._unwritten = []
        self._changed()

    def _settle(self, autosave: Autosave, written: bool) -> None:
        """Changes that another program's have outpaced are made again, on its map."""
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
        autosave, discarded, self._autosave, self._discarded = (
            self._autosave,
            self._discarded,
            None,
            None,
        )
        if autosave:
            autosave.leave(discarded == (autosave.project.whole.model, autosave.project.whole.work))

    # Changing

    def edit(self, label: str, work: Work, subject: object = None) -> None:
        if self.project:
            self.project.edit(label, work, subject)
            self._changed()

    def undo(self) -> None:
        if self.project:
            self.project.undo()
            self._unwritten = []
            self._changed()

    def redo(self) -> None:
        if self.project:
            self.project.redo()
            self._changed()

    def train(self) -> None:
        view = self._store.view
        settings, collection = view.settings, view.collection

        def mapped(annotated: AnnotatedModel) -> None:
            autosave = Autosave(self, Project(annotated.model), None, None)
            autosave.is_sample = view.is_sample
            self._keep(autosave)

        if self.project:
            self._remap(
                lambda now, progress: remapping.trained(
                    now, settings, progress, self.jobs.watch(progress)
                ),
                training=True,
            )
        elif collection and not self.jobs.progress:
            self.run(
                lambda progress: ready(
                    AnnotatedModel(build(collection, settings, progress, self.jobs.watch(progress)))
                ),
                mapped,
            )

    def add(self, paths: Sequence[Path], options: ReadOptions | None = None) -> None:
        wished, self._read_again = options or ReadOptions(), partial(self.add, paths)
        self._remap(lambda now, progress: remapping.added(now, paths, wished, progress))

    def refresh(self, options: ReadOptions | None = None) -> None:
        """With other options, if they are given."""
        wished, collection = options or ReadOptions(), self._store.view.collection

        def read_again(old: Collection, progress: Progress) -> Collection:
            if wished.given or wished.per_file:
                old = rereading.in_other_form(old, wished, (), progress).collection
            return recasting.recast(old, wished, progress).collection if wished.roles else old

        def recast(recast: Collection) -> None:
            self._store.update(collection=recast)
            self.train()

        if self.project:
            self._checking.cancel()
            self._store.update(sources_changed=False)
            self._remap(
                lambda now, progress: remapping.refreshed(
                    now, wished, progress, self.jobs.watch(progress)
                )
            )
        elif collection:
            self.jobs.make_way()
            self.run(lambda progress: read_again(collection, progress), recast)

    def remove(self, keys: Sequence[int]) -> None:
        self._remap(
            lambda now, progress: remapping.removed(now, now.documents.positions_of(keys), progress)
        )

    def keep_apart(self, apart: Sequence[int], together: Sequence[int]) -> None:
        """The keys of documents that are no copies, and of those that are after all."""
        self._remap(lambda now, _: remapping.with_apart(now, apart, together))

    def map_selection(self, positions: Ints, rows: Ints | None = None) -> None:
        if not (project := self.project):
            return
        now = project.now

        def done(finer: AnnotatedModel) -> None:
            if project is self.project and project.now.model is now.model:
                project.go_into(finer.model)
                self._show(choice=Choice())

        self.run(
            lambda progress: ready(
                AnnotatedModel(
                    remapping.of_selection(
                        now, positions, progress, self.jobs.watch(progress), rows
                    ),
                    now.work,
                    True,
                )
            ),
            done,
        )

    def go_back(self) -> None:
        if self.project and self.project.depth:
            self.jobs.make_way()
            self.project.go_back()
            self._show(choice=Choice())

    def _remap(
        self, change: Callable[[AnnotatedModel, Progress], Remapping], training: bool = False
    ) -> None:
        """Training is of the map on the screen. All else changes the whole map."""
        if not (project := self.project):
            return

        def current() -> AnnotatedModel:
            return project.now if training else project.whole

        def prepare() -> Callable[[Progress], tuple[Model, Remapping]]:
            now = current()

            def work(progress: Progress) -> tuple[Model, Remapping]:
                result = change(now, progress)
                ready(AnnotatedModel(result.model, now.work, result.finer))
                return now.model, result

            return work

        def done(ended: tuple[Model, Remapping]) -> None:
            base, result = ended
            if project is not self.project:
                self._store.failed.emit("Another map has been opened, so that change was not made.")
            elif base is not current().model:  # an undo, or another program, has changed the map
                self._remap(change, training)
            else:
                project.remap(result)
                if result.model is not base and not result.finer:
                    self._unwritten.append(lambda: self._remap(change, training))
                self._remapped(base, result, training)

        self.jobs.submit(Job(prepare, done, writes=not training))

    def _remapped(self, base: Model, result: Remapping, training: bool) -> None:
        assert self._autosave
        changes: dict[str, Any] = {}
        if training:
            changes["earlier_run"] = as_earlier_run(base, result.model.settings)
        else:
            self._autosave.is_sample = changes["is_sample"] = False
        if result.outcome.added and len(result.model.added):
            new, placed = AnnotatedModel(result.model).field(ADDED).groups
            changes["choice"] = Choice(filters={ADDED: (new if result.outcome.new else placed,)})
        self._changed(**changes)
        if result.outcome.lost_names:
            self._store.failed.emit(
                "None of the documents of these regions is on the map now: "
                f"{', '.join(result.outcome.lost_names)}. Undo brings back the earlier map."
            )
        elif str(result.outcome) or (result.model is base and not training):
            self._store.announced.emit(str(result.outcome) or "Nothing is new or changed")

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
                self._show(is_sample=False, is_recovered=False)
            if stored.problem:
                self._store.failed.emit(stored.problem)
            self._store.announced.emit(f"Saved {path.name}. From now on it saves itself")
            then()

        self.jobs.submit(
            Job(
                lambda: autosave.project.storing(target, anew=target != autosave.path).run,
                done,
                True,
            )
        )

    # Showing

    def _changed(self, **changes: Any) -> None:
        assert self._autosave
        self._autosave.touch()
        self._show(**changes)

    def _show(self, **changes: Any) -> None:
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
    _ = (
        model.most_regions,
        model.unplaced,
        annotated.field_names,
        model.collection.labelled,
        annotated.regions,
    )
    model.row_map.members()
    model.documents.positions_of([])
    return annotated


def is_map(paths: Sequence[Path]) -> bool:
    return len(paths) == 1 and paths[0].suffix.lower() == MAP_SUFFIX
