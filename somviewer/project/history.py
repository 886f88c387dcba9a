"""Undo and redo. A step is taken back by its difference, so other programs' work stays."""

from dataclasses import dataclass, replace
from itertools import takewhile

from somviewer.model.model import Model
from somviewer.work.work import Work

_MOST_STEPS = 1000
_MOST_MODELS, _MOST_ROWS = 10, 1_000_000  # of the earlier models; the last is always kept


@dataclass(frozen=True)
class Version:
    model: Model
    work: Work
    finer: tuple[Model, ...] = ()  # the maps of selections, each made from the one before

    def moved(self, start: "Version", end: "Version") -> "Version":
        """Changed as `start` was changed into `end`."""
        state = replace(self, work=self.work.applying(end.work.since(start.work)))
        if end.model is not start.model:
            return replace(state, model=end.model, finer=())
        if end.finer != start.finer and self.finer == start.finer:
            return replace(state, finer=end.finer)
        return state


@dataclass(frozen=True)
class UndoStep:
    label: str  # completes 'Undo …'
    before: Version
    after: Version
    subject: object = None  # steps in a row with one subject, such as typing a note, are one

    @property
    def remaps(self) -> bool:
        return self.before.model is not self.after.model or self.before.finer != self.after.finer


@dataclass(frozen=True)
class History:
    done: tuple[UndoStep, ...] = ()
    undone: tuple[UndoStep, ...] = ()  # the next to redo is the last

    def with_step(self, step: UndoStep) -> "History":
        done = list(self.done[-_MOST_STEPS:])
        if (
            done
            and not self.undone
            and step.subject is not None
            and step.subject == done[-1].subject
        ):
            first = done.pop()
            step = replace(
                step, before=first.before, after=first.after.moved(step.before, step.after)
            )
        done.append(step)
        rows = 0
        remapping = [at for at in reversed(range(len(done))) if done[at].remaps]
        for newer, at in enumerate(remapping):
            rows += len(done[at].before.model.row_map.cells)
            if newer and (newer >= _MOST_MODELS or rows > _MOST_ROWS):
                return History(tuple(done[at + 1 :]))
        return History(tuple(done))

    def back(self) -> "History":
        return History(self.done[:-1], (*self.undone, self.done[-1]))

    def forward(self) -> "History":
        return History((*self.done, replace(self.undone[-1], subject=None)), self.undone[:-1])

    def on_another_model(self, model: Model) -> "History":
        """Only the work since the last change of model can still be taken back."""
        steps = list(takewhile(lambda step: not step.remaps, reversed(self.done)))
        moved = (
            replace(
                own, before=Version(model, own.before.work), after=Version(model, own.after.work)
            )
            for own in reversed(steps)
        )
        return History(tuple(moved))
