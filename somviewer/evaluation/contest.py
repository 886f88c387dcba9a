"""Several algorithms trained on one prepared collection."""

from collections.abc import Generator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait

import numpy as np

from somviewer.algorithms import ALGORITHMS
from somviewer.model.build import train_maps
from somviewer.model.model import Model
from somviewer.model.prepare import Prepared
from somviewer.progress import Progress, Status
from somviewer.som import SOM
from somviewer.util.parallel import thread_count

_POLL_SECONDS = 0.03


def train_each(
    prepared: Prepared, algorithms: Sequence[str], progress: Progress
) -> Generator[Model, None, None]:
    """The first alone, for an early result. Then two at a time, as most rules use one core.

    A slow one starts ahead of its turn, so that it does not finish long after the others.
    """
    parts = [Progress() for _ in algorithms]
    with ThreadPoolExecutor(min(2, thread_count()), "somviewer-contest") as pool:
        try:
            for turn in range(1), range(1, len(algorithms)):
                futures = {
                    n: pool.submit(_trained, prepared, algorithms[n], parts[n])
                    for n in sorted(turn, key=lambda n: not ALGORITHMS[algorithms[n]].is_slow)
                }
                for n in turn:
                    yield _awaited(futures[n], ALGORITHMS[algorithms[n]].title, parts[n], progress)
        finally:
            for part in parts:
                part.cancel()


def _trained(prepared: Prepared, algorithm: str, progress: Progress) -> Model:
    """The kernels run once before, so that compiling them does not count as training time."""
    progress.begin("Preparing")
    own = prepared.with_algorithm(algorithm)
    SOM(2, 2, algorithm, epochs=2, as_printed=own.stats.settings.as_printed).fit(np.eye(3))
    return train_maps(own, progress)


def _awaited(future: Future[Model], title: str, part: Progress, progress: Progress) -> Model:
    while True:
        stage, done, total = part.status
        progress.follow(Status(f"{title}: {(stage or 'Preparing').lower()}", done, total))
        if wait([future], _POLL_SECONDS).done:
            return future.result()
