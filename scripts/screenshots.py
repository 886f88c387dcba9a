"""Redraw the pictures of the README and the guide, from the built-in sample."""

import os
from pathlib import Path
from tempfile import TemporaryDirectory

from PySide6.QtCore import QEventLoop, QSettings, QTimer
from PySide6.QtWidgets import QApplication, QComboBox, QDialog, QWidget

from somviewer.gui.window import Window

IMAGES = Path(__file__).parents[1] / "docs" / "images"


def settle() -> None:
    while True:
        loop = QEventLoop()
        QTimer.singleShot(200, loop.quit)
        loop.exec()
        if window.session.idle:
            return


def choose(box: QComboBox, text: str) -> None:
    box.setCurrentText(text)
    box.activated.emit(box.currentIndex())
    settle()


def shoot(widget: QWidget, name: str) -> None:
    settle()
    widget.grab().save(str(IMAGES / f"{name}.png"))


os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
application = QApplication([])
with TemporaryDirectory() as folder:
    window = Window(QSettings(f"{folder}/settings.ini", QSettings.Format.IniFormat))
    window.resize(1440, 900)
    window.show()
    window.session.open([])
    settle()
    selection = window.state.selection
    window.state.search.ask(window.state.view.collection.examples[1])
    settle()
    window.query.hits.setCurrentRow(0)
    shoot(window, "window")

    window.state.update(query="", document=None)
    layers = window.documents.layers
    for box, text in (
        (layers.box, "Compare groups…"),
        (layers.first, "signal"),
        (layers.second, "ndimage"),
    ):
        choose(box, text)
    leanings = window.state.view.difference.leanings * window.state.view.model.document_map.counts
    selection.select("documents", frozenset([int(leanings.argmin())]))
    settle()
    window.listing.table.chosen.emit(0)
    shoot(window, "difference")

    window.toolbar.compare.click()
    dialog = window.findChild(QDialog)
    dialog.compare.click()
    shoot(dialog, "compare")
    window.close()
