"""Passages that recur across many documents: footers, licences, signatures, templates.

A passage is a run of eight words, wherever the lines break, or a shorter line of its own.
"""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from somviewer.arrays import Flags, Ints
from somviewer.parallel import in_order
from somviewer.text.tokens import Shard, Tokens

Hashes = NDArray[np.uint64]

_RUN = 8
_MIX = np.uint64(0x9E3779B97F4A7C15)
_TEXT_BITS = np.uint64(20)  # a hash leaves room for the number of a text within its shard


@dataclass(frozen=True)
class Boilerplate:
    hashes: Hashes  # sorted
    documents: Ints  # how many documents hold each passage

    @classmethod
    def none(cls) -> "Boilerplate":
        return cls(np.zeros(0, np.uint64), np.zeros(0, np.int32))

    @classmethod
    def find(cls, tokens: Tokens) -> "Boilerplate":
        def once_per_document(shard: Shard) -> Hashes:
            hashes, starts, _ = _passages(shard, tokens.hashes)
            text = shard.text[starts].astype(np.uint64)
            keyed = np.sort(hashes << _TEXT_BITS | text)
            distinct: Hashes = keyed[np.diff(keyed, prepend=~keyed[:1]) != 0]
            return distinct >> _TEXT_BITS

        hashes = np.concatenate(list(in_order(once_per_document, tokens.shards)))
        hashes.sort()
        many = max(10, round(math.sqrt(sum(shard.size for shard in tokens.shards)) / 2))
        later = hashes[many - 1 :]
        repeated = np.unique(later[later == hashes[: len(later)]])
        counts = np.searchsorted(hashes, repeated, "right") - np.searchsorted(hashes, repeated)
        return cls(repeated, counts.astype(np.int32))

    def own_words(self, shard: Shard, word_hashes: Hashes, usable: Flags) -> Flags:
        """Which of the usable words lie outside repeated passages and asides.

        A text that has no such word keeps its least repeated ones, so none is ever emptied.
        """
        repeats = shard.aside * np.int32(2**30)
        if len(self.hashes):
            hashes, starts, lengths = _passages(shard, word_hashes)
            places = np.searchsorted(self.hashes, hashes) % len(self.hashes)
            found = self.hashes[places] == hashes
            starts, lengths, counts = starts[found], lengths[found], self.documents[places[found]]
            for step in range(_RUN):
                reaching = lengths > step
                np.maximum.at(repeats, starts[reaching] + step, counts[reaching])
        least = np.full(shard.size, np.iinfo(np.int32).max, np.int32)
        np.minimum.at(least, shard.text[usable], repeats[usable])
        own: Flags = usable & (repeats <= 1.25 * least[shard.text])
        return own


def _passages(shard: Shard, word_hashes: Hashes) -> tuple[Hashes, Ints, Ints]:
    """The hash, first word and length of every passage."""
    total = len(shard.word)
    words = np.concatenate([word_hashes[shard.word], np.zeros(_RUN, np.uint64)])
    lines = np.flatnonzero(shard.starts_line)
    line_lengths = np.diff(lines, append=total)
    # The short last line of a wrapped sentence is no passage of its own.
    alone = (line_lengths < _RUN) & (shard.starts_sentence[lines] | (np.roll(line_lengths, 1) < 5))
    lines, line_lengths = lines[alone], line_lengths[alone]

    rolling = np.zeros(total, np.uint64)
    line_hashes = np.zeros(len(lines), np.uint64)
    for step in range(_RUN):
        rolling += words[step : step + total]
        rolling *= _MIX
        ending = line_lengths == step + 1
        line_hashes[ending] = rolling[lines[ending]]
    last = shard.text[_RUN - 1 :]
    runs = np.flatnonzero(last == shard.text[: len(last)])
    return (
        np.concatenate([rolling[runs], line_hashes]) >> _TEXT_BITS,
        np.concatenate([runs, lines]),
        np.concatenate([np.full(len(runs), _RUN), line_lengths]),
    )
