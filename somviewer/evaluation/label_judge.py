"""A collection's labels as the judge: a hit is relevant when it shares a label with the query."""

from collections.abc import Iterable, Sequence
from functools import cached_property, partial

import numpy as np

from somviewer.documents import Document
from somviewer.evaluation.measures import precision_by_recall
from somviewer.evaluation.query_set import Case, QuerySet
from somviewer.evaluation.trial import Trial
from somviewer.explore.field import categories
from somviewer.model.index import Index
from somviewer.util.arrays import Flags, Floats, Ints

_MOST_QUERIES = 200
_MOST_SCORES = 10_000_000  # queries × documents; fewer queries keep a large map's curve live


class LabelJudge:
    """Mapped documents without a label cannot be judged, so they are left out of the curves."""

    def __init__(self, index: Index) -> None:
        self.index = index
        self._documents = index.collection.documents
        self._labels = categories("Label", self._documents.column("labels"))
        mapped = {label: own[index.has_words[own]] for label, own in self._labels.groups.items()}
        by_size = sorted(mapped, key=lambda label: (-len(mapped[label]), label))
        self.members: dict[str, Ints] = {
            label: mapped[label] for label in by_size if len(mapped[label])
        }
        self.judged = self.bearing(self.members)

    def bearing(self, labels: Iterable[str]) -> Flags:
        """Which mapped documents have one of these labels."""
        flags = np.zeros(len(self._documents), bool)
        for label in labels:
            flags[self.members.get(label, [])] = True
        return flags

    def case(self, query: Document, itself: Sequence[int]) -> Case:
        return Case(query.content, query.labels, partial(self.bearing, query.labels), itself)

    def cases(self, positions: Sequence[int]) -> list[Case]:
        """With the collection's own documents as the queries."""
        documents = self._documents.take(positions)
        return [self.case(query, [at]) for at, query in zip(positions, documents, strict=True)]

    def curve(self, scores: Floats, label: str, itself: Sequence[int] = ()) -> Floats | None:
        case = self.case(Document("", labels=(label,)), itself)
        ranks = QuerySet([case], self.judged).ranks(case, scores)
        return precision_by_recall(ranks) if len(ranks) else None

    @cached_property
    def test_documents(self) -> list[int]:
        tests = np.fromiter((split == "test" for split in self._documents.column("split")), bool)
        found: list[int] = np.flatnonzero(
            tests & self._labels.having(*self._labels.groups)
        ).tolist()
        return found

    @cached_property
    def trial(self) -> Trial:
        """A seeded sample of the labelled test documents or, without any, of the mapped ones."""
        pool = self.test_documents or np.flatnonzero(self.judged).tolist()
        count = min(len(pool), _MOST_QUERIES, max(20, _MOST_SCORES // len(self._documents)))
        chosen = sampled(pool, count, self.index.encoder.settings.seed)
        kind = "test" if self.test_documents else "sample"
        return Trial(self.index, QuerySet(self.cases(chosen), self.judged), kind)


def sampled(pool: Sequence[int], count: int, seed: int) -> list[int]:
    picks = np.random.default_rng(seed).permutation(len(pool))[:count]
    return [pool[pick] for pick in sorted(picks.tolist())]
