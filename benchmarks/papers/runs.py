"""Runs over several seeds, and how their results are worded."""

import time
from collections.abc import Callable, Sequence

import numpy as np

from somviewer import Progress
from somviewer.corpus.collection import Collection
from somviewer.evaluation.contest import train_each
from somviewer.evaluation.evaluate import Evaluation, ExternalQueries, Run, assess
from somviewer.evaluation.query_set import Scores
from somviewer.model.prepare import prepare
from somviewer.settings import Settings
from somviewer.text.term_stats import TermStats

SEEDS = range(5)


class Runs:
    """Some algorithms under one preset, once for each seed, ranked neuron by neuron."""

    def __init__(
        self,
        collection: Collection,
        algorithms: Sequence[str],
        questions: ExternalQueries | None = None,
        depth: int = 1000,
        **options: object,
    ) -> None:
        self.algorithms = list(algorithms)
        self.studies: list[Evaluation] = []
        self.stats: list[TermStats] = []
        for seed in SEEDS:
            prepared = prepare(collection, Settings.of(seed=seed, **options), Progress())
            self.stats.append(prepared.stats)
            models = [next(train_each(prepared, [each], Progress())) for each in algorithms]
            self.studies.append(assess(models, questions, 10, Progress(), ["neurons"], depth=depth))

    def first(self, algorithm: str) -> Run:
        return self.studies[0].runs[self.algorithms.index(algorithm)]

    def each(self, algorithm: str, measure: Callable[[Run], object]) -> np.ndarray:
        place = self.algorithms.index(algorithm)
        return np.array([measure(study.runs[place]) for study in self.studies], float)

    def curves(self, algorithm: str, topic: str | None = None) -> np.ndarray:
        return self.query_curves(algorithm, topic).mean(1)

    def average_precision(self, algorithm: str) -> np.ndarray:
        return self.query_averages(algorithm).mean(1)

    def scores(self, algorithm: str, topic: str | None = None) -> list[Scores]:
        place = self.algorithms.index(algorithm)
        return [study.runs[place].scores["neurons"].about(topic) for study in self.studies]

    def query_curves(self, algorithm: str, topic: str | None = None) -> np.ndarray:
        """Precision by seed, query and recall."""
        return np.array([scores.curves for scores in self.scores(algorithm, topic)], float)

    def query_averages(self, algorithm: str) -> np.ndarray:
        """Average precision by seed and query."""
        return np.array([scores.average_precisions for scores in self.scores(algorithm)])

    def baseline(self, name: str) -> np.ndarray:
        """Its average precision by seed and query."""
        every = (scores for study in self.studies for scores in study.baselines)
        return np.array([scores.average_precisions for scores in every if scores.name == name])

    def order(self, algorithm: str) -> str:
        """The document map's topographic error, empty cells and average precision."""
        errors = self.each(algorithm, lambda run: run.model.document_map.topographic_error)
        empty = self.each(algorithm, lambda run: (run.model.document_map.counts == 0).sum())
        precision = spread(self.average_precision(algorithm))
        return f"TE {spread(errors, '.2f')}, {spread(empty, '.0f')} empty cells, AP {precision}"


def spread(values: np.ndarray, form: str = ".3f") -> str:
    return f"{np.mean(values):{form}} ± {np.std(values, ddof=1):{form.lstrip('+')}}"


def gain(ours: np.ndarray, theirs: np.ndarray) -> str:
    return spread(ours / theirs - 1, "+.1%")


def processor_seconds(work: Callable[[], object], repeats: int) -> float:
    """The least of several tries. Other programs disturb it less than they do the clock."""
    times = []
    for _ in range(repeats):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)
