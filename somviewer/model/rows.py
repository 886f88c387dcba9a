"""A collection as numbers: a row for each passage. The large arrays may lie on disk."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from somviewer.model.neighbours import Neighbours
from somviewer.model.passages import Passages
from somviewer.text.vocabulary import Counts
from somviewer.util.arrays import (
    Flags,
    Floats,
    Ints,
    Lookup,
    Sparse,
    round_to_fixed_point,
    row_sums,
)
from somviewer.util.parallel import chunks

_SATURATION, _LENGTH_WEIGHT = 1.5, 0.75  # BM25's k1 and b
_LIST_DAMPING = 20  # an index has every word, so there a word counts for little


@dataclass(frozen=True, eq=False)
class Postings:
    """The inverted index."""

    weights: Lookup[Sparse]  # terms by rows: BM25's weight of the term's uses, from 0 to 1
    frequencies: Ints  # how many rows use each term

    @classmethod
    def of(cls, counts: Counts, are_lists: Flags) -> "Postings":
        lengths, used = row_sums(counts.every), int(counts.has_words.sum())
        damping = _SATURATION * (1 - _LENGTH_WEIGHT * (1 - lengths * used / lengths.sum()))
        damping[are_lists] *= _LIST_DAMPING
        weights = counts.every.T.tocsr()
        for part in chunks(weights.nnz, 1 << 18):
            uses = weights.data[part]
            uses /= uses + damping[weights.indices[part]]
            round_to_fixed_point(uses)
        return cls(weights, np.diff(weights.indptr))


@dataclass(frozen=True, eq=False)
class Rows:
    """Those without a usable word, and those held out as queries, are empty."""

    passages: Passages
    languages: Ints  # each one's place among the encoder's
    counts: Lookup[Counts]
    distinct_terms: Ints  # how many each row has
    embeddings: Lookup[Floats]  # of length 1
    neighbours: Neighbours
    stored_postings: Postings | None = field(default=None, repr=False)

    def __len__(self) -> int:
        return len(self.passages)

    @cached_property
    def placeable(self) -> Ints:
        """Those that belong on the map."""
        return np.flatnonzero((self.distinct_terms > 0) & ~self.passages.are_lists)

    @cached_property
    def postings(self) -> Postings:
        return self.stored_postings or Postings.of(self.counts[:], self.passages.are_lists)
