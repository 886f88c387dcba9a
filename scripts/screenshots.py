"""Redraw the pictures of the README and the guide, from the built-in sample."""

import os
from pathlib import Path
from tempfile import TemporaryDirectory

from PySide6.QtCore import QEventLoop, QSettings, QTimer
from PySide6.QtWidgets import QApplication, QComboBox, QWidget

from somviewer.gui.window import Window
from somviewer.text.boundaries import sentence_start
from somviewer.work.quotations import quotation_of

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
    os.environ["SOMVIEWER_HOME"] = folder
    window = Window(QSettings(f"{folder}/settings.ini", QSettings.Format.IniFormat))
    window.resize(1440, 900)
    window.show()
    window.state.open([])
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
    leanings = window.state.view.difference.leanings * window.state.view.model.row_map.counts
    selection.select("documents", frozenset([int(leanings.argmin())]))
    settle()
    window.listing.table.chosen.emit(0)
    shoot(window, "difference")

    choose(layers.box, "Density")
    window.layouts.choose("Themes")
    choose(window.themes.by, "by Label")
    selection.select_regions([window.state.view.annotated.regions[1].number])
    shoot(window, "themes")

    window.layouts.choose("Read")
    selection.clear()
    selection.update(words="Nyquist")
    settle()
    annotated, lines = window.state.view.annotated, window.state.view.listing.lines
    for line, tag in ((1, "sampling"), (2, "to check"), (3, "sampling")):
        match = lines[line]
        text, (key,) = annotated.documents[match.position].text, annotated.keys(match.position)
        start = sentence_start(text, match.start, 200) or match.start
        quotation = quotation_of(key, text, start, text.index(".", match.end) + 1)
        window.session.edit("quoting", window.state.view.work.quoting(quotation, tag))
    window.listing.table.selectRow(1)
    window.listing.table.chosen.emit(1)
    shoot(window, "read")
    for _ in range(3):
        window.session.undo()

    selection.clear()
    window.state.search.ask("design a digital filter")
    window.layouts.choose("Screen")
    for _ in range(70):
        settle()
        is_wanted = "filter" in annotated.documents[window.state.view.position].text[:200].lower()
        window.deciding.verdicts["yes" if is_wanted else "no"].click()
    shoot(window, "screen")
    window.state.search.ask("")

    window.commands.compare.trigger()
    window.comparison.compare.click()
    shoot(window, "compare")
    window.close()
