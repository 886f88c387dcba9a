"""Runs over several seeds, and how their results are worded."""

from collections.abc import Callable, Sequence

import numpy as np

from somviewer import Progress
from somviewer.corpus.collection import Collection
from somviewer.evaluation.evaluate import Evaluation, ExternalQueries, Run, assess, train_each
from somviewer.model import build
from somviewer.settings import Settings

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
        for seed in SEEDS:
            prepared = build.prepare(collection, Settings.of(seed=seed, **options), Progress())
            models = train_each(prepared, algorithms, Progress())
            self.studies.append(assess(models, questions, 10, Progress(), depth, ["neurons"]))

    def first(self, algorithm: str) -> Run:
        return self.studies[0].runs[self.algorithms.index(algorithm)]

    def each(self, algorithm: str, measure: Callable[[Run], object]) -> np.ndarray:
        place = self.algorithms.index(algorithm)
        return np.array([measure(study.runs[place]) for study in self.studies], float)

    def curves(self, algorithm: str, topic: str | None = None) -> np.ndarray:
        return self.each(algorithm, lambda run: run.scores["neurons"].about(topic).curve)

    def average_precision(self, algorithm: str) -> np.ndarray:
        return self.each(algorithm, lambda run: run.scores["neurons"].average_precision)

    def baseline(self, name: str) -> np.ndarray:
        return np.array(
            [
                s.average_precision
                for study in self.studies
                for s in study.baselines
                if s.name == name
            ]
        )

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


def verdict(held: np.ndarray) -> str:
    """From whether the claim held with each seed."""
    count = int(np.sum(held))
    return (
        "Yes"
        if count == len(held)
        else "No"
        if count == 0
        else f"With {count} of {len(held)} seeds"
    )
