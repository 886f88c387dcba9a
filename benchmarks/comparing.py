"""Comparing and evaluating maps, a wide table for Excel, and typing a note. Needs a display."""

import os
import time
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from PySide6.QtCore import QSettings
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from benchmarks.common import modapte, only, read, table, timed
from benchmarks.window import _watched
from somviewer import SOM, Atlas, Progress
from somviewer.algorithms import ALGORITHMS
from somviewer.gui.launch import share_the_interpreter
from somviewer.gui.window import Window

_MESSAGES = "short/banking77.csv", "short/clinc150.csv"


def main(data: Path) -> None:
    for algorithm in ALGORITHMS:
        SOM(2, 2, algorithm).fit([[1, 2], [3, 1]])  # compiles
    training = only(modapte(data), lambda item: item.split == "train")
    messages = [item for name in _MESSAGES for item in read(data / name).documents][:4600]
    atlases = {
        "Reuters": Atlas.build(read(data / "reuters21578")),
        "its training part": Atlas.build(training),
        "4,600 messages": Atlas.build(messages),
    }
    with (
        TemporaryDirectory() as home,
        patch.dict(os.environ, SOMVIEWER_HOME=home, XDG_CONFIG_HOME=home),
    ):
        rows = [[f"`compare`, {name}", _compared(atlas)] for name, atlas in atlases.items()]
        rows += _duplicates(list(training.documents))
        rows += _wide_table(messages, Path(home))
        rows += _in_the_window(dict(list(atlases.items())[:2]), Path(home))
    print(table(["Task", "Measured"], rows))


def _compared(atlas):
    """A result is there when the next algorithm is taken up."""
    starts = []

    class Timing(Progress):
        def begin(self, stage, *rest):
            if stage.startswith(ALGORITHMS["som"].title):
                starts.append(time.perf_counter())
            super().begin(stage, *rest)

    start = time.perf_counter()
    atlas.compare(progress=Timing())
    return _first_and_all(starts[0] - start, time.perf_counter() - start)


def _first_and_all(first, everything):
    return f"first result {first:.1f} s; all five {everything:.1f} s"


def _duplicates(documents):
    for count in (2000, 4000, 8000):
        atlas = Atlas.build(
            replace(documents[at if at < count // 10 else 0], id=str(at)) for at in range(count)
        )
        yield [f"`evaluate`, {count:,} documents, 90% alike", f"{timed(atlas.evaluate)[0]:.1f} s"]


def _wide_table(messages, folder):
    atlas = Atlas.build(
        replace(
            messages[row % len(messages)],
            id=str(row),
            fields={f"q{column}": f"answer {row * column % 97}" for column in range(200)},
        )
        for row in range(20_000)
    )
    for kind in ("csv", "xlsx"):
        seconds, _ = timed(partial(atlas.export, folder / f"wide.{kind}"))
        yield [f"20,000 × 200 cells as {kind.upper()}", f"{seconds:.1f} s"]


def _in_the_window(atlases, folder):
    QApplication.instance() or QApplication([])
    window = Window(QSettings(f"{folder}/settings.ini", QSettings.Format.IniFormat))
    share_the_interpreter()
    window.resize(1440, 900)
    window.show()
    for number, (name, atlas) in enumerate(atlases.items()):
        atlas.save(path := folder / f"{number}.somv")
        _watched(window, partial(window.state.open, [path]))
        yield [f"The Compare panel, {name}", _compared_in(window)]
    yield ["A keystroke in a note", _keystroke(window)]
    window.close()


def _compared_in(window):
    panel, shown = window.comparison, []
    _watched(window, partial(window.state.wanted.emit, "comparison"))

    def present(evaluation, present=panel.present):
        present(evaluation)
        shown.append(time.perf_counter())

    with patch.object(panel, "present", present):
        start = time.perf_counter()
        _, stall = _watched(window, panel.compare.click)
    times = _first_and_all(shown[0] - start, shown[-1] - start)
    return f"{times}; longest stall {1000 * stall:.0f} ms"


def _keystroke(window):
    state = window.state
    window.layouts.choose("Explore")
    for job in (
        partial(state.update, colour_by="Label"),
        partial(state.selection.update, words="oil"),
        partial(state.search.ask, "oil prices"),
        partial(window.query.hits.setCurrentRow, 0),
    ):
        _watched(window, job)
    before = state.view
    _, stall = _watched(window, partial(QTest.keyClick, window.reader.note, "a"))
    assert state.view.work.notes and before.colouring and before.listing and before.reply
    parts = "colouring", "listing", "reply"
    redone = [part for part in parts if getattr(state.view, part) is not getattr(before, part)]
    return f"redoes {', '.join(redone) or 'nothing'}; longest stall {1000 * stall:.0f} ms"
