"""The papers' figures, drawn by the window's own maps and charts."""

import math
import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from PySide6.QtWidgets import QApplication, QHBoxLayout, QWidget

from benchmarks.papers.runs import Runs
from somviewer.algorithms import ALGORITHMS
from somviewer.drawing import scheme
from somviewer.drawing.chart import Chart, Series
from somviewer.drawing.map_pictures import document_picture, word_picture
from somviewer.drawing.picture import Label, Overlay, Picture
from somviewer.evaluation.evaluate import Run
from somviewer.evaluation.measures import RECALLS
from somviewer.explore.annotated import AnnotatedModel
from somviewer.gui.panels.comparison.charts import COLOURS, BoxCard
from somviewer.gui.widgets.basic import Card, Line
from somviewer.gui.widgets.hexmap import HexMap

FOLDER = Path(__file__).parents[2] / "docs" / "images"
NAMES = {"som": "SOM", "batch": "Batch", "mmwq": "MMWQ", "zipf": "Zipf"}


def start() -> None:
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    QApplication([])


def maps(name: str, run: Run, words: Sequence[str]) -> None:
    """Both maps, with the contents of the cells that some words lead to."""
    atlas = AnnotatedModel(run.model)
    stems = [run.model.encoder.vocabulary.terms[term] for term in run.model.mapped_terms]
    cells = [atlas.word_map.cells[stems.index(atlas.explain(word).stems[0])] for word in words]
    contents = {int(cell): ", ".join(atlas.words_in(cell)[:8]) for cell in cells}
    left = _map_card("Word categories map", word_picture(atlas.model), contents)
    contents = {}
    for word in words:
        cell = atlas.query(word)[0].cell
        contents[cell] = " · ".join(item.heading for item in atlas.documents_in(cell)[:2])
    _save(
        f"maps-{name}",
        [left, _map_card("Document map", document_picture(atlas), contents)],
        540,
        590,
    )


def groups(run: Run) -> None:
    atlas, labels = AnnotatedModel(run.model), []
    for cell in np.flatnonzero(atlas.document_map.counts).tolist():
        topics = Counter(item.labels[0] for item in atlas.documents_in(cell)).most_common(3)
        labels.append(Label("\n".join(topic for topic, _ in topics), [cell], strong=True))
    picture = replace(document_picture(atlas), labels=labels, borders=None, unit="group")
    _save(
        "map-groups",
        [_map_card("Document map of groups, with their topics", picture, {})],
        640,
        440,
    )


def errors(collections: dict[str, Runs], algorithms: Sequence[str]) -> None:
    cards = []
    for name, runs in collections.items():
        lines = []
        for algorithm in algorithms:
            curves = runs.each(algorithm, lambda run: run.model.word_map.curve)
            lines.append(_series(algorithm, range(curves.shape[1]), curves / curves[:, :1]))
        lines.append(Series("1/e", [0, curves.shape[1] - 1], [1 / math.e] * 2, "muted", True))
        cards.append(_chart_card(f"{name}: word map MSE ÷ its first value", "epoch", lines))
    _save("mse", cards, 450, 300)


def recall(name: str, panels: dict, algorithms: Sequence[str], boxes: bool = False) -> None:
    cards = []
    for title, (runs, topic) in panels.items():
        lines = [_series(a, RECALLS, runs.curves(a, topic)) for a in algorithms]
        cards.append(_chart_card(f"{title}: precision", "recall", lines))
        cards[-1].findChild(Chart).plot.setRange(xRange=(0, 1), yRange=(0, 1.03), padding=0)
        if boxes:
            cards.append(card := BoxCard())
            card.heading.setText(f"{title}, first seed")
            card.present([runs.first(a).scores["neurons"].about(topic) for a in algorithms])
    _save(f"recall-{name}", cards, 300 if boxes else 360, 300)


def _series(algorithm: str, x: Sequence, by_seed: np.ndarray) -> Series:
    return Series(NAMES[algorithm], x, by_seed.mean(0), COLOURS[ALGORITHMS[algorithm].title])


def _chart_card(title: str, x_name: str, lines: list[Series]) -> Card:
    card, chart = Card(title), Chart(x_name)
    chart.present(lines)
    card.body.addWidget(chart)
    return card


def _map_card(title: str, picture: Picture, contents: dict[int, str]) -> Card:
    card, view = Card(title), HexMap(lambda _: "")
    letters = [
        Label(letter, [cell], strong=True) for letter, cell in zip("ABC", contents, strict=False)
    ]
    view.present(replace(picture, labels=[*letters, *picture.labels]), Overlay(frozenset(contents)))
    card.body.addWidget(view, 1)
    for letter, text in zip("ABC", contents.values(), strict=False):
        card.body.addWidget(Line(f"{letter}   {text}"))
    return card


def _save(name: str, cards: Sequence[QWidget], width: int, height: int) -> None:
    sheet = QWidget()
    row = QHBoxLayout(sheet)
    for card in cards:
        card.setFixedSize(width, height)
        row.addWidget(card)
    scheme.apply(scheme.LIGHT, sheet)
    sheet.show()
    QApplication.processEvents()
    sheet.grab().save(str(FOLDER / f"{name}.png"))
    sheet.close()
