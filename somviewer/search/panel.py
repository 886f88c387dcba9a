"""The rows that a query's scores are worked out on. In a large collection they stand for the rest.

A far row's score is a linear function of its BM25 score, its trust and its bucket. So made-up rows
are scored along with the real ones, and their scores give that function.
"""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from somviewer.model.index import Index
from somviewer.util.arrays import Floats, Ints, Sparse, ascending, excluding, largest, spread
from somviewer.util.parallel import chunks, in_order

_CLOSE_LOOK = 15_000  # rows near the query get exact cosines, and the rest take their bucket's
_CLOSE_BY_WORDS = 2000
_SAMPLE = 20_000  # far rows, for the means and spreads


@dataclass(frozen=True)
class Panel:
    """Close rows and far ones; then a made-up row for each bucket, a blank one and a worded one."""

    index: Index
    rows: Ints
    embeddings: Floats  # of the close ones
    spreading: Sparse  # from all scores to the mean over each close row's neighbours
    shares: Floats | None = None  # of the collection that each stands for; None if all are here

    @classmethod
    def for_query(cls, index: Index, embedding: Floats, words: Floats) -> "Panel":
        neighbours, total = index.rows.neighbours, len(words)
        if total <= 4 * _CLOSE_LOOK:
            return cls(index, np.arange(total), index.rows.embeddings[:], index.spreading_all)
        around = neighbours.around(embedding, _CLOSE_LOOK)
        close = ascending(largest(words, _CLOSE_BY_WORDS), around)
        links = index.spreading(close)
        sample = spread(total, _SAMPLE)
        far = excluding(np.append(links.indices, sample), close)
        rows = np.append(close, far)
        places = np.empty(total, np.int32)
        places[rows] = np.arange(len(rows))
        shares = np.zeros(len(rows) + len(neighbours.centres) + 2, np.float32)
        shares[places[sample]] = 1
        shares[len(close) :] *= (1 - len(close) / total) / max(1, shares[len(close) :].sum())
        shares[: len(close)] = 1 / total
        parts = links.data, places[links.indices], links.indptr
        spreading = csr_array(parts, (len(close), len(shares)))
        return cls(index, rows, index.rows.embeddings[close], spreading, shares)

    def words(self, scores: Floats) -> Floats:
        return self._with_made_up(scores[self.rows], 0, 0, 1)

    def of(self, values: Floats, places: Ints) -> Floats:
        """Each row's among the values. The rows for the buckets have 1."""
        return self._with_made_up(values[places[self.rows]], 1, 0, 0)

    def cosines(self, vector: Floats) -> Floats:
        exact = self.embeddings @ vector
        if self.shares is None:
            return exact
        neighbours = self.index.rows.neighbours
        coarse = neighbours.centres @ vector
        far = coarse[neighbours.buckets[self.rows[len(exact) :]]]
        return np.concatenate([exact, far, coarse, np.zeros(2, np.float32)])

    def moments(self, values: Floats) -> tuple[np.float32, np.float32]:
        """Their mean and spread over the collection. Equal values have an endless spread."""
        mean = np.average(values, weights=self.shares)
        deviation = np.sqrt(np.average((values - mean) ** 2, weights=self.shares))
        return np.float32(mean), np.float32(deviation if deviation > 1e-7 else np.inf)

    def standardised(self, values: Floats) -> Floats:
        mean, deviation = self.moments(values)
        return (values - mean) / deviation

    def best(self, scores: Floats, count: int) -> tuple[Ints, Floats]:
        """Their places here, and their embeddings."""
        places = largest(scores[: len(self.embeddings)], count)
        return places, self.embeddings[places]

    def for_all(self, scores: Floats, words: Floats, trust_by_terms: Floats) -> Floats:
        """Every row's score."""
        if self.shares is None:
            return scores
        rows, (blank, worded) = self.index.rows, scores[-2:]
        by_bucket, result = scores[len(self.rows) : -2] - blank, np.empty_like(words)

        def fill(part: slice) -> None:
            topics = by_bucket.take(rows.neighbours.buckets[part])
            topics *= trust_by_terms.take(rows.distinct_terms[part])
            result[part] = words[part] * (worded - blank) + topics + blank

        list(in_order(fill, chunks(len(words), 1 << 17)))
        result[self.rows] = scores[: len(self.rows)]
        return result

    def _with_made_up(self, values: Floats, *made_up: float) -> Floats:
        if self.shares is None:
            return values
        counts = len(self.index.rows.neighbours.centres), 1, 1
        return np.append(values, np.repeat(np.array(made_up, np.float32), counts))
