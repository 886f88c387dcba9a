"""What is open, and the long jobs that change it: reading, training, saving and exporting."""

import time
import traceback
from collections.abc import Callable, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QObject, QTimer, Signal

from somviewer import corpus
from somviewer.atlas import Atlas
from somviewer.documents import Collection
from somviewer.errors import SomviewerError
from somviewer.gui.workers import Lane
from somviewer.pipeline import Draft
from somviewer.progress import Progress
from somviewer.settings import Columns, Settings

Result = TypeVar("Result")

MAP_SUFFIX = ".somv"
_GLANCE_MS = 50
_SHORTEST_SHOW = 0.5  # seconds; a small document map would otherwise train between two glances


class _Watched(Progress):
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


class Session(QObject):
    collection_changed = Signal()
    atlas_changed = Signal()
    drafts_changed = Signal()
    job_changed = Signal()
    saved = Signal()
    noted = Signal(str)
    failed = Signal(str)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.collection: Collection | None = None
        self.sources: Sequence[Path] = ()  # where it was read from
        self.is_sample = False
        self.settings = Settings()
        self.atlas: Atlas | None = None
        self.earlier: Atlas | None = None  # the run before, on the same collection
        self.path: Path | None = None
        self.unsaved = False
        self.word_draft: Draft | None = None
        self.document_draft: Draft | None = None
        self._lanes: list[Lane] = []
        self._job = self.new_lane()
        self._job.failed.connect(self._end_job)
        self._glances = QTimer(self, interval=_GLANCE_MS)
        self._glances.timeout.connect(self._glance)

    @property
    def progress(self) -> Progress | None:
        return self._job.progress

    @property
    def idle(self) -> bool:
        return not any(lane.busy for lane in self._lanes)

    @property
    def shown(self) -> Atlas | None:
        """The atlas, unless a map in training has taken its place on the screen."""
        return None if self.word_draft else self.atlas

    def new_lane(self) -> Lane:
        self._lanes.append(lane := Lane(self))
        lane.failed.connect(self.report)
        return lane

    def open(self, paths: Sequence[Path]) -> None:
        """Open a saved map, or read and map documents. No paths: the built-in sample."""
        if len(paths) == 1 and paths[0].suffix.lower() == MAP_SUFFIX:
            self.run(
                lambda progress: Atlas.open(paths[0], progress),
                lambda atlas: self._opened(atlas, paths[0]),
            )
        elif paths:
            self._read_files(paths, Columns())
        else:
            self.open_sample(corpus.read_sample)

    def open_sample(self, read: Callable[[Progress], Collection]) -> None:
        self.run(read, lambda collection: self._read(collection, ()))

    def read_again(self, columns: Columns) -> None:
        self._read_files(self.sources, columns)

    def train(self) -> None:
        collection, options = self.collection, asdict(self.settings)
        if collection is not None:
            self.run(
                lambda progress: Atlas.build(collection, progress=progress, **options),
                self._trained,
                _Watched(),
            )

    def save(self, path: Path, then: Callable[[], object] = lambda: None) -> None:
        def saved(_: None) -> None:
            self.path, self.unsaved = path, False
            self.saved.emit()
            self.noted.emit(f"Saved {path.name}")
            then()

        if atlas := self.atlas:
            self.run(lambda progress: atlas.save(path, progress), saved)

    def export(self, path: Path) -> None:
        """The file dialog has already asked before replacing a file."""
        if atlas := self.atlas:
            self.run(
                lambda progress: atlas.export(path, progress, force=True),
                lambda _: self.noted.emit(f"Exported {path.name}"),
            )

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

    def run(
        self,
        work: Callable[[Progress], Result],
        done: Callable[[Result], None],
        progress: Progress | None = None,
    ) -> None:
        """Start a long job, in place of any that is running."""

        def finish(result: Result) -> None:
            done(result)
            if not self._job.busy:
                self._end_job()

        self._job.run(work, finish, progress)
        self._glances.start()
        self._glance()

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

    def _read_files(self, paths: Sequence[Path], columns: Columns) -> None:
        self.run(
            lambda progress: corpus.read(paths, columns, progress),
            lambda found: self._read(found, paths),
        )

    def _read(self, collection: Collection, sources: Sequence[Path]) -> None:
        if sources != self.sources or not sources:
            self.settings = self.settings.for_another_collection()
        self.collection, self.sources, self.is_sample = collection, sources, not sources
        self.atlas = self.earlier = self.path = None
        self.unsaved = False
        self.collection_changed.emit()
        self.atlas_changed.emit()
        self.train()

    def _opened(self, atlas: Atlas, path: Path) -> None:
        self.collection, self.is_sample, self.settings = atlas.collection, False, atlas.settings
        self.atlas, self.earlier, self.path, self.unsaved = atlas, None, path, False
        self.sources = ()
        self.collection_changed.emit()
        self.atlas_changed.emit()

    def _trained(self, atlas: Atlas) -> None:
        self.atlas, self.earlier, self.unsaved = atlas, self.atlas, not self.is_sample
        self.word_draft = self.document_draft = None
        self.atlas_changed.emit()
