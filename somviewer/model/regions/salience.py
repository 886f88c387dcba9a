"""The words that tell one set of rows from the rest."""

from collections.abc import Sequence

import numpy as np

from somviewer.text.counts import Counts
from somviewer.text.languages import light_words
from somviewer.util.arrays import (
    Floats,
    Ints,
    Lookup,
    every_nth,
    largest,
    unit_sparse_rows,
    with_values,
)

_ENOUGH = 3000  # rows of a group, to tell its words
_LIGHT = 0.1
_LEAST_LIFT = 0.05  # so that the whole collection, which stands out from nothing, has words too


class Salience:
    """Finds the words that are prominent in a group of rows and less so elsewhere."""

    def __init__(
        self,
        counts: Lookup[Counts],
        rows: Ints,
        terms: Ints,
        words: list[str],
        languages: Sequence[str],
    ) -> None:
        """`rows` are the whole collection's. Scores come in the order of `terms`."""
        self.counts, self.rows, self.terms = counts, rows, terms
        self._words = [words[term] for term in terms.tolist()]
        light = frozenset[str]().union(*map(light_words, languages))
        self._legibility = np.fromiter(
            (_LIGHT if word in light else legibility(word) for word in self._words), np.float32
        )
        self._overall = self._prominence(rows, 10 * _ENOUGH)

    def scores(self, rows: Ints, others: Ints | None = None) -> Floats:
        """Against the whole collection, or against some other rows."""
        mean = self._prominence(rows, _ENOUGH)
        usual = self._overall if others is None else (self._prominence(others, _ENOUGH) + mean) / 2
        least = mean * min(1, len(rows) / len(self.rows))
        lift = np.log((mean + 1e-9) / (np.maximum(usual, least) + 1e-9))
        scores: Floats = mean * (lift + _LEAST_LIFT) * self._legibility
        return scores.astype(np.float32)

    def _prominence(self, rows: Ints, most: int) -> Floats:
        counts = self.counts[rows[every_nth(len(rows), most)]].own
        logs = with_values(counts, 1 + np.log(counts.data))
        totals = unit_sparse_rows(logs).sum(0)[self.terms]
        return np.asarray(totals / max(1, counts.shape[0]), np.float32)

    def best(self, scores: Floats, count: int) -> list[str]:
        return [self._words[term] for term in largest(scores, count) if scores[term] > 0]


def legibility(word: str) -> float:
    """Abbreviations and codes make poor names. The factors were set by reading names."""
    if not word.isascii():
        return 0.4 if len(word) == 1 or word.endswith(("っ", "ん")) else 1  # half a word
    factor = {1: 0.15, 2: 0.15, 3: 0.7}.get(len(word), 1)
    if not word.isalpha():
        factor *= 0.3
    if set(word).isdisjoint("aeiouy"):
        factor *= 0.4
    return factor
