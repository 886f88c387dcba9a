"""What the user wants, learnt from examples: ridge regression on words, title words and topics."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.sparse import hstack

from somviewer.model.index import Index
from somviewer.text.tf_idf import inverse_frequencies, tf_idf
from somviewer.util.arrays import Flags, Floats, Ints, Sparse, largest, sums_by

# Chosen on the `screening` benchmark.
_TITLE, _TOPICS = 0.3, 0.1  # beside 1 for the words
_RARITY = 0.4  # the power of a term's inverse frequency
_FEWEST_ROWS = 3  # that use a term
_RATIO = 20  # the wanted examples' weight in all, beside 1 for the others
_PENALTY = 2.0
_ROUNDS, _TOLERANCE = 30, 1e-3
_FOLDS = 5


@dataclass(frozen=True, eq=False)
class Examples:
    rows: Ints
    are_wanted: Flags
    weights: Floats  # the passages of one judged document share 1

    def only(self, kept: Flags) -> "Examples":
        return Examples(self.rows[kept], self.are_wanted[kept], self.weights[kept])


class Learner:
    def __init__(self, index: Index) -> None:
        rows, vocabulary = index.rows, index.encoder.vocabulary
        counts, count = rows.counts[:].own, len(rows.placeable)
        is_usual = np.bincount(counts.indices, minlength=counts.shape[1]) >= _FEWEST_ROWS
        idf = inverse_frequencies(counts, count) ** _RARITY * (is_usual | (count < 100))
        parts = [tf_idf(counts, idf)]
        if any(document.title for document in index.collection.sample):
            languages = rows.languages[rows.passages.first_rows[:-1]]
            titles = vocabulary.count(list(index.collection.documents.column("title")), languages)
            parts.append(_TITLE**0.5 * tf_idf(titles[:].every, idf)[rows.passages.documents])
        scale = np.float32((1 + _TITLE + _TOPICS) ** -0.5)
        self._terms = counts.shape[1]
        self._words: Sparse = hstack(parts, format="csr", dtype=np.float32) * scale
        points = rows.embeddings[:] if index.encoder.histogram else index.points[:]
        self._topics = np.column_stack(
            [points * (scale * _TOPICS**0.5), np.ones(len(rows), np.float32)]
        )
        self._mean = np.append(self._words.mean(0), self._topics.mean(0)).astype(np.float32)
        self._mean[-1] = 0

    def fit(self, examples: Examples) -> Floats:
        """The weights. Without an unwanted example, the average row serves as one."""
        wanted, own = examples.are_wanted, examples.weights
        words, topics = self._words[examples.rows], self._topics[examples.rows]
        if wanted.all():
            weights: Floats = np.append(own @ words, own @ topics) / own.sum() - self._mean
            return weights.astype(np.float32)
        own = np.where(wanted, own, own * max(1, own[wanted].sum()) / (_RATIO * own[~wanted].sum()))
        own = (own * examples.weights.sum() / own.sum()).astype(np.float32)
        columns = words.T.tocsr()

        def back(values: Floats) -> Floats:
            return np.append(columns @ values, values @ topics)

        def normal(weights: Floats) -> Floats:
            return back(own * _scores(words, topics, weights)) + np.float32(_PENALTY) * weights

        return _solved(normal, back(np.where(wanted, own, -own)))

    def scores(self, weights: Floats) -> Floats:
        return _scores(self._words, self._topics, weights)

    def reasons(self, weights: Floats, row: int, count: int) -> Ints:
        """The row's terms that speak most for it."""
        own = self._words[[row]]
        terms, places = np.unique(own.indices % self._terms, return_inverse=True)
        pulls = sums_by(places, own.data * weights[own.indices], len(terms))
        best = largest(pulls, count)
        return terms[best[pulls[best] > 0]]

    def chances(self, examples: Examples) -> Floats:
        """For each row, that it is wanted: Platt's scaling of scores from held-out examples."""
        from scipy.optimize import minimize
        from scipy.special import expit, log_expit

        order = np.argsort(examples.are_wanted, kind="stable")
        folds, held = np.argsort(order) % _FOLDS, np.zeros(len(order))
        scores = np.zeros(len(self._topics))
        for fold in range(_FOLDS):
            own = self.scores(self.fit(examples.only(folds != fold)))
            own = (own - own.mean()) / (own.std() + 1e-9)
            held[folds == fold] = own[examples.rows[folds == fold]]
            scores += own / _FOLDS
        yes, no = examples.are_wanted.sum(), (~examples.are_wanted).sum()
        targets = np.where(examples.are_wanted, (yes + 1) / (yes + 2), 1 / (no + 2))

        # Only likely rows have been read. The less likely half is presumed to be unwanted.
        unlikely = np.quantile(scores, np.linspace(0, 0.5, 20))
        held, targets = np.append(held, unlikely), np.append(targets, np.zeros(20))
        weights = np.append(examples.weights, np.full(20, examples.weights.sum() / 20))

        def loss(line: Floats) -> float:
            odds = line[0] * held + line[1]
            return float(-weights @ (targets * log_expit(odds) + (1 - targets) * log_expit(-odds)))

        slope, offset = minimize(loss, [1, 0], bounds=[(1e-3, None), (None, None)]).x
        return np.asarray(expit(slope * scores + offset))


def _scores(words: Sparse, topics: Floats, weights: Floats) -> Floats:
    scores: Floats = words @ weights[: words.shape[1]] + topics @ weights[words.shape[1] :]
    return scores


def _solved(times: Callable[[Floats], Floats], target: Floats) -> Floats:
    from scipy.sparse.linalg import LinearOperator, cg

    operator = LinearOperator((len(target), len(target)), times, dtype=np.float32)
    return np.asarray(cg(operator, target, rtol=_TOLERANCE, maxiter=_ROUNDS)[0], np.float32)
