"""Queries with known answers, put to the maps of one index as they train."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, partial

from somviewer.evaluation.query_set import Case, QuerySet
from somviewer.model.index import Index, Query
from somviewer.search import document_scores
from somviewer.som import TrainedMap
from somviewer.util.arrays import Floats


@dataclass(frozen=True, eq=False)
class Trial:
    index: Index
    query_set: QuerySet
    kind: str  # of its queries, in a word

    def case_for(self, text: str) -> Case | None:
        return next((own for own in self.query_set.cases if own.text.strip() == text.strip()), None)

    def average_curve(
        self, trained: TrainedMap, ranking: str, check: Callable[[], None], every: int = 1
    ) -> Floats | None:
        """None if no query has a relevant document."""
        some = replace(self.query_set, cases=self.query_set.cases[::every])
        rank = partial(document_scores, ranking, self.index, trained)
        scores = some.run(ranking, rank, self._queries[::every], check)
        return scores.curve if scores.labels else None

    @cached_property
    def _queries(self) -> list[Query]:
        return self.index.queries([case.text for case in self.query_set.cases])
