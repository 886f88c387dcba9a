"""Open, choose an algorithm, train, and follow or cancel the running job."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QHBoxLayout,
    QMenu,
    QPushButton,
    QSizePolicy,
    QToolBar,
    QWidget,
)

from somviewer.algorithms import ALGORITHMS
from somviewer.gui.dialogs.settings import SettingsDialog
from somviewer.gui.file_actions import FileActions
from somviewer.gui.session import Session
from somviewer.gui.widgets.basic import JobBar, Line, button, choice


class Toolbar(QToolBar):
    def __init__(self, session: Session, files: FileActions, compare: Callable[[], object]) -> None:
        super().__init__(movable=False)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        self.session = session
        self.back = button(
            "← Whole map", session.go_back, "primary", "Leave the map of the selection (Alt+Left)"
        )
        self._back = self.addWidget(self.back)
        self.open = QPushButton("Open")
        self.open.setObjectName("menu")
        self.open.setMenu(QMenu(self.open))
        self.open.menu().addActions([files.open_folder, files.open_files])
        self.save = button("Save", files.save.trigger)
        self.export = button("Export…", files.export.trigger)
        self.algorithm = choice({key: each.title for key, each in ALGORITHMS.items()})
        self.algorithm.setAccessibleName("Algorithm")
        for index, key in enumerate(ALGORITHMS):
            self.algorithm.setItemData(index, ALGORITHMS[key].tip, Qt.ItemDataRole.ToolTipRole)
        self.more = button("More…", self.show_settings, tip="Features, map sizes, epochs and seed")
        self.train = button(
            "Train", session.train, "primary", "Make new maps with these settings (F5)"
        )
        self.compare = button("Compare…", compare, tip="Score this map, or all five algorithms")
        self.job = JobBar(session)
        self.invitation = Line("This is a sample. Drop your own documents here, or", "muted")
        self.own = button("open a folder…", files.open_folder.trigger, "link")

        status = QWidget()
        status.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        row = QHBoxLayout(status)
        row.setContentsMargins(0, 0, 0, 0)
        row.addStretch()
        widget: QWidget
        for widget in (self.invitation, self.own, self.job):
            row.addWidget(widget)
        for widget in (self.open, self.save, self.export):
            self.addWidget(widget)
        self.addSeparator()
        for widget in (
            Line("Algorithm", "muted"),
            self.algorithm,
            self.more,
            self.train,
            self.compare,
            status,
        ):
            self.addWidget(widget)

        self.algorithm.activated.connect(self._choose_algorithm)
        session.job_changed.connect(self._refresh)
        self._refresh()

    def show_settings(self) -> None:
        SettingsDialog(self.session, self.window()).open()

    def _choose_algorithm(self) -> None:
        self.session.settings = self.session.settings.with_algorithm(self.algorithm.currentData())

    def _refresh(self) -> None:
        session, job = self.session, self.session.progress
        self.algorithm.setCurrentIndex(self.algorithm.findData(session.settings.algorithm))
        self._back.setVisible(bool(session.works[1:]))
        self.back.setText("← Back" if session.works[2:] else "← Whole map")
        self.algorithm.setEnabled(not job)
        for widget in (self.save, self.export, self.compare):
            widget.setEnabled(bool(session.atlas) and not job)
        for widget in (self.more, self.train):
            widget.setEnabled(bool(session.collection) and not job)
        for offer in (self.invitation, self.own):
            offer.setVisible(bool(session.work and session.work.is_sample) and not job)
