"""A text's way to a vector, as in the first paper's Figure 6."""

from dataclasses import replace

import numpy as np
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from somviewer.drawing.chart import Chart, Series
from somviewer.drawing.map_pictures import word_picture
from somviewer.drawing.picture import Label, Overlay
from somviewer.explore.annotated import AnnotatedModel
from somviewer.explore.explanation import Explanation
from somviewer.gui.widgets.basic import ACROSS, DOWN, Card, Dialog, split
from somviewer.gui.widgets.hexmap import HexMap
from somviewer.util.strings import counted

_MOST_SHOWN = 10_000  # characters
_ROUND = np.outer(10.0 ** np.arange(-4, 2), [1, 2, 5]).ravel()  # ticks on the logarithmic axes


class VectorDialog(Dialog):
    def __init__(
        self, annotated: AnnotatedModel, text: str, explanation: Explanation, parent: QWidget
    ) -> None:
        super().__init__("From text to vector", parent)
        self.resize(1100, 640)
        stems, counts = explanation.stems, explanation.word_cells
        first, self.text = _text_card("1. The text", "", text)
        second, self.stems = _text_card(
            "2. Its stems", f"{len(stems):,}, without stop words", " ".join(stems)
        )

        third = Card("3. Its histogram over the word map")
        third.caption.setText(counted(int(np.count_nonzero(counts)), "cell"))
        self.map = HexMap(
            lambda cell: (
                f"{counted(int(counts[cell]), 'use')} of: "
                + ", ".join(annotated.words_in(cell)[:6])
            )
        )
        labels = [Label(word, [cell]) for cell, word in explanation.cell_words.items()]
        self.map.present(
            replace(word_picture(annotated.model), counts=counts, unit="use", labels=labels),
            Overlay(),
        )
        third.body.addWidget(self.map)
        right: list[tuple[QWidget, int]] = [(third, 60)]

        if annotated.settings.on_distributions and stems:
            self.chart = Chart("rank")
            fourth = Card("4. Frequency by rank")
            fourth.caption.setText(f"θ = {explanation.theta:.2f}, by maximum likelihood")
            ranks = np.log10(np.arange(1, len(explanation.frequencies) + 1))
            for side, values in (("bottom", _ROUND * 1000), ("left", _ROUND)):
                ticks = [(np.log10(value), f"{value:g}") for value in values]
                self.chart.plot.getAxis(side).setTicks([ticks])
            self.chart.present(
                [
                    Series("Its stems", ranks, np.log10(explanation.frequencies), "accent"),
                    Series("Zipf's law", ranks, np.log10(explanation.fitted), "structure", True),
                ]
            )
            fourth.body.addWidget(self.chart)
            right.append((fourth, 40))
        halves = (split(DOWN, (first, 1), (second, 1)), 45), (split(DOWN, *right), 55)
        self.column.addWidget(split(ACROSS, *halves))


def _text_card(title: str, caption: str, text: str) -> tuple[Card, QPlainTextEdit]:
    card, view = Card(title), QPlainTextEdit(readOnly=True)
    view.setObjectName("reader")
    view.setPlainText(text if len(text) <= _MOST_SHOWN else f"{text[:_MOST_SHOWN]}…")
    card.caption.setText(caption)
    card.body.addWidget(view)
    return card, view
