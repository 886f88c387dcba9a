"""How a collection uses its terms, and which of them may shape the maps."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from somviewer.errors import SomviewerError
from somviewer.settings import Settings
from somviewer.text.counts import AllCounts, parts_of
from somviewer.text.vocabulary import TokenStream
from somviewer.text.words import MARKED
from somviewer.util.arrays import Floats, Ints, Sparse

_SMALL_COLLECTION = 100  # documents; below this, even a word used once counts
_FEWEST_SAMPLED = 10_000  # documents
_ENOUGH_PAIRS = 2_000_000  # of a document and a term
_MOST_TERMS = 50_000  # the commonest; the SVD's time and the axes' size grow with them
_MOST_MAPPED_WORDS = 5000


@dataclass(frozen=True)
class TermStats:
    tokens: TokenStream
    counts: AllCounts
    rows: Ints  # those that the maps learn from
    settings: Settings

    @cached_property
    def documents(self) -> int:
        return len(self.rows)

    @cached_property
    def sample(self) -> Sparse:
        """Enough documents to learn the collection's topics from, without their boilerplate."""
        rows = self.rows
        enough = max(
            _FEWEST_SAMPLED,
            int(self.counts.has_words.sum()) * _ENOUGH_PAIRS // self.counts.every.nnz,
        )
        if len(rows) > enough and self.settings.sample_terms:
            rows = np.sort(np.random.default_rng(0).choice(rows, enough, False))
        return self.counts[rows].own

    @cached_property
    def typical_terms(self) -> float:
        """How many distinct ones a row has."""
        return float(np.median(np.diff(self.sample.indptr)))

    @cached_property
    def document_frequencies(self) -> Ints:
        return np.bincount(self.sample.indices, minlength=self.sample.shape[1])

    @cached_property
    def uses(self) -> Floats:
        """Of each term, in the whole collection."""
        sums = (self.counts[part].own.sum(0) for part in parts_of(self.counts))
        return np.asarray(sum(sums), np.float32)

    @cached_property
    def worded(self) -> Ints:
        """The terms but plain numbers, markers and stray function words, the commonest first."""
        terms, words = self.tokens.vocabulary.terms, self.tokens.vocabulary.words
        used = np.flatnonzero(self.document_frequencies)
        kept = [
            term
            for term in used.tolist()
            if any(map(str.isalpha, terms[term]))
            and not (words[term].endswith(MARKED) or words[term] in self.tokens.strays)
        ]
        return np.array(kept) if kept else used

    @cached_property
    def shaping(self) -> Ints:
        """The terms that document vectors are made from."""
        if fewest := self.settings.fewest_uses:
            frequent = np.flatnonzero(self.uses >= fewest)
            if not frequent.size:
                raise SomviewerError(
                    f"This preset keeps the stems that are used {fewest} "
                    "times or more, and this collection is too small to have any."
                )
            return frequent
        return self._in_at_least(2)[:_MOST_TERMS]

    @cached_property
    def mapped(self) -> Ints:
        """The terms on the word map."""
        if self.settings.fewest_uses:
            return self.shaping
        return np.intersect1d(self._in_at_least(3), self.shaping)[:_MOST_MAPPED_WORDS]

    def _in_at_least(self, documents: int) -> Ints:
        shared = self.worded[self.document_frequencies[self.worded] >= documents]
        return shared if self.documents >= _SMALL_COLLECTION and len(shared) > 1 else self.worded
