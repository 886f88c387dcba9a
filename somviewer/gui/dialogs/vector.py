"""A text's way to a vector and to its neuron, as in the first paper's Figure 6."""

from dataclasses import replace
from textwrap import shorten

import numpy as np
from PySide6.QtCore import QSize
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from somviewer.drawing.chart import Chart, Series
from somviewer.drawing.figure import Drawn, of_charts
from somviewer.drawing.map_pictures import document_picture, word_picture
from somviewer.drawing.picture import Label, Overlay
from somviewer.explore import layers
from somviewer.explore.annotated import AnnotatedModel
from somviewer.explore.explanation import Explanation
from somviewer.gui.widgets.basic import ACROSS, DOWN, Card, Dialog, split
from somviewer.gui.widgets.hexmap import HexMap
from somviewer.som.significance import LEVELS, MOST_WINNERS, ZipfTest
from somviewer.util.strings import counted

_MOST_SHOWN = 10_000  # characters
_MOST_COMPONENTS = 300  # the first of several thousand stems are the commonest
_AXES = {
    "latent": "topic",
    "semantic": "topic or meaning",
    "categories": "cell of the word map",
    "stems": "stem, the commonest first",
}
_ROUND = np.outer(10.0 ** np.arange(-4, 2), [1, 2, 5]).ravel()  # ticks on the logarithmic axes


class VectorDialog(Dialog):
    def __init__(
        self, annotated: AnnotatedModel, text: str, explanation: Explanation, parent: QWidget
    ) -> None:
        super().__init__("From text to vector", parent)
        self.resize(parent.size().boundedTo(QSize(1250, 700)))
        self._annotated, self._explanation = annotated, explanation
        stems = explanation.stems
        first, self.text = _text_card("The text", "", text)
        second, self.stems = _text_card(
            "Its stems", f"{len(stems):,}, without stop words", " ".join(stems)
        )
        cards = [first, second]
        if annotated.settings.feature_kind == "categories":
            cards.append(self._histogram())
        if explanation.test and stems:
            cards.append(self._law())
        cards.append(self._vector())
        if explanation.test:
            cards.append(self._test(explanation.test))
        cards.append(self._neurons())
        self._charts = {
            f"{card.heading.text()}: {card.caption.text()}": chart
            for card in cards
            for chart in card.findChildren(Chart)
        }
        self._caption = (
            f"{annotated.model.caption()} Text: “{shorten(text[:2000], 120, placeholder='…')}”"
        )
        for number, card in enumerate(cards, 1):
            card.heading.setText(f"{number}. {card.heading.text()}")
        pairs = (cards[at : at + 2] for at in range(0, len(cards), 2))
        columns = (split(DOWN, *((card, 1) for card in pair)) for pair in pairs)
        self.column.addWidget(split(ACROSS, *((column, 1) for column in columns)))

    def figure(self) -> Drawn:
        """Its charts, on copies that outlive the dialog."""
        charts = {title: chart.twin() for title, chart in self._charts.items()}
        return lambda _: of_charts(charts, self._caption)

    def _histogram(self) -> Card:
        card, counts = Card("Its histogram over the word map"), self._explanation.word_cells
        card.caption.setText(counted(int(np.count_nonzero(counts)), "cell"))
        self.words = HexMap(
            lambda cell: (
                f"{counted(int(counts[cell]), 'use')} of: "
                + ", ".join(self._annotated.words_in(cell)[:6])
            )
        )
        labels = [Label(word, [cell]) for cell, word in self._explanation.cell_words.items()]
        picture = word_picture(self._annotated.model)
        self.words.present(replace(picture, counts=counts, unit="use", labels=labels), Overlay())
        card.body.addWidget(self.words)
        return card

    def _law(self) -> Card:
        card, explanation, self.law = Card("Frequency by rank"), self._explanation, Chart("rank")
        card.caption.setText(f"θ = {explanation.theta:.2f}, by maximum likelihood")
        ranks = np.log10(np.arange(1, len(explanation.frequencies) + 1))
        for side, values in (("bottom", _ROUND * 1000), ("left", _ROUND)):
            self.law.set_ticks(side, [(np.log10(value), f"{value:g}") for value in values])
        self.law.plot.setLimits(minYRange=1)  # a decade
        self.law.present(
            [
                Series("Its stems", ranks, np.log10(explanation.frequencies), "accent"),
                Series("Zipf's law", ranks, np.log10(explanation.fitted), "structure", True),
            ]
        )
        card.body.addWidget(self.law)
        return card

    def _vector(self) -> Card:
        card, vector = Card("Its vector"), self._explanation.vector
        kind, neuron = self._annotated.settings.feature_kind, self._explanation.winner
        shown = np.arange(min(len(vector), _MOST_COMPONENTS) if kind == "stems" else len(vector))
        part = f"{len(shown)} of " * (len(shown) < len(vector))
        card.caption.setText(part + counted(len(vector), "number"))
        self.vector = Chart(_AXES[kind])
        weights = self._annotated.passage_map.codebook[neuron]
        self.vector.present(
            [
                Series("Winning neuron", shown + 1, weights[shown], "structure"),
                Series("This text", shown + 1, vector[shown], "accent"),
            ]
        )
        card.body.addWidget(self.vector)
        return card

    def _test(self, test: ZipfTest) -> Card:
        card, self.test = Card("The Zipf test"), Chart("D")
        reaching = np.count_nonzero(test.similarities >= test.threshold)
        card.caption.setText(f"{counted(int(reaching), 'neuron')} over {test.threshold:.2f}")
        card.setToolTip(
            "D is 4 for equal distributions, and 2 for those with no stem in common.\n"
            f"The threshold is the lowest {LEVELS[-1]:.0%} of the map's own best matches.\n"
            f"The best neuron always wins, and up to {MOST_WINNERS - 1} more that pass."
        )
        samples = (
            ("Best matches", test.best_matches, "structure"),
            ("This text", test.similarities, "accent"),
        )
        edges = np.histogram_bin_edges(np.append(test.best_matches, test.similarities), 40)
        series = []
        for name, values, colour in samples:
            shares = np.histogram(values, edges)[0] / len(values)
            series.append(Series(name, edges.repeat(2), np.pad(shares.repeat(2), 1), colour))
        top = max(np.max(each.y) for each in series)
        self.test.present(
            [*series, Series("Threshold", [test.threshold] * 2, [0, top], "ink", True)]
        )
        card.body.addWidget(self.test)
        return card

    def _neurons(self) -> Card:
        annotated, explanation = self._annotated, self._explanation
        winners = explanation.test.passing.tolist() if explanation.test else [explanation.winner]
        card = Card("Its winning neuron" + "s" * (len(winners) > 1))
        card.caption.setText(f"in {annotated.region_of(explanation.winner)}")
        layer = layers.of_distances(explanation.distances)
        self.map = HexMap(layer.describe)
        picture = replace(document_picture(annotated), layer=layer)
        self.map.present(picture, Overlay(frozenset(winners)))
        card.body.addWidget(self.map)
        return card


def _text_card(title: str, caption: str, text: str) -> tuple[Card, QPlainTextEdit]:
    card, view = Card(title), QPlainTextEdit(readOnly=True)
    view.setObjectName("reader")
    view.setPlainText(text if len(text) <= _MOST_SHOWN else f"{text[:_MOST_SHOWN]}…")
    card.caption.setText(caption)
    card.body.addWidget(view)
    return card, view
