"""Long texts that are nearly the same. Min-hashing (Broder, 1997) finds the pairs to read."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from somviewer.progress import Progress
from somviewer.store.documents import Documents
from somviewer.text.whitespace import MIX
from somviewer.util.arrays import Floats, Ints, Sparse, row_sums
from somviewer.util.parallel import chunks, in_order
from somviewer.util.strings import plain_words

FEWEST_CHARACTERS, FEWEST_TERMS = 100, 8  # two people may well give the same shorter answer
_PLAINLY_LONG = 250  # characters; below this, the other columns must be the same too

_ALIKE = 0.8  # Jaccard's index, both of the terms and of the runs of three words
_BANDS, _BAND = 8, 4  # a pair at that index shares a band 98 times in 100


def pairs(
    documents: Documents, terms: Sparse, own_shares: Floats, progress: Progress
) -> Iterator[tuple[int, int]]:
    """Each document's `terms` outside boilerplate, and how much of it they are."""
    long = (documents.lengths >= FEWEST_CHARACTERS) & (np.diff(terms.indptr) >= FEWEST_TERMS)
    likely = _likely(terms, np.flatnonzero(long), progress)

    @lru_cache(16)
    def runs(content: str) -> set[tuple[str, ...]]:
        words = plain_words(content)
        return set(zip(words, words[1:], words[2:], strict=False))

    for part in chunks(len(likely), 10_000):
        progress.check()
        some = likely[part][overlap(terms, *likely[part].T) >= _ALIKE]
        for pair, a, b in zip(some.tolist(), *map(documents.take, some.T), strict=True):
            progress.check()
            if len(a.text) < _PLAINLY_LONG and (a.fields, a.date) != (b.fields, b.date):
                continue
            one, other, allowed = a.content, b.content, (1 - _ALIKE) * own_shares[pair].min()
            if one == other or len(runs(one) ^ runs(other)) <= allowed * len(
                runs(one) | runs(other)
            ):
                yield pair[0], pair[1]


def overlap(terms: Sparse, ones: Ints, others: Ints) -> Floats:
    """Jaccard's index for each pair of documents."""
    first, second = terms[ones].sign(), terms[others].sign()
    shared = row_sums(first * second)
    return np.asarray(shared / (row_sums(first) + row_sums(second) - shared).clip(1))


def _likely(terms: Sparse, documents: Ints, progress: Progress) -> Ints:
    """Each is paired with the next two that share a band, so that the pairs stay few."""
    width, rng = _BANDS * _BAND, np.random.default_rng(0)
    slots, values = (rng.integers(0, most, terms.shape[1], np.int32) for most in (width, 2**31 - 1))

    def bands_of(part: slice) -> Ints:
        progress.check()
        own = terms[documents[part]]
        least = np.full(own.shape[0] * width, 2**31 - 1, np.int32)
        firsts = np.repeat(np.arange(0, len(least), width), np.diff(own.indptr))
        np.minimum.at(least, firsts + slots[own.indices], values[own.indices])
        mixed = least.reshape(-1, _BANDS, _BAND).astype(np.uint64)
        bands: Ints = (mixed * np.cumprod(np.full(_BAND, MIX))).sum(2) >> 32
        return bands

    bands = np.vstack(list(in_order(bands_of, chunks(len(documents), 10_000) or [slice(0)])))
    # Within a crowd that shares one band, those that share the next ones meet.
    keys = bands << 32 | np.roll(bands, 1, 1) >> 16 << 16 | np.roll(bands, 2, 1) >> 16
    found = []
    equal = (terms @ rng.random(terms.shape[1]))[documents].view(np.uint64) * MIX
    for key in (*keys.T, equal):
        progress.check()
        order = np.argsort(key)
        band = key[order] >> 32
        for gap in (1, 2):
            same = np.flatnonzero(band[gap:] == band[:-gap])
            one, other = order[same], order[same + gap]
            found.append(np.minimum(one, other) << 32 | np.maximum(one, other))
    both = np.unique(np.concatenate(found))
    return np.asarray(documents[np.column_stack([both >> 32, both & 2**32 - 1])])
