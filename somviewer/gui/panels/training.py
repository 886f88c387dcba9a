"""The settings of the next training."""

from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QFormLayout,
    QLabel,
    QLineEdit,
    QScrollArea,
    QSizePolicy,
    QSpinBox,
    QWidget,
)

from somviewer import algorithms, settings
from somviewer.errors import SomviewerError
from somviewer.gui.actions.commands import Commands
from somviewer.gui.state.state import State
from somviewer.gui.widgets.basic import Card, button, combo, set_key
from somviewer.settings import Settings

_AUTOMATIC = {"": "Automatic"}


class TrainingPanel(Card):
    def __init__(self, state: State, commands: Commands) -> None:
        super().__init__("Training")
        self._state = state
        self.choices = {
            "preset": combo({"": "None", **settings.PRESETS}),
            "algorithm": combo({key: each.title for key, each in algorithms.ALGORITHMS.items()}),
            "features": combo(_AUTOMATIC | settings.FEATURES),
            "unit": combo(settings.UNITS),
            "language": combo(_AUTOMATIC | settings.LANGUAGES),
            "init": combo(algorithms.INITIALISATIONS),
            "lattice": combo(algorithms.LATTICES),
            "neighbourhood": combo(algorithms.NEIGHBOURHOODS),
            "split": combo(_AUTOMATIC | settings.SPLITS),
            "ranking": combo(settings.RANKINGS),
        }
        self.sizes = {
            name: QLineEdit(placeholderText="Automatic, or 15x20") for name in ("size", "word_size")
        }
        self.spans = {
            "radius": QLineEdit(placeholderText="Automatic, or 4, 0.5"),
            "learning_rate": QLineEdit(placeholderText="Automatic, or 0.4, 0.04"),
        }
        self.stop_words = QLineEdit(placeholderText="Words, separated by spaces")
        self.stop_words.setMaxLength(2**30)
        self.epochs = QSpinBox(minimum=1, maximum=algorithms.MAX_EPOCHS)
        self.seed = QSpinBox(maximum=algorithms.MAX_SEED)
        self.grow = QCheckBox("Grow from a small map (faster)")
        self.as_printed = QCheckBox("The papers' rules as printed")
        self.problem = QLabel(wordWrap=True, textFormat=Qt.TextFormat.PlainText)
        self.problem.hide()

        form = self._form = QFormLayout(inside := QWidget())
        form.setContentsMargins(0, 0, 4, 0)
        form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        for label, widget, tip in [
            ("&Language", self.choices["language"], "Decides the stop words and the stemming"),
            ("Also &ignore", self.stop_words, "Words that should not shape the maps or be found"),
            ("Map &holds", self.choices["unit"], "Long means from about 1,000 words"),
            ("&Document map", self.sizes["size"], "Rows × columns"),
            ("&Word map", self.sizes["word_size"], "Rows × columns"),
            ("&Preset", self.choices["preset"], "Fills in a paper's set-up, with its cleaning"),
            ("&Algorithm", self.choices["algorithm"], "How the cells learn"),
            ("&Features", self.choices["features"], "How a text becomes numbers"),
            ("&Epochs", self.epochs, "Rounds of training"),
            ("Latti&ce", self.choices["lattice"], "Six neighbours to a cell, or four"),
            (
                "&Neighbours",
                self.choices["neighbourhood"],
                "Their pull fades, or ends at the radius",
            ),
            ("Radi&us", self.spans["radius"], "In cells, in the first epoch and in the last"),
            ("Learnin&g rate", self.spans["learning_rate"], "In the first epoch and in the last"),
            ("S&tart", self.choices["init"], "Where the cells lie before training"),
            ("&Seed", self.seed, "The same seed gives the same map"),
            (
                "Docu&ments",
                self.choices["split"],
                "Test documents can be kept back to serve as queries",
            ),
            ("&Rank hits by", self.choices["ranking"], "Until you choose another beside the hits"),
            ("", self.grow, "Otherwise every epoch shows all documents to the full-size map"),
            ("", self.as_printed, "For teaching: these median and Zipf rules do not order a map"),
        ]:
            widget.setToolTip(tip)
            widget.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            if label:
                form.addRow(name_of := QLabel(label), widget)
                name_of.setBuddy(widget)
                name_of.setMinimumHeight(self.fontMetrics().height() + 11)  # as its field
            else:
                form.addRow(widget)
        area = QScrollArea(widgetResizable=True)
        area.setObjectName("form")
        area.setWidget(inside)
        self.train = button("Train", commands.train.trigger, "primary", commands.train.toolTip())
        for part in (area, self.problem, self.train):
            self.body.addWidget(part)
        self._written: Settings | None = None

        for name, box in self.choices.items():
            box.view().setMinimumWidth(box.view().sizeHintForColumn(0) + 24)
            box.activated.connect(self._apply_preset if name == "preset" else self._apply)
        for field in (*self.sizes.values(), *self.spans.values(), self.stop_words):
            field.textEdited.connect(self._apply)
        for number in (self.epochs, self.seed):
            number.valueChanged.connect(self._apply)
        for tick in (self.grow, self.as_printed):
            tick.clicked.connect(self._apply)
        state.watch(self, self._follow, "settings", "is_busy", "collection")
        self._follow()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.train.click()
        else:
            super().keyPressEvent(event)

    def _follow(self) -> None:
        view = self._state.view
        if view.settings != self._written:
            self._written = view.settings
            with QSignalBlocker(self.epochs), QSignalBlocker(self.seed):
                self._fill(view.settings)
            self.problem.hide()
        self.spans["learning_rate"].setEnabled(view.settings.takes_rate)
        self.grow.setEnabled(not (view.settings.radius or view.settings.as_printed))
        about_words = [self.choices[name] for name in ("language", "unit", "preset", "ranking")]
        for field in (*about_words, self.stop_words, self.sizes["word_size"]):
            self._form.setRowVisible(field, not (view.collection and view.collection.is_of_numbers))
        can_train = bool(view.collection) and not view.is_busy
        self.train.setEnabled(can_train and self.problem.isHidden())

    def _apply_preset(self) -> None:
        preset, words = self.choices["preset"].currentData(), self.stop_words.text().split()
        before = self._state.view.settings
        given = Settings.of(preset=before.preset)
        typed = {
            n: getattr(before, n)
            for n in self.sizes
            if getattr(before, n) not in (None, getattr(given, n))
        }
        self._state.update(
            settings=Settings.of(
                preset=preset or None, seed=self.seed.value(), stop_words=words, **typed
            )
        )

    def _fill(self, values: Settings) -> None:
        for name, box in self.choices.items():
            set_key(box, getattr(values, name) or "")
        for name, field in self.sizes.items():
            field.setText("x".join(map(str, getattr(values, name) or ())))
        for name, field in self.spans.items():
            field.setText(", ".join(f"{value:g}" for value in getattr(values, name) or ()))
        self.stop_words.setText(" ".join(values.stop_words))
        self.epochs.setValue(values.epochs)
        self.seed.setValue(values.seed)
        self.grow.setChecked(values.grow)
        self.as_printed.setChecked(values.as_printed)

    def _apply(self) -> None:
        changes: dict[str, Any] = {
            **{name: box.currentData() or None for name, box in self.choices.items()},
            **{
                name: field.text().strip() or None
                for name, field in (self.sizes | self.spans).items()
            },
            "stop_words": self.stop_words.text().split(),
            "epochs": self.epochs.value(),
            "seed": self.seed.value(),
            "grow": self.grow.isChecked(),
            "as_printed": self.as_printed.isChecked(),
        }
        if not algorithms.ALGORITHMS[changes["algorithm"]].takes_rate(changes["as_printed"]):
            changes["learning_rate"] = None
        try:
            self._written = self._state.view.settings.changed(**changes)
        except SomviewerError as error:
            self.problem.setText(str(error))
            self.problem.show()
        else:
            self.problem.hide()
            self._state.update(settings=self._written)
        self._follow()
