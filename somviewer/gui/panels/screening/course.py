"""Found against read, whether to stop, and the counts for a PRISMA diagram."""

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QHBoxLayout, QLabel

from somviewer.drawing.chart import Chart, Series
from somviewer.gui.actions.commands import Commands
from somviewer.gui.dialogs.accepting import AcceptDialog
from somviewer.gui.state.state import State
from somviewer.gui.widgets.basic import Card, Paragraph, button, combo, set_key, tool_row
from somviewer.gui.widgets.lazy_table import LazyTable

_LEVELS = {str(level): f"{level:.0%}" for level in (0.8, 0.9, 0.95, 0.99)}


class CoursePanel(Card):
    def __init__(self, state: State) -> None:
        super().__init__("Found against read")
        self._state, self.chart, self.advice = state, Chart("read"), Paragraph()
        self.advice.setToolTip("By the test of Callaghan and Müller-Hansen (2020)")
        self.recall, self.confidence = (combo(_LEVELS, "small") for _ in range(2))
        row = QHBoxLayout()
        for name, box in (("Recall", self.recall), ("Confidence", self.confidence)):
            box.setAccessibleName(name)
            box.setMinimumContentsLength(3)
            box.activated.connect(self._aim)
            row.addWidget(QLabel(name))
            row.addWidget(box)
        row.addStretch()
        self.body.addWidget(self.chart, 1)
        self.body.addLayout(row)
        self.body.addWidget(self.advice)
        self.advice.setMinimumHeight(3 * self.fontMetrics().height())
        state.watch(self, self._redraw, "step", "target")
        self._redraw()

    def _aim(self) -> None:
        self._state.update(
            target=(float(self.recall.currentData()), float(self.confidence.currentData()))
        )

    def _redraw(self) -> None:
        step, (recall, confidence) = self._state.view.step, self._state.view.target
        for box, level in ((self.recall, recall), (self.confidence, confidence)):
            set_key(box, str(level))
        self.show_hint(
            "" if step and step.screening.read else "Your finds are drawn here as you read."
        )
        if not step:
            self.caption.clear()
            return
        own, advice = step.screening, step.advice
        self.caption.setText(f"{own.found:,} in {own.read:,}")
        self.chart.present([Series("found", *own.curve, "accent")])
        if not own.found:
            self.advice.setText("Whether you may stop can be told once you have found some.")
        elif advice.may_stop:
            self.advice.setText(
                f"You may stop: with {confidence:.0%} confidence, you have found at least "
                f"{recall:.0%} of them (p = {advice.p_value:.3f})."
            )
        else:
            self.advice.setText(
                f"Read on. You may stop if none of the next {advice.more:,} is a find, "
                f"of the {own.total - own.read:,} that are unread."
            )


class FlowPanel(Card):
    def __init__(self, state: State, commands: Commands) -> None:
        super().__init__("PRISMA counts")
        self._state, self._commands, self.table = state, commands, LazyTable("PRISMA counts")
        self.table.horizontalHeader().hide()
        self.copy = button("Copy", self._copy, "link", "To paste into a document or a spreadsheet")
        self.export = button("Export the finds…", self._export, "link", "As RIS, BibTeX or a table")
        self.accept = button(
            "Accept…", self._accept, "link", "Tag the likeliest without reading them"
        )
        self.header.addWidget(self.copy)
        self.body.addWidget(self.table)
        self.body.addWidget(tool_row(self.export, self.accept))
        state.watch(self, self._redraw, "step")
        self._redraw()

    def _redraw(self) -> None:
        view = self._state.view
        lines = view.step.flow.lines() if view.step else []
        scrolled = self.table.verticalScrollBar().value()
        self.table.present(["", ""], len(lines), lambda at: (lines[at][0], f"{lines[at][1]:,}"))
        self.table.verticalScrollBar().setValue(scrolled)
        self.export.setEnabled(view.sought in view.work.tag_names)
        self.accept.setEnabled(bool(view.step and view.step.suggestion))

    def _copy(self) -> None:
        if step := self._state.view.step:
            lines = (f"{name.strip()}\t{count}" for name, count in step.flow.lines())
            QGuiApplication.clipboard().setText("\n".join(lines))
            self._state.announced.emit("Copied")

    def _export(self) -> None:
        self._commands.files.export_tagged(self._state.view.sought)

    def _accept(self) -> None:
        if step := self._state.view.step:
            AcceptDialog(self._state, step.screening, self.window()).open()
