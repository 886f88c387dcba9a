"""The words that tell one set of documents from the rest."""

import numpy as np

from somviewer.text.vocabulary import Counts
from somviewer.util.arrays import Floats, Ints, every_nth, largest, unit_sparse_rows, with_values

_ENOUGH = 3000  # documents of a group, to tell its words


class Salience:
    """Finds the words that are prominent in a group of documents and less so elsewhere."""

    def __init__(self, counts: Counts, terms: Ints, words: list[str]) -> None:
        self._counts, self._terms = counts, terms
        self._words = [words[term] for term in terms.tolist()]
        self._legibility = np.fromiter(map(_legibility, self._words), np.float32)
        self._overall = self._prominence(np.flatnonzero(np.diff(counts.every.indptr)), 10 * _ENOUGH)

    def scores(self, documents: Ints, others: Ints | None = None) -> Floats:
        """Against the whole collection, or against some other documents."""
        mean = self._prominence(documents, _ENOUGH)
        usual = self._overall if others is None else (self._prominence(others, _ENOUGH) + mean) / 2
        lift = np.log(
            (mean + 1e-9)
            / (np.maximum(usual, mean * len(documents) / self._counts.every.shape[0]) + 1e-9)
        )
        scores: Floats = mean * (lift + 0.05) * self._legibility  # 0.05: for the whole collection
        return scores.astype(np.float32)

    def _prominence(self, documents: Ints, most: int) -> Floats:
        counts = self._counts[documents[every_nth(len(documents), most)]].own
        logs = with_values(counts, 1 + np.log(counts.data))
        totals = unit_sparse_rows(logs).sum(0)[self._terms]
        return np.asarray(totals / max(1, counts.shape[0]), np.float32)

    def best(self, scores: Floats, count: int) -> list[str]:
        return [self._words[term] for term in largest(scores, count) if scores[term] > 0]


def _legibility(word: str) -> float:
    """Abbreviations and codes make poor names."""
    if not word.isascii():
        return 1
    length = 1 if len(word) > 3 else 0.7 if len(word) == 3 else 0.15
    return length * (1 if word.isalpha() else 0.3) * (1 if set(word) & set("aeiouy") else 0.4)
