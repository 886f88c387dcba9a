"""One run's two maps, with a slider that replays their training."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QHBoxLayout, QSlider

from somviewer.atlas import Atlas
from somviewer.drawing.map_pictures import document_picture, word_picture
from somviewer.drawing.picture import Overlay, Picture
from somviewer.gui.widgets.basic import Card, button
from somviewer.gui.widgets.hexmap import HexMap

_FRAME_MS = 150


class Replay(Card):
    def __init__(self) -> None:
        super().__init__("Maps")
        self._atlas: Atlas | None = None
        self.documents, self.words = HexMap(self._describe_documents), HexMap(self._describe_words)
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setMaximum(0)
        self.slider.setAccessibleName("Epoch")
        self.play = button("Replay", self._play, tip="Watch the training, epoch by epoch")
        self._timer = QTimer(self, interval=_FRAME_MS)
        self._timer.timeout.connect(lambda: self.slider.setValue(self.slider.value() + 1))
        self.slider.valueChanged.connect(self._redraw)
        for widgets in ((self.documents, self.words), (self.play, self.slider)):
            row = QHBoxLayout()
            for widget in widgets:
                row.addWidget(widget)
            self.body.addLayout(row, int(self.words in widgets))

    def present(self, name: str, atlas: Atlas) -> None:
        """Another run appears at the same epoch."""
        self._atlas, at_end = atlas, self.slider.value() == self.slider.maximum()
        self.heading.setText(name)
        self.slider.setMaximum(max(0, len(atlas.document_map.replay) - 1))
        for widget in (self.play, self.slider):
            widget.setEnabled(self.slider.maximum() > 0)
        if at_end:
            self.slider.setValue(self.slider.maximum())
        self._redraw()

    def _play(self) -> None:
        self.slider.setValue(0)
        self._timer.start()

    def _redraw(self) -> None:
        if not (atlas := self._atlas):
            return
        if self._finished():
            self._timer.stop()
            epoch = atlas.settings.epochs
            pictures = [document_picture(atlas.view), word_picture(atlas.model)]
        else:
            frames = [m.replay[self.slider.value()] for m in (atlas.document_map, atlas.word_map)]
            epoch = frames[0].epoch
            pictures = [
                Picture(f.lattice, f.counts, unit)
                for f, unit in zip(frames, ("document", "word"), strict=True)
            ]
        self.documents.present(pictures[0], Overlay())
        self.words.present(pictures[1], Overlay())
        self.caption.setText(f"epoch {epoch} of {atlas.settings.epochs}")

    def _finished(self) -> bool:
        return self.slider.value() == self.slider.maximum()

    def _describe_documents(self, cell: int) -> str:
        documents = self._atlas.documents_in(cell) if self._atlas and self._finished() else []
        return "\n".join(document.heading[:70] for document in documents[:6])

    def _describe_words(self, cell: int) -> str:
        return (
            "\n".join(self._atlas.words_in(cell)[:10]) if self._atlas and self._finished() else ""
        )
