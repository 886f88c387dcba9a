"""Holds the one `ViewState`, and tells each watcher when its part has changed."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from operator import attrgetter
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Signal, SignalInstance
from PySide6.QtWidgets import QDialog, QWidget

from somviewer.errors import SomviewerError
from somviewer.gui.state.view import ViewState, resolved
from somviewer.gui.tasks import LatestTaskRunner
from somviewer.progress import Progress
from somviewer.util import log

Result = TypeVar("Result")


@dataclass(eq=False)
class _Watcher:
    part: Callable[[ViewState], object]
    call: Callable[[], object]
    seen: object

    def tell(self, view: ViewState) -> None:
        """A large part, such as a million cells, is compared only when it has been replaced."""
        before, self.seen = self.seen, self.part(view)
        if self.seen is not before and self.seen != before:
            self.call()


class Store(QObject):
    announced = Signal(str)  # for the status bar
    failed = Signal(str)
    wanted = Signal(str)  # the name of a panel that should come into view

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.view = ViewState()
        self._watchers: list[_Watcher] = []
        self._telling = False

    def update(self, **changes: Any) -> None:
        """A watcher may call this too. All then hear of the latest state only."""
        self.view = resolved(self.view, replace(self.view, **changes))
        if self._telling:
            return
        self._telling, told = True, None
        try:
            while told is not self.view:
                told = self.view
                for watcher in list(self._watchers):
                    if watcher in self._watchers:
                        watcher.tell(self.view)
        finally:
            self._telling = False

    def watch(self, owner: QObject, call: Callable[[], object], *names: str) -> None:
        """Call whenever one of these attributes of the view has changed, while the owner lives."""
        self.watch_part(owner, call, attrgetter(*names))

    def watch_part(
        self, owner: QObject, call: Callable[[], object], part: Callable[[ViewState], object]
    ) -> None:
        watchers, watcher = self._watchers, _Watcher(part, call, part(self.view))
        watchers.append(watcher)
        owner.destroyed.connect(lambda: watchers.remove(watcher))

    def derive(
        self,
        name: str,
        needs: Callable[[ViewState], object],
        compute: Callable[[ViewState, Progress], object],
    ) -> None:
        """A worker makes that attribute whenever what it `needs` changes, unless that is None."""
        runner = self.new_runner()

        def renew() -> None:
            view = self.view
            if needs(view) is None:
                runner.cancel()
                self.update(**{name: None})
            else:
                runner.run(
                    lambda progress: compute(view, progress), lambda got: self.update(**{name: got})
                )

        self.watch_part(self, renew, needs)

    def supply(
        self,
        panel: QWidget,
        appeared: SignalInstance,
        needs: Callable[[ViewState], object],
        compute: Callable[[ViewState], Result],
        present: Callable[[Result | None], object],
    ) -> None:
        """As `derive`, but for one panel, and only while that is on the screen."""
        runner, supplied = self.new_runner(), object()

        def renew() -> None:
            nonlocal supplied
            view, needed = self.view, needs(self.view)
            if (panel.isVisible() or needed is None) and needed != supplied:
                supplied = needed
                if needed is None:
                    runner.cancel()
                    present(None)
                else:
                    runner.run(lambda _: compute(view), present)

        self.watch_part(panel, renew, needs)
        appeared.connect(renew)

    def new_runner(self, delay: float = 0, owner: QDialog | None = None) -> LatestTaskRunner:
        """It ends with the window, or with its owner."""
        runner = LatestTaskRunner(self, delay)
        if owner:
            owner.finished.connect(runner.close)
            owner.finished.connect(runner.deleteLater)
        runner.failed.connect(self.report)
        return runner

    def report(self, error: BaseException) -> None:
        if isinstance(error, SomviewerError):
            self.failed.emit(str(error))
        else:
            log.record(error, "using the window")
            self.failed.emit(
                "Something went wrong, but your map is as it was. Help > Show the log has the "
                f"details to send us, and none of your text.\n\n{error!r:.500}"
            )

    def close(self) -> None:
        self._telling = True  # for good, so that nothing more is started
        runners = self.findChildren(LatestTaskRunner)
        for runner in runners:
            runner.cancel()
        for runner in runners:
            runner.close()
