"""Pausing the training, stepping through it, and replaying it."""

from PySide6.QtCore import QSignalBlocker, Qt, QTimer
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QHBoxLayout, QSlider

from somviewer.gui.state.state import State
from somviewer.gui.widgets.basic import Card, Line, button, packed

_FRAME_MS = 250


class TransportPanel(Card):
    def __init__(self, state: State) -> None:
        super().__init__("Epochs")
        self._state, jobs = state, state.session.jobs
        self.pause = button("Pause", lambda: jobs.pause(not state.view.is_paused))
        self.step = button("Step", self._step, tip="Train the document map one epoch at a time")
        self.replay = button("Replay", self._replay, tip="Watch the last training again")
        self.slider, self.values = QSlider(Qt.Orientation.Horizontal), Line("", "muted")
        self.slider.setAccessibleName("Epoch")
        self.body.addLayout(packed(QHBoxLayout(), self.pause, self.step, self.replay))
        self.body.addWidget(self.slider)
        self.body.addWidget(self.values)
        self._timer = QTimer(self, interval=_FRAME_MS)
        self._timer.timeout.connect(lambda: self.slider.setValue(self.slider.value() + 1))
        self.slider.sliderPressed.connect(self._timer.stop)
        self.slider.valueChanged.connect(self._slid)
        state.watch(self, self._redraw, "draft", "is_paused", "is_busy", "model", "replayed")
        self._redraw()

    def hideEvent(self, event: QHideEvent) -> None:
        """Nothing stays held without the controls that release it."""
        if not event.spontaneous():
            self._state.session.jobs.pause(False)
            self._state.update(replayed=None)

    def _step(self) -> None:
        session, view = self._state.session, self._state.view
        if view.is_paused:
            session.jobs.step()
            return
        if not view.is_busy:
            self._state.mapper.train()
        session.jobs.pause(True)

    def _replay(self) -> None:
        self.slider.setValue(0)
        self._timer.start()

    def _slid(self, frame: int) -> None:
        self._state.update(replayed=frame if frame < self.slider.maximum() else None)

    def _redraw(self) -> None:
        view = self._state.view
        frames = view.model.row_map.replay if view.model and not view.draft else ()
        if view.replayed is None:
            self._timer.stop()
        with QSignalBlocker(self.slider):
            self.slider.setMaximum(max(0, len(frames) - 1))
            self.slider.setValue(len(frames) if view.replayed is None else view.replayed)
        for each in (self.replay, self.slider):
            each.setEnabled(bool(frames) and not view.is_busy)
        self.pause.setText("Go on" if view.is_paused else "Pause")
        self.pause.setEnabled(view.is_paused or bool(view.draft))
        self.step.setEnabled(bool(view.collection) and (bool(view.draft) or not view.is_busy))
        frame = view.frame("documents") or (frames[-1] if frames else None)
        self.caption.setText(f"after {frame.epoch}" if frame else "")
        values = {"Radius": frame.radius, "learning rate": frame.rate} if frame else {}
        known = " · ".join(f"{name} {value:.3g}" for name, value in values.items() if value)
        self.values.setText(known or ("As it starts" if frame else ""))
