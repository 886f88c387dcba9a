"""One run's two maps, with a slider that replays their training."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QHBoxLayout, QSlider

from somviewer.drawing.map_pictures import document_picture, word_picture
from somviewer.drawing.picture import Overlay, Picture
from somviewer.explore.annotated import AnnotatedModel
from somviewer.gui.widgets.basic import Card, button, packed
from somviewer.gui.widgets.hexmap import HexMap

_FRAME_MS = 150


class Replay(Card):
    def __init__(self) -> None:
        super().__init__("Maps")
        self._annotated: AnnotatedModel | None = None
        self.documents, self.words = HexMap(self._describe_documents), HexMap(self._describe_words)
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setMaximum(0)
        self.slider.setAccessibleName("Epoch")
        self.play = button("Replay", self._play, tip="Watch the training, epoch by epoch")
        self._timer = QTimer(self, interval=_FRAME_MS)
        self._timer.timeout.connect(lambda: self.slider.setValue(self.slider.value() + 1))
        self.slider.valueChanged.connect(self._redraw)
        self.body.addLayout(packed(QHBoxLayout(), self.documents, self.words), 1)
        self.body.addLayout(packed(QHBoxLayout(), self.play, self.slider))

    def present(self, name: str, annotated: AnnotatedModel) -> None:
        """Another run appears at the same epoch."""
        self._annotated, at_end = annotated, self.slider.value() == self.slider.maximum()
        self.heading.setText(name)
        self.words.setVisible(not annotated.model.encoder.measurements)
        self.slider.setMaximum(max(0, len(annotated.document_map.replay) - 1))
        for widget in (self.play, self.slider):
            widget.setEnabled(self.slider.maximum() > 0)
        if at_end:
            self.slider.setValue(self.slider.maximum())
        self._redraw()

    def _play(self) -> None:
        self.slider.setValue(0)
        self._timer.start()

    def _redraw(self) -> None:
        if not (annotated := self._annotated):
            return
        if self._finished():
            self._timer.stop()
            epoch = annotated.settings.epochs
            pictures = [document_picture(annotated), word_picture(annotated.model)]
        else:
            frames = [
                m.replay[self.slider.value()] for m in (annotated.document_map, annotated.word_map)
            ]
            epoch = frames[0].epoch
            pictures = [
                Picture(f.lattice, f.counts, unit)
                for f, unit in zip(frames, (annotated.model.unit, "word"), strict=True)
            ]
        self.documents.present(pictures[0], Overlay())
        self.words.present(pictures[1], Overlay())
        self.caption.setText(f"epoch {epoch} of {annotated.settings.epochs}")

    def _finished(self) -> bool:
        return self.slider.value() == self.slider.maximum()

    def _describe_documents(self, cell: int) -> str:
        if not (self._annotated and self._finished()):
            return ""
        model = self._annotated.model
        typical = model.documents.take(model.documents_in(cell)[:6]).previews()
        return "\n".join(document.heading[:70] for document in typical)

    def _describe_words(self, cell: int) -> str:
        if not (self._annotated and self._finished()):
            return ""
        return "\n".join(self._annotated.words_in(cell)[:10])
