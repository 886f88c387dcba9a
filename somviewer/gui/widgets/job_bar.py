"""A job's stage and progress, with Cancel. Hidden while there is none."""

from collections.abc import Callable

from PySide6.QtWidgets import QHBoxLayout, QProgressBar, QWidget

from somviewer.gui.widgets.basic import Line, button, packed
from somviewer.progress import Status


class JobBar(QWidget):
    def __init__(self, cancel: Callable[[], object]) -> None:
        super().__init__()
        self.stage, self.bar = Line("", "muted"), QProgressBar(textVisible=False)
        self.bar.setFixedWidth(160)
        self.cancel = button("Cancel", cancel)
        packed(QHBoxLayout(self), self.stage, self.bar, self.cancel)
        self.hide()

    def present(self, job: Status | None) -> None:
        self.setVisible(bool(job))
        if job:
            self.stage.setText(job.stage)
            self.bar.setRange(0, job.total)
            self.bar.setValue(job.done)
