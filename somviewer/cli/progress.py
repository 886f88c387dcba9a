"""Progress on standard error: a bar for each stage in a terminal, otherwise a line."""

import sys
from typing import Any, Self

from somviewer.progress import Progress


class TerminalProgress(Progress):
    def __init__(self) -> None:
        super().__init__()
        self._bar: Any = None
        self._terminal = sys.stderr.isatty()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._close()

    def begin(self, stage: str, total: int = 0) -> None:
        self._close()
        if self._terminal:
            from tqdm import tqdm

            layout = "{desc:<26}{percentage:4.0f}% {bar:30} {remaining}" if total else "{desc}…"
            self._bar = tqdm(desc=stage, total=total, bar_format=layout, leave=False)
        else:
            print(f"{stage}…", file=sys.stderr)
        super().begin(stage, total)

    def changed(self) -> None:
        if self._bar is not None:
            self._bar.update(self.done - self._bar.n)

    def _close(self) -> None:
        if self._bar is not None:
            self._bar.close()
        self._bar = None
