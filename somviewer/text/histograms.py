"""Documents as histograms over bins of terms: the cells of the word map, or single stems."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from somviewer.errors import SomviewerError
from somviewer.text.term_stats import TermStats
from somviewer.util.arrays import (
    Ints,
    Sparse,
    row_sums,
    scale_rows,
    tally,
    unit_sparse_rows,
)

_COMMON_STEMS = 2000


@dataclass(frozen=True)
class Histogram:
    bins: Ints  # for each term; -1 where it is not counted
    size: int
    scale: str  # rows have "length" 1, have "sum" 1, or are plain "counts"

    @classmethod
    def of_categories(cls, stats: TermStats, word_cells: Ints, cells: int) -> "Histogram":
        """The first paper's vector: how many of a document's words fall in each word cell."""
        bins = np.full(len(stats.uses), -1, np.int32)
        bins[stats.mapped] = word_cells
        return cls(bins, cells, "length" if stats.settings.unit_length else "counts")

    @classmethod
    def of_stems(cls, stats: TermStats) -> "Histogram":
        """The second paper's vector: the commonest stems in descending order, then all others."""
        totals = stats.uses[stats.worded]
        common = stats.worded[np.argsort(-totals, kind="stable")]
        if stats.settings.shared_stems_only:
            common = common[stats.document_frequencies[common] == stats.documents]
            if not common.size:
                raise SomviewerError(
                    "The Zipf paper describes groups by the stems that all of them share, and "
                    "these share none. Use the Zipf algorithm without the preset."
                )
        common = common[:_COMMON_STEMS]
        bins = np.full(len(stats.uses), -1, np.int32)
        bins[stats.worded] = len(common)
        bins[common] = np.arange(len(common))
        return cls(bins, len(common) + 1, "length" if stats.settings.unit_length else "sum")

    def widened(self, terms: int) -> "Histogram":
        return replace(
            self, bins=np.pad(self.bins, (0, terms - len(self.bins)), constant_values=-1)
        )

    def encode(self, counts: Sparse) -> Sparse:
        histograms = counts @ self._binning
        histograms.sort_indices()
        if self.scale == "counts":
            return histograms
        if self.scale == "sum":
            return scale_rows(histograms, row_sums(histograms))
        return unit_sparse_rows(histograms)

    @cached_property
    def _binning(self) -> Sparse:
        counted = np.flatnonzero(self.bins >= 0)
        return tally(counted, self.bins[counted], (len(self.bins), self.size))
