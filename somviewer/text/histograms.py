"""Documents as histograms over bins of terms: the cells of the word map, or single stems."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from somviewer.arrays import (
    Ints,
    Sparse,
    row_sums,
    scale_rows,
    tally,
    unit_sparse_rows,
)
from somviewer.errors import SomviewerError
from somviewer.text.usage import Usage

_COMMON_STEMS = 2000


@dataclass(frozen=True)
class Histogram:
    bins: Ints  # for each term; -1 where it is not counted
    size: int
    scale: str  # rows have "length" 1, have "sum" 1, or are plain "counts"

    @classmethod
    def of_categories(cls, usage: Usage, word_cells: Ints, cells: int) -> "Histogram":
        """The first paper's vector: how many of a document's words fall in each word cell."""
        bins = np.full(len(usage.uses), -1, np.int32)
        bins[usage.mapped] = word_cells
        return cls(bins, cells, "counts" if usage.settings.as_printed else "length")

    @classmethod
    def of_stems(cls, usage: Usage) -> "Histogram":
        """The second paper's vector: the commonest stems in descending order, then all others."""
        totals = usage.uses[usage.worded]
        common = usage.worded[np.argsort(-totals, kind="stable")]
        if usage.settings.preset == "zipf":
            common = common[usage.document_frequencies[common] == usage.documents]
            if not common.size:
                raise SomviewerError(
                    "The Zipf paper describes groups by the stems that all of them share, and "
                    "these share none. Use the Zipf algorithm without the preset."
                )
        common = common[:_COMMON_STEMS]
        bins = np.full(len(usage.uses), -1, np.int32)
        bins[usage.worded] = len(common)
        bins[common] = np.arange(len(common))
        return cls(bins, len(common) + 1, "sum" if usage.settings.as_printed else "length")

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
