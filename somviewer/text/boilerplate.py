"""Stretches that recur across many documents: footers, licences, signatures, templates.

A stretch is a run of eight words, wherever the lines break, or a shorter line of its own.
"""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from somviewer.text.tokens import TokenBlock, Tokens
from somviewer.text.whitespace import MIX
from somviewer.util.arrays import Flags, Ints, ascending, offsets, ranges
from somviewer.util.parallel import in_order

Hashes = NDArray[np.uint64]

_RUN = 8
_TEXT_BITS = np.uint64(20)  # a hash leaves room for the number of a text within its block
_SIEVE_SHIFT = np.uint64(64 - 18)
_ENOUGH_WORDS = 3_000_000  # more are sampled, as long as a repeated stretch still stands out


@dataclass(frozen=True)
class Boilerplate:
    hashes: Hashes  # sorted
    documents: Ints  # how many documents hold each stretch

    @classmethod
    def none(cls) -> "Boilerplate":
        return cls(np.zeros(0, np.uint64), np.zeros(0, np.int32))

    @classmethod
    def find(cls, tokens: Tokens, documents: Ints) -> "Boilerplate":
        """`documents` gives each text's, ascending from 0."""
        many = max(10, round(math.sqrt(documents[-1] + 1) / 2))
        firsts = offsets(np.array(tokens.blocks.sizes))[:-1]
        stride = min(1 + tokens.blocks.words // _ENOUGH_WORDS, many // 10)

        def once_per_document(numbered: tuple[int, TokenBlock]) -> Hashes:
            first, block = numbered
            texts = block.texts()
            runs, lines, line_hashes, _ = _stretches(block, tokens.hashes)
            lucky = np.random.default_rng(0).random(block.size) * stride < 1
            whole = np.flatnonzero(
                (texts[_RUN - 1 :] == texts[: 1 - _RUN]) & lucky[texts[: 1 - _RUN]]
            )
            hashes = np.concatenate([runs[whole], line_hashes[lucky[texts[lines]]]])
            places = np.concatenate([whole, lines[lucky[texts[lines]]]])
            owners = (documents[first : first + block.size] - documents[first])[texts[places]]
            keyed = np.sort(hashes >> _TEXT_BITS << _TEXT_BITS | owners.astype(np.uint64))
            distinct: Hashes = keyed[np.diff(keyed, prepend=~keyed[:1]) != 0]
            return distinct >> _TEXT_BITS

        hashes = np.concatenate(
            list(in_order(once_per_document, zip(firsts.tolist(), tokens.blocks, strict=True)))
        )
        hashes.sort()
        later = hashes[many // stride - 1 :]
        repeated = ascending(later[later == hashes[: len(later)]]).astype(np.uint64)
        counts = np.searchsorted(hashes, repeated, "right") - np.searchsorted(hashes, repeated)
        return cls(repeated, counts.astype(np.int32) * stride)

    def own_words(self, block: TokenBlock, word_hashes: Hashes, usable: Flags) -> Flags:
        """Which of the usable words lie outside repeated stretches and asides.

        A text that has no such word keeps its least repeated ones, so none is ever emptied.
        """
        texts = block.texts()
        repeats = np.zeros(len(texts), np.int32)
        if block.aside_starts.min() < len(texts):
            repeats[np.arange(len(texts)) >= block.aside_starts[texts]] = 2**30
        if len(self.hashes):
            runs, lines, line_hashes, lengths = _stretches(block, word_hashes)
            starts, counts = self._look_up(runs[: 1 - _RUN])
            whole = texts[starts] == texts[starts + _RUN - 1]
            found, line_counts = self._look_up(line_hashes)
            for step in range(_RUN):
                reaching = lengths[found] > step
                np.maximum.at(repeats, starts[whole] + step, counts[whole])
                np.maximum.at(repeats, lines[found[reaching]] + step, line_counts[reaching])
        own: Flags = usable & (repeats == 0)
        before = offsets(own)[block.text_starts]
        emptied = before[1:] == before[:-1]
        rest = ranges(block.text_starts[:-1][emptied], block.text_starts[1:][emptied])
        rest = rest[usable[rest]]
        least = np.full(block.size, 2**30, np.int32)
        np.minimum.at(least, texts[rest], repeats[rest])
        own[rest] = repeats[rest] <= 1.25 * least[texts[rest]]
        return own

    def _look_up(self, hashes: Hashes) -> tuple[Ints, Ints]:
        """Which of the hashes are of repeated stretches, and in how many documents those are."""
        likely = np.flatnonzero(self._sieve.take((hashes >> _SIEVE_SHIFT).view(np.int64)))
        places = np.searchsorted(self.hashes, hashes[likely] >> _TEXT_BITS) % len(self.hashes)
        found = self.hashes[places] == hashes[likely] >> _TEXT_BITS
        return likely[found], self.documents[places[found]]

    @cached_property
    def _sieve(self) -> Flags:
        sieve = np.zeros(1 << 64 - int(_SIEVE_SHIFT), bool)
        sieve[self.hashes << _TEXT_BITS >> _SIEVE_SHIFT] = True
        return sieve


def _stretches(block: TokenBlock, word_hashes: Hashes) -> tuple[Hashes, Ints, Hashes, Ints]:
    """The hash of the run from each word on; and each short line's start, hash and length."""
    words = word_hashes.take(block.word)
    words *= MIX
    lines = ascending(block.line_starts[block.line_starts < len(words)])
    lengths = np.diff(lines, append=len(words))
    # The short last line of a wrapped sentence is no stretch of its own.
    alone = (lengths < _RUN) & (
        block.flags(block.sentence_starts)[lines] | (np.roll(lengths, 1) < 5)
    )
    lines, lengths = lines[alone], lengths[alone]
    line_hashes = np.zeros(len(lines), np.uint64)
    for step in range(_RUN - 1):
        reaching = np.flatnonzero(lengths > step)
        line_hashes[reaching] = line_hashes[reaching] * MIX + words[lines[reaching] + step]

    for span in (1, 2, 4):  # pairs, then fours, then eights
        longer = words * np.uint64(pow(int(MIX), span, 2**64))
        longer[:-span] += words[span:]
        words = longer
    return words, lines, line_hashes, lengths
