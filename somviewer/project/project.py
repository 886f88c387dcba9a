"""An open map: its state now, how it came to be, and the files that it is kept in."""

from contextlib import suppress
from copy import copy
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

from somviewer.corpus.collection import Collection
from somviewer.documents import Document
from somviewer.errors import Outpaced, Overwritten
from somviewer.explore.annotated import AnnotatedModel
from somviewer.mapfile import saving
from somviewer.mapfile.opening import Saved, open_map
from somviewer.model.build import build
from somviewer.model.model import Model
from somviewer.progress import Progress
from somviewer.project.history import History, UndoStep, Version
from somviewer.project.remapping import Remapping
from somviewer.work.work import Work

_MOST_SPARES = 5000  # documents


@dataclass(frozen=True)
class Stored:
    """What a `Storing` came to."""

    path: Path
    sent: Version
    saved: Saved
    successor: tuple[Model, Saved] | None = None  # another program's model, or one that was rescued
    outpaced: bool = False  # our model has had to give way to that one
    problem: str = ""  # that the user must hear of


@dataclass(frozen=True)
class Storing:
    """A request to bring a file up to date, which any thread may carry out."""

    path: Path
    state: Version
    base: Saved | None
    spares: dict[int, Document]
    following: bool = False  # whether to read a model that another program has put there

    def run(self, progress: Progress) -> Stored:
        model, work = self.state.model, self.state.work
        if not self.base:
            return self._anew(progress)
        if self.following and not self.path.exists() and _holds(self.base, self.state):
            return Stored(self.path, self.state, self.base)  # mere looking makes no file
        try:
            saved = saving.update(self.path, self.base, model, work, progress)
        except Outpaced:
            if not self.following:
                raise
            unsent = replace(self.state, work=self.base.work)
            return Stored(
                self.path, unsent, self.base, open_map(self.path, progress), outpaced=True
            )
        if saved.outdated and self.following:
            return Stored(self.path, self.state, saved, open_map(self.path, progress))
        return Stored(self.path, self.state, saved)

    def _anew(self, progress: Progress) -> Stored:
        model, work = self.state.model, self.state.work
        saving.check_replaceable(self.path)
        try:
            saved = saving.replace_with(self.path, model, work, progress)
            return Stored(self.path, self.state, saved)
        except Overwritten as error:
            if not self.spares:
                raise
            rescued = Collection(model.collection.name, model.documents).holding(
                self.spares.values(), self.spares
            )
            settings = replace(
                model.settings.for_another_collection(), language=model.encoder.language
            )
            model = build(rescued, settings, progress)
            problem = (
                f"{error} Only the {len(self.spares):,} documents with your tags and notes were "
                "still at hand, so the map now holds those."
            )
            saved = saving.replace_with(self.path, model, work, progress)
            return Stored(self.path, self.state, saved, (model, saved), problem=problem)


class Project:
    """One thread owns it. Others are given `now`, or a `Storing`, which never change."""

    def __init__(self, model: Model, work: Work | None = None) -> None:
        self._state, self.history = Version(model, Work()), History()
        self._saved: dict[Path, Saved] = {}
        self._latest: dict[Path, Saved] = {}  # shared with its forks, whose maps it may replace
        self._spares: dict[int, Document] = {}
        self._enter(Version(model, work or Work()))

    @classmethod
    def open(cls, path: Path, progress: Progress, briefly: bool = False) -> "Project":
        model, saved = open_map(path, progress, briefly)
        project = cls(model, saved.work)
        project._saved = {path.resolve(): saved}
        return project

    def fork(self) -> "Project":
        """The same, but changes to either leave the other as it is."""
        return copy(self)

    # Its state

    @property
    def whole(self) -> AnnotatedModel:
        return AnnotatedModel(self._state.model, self._state.work)

    @property
    def now(self) -> AnnotatedModel:
        """The map of the innermost selection, or else the whole."""
        finer = self._state.finer
        return AnnotatedModel(finer[-1], self._state.work, True) if finer else self.whole

    @property
    def depth(self) -> int:
        """How many maps of selections lie inside each other."""
        return len(self._state.finer)

    # Changing it

    def edit(self, label: str, work: Work, subject: object = None) -> None:
        if work is not self._state.work:
            self._step(label, replace(self._state, work=work), subject)

    def remap(self, change: Remapping) -> None:
        state = self._state
        if change.finer:
            self._step(change.label, replace(state, finer=(*state.finer[:-1], change.model)))
        elif change.model is not state.model:
            work = (
                state.work.handed_on(change.heirs).only_on(lambda key: key not in change.removed)
                if change.removed
                else state.work
            )
            self._step(change.label, Version(change.model, work))

    def go_into(self, finer: Model) -> None:
        self._state = replace(self._state, finer=(*self._state.finer, finer))

    def go_back(self) -> None:
        self._state = replace(self._state, finer=self._state.finer[:-1])

    def undo(self) -> None:
        if self.history.done:
            step, self.history = self.history.done[-1], self.history.back()
            self._enter(self._state.moved(step.after, step.before))

    def redo(self) -> None:
        if self.history.undone:
            step, self.history = self.history.undone[-1], self.history.forward()
            self._enter(self._state.moved(step.before, step.after))

    def _step(self, label: str, state: Version, subject: object = None) -> None:
        self.history = self.history.with_step(UndoStep(label, self._state, state, subject))
        self._enter(state)

    def _enter(self, state: Version) -> None:
        """A large map is read from its file. In case that is overwritten, some of it is kept."""
        documents, room = state.model.documents, _MOST_SPARES - len(self._spares)
        if room > 0 and not documents.are_private:
            keys = set(islice(state.work.documents_since(self._state.work), room))
            wanted = documents.take(documents.positions_of(keys - self._spares.keys()))
            with suppress(Overwritten):
                self._spares = self._spares | dict(zip(wanted.keys.tolist(), wanted, strict=True))
        self._state = state

    # Keeping it

    def is_stored(self, path: Path) -> bool:
        saved = self._saved.get(path.resolve())
        return bool(saved and _holds(saved, self._state))

    def storing(self, path: Path, anew: bool = False) -> Storing:
        """A file that the project came from, or was saved to, is merged with, unless `anew`."""
        base = None if anew else self._saved.get(path.resolve())
        if base and (latest := self._latest.get(path.resolve())):
            head = replace(latest.head, revision=base.head.revision)
            base = replace(base, head=head, model=latest.model, collection=latest.collection)
        return Storing(path, self._state, base, self._spares)

    def stored(self, result: Stored) -> None:
        """Take in what came from the file. What was done here in the meantime stays."""
        saved, state = result.saved, self._state
        if result.successor and state.model is result.sent.model:
            model, saved = result.successor
            state, self.history = Version(model, state.work), self.history.on_another_model(model)
        self._saved = self._saved | {result.path.resolve(): saved}
        self._latest[result.path.resolve()] = saved
        self._enter(replace(state, work=saved.work.applying(state.work.since(result.sent.work))))


def _holds(saved: Saved, state: Version) -> bool:
    return saved.model() is state.model and saved.work is state.work
