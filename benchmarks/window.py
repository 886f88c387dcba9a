"""The real window: start-up, stalls, cancelling and frame rates. Needs a display, or Xvfb."""

import os
import subprocess
import sys
import time
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import numpy as np
from PySide6.QtCore import QEventLoop, QPoint, QPointF, QSettings, Qt, QTimer
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from benchmarks.common import read, table, timed
from somviewer import Atlas
from somviewer.algorithms import ALGORITHMS
from somviewer.gui.launch import share_the_interpreter
from somviewer.gui.state.parts import Contrast
from somviewer.gui.window import Window

_QUERIES = "general election", "football cup", "old town", "interest rates", "boundary layer"
_AFTERMATH = 0.15  # seconds after a job, in which its results are drawn

# The real command, with a probe that prints when the window and then the sample's map are drawn.
_PROBED = """
import os, time, somviewer.cli, somviewer.gui.launch as launch
share = launch.share_the_interpreter
def probe():
    from somviewer.gui.widgets import basic as widgets, hexmap
    def on_line(self, event, paint=widgets.Line.paintEvent, seen=[]):
        paint(self, event)
        seen or (seen.append(1), print(time.time()))
    def on_map(self, event, paint=hexmap.HexMap.paintEvent):
        paint(self, event)
        if self.picture and self.picture.borders is not None:
            print(time.time(), flush=True), os._exit(0)
    widgets.Line.paintEvent, hexmap.HexMap.paintEvent = on_line, on_map
    share()
launch.share_the_interpreter = probe
somviewer.cli.main([])
"""


def main(data: Path) -> None:
    with _window() as (window, folder):
        shown, mapped = np.median([_start_up() for _ in range(5)], 0)
        rows = [
            ["On screen after the command", f"{shown:.2f} s"],
            ["The sample's map finished", f"{mapped:.2f} s"],
        ]
        rows += _jobs(window, data / "reuters21578", folder)
        for size in ((100, 100), (316, 316)):
            Atlas.sample(size=size, epochs=8).save(path := Path(folder, "large.somv"))
            _watched(window, partial(window.state.open, [path]))
            rows.append([f"Zoom and pan, {size[0]}×{size[1]}", _frames(window.documents.map)])
        rows += _reading(window, data, folder)
    print(table(["The window", "Measured"], rows))


def with_map(path: Path) -> dict[str, str]:
    """What a user does with a saved map: the time of each, and the longest stall."""
    with _window() as (window, _):
        state, selection = window.state, window.state.selection

        def every_cell():
            return frozenset(range(state.view.model.row_map.lattice.cells))

        jobs = {
            "the work that follows in the background": lambda: None,
            "a first query": partial(state.search.ask, "oil prices"),
            "opening a hit": partial(window.query.hits.setCurrentRow, 0),
            "clicking a cell": lambda: selection.select(
                "documents", frozenset({int(state.view.model.row_map.cells[0])})
            ),
            "selecting every cell": lambda: selection.select("documents", every_cell()),
            "finding a word": partial(selection.update, words="museum"),
            "colouring by region": partial(state.update, colour_by="regions"),
        }
        seconds, stall = _watched(window, partial(state.open, [path]), job_only=True)
        found = {"Window: opening": f"{seconds:.2f} s; stall {1000 * stall:.0f} ms"}
        for name, job in jobs.items():
            seconds, stall = _watched(window, job)
            found[f"Window: {name}"] = f"{seconds:.2f} s; stall {1000 * stall:.0f} ms"
        selection.update(words="")
        _watched(window, partial(selection.select, "documents", frozenset()))
        times = [_watched(window, partial(state.search.ask, query))[0] for query in _QUERIES]
        found["Window: further queries"] = f"{np.median(times):.2f} s ({max(times):.2f})"
        return found | {"Window: zoom and pan": _frames(window.documents.map)}


@contextmanager
def _window():
    """With a home of its own."""
    with (
        TemporaryDirectory() as home,
        patch.dict(os.environ, SOMVIEWER_HOME=home, XDG_CONFIG_HOME=home),
    ):
        QApplication.instance() or QApplication([])
        window = Window(QSettings(f"{home}/settings.ini", QSettings.Format.IniFormat))
        share_the_interpreter()
        window.resize(1440, 900)
        window.show()
        _wait(300)
        yield window, Path(home)
        window.close()


def _start_up():
    start = time.time()
    output = subprocess.run([sys.executable, "-c", _PROBED], capture_output=True, check=True).stdout
    return [float(line) - start for line in output.split()]


def _jobs(window, source, folder):
    session, selection, cancels = window.session, window.state.selection, []

    def train(algorithm):
        window.state.update(settings=window.state.view.settings.with_algorithm(algorithm))
        window.state.mapper.train()

    jobs = {"Opening Reuters and training": partial(window.state.open, [source])}
    jobs |= {f"Training again: {name}": partial(train, name) for name in list(ALGORITHMS)[::-1]}
    jobs |= {
        "Selecting every cell": lambda: selection.select(
            "documents", frozenset(range(window.state.view.model.row_map.lattice.cells))
        ),
        "Typing a query": lambda: [
            (QTest.keyClick(window.query.box, key), _wait(40)) for key in "oil prices"
        ],
        "A difference map": lambda: window.state.update(
            colour_by=Contrast("Date", ("1987-03",), ("1987-06",))
        ),
        "Saving": partial(session.save_as, folder / "m.somv"),
        "Tagging every document, until it is on disk": lambda: session.edit(
            "tagging",
            window.state.view.work.tagged(window.state.view.model.documents.keys.tolist(), "all"),
        ),
        "Opening the map": partial(window.state.open, [folder / "m.somv"]),
    }
    for name, job in jobs.items():
        seconds, stall = _watched(window, job)
        yield [name, f"{seconds:.1f} s; longest stall {1000 * stall:.0f} ms"]
    for algorithm in ALGORITHMS:
        for delay in range(100, 2000, 300):
            train(algorithm)
            _wait(delay)
            session.cancel()
            cancels.append(
                timed(
                    partial(
                        _watched, window, partial(session.run, lambda _: None, lambda _: None), True
                    )
                )[0]
            )
    yield [
        "Cancel, until the worker is free",
        f"{1000 * np.median(cancels):.0f} ms; at worst {1000 * max(cancels):.0f} ms",
    ]


def _reading(window, data, folder):
    """One text of 50 MB, in the Read layout."""
    news = "\n\n".join(read(data / "reuters21578").documents.column("text"))
    (folder / "long.txt").write_text((news * 4)[:50_000_000], "utf-8")
    window.layouts.choose("Read")
    jobs = {
        "mapping it": partial(window.state.open, [folder / "long.txt"]),
        "a query": partial(window.state.search.ask, "oil prices"),
        "opening a hit": partial(window.query.hits.setCurrentRow, 0),
        "the next match": window.reader.to_next.trigger,
        "a jump along the strip": partial(window.reader.strip.picked.emit, 0.9),
        "a concordance": partial(window.state.selection.update, words="oil"),
    }
    for name, job in jobs.items():
        seconds, stall = _watched(window, job)
        yield [f"A text of 50 MB: {name}", f"{seconds:.2f} s; longest stall {1000 * stall:.0f} ms"]


def _watched(window, job, job_only=False):
    """The seconds until all is done, and the longest gap between ticks of a 1 ms timer."""
    ticks, loop = [time.perf_counter()], QEventLoop()

    busy = ticks[:]

    def tick():
        ticks.append(time.perf_counter())
        if not started or (window.session.jobs.progress if job_only else not window.session.idle):
            busy.append(ticks[-1])
        elif job_only or ticks[-1] - busy[-1] > _AFTERMATH:
            loop.quit()

    timer, started = QTimer(interval=1, timerType=Qt.TimerType.PreciseTimer), False
    timer.timeout.connect(tick)
    timer.start()
    job()
    started = True
    loop.exec()
    timer.stop()
    return busy[-1] - ticks[0], np.diff(ticks).max()


def _frames(view):
    centre, plain, times = view.rect().center(), Qt.KeyboardModifier.NoModifier, []

    def scroll(notches):
        at, angle, phase = QPointF(centre), QPoint(0, 120 * notches), Qt.ScrollPhase.NoScrollPhase
        QApplication.sendEvent(
            view, QWheelEvent(at, at, QPoint(), angle, Qt.MouseButton.NoButton, plain, phase, False)
        )
        view.repaint()

    def drag(step):
        QTest.mouseMove(view, centre + QPoint(12 * step, 5 * step))
        view.repaint()

    scroll(4)
    while not view.picture.finer_labels:
        _wait(50)
    view.fit()
    _wait(200)
    for _ in range(20):
        times.append(timed(partial(scroll, 1))[0])
        QTest.mousePress(view, Qt.MouseButton.LeftButton, plain, centre)
        times += [timed(partial(drag, step))[0] for step in (1, 2, 3, 2, 1)]
        QTest.mouseRelease(view, Qt.MouseButton.LeftButton, plain, centre)
    return (
        f"{1 / np.mean(times):.0f} frames a second; "
        f"{1 / np.quantile(times, 0.95):.0f} in the slowest twentieth"
    )


def _wait(milliseconds):
    loop = QEventLoop()
    QTimer.singleShot(milliseconds, loop.quit)
    loop.exec()
