"""Long texts that are nearly the same. Min-hashing (Broder, 1997) finds the pairs to read."""

from collections.abc import Iterator

import numpy as np
from scipy.sparse import vstack

from somviewer.progress import Progress
from somviewer.store.documents import Documents
from somviewer.text.counts import Counts
from somviewer.text.tokens import tokenise
from somviewer.text.whitespace import MIX
from somviewer.util.arrays import (
    Floats,
    Ints,
    Lazy,
    Lookup,
    Sparse,
    even_parts,
    offsets,
    row_sums,
    tally,
)
from somviewer.util.parallel import chunks, in_order
from somviewer.util.strings import plain_words

_FEWEST_CHARACTERS, _FEWEST_TERMS = 100, 8  # two people may well give the same shorter answer
_PLAINLY_LONG = 250  # characters; below this, the other columns must be the same too

_ALIKE = 0.8  # Jaccard's index, both of the terms and of the runs of three words
_CHARACTERS_AT_ONCE = 8_000_000
_BITS = 256
_BANDS, _BAND = 8, 4  # a pair at that index shares a band 98 times in 100


def pairs(
    documents: Documents, counts: Lookup[Counts], progress: Progress
) -> Iterator[tuple[int, int]]:
    """`counts` are by document."""
    likely, own_shares = _likely(counts, documents.lengths, progress)
    terms = Lazy(counts.shape, lambda some: counts[some].own)
    sizes = offsets(documents.lengths[likely].sum(1))
    for part in even_parts(sizes, _CHARACTERS_AT_ONCE) if len(likely) else ():
        progress.check()
        some = likely[part][overlap(terms, *likely[part].T) >= _ALIKE]
        short = np.flatnonzero(documents.lengths[some[:, 0]] < _PLAINLY_LONG)
        sides = (documents.take(side).previews() for side in some[short].T)
        differ = [(a.fields, a.date) != (b.fields, b.date) for a, b in zip(*sides, strict=True)]
        if len(some := np.delete(some, short[np.array(differ, bool)], 0)):
            read, places = np.unique(some, return_inverse=True)
            shared = overlap(_runs_of_three(documents.take(read)), *places.T)
            allowed = (1 - _ALIKE) * own_shares[some].min(1)
            yield from map(tuple, some[1 - shared <= allowed + 1e-6].tolist())


def overlap(terms: Lookup[Sparse], ones: Ints, others: Ints) -> Floats:
    """Jaccard's index for each pair of documents."""
    first, second = terms[ones].sign(), terms[others].sign()
    shared = row_sums(first * second)
    return np.asarray(shared / (row_sums(first) + row_sums(second) - shared).clip(1))


def _runs_of_three(documents: Documents) -> Sparse:
    """Documents by the hashes of their runs of words."""
    tokens, blocks = tokenise(documents.contents(), plain_words, Progress()), []
    for block in tokens.blocks:
        texts = block.texts()
        words = np.append(tokens.hashes[block.word], np.zeros(2, np.uint64))
        runs = ((words[:-2] * MIX + words[1:-1]) * MIX + words[2:]) * MIX >> np.uint64(34)
        is_whole = np.append(texts[2:] == texts[:-2], [False] * min(2, len(texts)))
        alone = np.flatnonzero(np.diff(block.text_starts) < 3)  # these are equal by their terms
        rows = np.append(texts[is_whole], alone)
        columns = np.append(runs[is_whole].astype(int), np.zeros_like(alone))
        blocks.append(tally(rows, columns, (block.size, 1 << 30)))
    return vstack(blocks, format="csr")


def _likely(counts: Lookup[Counts], lengths: Ints, progress: Progress) -> tuple[Ints, Floats]:
    """Pairs, and how much of each document lies outside boilerplate.

    Each is paired with the next two that share a band, so that the pairs stay few.
    """
    width, rng = _BANDS * _BAND, np.random.default_rng(0)
    slots, values = (
        rng.integers(0, most, counts.shape[1], np.int32) for most in (width, 2**31 - 1)
    )
    weights = rng.random(counts.shape[1])
    bands, sums = np.empty((_BANDS, len(lengths)), np.uint32), np.empty(len(lengths))
    bits, sizes = np.empty((len(lengths), _BITS // 64), np.uint64), np.empty(len(lengths), np.int32)
    own_shares = np.empty(len(lengths), np.float32)

    def look_at(part: slice) -> None:
        progress.check()
        own = (block := counts[part]).own
        own.sort_indices()
        least = np.full(own.shape[0] * width, 2**31 - 1, np.int32)
        firsts = np.repeat(np.arange(0, len(least), width), np.diff(own.indptr))
        np.minimum.at(least, firsts + slots[own.indices], values[own.indices])
        mixed = least.reshape(-1, _BANDS, _BAND).astype(np.uint64)
        bands[:, part] = ((mixed * np.cumprod(np.full(_BAND, MIX))).sum(2) >> 32).T
        sums[part], own_shares[part] = own @ weights, row_sums(own) / row_sums(block.every).clip(1)
        sizes[part], flags = np.diff(own.indptr), np.zeros(own.shape[0] * _BITS, bool)
        flags[firsts * (_BITS // width) + values[own.indices] % _BITS] = True
        bits[part] = np.packbits(flags).view(np.uint64).reshape(-1, _BITS // 64)

    list(in_order(look_at, even_parts(offsets(lengths + 100), _CHARACTERS_AT_ONCE)))
    documents = np.flatnonzero((lengths >= _FEWEST_CHARACTERS) & (sizes >= _FEWEST_TERMS))

    def key_of(band: int) -> Ints:
        """Within a crowd that shares one band, those that share the next ones meet."""
        if band == _BANDS:
            return np.asarray(sums[documents].view(np.uint64) * MIX)
        key: Ints = bands[band, documents].astype(np.uint64) << 32
        key |= bands[band - 1, documents] >> 16 << 16 | bands[band - 2, documents] >> 16
        return key

    def meeting(band: int) -> Ints:
        progress.check()
        order = np.argsort(key := key_of(band))
        key, found = key[order] >> 32, [documents[:0]]
        for gap in (1, 2):
            same = np.flatnonzero(key[gap:] == key[:-gap])
            for part in chunks(len(same), 100_000):
                one, other = documents[order[same[part]]], documents[order[same[part] + gap]]
                # Each bit that differs stands for a term that only one of them has.
                apart = np.bitwise_count(bits[one] ^ bits[other]).sum(1)
                close = apart <= (sizes[one] + sizes[other]) * (1 - _ALIKE) / (1 + _ALIKE) + 1e-3
                found.append((np.minimum(one, other) << 32 | np.maximum(one, other))[close])
        return np.concatenate(found)

    both = np.zeros(0, np.int64)
    for found in in_order(meeting, range(_BANDS + 1)):
        both = np.sort(np.append(both, found))
        both = both[np.diff(both, prepend=-1) != 0]
    return np.column_stack([both >> 32, both & 2**32 - 1]), own_shares
