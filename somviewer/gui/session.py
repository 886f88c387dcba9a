"""What is open, and the long jobs that change it: reading, training, saving and exporting."""

import time
import traceback
from collections.abc import Callable, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QObject, QTimer, Signal

from somviewer import corpus
from somviewer.atlas import Atlas
from somviewer.documents import Collection
from somviewer.errors import SomviewerError
from somviewer.gui.tasks import LatestTaskRunner, TaskProgress
from somviewer.gui.work import Work
from somviewer.model.build import Draft
from somviewer.progress import Progress
from somviewer.settings import Columns, Settings
from somviewer.util.arrays import Ints
from somviewer.util.strings import counted

Result = TypeVar("Result")

MAP_SUFFIX = ".somv"
_GLANCE_MS = 80
_SHORTEST_SHOW = 0.4  # seconds; a small document map would otherwise train between two glances


class _Watched(TaskProgress):
    """Keeps the latest draft of each map, for the window to glance at."""

    def __init__(self) -> None:
        super().__init__()
        self.words: Draft | None = None
        self.documents: Draft | None = None
        self._due = 0.0

    def preview(self, partial: object) -> None:
        assert isinstance(partial, Draft)
        if partial.vectors is None:
            self.words = partial
            return
        self.documents = partial
        time.sleep(max(0, self._due - time.monotonic()))
        self._due = time.monotonic() + _SHORTEST_SHOW / self.total


class Writing(TaskProgress):
    """Of a job that writes a file, which opening another or quitting must not cut short."""


class Session(QObject):
    collection_changed = Signal()
    atlas_changed = Signal()
    documents_added = Signal()
    annotations_changed = Signal()
    drafts_changed = Signal()
    job_changed = Signal()
    saved = Signal(Path)
    noted = Signal(str)
    failed = Signal(str)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.works: list[Work] = []  # what was opened, then each selection mapped from it
        self.settings = Settings()
        self.word_draft: Draft | None = None
        self.document_draft: Draft | None = None
        self._lanes: list[LatestTaskRunner] = []
        self._job = self.new_lane()
        self._job.failed.connect(self._end_job)
        self._glances = QTimer(self, interval=_GLANCE_MS)
        self._glances.timeout.connect(self._glance)

    @property
    def work(self) -> Work | None:
        return self.works[-1] if self.works else None

    @property
    def collection(self) -> Collection | None:
        return self.work.collection if self.work else None

    @property
    def atlas(self) -> Atlas | None:
        return self.work.atlas if self.work else None

    @property
    def shown(self) -> Atlas | None:
        """The atlas, unless a map in training has taken its place on the screen."""
        return None if self.word_draft else self.atlas

    @property
    def unsaved(self) -> bool:
        """The map of a selection can be made again, and its tags and notes reach the whole."""
        return bool(self.works) and self.works[0].unsaved

    @property
    def progress(self) -> Progress | None:
        return self._job.progress

    @property
    def idle(self) -> bool:
        return not any(lane.busy for lane in self._lanes)

    def new_lane(self, delay: float = 0) -> LatestTaskRunner:
        self._lanes.append(lane := LatestTaskRunner(self, delay))
        lane.failed.connect(self.report)
        return lane

    def run(
        self,
        work: Callable[[Progress], Result],
        done: Callable[[Result], None],
        progress: TaskProgress | None = None,
    ) -> None:
        """Start a long job, in place of any that is running."""

        def finish(result: Result) -> None:
            self.word_draft = self.document_draft = None
            done(result)
            if not self._job.busy:
                self._end_job()

        self._job.run(work, finish, progress)
        self._glances.start()
        self._glance()

    def open(self, paths: Sequence[Path]) -> None:
        """Open a saved map, or read and map documents. No paths: the built-in sample."""

        def opened(atlas: Atlas) -> None:
            work = Work(atlas.collection, atlas)
            work.mark_saved(atlas, paths[0])
            self._turn_to([work])

        if is_map(paths):
            self.run(lambda progress: _ready(Atlas.open(paths[0], progress)), opened)
        elif paths:
            self._read(
                lambda progress: Work(corpus.read(paths, Columns(), progress), sources=paths)
            )
        else:
            self.open_sample(corpus.read_sample)

    def open_sample(self, read: Callable[[Progress], Collection]) -> None:
        self._read(lambda progress: Work(read(progress), is_sample=True))

    def read_again(self, columns: Columns) -> None:
        if old := self.work:
            self._read(lambda progress: old.read_again(corpus.read(old.sources, columns, progress)))

    def train(self) -> None:
        if not (work := self.work):
            return

        def trained(atlas: Atlas) -> None:
            if work.take(atlas.model):
                self.collection_changed.emit()
            self.atlas_changed.emit()

        options = asdict(self.settings)
        self.run(
            lambda progress: _ready(Atlas.build(work.collection, progress=progress, **options)),
            trained,
            _Watched(),
        )

    def add(self, paths: Sequence[Path]) -> None:
        if len(self.works) != 1 or not (old := (work := self.works[0]).atlas):
            return

        def added(atlas: Atlas) -> None:
            if len(atlas.documents) == len(old.documents):
                self.noted.emit("These documents are on the map already")
                return
            atlas.history = old.history
            work.atlas = atlas
            work.collection = atlas.collection
            work.sources = ()
            work.is_sample = False
            self.atlas_changed.emit()
            self.documents_added.emit()
            more = len(atlas.documents) - len(old.documents)
            new = len(atlas.model.novel) - len(old.model.novel)
            self.noted.emit(f"Added {counted(more, 'document')}, of which {new:,} fit nowhere")

        self.run(lambda progress: _ready(old.add(paths, progress=progress)), added)

    def map_selection(self, positions: Ints) -> None:
        if whole := self.atlas:
            self.run(
                lambda progress: whole.subset(positions.tolist(), progress=progress).model,
                lambda model: self._turn_to(
                    [*self.works, Work(model.vectors.collection, whole.handing_over(model))]
                ),
                _Watched(),
            )

    def go_back(self) -> None:
        if self.works[1:]:
            self.cancel()
            self._turn_to(self.works[:-1])
            self.job_changed.emit()

    def annotate(self, change: Callable[[Atlas], object]) -> None:
        if atlas := self.atlas:
            change(atlas)
            tags, notes = atlas.annotations.tags, atlas.annotations.notes
            for whole in filter(None, (work.atlas for work in self.works[:-1])):
                whole.history.record(replace(whole.annotations, tags=tags, notes=notes))
            self.annotations_changed.emit()

    def save(self, path: Path, then: Callable[[], object] = lambda: None) -> None:
        """Always the whole map, also from within the map of a selection."""
        if not self.works or not (atlas := (work := self.works[0]).latest):
            return
        copy = Atlas(atlas.model, atlas.annotations)

        def saved(_: None) -> None:
            work.mark_saved(copy, path)
            self.saved.emit(path)
            self.noted.emit(f"Saved {path.name}")
            then()

        self.run(lambda progress: copy.save(path, progress), saved, Writing())

    def cancel(self) -> None:
        if self._job.busy:
            self._job.cancel()
            self._end_job()
            self.noted.emit("Cancelled")

    def report(self, error: BaseException) -> None:
        if isinstance(error, SomviewerError):
            self.failed.emit(str(error))
        else:
            traceback.print_exception(error)
            self.failed.emit(f"Something went wrong, but your map is as it was.\n\n{error!r:.500}")

    def close(self) -> None:
        self._glances.stop()
        for lane in self._lanes:
            lane.cancel()
        for lane in self._lanes:
            lane.close()

    def _read(self, read: Callable[[Progress], Work]) -> None:
        def done(work: Work) -> None:
            if not work.earlier:
                self.settings = self.settings.for_another_collection()
            self._turn_to([work])
            self.train()

        self.run(read, done)

    def _turn_to(self, works: list[Work]) -> None:
        self.works = works
        if self.atlas:
            self.settings = self.atlas.settings
        self.collection_changed.emit()
        self.atlas_changed.emit()

    def _end_job(self) -> None:
        self._glances.stop()
        self._glance()

    def _glance(self) -> None:
        job = self._job.progress
        words, documents = (job.words, job.documents) if isinstance(job, _Watched) else (None, None)
        if words is not self.word_draft or documents is not self.document_draft:
            self.word_draft, self.document_draft = words, documents
            self.drafts_changed.emit()
        self.job_changed.emit()


def _ready(atlas: Atlas) -> Atlas:
    """Work out, on the worker's thread, what the panels ask for as soon as they get the atlas."""
    _ = atlas.unplaced, atlas.field_names, atlas.collection.labelled, atlas.document_map.members()
    return atlas


def is_map(paths: Sequence[Path]) -> bool:
    return len(paths) == 1 and paths[0].suffix.lower() == MAP_SUFFIX
