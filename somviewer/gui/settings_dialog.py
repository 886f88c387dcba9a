"""The settings behind 'More'."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QCheckBox,
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QLabel,
    QLineEdit,
    QSpinBox,
    QWidget,
)

from somviewer import settings
from somviewer.errors import SomviewerError
from somviewer.gui.session import Session
from somviewer.gui.widgets import choice


class SettingsDialog(QDialog):
    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Training settings")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._session, now = session, session.settings
        self.choices = {
            "features": choice({"": "Automatic", **settings.FEATURES}, "Features"),
            "init": choice(settings.INITIALISATIONS, "Start"),
            "split": choice(settings.SPLITS, "Documents to map"),
            "ranking": choice(settings.RANKINGS, "Ranking"),
        }
        for name, box in self.choices.items():
            box.setCurrentIndex(box.findData(getattr(now, name) or ""))
        self.sizes = {
            name: QLineEdit(placeholderText="Automatic, or such as 15x20")
            for name in ("size", "word_size")
        }
        for name, field in self.sizes.items():
            field.setText("x".join(map(str, getattr(now, name) or ())))
        self.epochs = QSpinBox(minimum=1, maximum=settings.MAX_EPOCHS, value=now.epochs)
        self.seed = QSpinBox(maximum=settings.MAX_SEED, value=now.seed)
        self.grow = QCheckBox("Grow the map from a small one (much faster)")
        self.grow.setChecked(now.grow)
        self.problem = QLabel(wordWrap=True, textFormat=Qt.TextFormat.PlainText)
        self.problem.hide()
        self.buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.buttons.addButton("Train", QDialogButtonBox.ButtonRole.AcceptRole).setObjectName(
            "primary"
        )
        self.buttons.accepted.connect(self._train)
        self.buttons.rejected.connect(self.reject)

        form = QFormLayout(self)
        form.setContentsMargins(18, 18, 18, 14)
        form.setSpacing(9)
        for label, widget, tip in [
            ("&Features", self.choices["features"], "How a text becomes numbers"),
            ("&Document map", self.sizes["size"], "Rows × columns"),
            ("&Word map", self.sizes["word_size"], "Rows × columns"),
            ("&Epochs", self.epochs, "Rounds of training"),
            ("S&tart", self.choices["init"], "Where the cells lie before training"),
            ("&Seed", self.seed, "The same seed gives the same map"),
            ("&Map", self.choices["split"], "Test documents can be kept back to serve as queries"),
            ("&Rank hits by", self.choices["ranking"], "Neuron by neuron is the first paper's way"),
            ("", self.grow, "Otherwise every epoch shows all documents to the full-size map"),
        ]:
            widget.setToolTip(tip)
            form.addRow(label, widget)
        form.addRow(self.problem)
        form.addRow(self.buttons)

    def _train(self) -> None:
        changes: dict[str, Any] = {
            name: box.currentData() or None for name, box in self.choices.items()
        }
        changes |= {name: field.text().strip() or None for name, field in self.sizes.items()}
        changes |= {
            "epochs": self.epochs.value(),
            "seed": self.seed.value(),
            "grow": self.grow.isChecked(),
        }
        try:
            self._session.settings = replace(self._session.settings, **changes)
        except SomviewerError as error:
            self.problem.setText(str(error))
            self.problem.show()
            return
        self.accept()
        self._session.train()
