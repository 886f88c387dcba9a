"""Tagging all that is likely enough, without reading it."""

from PySide6.QtWidgets import QFormLayout, QSpinBox, QWidget

from somviewer.errors import SomviewerError
from somviewer.explore.screening import Screening
from somviewer.gui.state.state import State
from somviewer.gui.widgets.basic import Dialog, Paragraph
from somviewer.util.strings import counted


class AcceptDialog(Dialog):
    def __init__(self, state: State, screening: Screening, parent: QWidget) -> None:
        super().__init__("Accept the suggestions", parent)
        self._state, self._screening = state, screening
        self._runner = state.new_runner(owner=self)
        self.threshold = QSpinBox(minimum=1, maximum=99, value=50, suffix="%")
        self.outcome = Paragraph()
        self.outcome.setMinimumSize(380, 4 * self.fontMetrics().height())
        form = QFormLayout()
        form.addRow("Tag all that are at least this &likely", self.threshold)
        self.column.addLayout(form)
        self.column.addWidget(self.outcome)
        self.add_buttons("Accept", self._accept)
        self.threshold.valueChanged.connect(self._estimate)
        state.watch(self, self.reject, "step")
        self._estimate()

    def _estimate(self) -> None:
        screening, threshold = self._screening, self.threshold.value() / 100

        def work(_: object) -> tuple[str, bool]:
            try:
                rows, precision = screening.acceptance(threshold)
            except SomviewerError as problem:
                return str(problem), False
            if not len(rows):
                return "Nothing that is unread is so likely. Lower the figure, or read on.", False
            return (
                f"{counted(len(rows), screening.model.unit)}, of which an estimated "
                f"{precision:.0%} are right. They stay marked as suggested, and count as unread."
            ), True

        def show(result: tuple[str, bool]) -> None:
            self.outcome.setText(result[0])
            self.confirm.setEnabled(result[1])

        self.confirm.setEnabled(False)
        self._runner.run(work, show)

    def _accept(self) -> None:
        screening, threshold = self._screening, self.threshold.value() / 100
        after = screening.accepted(screening.acceptance(threshold).rows)
        self.accept()
        self._state.session.edit(
            "accepting", self._state.view.work.applying(after.since(screening.work))
        )
