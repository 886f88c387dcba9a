"""The status bar: what is open, what was left out of it, and whether it is saved."""

from collections.abc import Iterator

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QStatusBar, QWidget

from somviewer.gui.actions.commands import Commands
from somviewer.gui.state.state import State
from somviewer.gui.state.view import ViewState
from somviewer.gui.widgets.basic import Line, button_for, tooltip
from somviewer.settings import LANGUAGES
from somviewer.util.strings import counted


class StatusBar(QStatusBar):
    def __init__(self, state: State, commands: Commands, folded_panels: QWidget) -> None:
        super().__init__(sizeGripEnabled=False)
        self._state = state
        self.summary, self.news, self.saved = Line("", "muted"), Line(), Line("", "muted")
        self.details = button_for(commands.files.report, "Import report", "link")
        self.copies = button_for(commands.files.copies, "Copies", "link")
        self.setContentsMargins(8, 0, 8, 2)
        self.addWidget(self.summary)
        self.addWidget(self.copies)
        self.addWidget(self.details)
        self.addPermanentWidget(self.news)
        self.addPermanentWidget(folded_panels)
        self.addPermanentWidget(self.saved)
        self._fade = QTimer(self, singleShot=True, interval=10_000)
        self._fade.timeout.connect(self.news.clear)
        state.announced.connect(self.news.setText)
        state.announced.connect(lambda: self._fade.start())
        state.watch(self, self._redraw, "collection", "model", "kept_in", "is_stored", "is_sample")
        self._redraw()

    def _redraw(self) -> None:
        view = self._state.view
        self.summary.setText("  ·  ".join(_facts(view)))
        self.details.setVisible(bool(view.collection) and not view.is_sample)
        self.copies.setVisible(bool(view.model and view.model.index.found_copies))
        self.copies.setText(
            f"{counted(len(view.model.index.copies) if view.model else 0, 'copy')} counted once"
        )
        has_tables = view.collection and view.collection.layouts
        self.details.setText("Columns and import report" if has_tables else "Import report")
        if not view.is_stored:
            self.saved.setText("Saving…")
        elif view.path:
            self.saved.setText("Saved")
        else:
            self.saved.setText("No file yet, but kept safe" if view.kept_in else "")
        self.saved.setToolTip(tooltip(str(view.kept_in or "")))


def _facts(view: ViewState) -> Iterator[str]:
    collection, model = view.collection, view.model
    if not collection:
        return
    yield collection.name
    yield counted(len((collection.ungrouped or collection).documents), "document")
    if model:
        if model.unit == "passage":
            yield counted(int(model.row_map.counts.sum()), "passage")
        table, languages = model.encoder.measurements, model.encoder.languages
        if table:
            yield f"{counted(len(table.columns), 'column')} of numbers"
        elif len(languages) <= 3:
            yield ", ".join(LANGUAGES[code] for code in languages)
        else:
            yield counted(len(languages), "language")
        if model.settings.preset:
            yield f"{model.settings.preset} preset"
        if collection.grouped:
            yield f"joined by topic into {len(collection.documents):,} groups"
        if model.settings.as_printed:
            yield "rules as printed"
        if len(model.unplaced):
            yield f"{len(model.unplaced):,} with no usable word"
    yield f"{len(collection.skipped):,} skipped" if collection.skipped else "nothing skipped"
