"""A slider with its number beside it."""

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QHBoxLayout, QSlider, QSpinBox, QWidget

from somviewer.gui.widgets.basic import packed


class CountSlider(QWidget):
    """Its steps grow with the count, as 5 differs more from 6 than 50 does from 51."""

    chosen = Signal(int)

    def __init__(self, name: str, tip: str) -> None:
        super().__init__()
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setPageStep(1)
        self.number = QSpinBox(minimum=1)
        self.number.setKeyboardTracking(False)
        self.number.setObjectName("small")
        self._counts = [1]
        packed(QHBoxLayout(self), self.slider, self.number)
        for widget in (self.slider, self.number):
            widget.setAccessibleName(name)
        self.slider.setMinimumWidth(70)
        self.setMaximumWidth(220)
        self.setToolTip(tip)
        self.slider.valueChanged.connect(lambda step: self.number.setValue(self._counts[step]))
        self.number.valueChanged.connect(self.chosen)

    def present(self, count: int, most: int) -> None:
        if self.slider.isSliderDown():
            return
        steps = *range(1, 21), *range(22, 41, 2), *range(45, 101, 5), count, most
        self._counts = sorted({step for step in steps if step <= most})
        with QSignalBlocker(self.slider), QSignalBlocker(self.number):
            self.slider.setMaximum(len(self._counts) - 1)
            self.slider.setValue(self._counts.index(count))
            self.number.setMaximum(most)
            self.number.setValue(count)
