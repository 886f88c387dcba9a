"""The status bar: what is open, and what was left out of it."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QStatusBar

from somviewer.gui.dialogs.imported import ImportDialog
from somviewer.gui.session import Session
from somviewer.gui.widgets.basic import Line, button
from somviewer.settings import LANGUAGES
from somviewer.util.strings import counted


class Status(QStatusBar):
    def __init__(self, session: Session) -> None:
        super().__init__(sizeGripEnabled=False)
        self.session = session
        self.summary, self.note = Line("", "muted"), Line()
        self.details = button("Import report", self._show_report, "link")
        self.setContentsMargins(8, 0, 8, 2)
        self.addWidget(self.summary)
        self.addWidget(self.details)
        self.addPermanentWidget(self.note)
        self._fade = QTimer(self, singleShot=True, interval=10_000)
        self._fade.timeout.connect(self.note.clear)
        session.atlas_changed.connect(self._refresh)
        session.noted.connect(self.note.setText)
        session.noted.connect(lambda: self._fade.start())
        self._refresh()

    def _refresh(self) -> None:
        collection, atlas = self.session.collection, self.session.atlas
        parts = []
        if collection:
            parts = [collection.name, counted(len(collection.documents), "document")]
            if atlas:
                parts.append(LANGUAGES[atlas.model.vectors.vocabulary.analyser.language])
                parts += [f"{atlas.settings.preset} preset"] * bool(atlas.settings.preset)
                parts += [
                    f"joined by topic into {len(atlas.documents):,} groups"
                ] * atlas.collection.grouped
                parts += ["rules as printed"] * atlas.settings.as_printed
            if atlas and atlas.unplaced:
                parts.append(f"{len(atlas.unplaced):,} with no usable word")
            parts.append(
                f"{len(collection.skipped):,} skipped" if collection.skipped else "nothing skipped"
            )
        self.summary.setText("  ·  ".join(parts))
        self.details.setVisible(bool(collection) and not self.session.works[-1].is_sample)
        has_tables = collection and collection.tables and self.session.works[-1].sources
        self.details.setText("Columns and import report" if has_tables else "Import report")

    def _show_report(self) -> None:
        ImportDialog(self.session, self.window()).open()
