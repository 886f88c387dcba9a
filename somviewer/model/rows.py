"""A collection as numbers: a row for each passage. The large arrays may lie on disk."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array, hstack

from somviewer.model.neighbours import Neighbours
from somviewer.model.passages import Passages
from somviewer.store.rows import SparseRows
from somviewer.store.scratch import shelved
from somviewer.text.counts import AllCounts
from somviewer.util.arrays import (
    FIXED_POINT,
    Flags,
    Floats,
    Ints,
    Lookup,
    Sparse,
    even_parts,
    offsets,
    round_to_fixed_point,
    row_sums,
    with_values,
)
from somviewer.util.parallel import by_block, in_order

_SATURATION, _LENGTH_WEIGHT = 1.5, 0.75  # BM25's k1 and b
_AT_ONCE = 6_000_000  # pairs of a row and a term
_LIST_DAMPING = 20  # an index has every word, so there a word counts for little


@dataclass(frozen=True, eq=False)
class Postings:
    """The inverted index."""

    weights: "Sparse | SparseRows"  # terms by rows: BM25's weight of the term's uses, from 0 to 1

    @cached_property
    def frequencies(self) -> Ints:
        """How many rows use each term."""
        return np.diff(self.weights.indptr)

    @classmethod
    def of(cls, counts: AllCounts, are_lists: Flags) -> "Postings":
        """Stretches of rows are turned on their side, and then merged a few terms at a time."""
        every, (_, terms) = counts.every, counts.shape
        lengths, used = by_block(row_sums, every), int(counts.has_words.sum())
        damping = _SATURATION * (1 - _LENGTH_WEIGHT * (1 - lengths * used / lengths.sum()))
        damping[are_lists] *= _LIST_DAMPING

        parts = even_parts(every.indptr, _AT_ONCE)
        widest = max(part.stop - part.start for part in parts)

        def turned(part: slice) -> Sparse:
            uses = every[part]
            weights = uses.data / (uses.data + damping[part].repeat(np.diff(uses.indptr)))
            own = with_values(uses, round_to_fixed_point(weights)).T.tocsr()
            return csr_array((own.data, own.indices, own.indptr), (terms, widest))

        stretches = shelved(in_order(turned, parts), 1 / FIXED_POINT, np.int16)
        if len(parts) == 1:
            return cls(stretches)
        firsts = range(0, stretches.shape[0], terms)
        sizes = sum(np.diff(stretches.indptr[first : first + terms + 1]) for first in firsts)

        def merged(some: slice) -> Sparse:
            blocks = (stretches[first + some.start : first + some.stop] for first in firsts)
            own = [
                csr_array((b.data, b.indices, b.indptr), (b.shape[0], part.stop - part.start))
                for b, part in zip(blocks, parts, strict=True)
            ]
            return hstack(own, format="csr")

        groups = even_parts(offsets(np.asarray(sizes)), _AT_ONCE)
        return cls(shelved(in_order(merged, groups), 1 / FIXED_POINT, np.int16))


@dataclass(frozen=True, eq=False)
class Rows:
    """Those without a usable word, and those held out as queries, are empty."""

    passages: Passages
    languages: Ints  # each one's place among the encoder's
    counts: AllCounts
    embeddings: Lookup[Floats]  # of length 1
    neighbours: Neighbours
    stored_postings: Postings | None = field(default=None, repr=False)

    def __len__(self) -> int:
        return len(self.passages)

    @cached_property
    def distinct_terms(self) -> Ints:
        """How many each has."""
        return np.diff(self.counts.every.indptr)

    @cached_property
    def wordless(self) -> Ints:
        return np.flatnonzero(self.distinct_terms == 0)

    @cached_property
    def most_terms(self) -> int:
        return int(self.distinct_terms.max())

    @cached_property
    def placeable(self) -> Ints:
        """Those that belong on the map."""
        return np.flatnonzero((self.distinct_terms > 0) & ~self.passages.are_lists).astype(np.int32)

    @cached_property
    def postings(self) -> Postings:
        return self.stored_postings or Postings.of(self.counts, self.passages.are_lists)
