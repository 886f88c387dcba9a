"""The status bar: what is open, and what was left out of it."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QMessageBox, QStatusBar

from somviewer.errors import counted
from somviewer.gui.session import Session
from somviewer.gui.widgets import Line, button, message

_MOST_LISTED = 2000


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
        self._fade = QTimer(self, singleShot=True, interval=6000)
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
            if atlas and atlas.unplaced:
                parts.append(f"{len(atlas.unplaced):,} with no usable word")
            parts.append(
                f"{len(collection.skipped):,} skipped" if collection.skipped else "nothing skipped"
            )
        self.summary.setText("  ·  ".join(parts))
        self.details.setVisible(bool(self._report()))

    def _report(self) -> list[str]:
        collection, atlas = self.session.collection, self.session.atlas
        if not collection:
            return []
        unplaced = atlas.unplaced[:_MOST_LISTED] if atlas else []
        return [
            *collection.notes,
            *(
                f"Skipped {item.source}: {item.reason}"
                for item in collection.skipped[:_MOST_LISTED]
            ),
            *(f"No usable word in document {item.id}: {item.text[:60]!r}" for item in unplaced),
        ]

    def _show_report(self) -> None:
        lines = self._report()
        box = message(self.window(), "\n".join(lines[:12]), QMessageBox.Icon.Information)
        box.setDetailedText("\n".join(lines) if lines[12:] else "")
        box.open()
