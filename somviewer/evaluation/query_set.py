"""Queries with known answers, and how well a ranking finds those."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from somviewer.evaluation import measures
from somviewer.model.index import Query
from somviewer.util.arrays import Flags, Floats

Ranking = Callable[[Query], Floats]


@dataclass(frozen=True)
class Case:
    text: str
    labels: tuple[str, ...]
    relevant: Callable[[], Flags]
    itself: Sequence[int] = ()  # the query's own places on the map, which never count as hits


@dataclass(frozen=True)
class Scores:
    """One row for each query that has a relevant document."""

    name: str
    labels: list[tuple[str, ...]]
    precisions: Floats  # at k
    average_precisions: Floats
    curves: Floats

    @property
    def precision(self) -> float:
        return float(self.precisions.mean())

    @property
    def average_precision(self) -> float:
        return float(self.average_precisions.mean())

    def about(self, topic: str | None) -> "Scores":
        """Of the queries on one topic; with None, of all."""
        rows = [row for row, labels in enumerate(self.labels) if topic is None or topic in labels]
        parts = self.precisions[rows], self.average_precisions[rows], self.curves[rows]
        return Scores(self.name, [self.labels[row] for row in rows], *parts)

    @property
    def curve(self) -> Floats:
        return np.asarray(self.curves.mean(0), float)


@dataclass(frozen=True)
class QuerySet:
    cases: Sequence[Case]
    judged: Flags  # the documents that are ranked
    k: int = 10
    depth: int = measures.DEPTH

    def ranks(self, case: Case, scores: Floats) -> Floats:
        """Of its relevant documents, from 1."""
        judged = self.judged.copy()
        judged[list(case.itself)] = False
        rows = np.flatnonzero(judged)
        return measures.ranks_of_relevant(scores.take(rows), case.relevant().take(rows))

    def run(
        self, name: str, ranking: Ranking, queries: Sequence[Query], tick: Callable[[], None]
    ) -> Scores:
        labels, precisions, averages, curves = [], [], [], []
        for case, query in zip(self.cases, queries, strict=True):
            tick()
            if len(ranks := self.ranks(case, ranking(query))):
                labels.append(case.labels)
                precisions.append(measures.precision_at(ranks, self.k))
                averages.append(measures.average_precision(ranks, self.depth))
                curves.append(measures.precision_by_recall(ranks))
        return Scores(name, labels, np.array(precisions), np.array(averages), np.array(curves))
