"""The settings behind 'More'."""

from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QFormLayout, QLabel, QLineEdit, QSpinBox, QWidget

from somviewer import algorithms, settings
from somviewer.errors import SomviewerError
from somviewer.gui.state.state import State
from somviewer.gui.widgets.basic import Dialog, choice
from somviewer.settings import Settings

_AUTOMATIC = {"": "Automatic"}


class SettingsDialog(Dialog):
    def __init__(self, state: State, parent: QWidget) -> None:
        super().__init__("Training settings", parent)
        self._state = state
        self.choices = {
            "preset": choice({"": "None", **settings.PRESETS}),
            "algorithm": choice({key: each.title for key, each in algorithms.ALGORITHMS.items()}),
            "features": choice(_AUTOMATIC | settings.FEATURES),
            "language": choice(_AUTOMATIC | settings.LANGUAGES),
            "init": choice(algorithms.INITIALISATIONS),
            "split": choice(_AUTOMATIC | settings.SPLITS),
            "ranking": choice(settings.RANKINGS),
        }
        self.sizes = {
            name: QLineEdit(placeholderText="Automatic, or such as 15x20")
            for name in ("size", "word_size")
        }
        self.stop_words = QLineEdit(placeholderText="Words, separated by spaces")
        self.stop_words.setMaxLength(2**30)
        self.epochs = QSpinBox(minimum=1, maximum=algorithms.MAX_EPOCHS)
        self.seed = QSpinBox(maximum=algorithms.MAX_SEED)
        self.grow = QCheckBox("Grow the map from a small one (much faster)")
        self.as_printed = QCheckBox("Use the papers' rules exactly as printed")
        self.problem = QLabel(wordWrap=True, textFormat=Qt.TextFormat.PlainText)
        self.problem.hide()

        form = QFormLayout()
        for label, widget, tip in [
            ("&Language", self.choices["language"], "Decides the stop words and the stemming"),
            ("Also &ignore", self.stop_words, "Words that should not shape the maps or be found"),
            ("&Document map", self.sizes["size"], "Rows × columns"),
            ("&Word map", self.sizes["word_size"], "Rows × columns"),
            ("&Preset", self.choices["preset"], "Fills in a paper's set-up, with its cleaning"),
            ("&Algorithm", self.choices["algorithm"], "How the cells learn"),
            ("&Features", self.choices["features"], "How a text becomes numbers"),
            ("&Epochs", self.epochs, "Rounds of training"),
            ("S&tart", self.choices["init"], "Where the cells lie before training"),
            ("&Seed", self.seed, "The same seed gives the same map"),
            (
                "Documents to &map",
                self.choices["split"],
                "Test documents can be kept back to serve as queries",
            ),
            ("&Rank hits by", self.choices["ranking"], "Neuron by neuron is the papers' way"),
            ("", self.grow, "Otherwise every epoch shows all documents to the full-size map"),
            ("", self.as_printed, "For teaching: these median and Zipf rules do not order a map"),
        ]:
            widget.setToolTip(tip)
            form.addRow(label, widget)
        self.column.addLayout(form)
        self.column.addWidget(self.problem)
        self.add_buttons("Train", self._train)
        self._fill(state.view.settings)
        self.choices["preset"].activated.connect(self._apply_preset)

    def _apply_preset(self) -> None:
        preset = self.choices["preset"].currentData() or None
        self._fill(
            Settings.of(
                preset=preset, seed=self.seed.value(), stop_words=self.stop_words.text().split()
            )
        )

    def _fill(self, values: Settings) -> None:
        for name, box in self.choices.items():
            box.setCurrentIndex(box.findData(getattr(values, name) or ""))
        for name, field in self.sizes.items():
            field.setText("x".join(map(str, getattr(values, name) or ())))
        self.stop_words.setText(" ".join(values.stop_words))
        self.epochs.setValue(values.epochs)
        self.seed.setValue(values.seed)
        self.grow.setChecked(values.grow)
        self.as_printed.setChecked(values.as_printed)

    def _train(self) -> None:
        changes: dict[str, Any] = {
            **{name: box.currentData() or None for name, box in self.choices.items()},
            **{name: field.text().strip() or None for name, field in self.sizes.items()},
            "stop_words": self.stop_words.text().split(),
            "epochs": self.epochs.value(),
            "seed": self.seed.value(),
            "grow": self.grow.isChecked(),
            "as_printed": self.as_printed.isChecked(),
        }
        try:
            self._state.update(settings=self._state.view.settings.changed(**changes))
        except SomviewerError as error:
            self.problem.setText(str(error))
            self.problem.show()
            return
        self.accept()
        self._state.session.train()
