"""The jobs that make a map and change it: reading, training, adding and removing."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from somviewer import corpus
from somviewer.corpus import recasting, rereading
from somviewer.corpus.collection import Collection
from somviewer.explore.annotated import ADDED, AnnotatedModel
from somviewer.gui.state.memory import Memory
from somviewer.gui.state.parts import Choice
from somviewer.gui.state.session import Session, ready
from somviewer.gui.state.store import Store
from somviewer.gui.state.view import as_earlier_run
from somviewer.gui.tasks import Job
from somviewer.model.build import build
from somviewer.model.model import Model
from somviewer.progress import Progress
from somviewer.project import remapping
from somviewer.project.project import Project
from somviewer.project.remapping import Remapping
from somviewer.settings import ReadOptions
from somviewer.util.arrays import Ints

_UNSAID = ReadOptions()


class Mapper:
    def __init__(self, store: Store, session: Session, memory: Memory) -> None:
        self._store, self._session, self._memory, self._jobs = store, session, memory, session.jobs
        self._read_again: Callable[[ReadOptions], None] = self.refresh  # the last files given

    # A new map

    def read_files(self, paths: Sequence[Path], options: ReadOptions = _UNSAID) -> None:
        self._read_again = partial(self.read_files, paths)
        self.read(lambda progress: corpus.read(paths, options, progress))

    def read(self, read: Callable[[Progress], Collection], is_sample: bool = False) -> None:
        def done(collection: Collection) -> None:
            settings = self._store.view.settings.for_another_collection()
            settings = replace(settings, meanings_if_short=self._memory.meanings == "yes")
            self._session.turn_to(collection=collection, is_sample=is_sample, settings=settings)
            self.train()

        self._jobs.make_way()
        self._session.run(read, done)

    def recognise(self) -> None:
        """Read the scans and pictures among the files that were given last, or on the map."""
        again = self._read_again if self._store.view.only_scans else self.refresh
        self._store.update(only_scans=False)
        again(ReadOptions(ocr=True))

    def train(self) -> None:
        settings, collection = self._store.view.settings, self._store.view.collection

        def again(now: AnnotatedModel, progress: Progress) -> Remapping:
            return remapping.trained(now, settings, progress, self._jobs.watch(progress))

        def first(progress: Progress) -> Project:
            assert collection
            project = Project(build(collection, settings, progress, self._jobs.watch(progress)))
            ready(project.whole)
            return project

        if self._session.project:
            self._remap(again, training=True)
        elif collection and not self._jobs.progress:
            self._session.run(first, self._session.keep)

    # Other documents

    def add(self, paths: Sequence[Path], options: ReadOptions = _UNSAID) -> None:
        self._read_again = partial(self.add, paths)
        self._store.update(only_scans=False)
        self._remap(lambda now, progress: remapping.added(now, paths, options, progress))

    def refresh(self, options: ReadOptions = _UNSAID) -> None:
        def refreshed(now: AnnotatedModel, progress: Progress) -> Remapping:
            return remapping.refreshed(now, options, progress, self._jobs.watch(progress))

        def read_again(old: Collection, progress: Progress) -> Collection:
            if options.given or options.per_file:
                old = rereading.in_other_form(old, options, (), progress).collection
            return recasting.recast(old, options, progress).collection if options.roles else old

        def train_on(collection: Collection) -> None:
            self._store.update(collection=collection)
            self.train()

        if self._session.project:
            self._session.stop_checking_sources()
            self._remap(refreshed)
        elif unmapped := self._store.view.collection:
            self._jobs.make_way()
            self._session.run(partial(read_again, unmapped), train_on)

    def remove(self, keys: Sequence[int]) -> None:
        self._remap(
            lambda now, progress: remapping.removed(now, now.documents.positions_of(keys), progress)
        )

    def keep_apart(self, apart: Sequence[int], together: Sequence[int]) -> None:
        """The keys of documents that are no copies, and of those that are after all."""
        self._remap(lambda now, _: remapping.with_apart(now, apart, together))

    # The map of a selection

    def map_selection(self, positions: Ints, rows: Ints | None) -> None:
        if not (project := self._session.project):
            return
        now = project.now

        def work(progress: Progress) -> Model:
            finer = remapping.of_selection(
                now, positions, progress, self._jobs.watch(progress), rows
            )
            return ready(AnnotatedModel(finer, now.work, finer=True)).model

        def done(finer: Model) -> None:
            if project is self._session.project and project.now.model is now.model:
                project.go_into(finer)
                self._session.show(choice=Choice())

        self._session.run(work, done)

    def go_back(self) -> None:
        if (project := self._session.project) and project.depth:
            self._jobs.make_way()
            project.go_back()
            self._session.show(choice=Choice())

    def _remap(
        self, change: Callable[[AnnotatedModel, Progress], Remapping], training: bool = False
    ) -> None:
        """Training is of the map on the screen. All else changes the whole map."""
        if not (project := self._session.project):
            return
        again = partial(self._remap, change, training)

        def current() -> AnnotatedModel:
            return project.now if training else project.whole

        def work(now: AnnotatedModel, progress: Progress) -> tuple[Model, Remapping]:
            result = change(now, progress)
            ready(AnnotatedModel(result.model, now.work, result.finer))
            return now.model, result

        def done(ended: tuple[Model, Remapping]) -> None:
            base, result = ended
            if project is not self._session.project:
                self._store.failed.emit("Another map has been opened, so that change was not made.")
            elif base is not current().model:  # an undo, or another program, has changed the map
                again()
            else:
                project.remap(result)
                if result.model is not base and not result.finer:
                    self._session.if_outpaced(again)
                self._remapped(base, result, training)

        self._jobs.submit(Job(lambda: partial(work, current()), done, writes=not training))

    def _remapped(self, base: Model, result: Remapping, training: bool) -> None:
        changes: dict[str, Any] = {"is_sample": False}
        if training:
            changes = {"earlier_run": as_earlier_run(base, result.model.settings)}
        if result.outcome.added and len(result.model.added):
            new, placed = AnnotatedModel(result.model).field(ADDED).groups
            changes["choice"] = Choice(filters={ADDED: (new if result.outcome.new else placed,)})
        self._session.changed(**changes)
        if result.outcome.lost_names:
            self._store.failed.emit(
                "None of the documents of these regions is on the map now: "
                f"{', '.join(result.outcome.lost_names)}. Undo brings back the earlier map."
            )
        elif str(result.outcome) or (result.model is base and not training):
            self._store.announced.emit(str(result.outcome) or "Nothing is new or changed")
