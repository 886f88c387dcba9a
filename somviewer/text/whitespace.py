"""Texts to their space-separated pieces, in numpy: Python never touches a single one."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from somviewer.util.arrays import Ints, offsets, ranges

MIX = np.uint64(0x9E3779B97F4A7C15)  # 2⁶⁴ ÷ the golden ratio, for multiplicative hashing
_MASKS = np.array([(1 << 8 * length) - 1 for length in range(9)], np.uint64)
_LONGEST_HASHED = 32  # bytes; a longer piece counts as unlike any other


@dataclass(frozen=True)
class Pieces:
    data: NDArray[np.uint8]  # the texts, in UTF-8
    spans: tuple[Ints, Ints]  # in those, of each distinct piece
    hashes: NDArray[np.uint64]  # of each of those; 0 for a long one
    sequence: Ints  # which of them each piece is
    text_starts: Ints  # the first piece of each text, then the total
    line_starts: Ints  # the piece after each line break, once for each break

    def spelled(self, some: Ints) -> list[str]:
        starts, stops = self.spans[0][some], self.spans[1][some] + 1
        signs = self.data[ranges(starts, stops)]
        signs[np.cumsum(stops - starts) - 1] = ord(" ")
        return signs.tobytes().decode().split(" ")[:-1]


def split(texts: Sequence[str]) -> Pieces:
    encoded = [text.encode(errors="replace") for text in texts]
    data = np.frombuffer(b"\n".join([b"", *encoded, b" " * 8]), np.uint8)
    filled = data > 32
    starts, ends = (np.flatnonzero(filled[1:] != filled[:-1]) + 1).reshape(-1, 2).T.copy()
    lengths = ends - starts

    eights = np.ndarray(len(data) - 7, "<u8", data, strides=(1,))  # the eight bytes from each place
    hashes = (eights[starts] & _MASKS[np.minimum(lengths, 8)]) * MIX
    longer = np.flatnonzero(lengths > 8)
    for done in range(8, _LONGEST_HASHED, 8):
        more = eights[starts[longer] + done] & _MASKS[np.minimum(lengths[longer] - done, 8)]
        mixed = hashes[longer]
        hashes[longer] = (((mixed ^ mixed >> np.uint64(32)) * MIX) ^ more) * MIX
        longer = longer[lengths[longer] > done + 8]
    hashes[longer] = longer.astype(np.uint64) + np.uint64(1)

    # A plain sort is several times as fast as argsort, so the places ride in the lowest bits.
    bits = np.uint64(len(hashes).bit_length())
    keyed = np.sort(hashes >> bits << bits | np.arange(len(hashes), dtype=np.uint64))
    order = (keyed & ~(~np.uint64(0) << bits)).view(np.int64)
    is_new = np.diff(hashes[order], prepend=np.uint64(0)) != 0
    sequence, examples = np.empty(len(order), np.int32), order[is_new]
    sequence[order] = np.cumsum(is_new, dtype=np.int32) - 1

    return Pieces(
        data,
        (starts[examples], ends[examples]),
        hashes[examples] * (lengths[examples] <= _LONGEST_HASHED),
        sequence,
        np.searchsorted(starts, offsets(np.fromiter(map(len, encoded), int) + 1)),
        np.searchsorted(starts, np.flatnonzero(data == ord("\n"))),
    )
