"""Texts to flat arrays of word numbers.

Python touches each space-separated piece once, to look it up. Only distinct pieces are
taken apart, and only distinct words are stemmed.
"""

import zlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count

import numpy as np
from numpy.typing import NDArray

from somviewer.arrays import Flags, Ints, offsets
from somviewer.documents import ASIDES_FOLLOW
from somviewer.progress import Progress
from somviewer.text.words import split_words

_SHARD_CHARACTERS = 1_000_000
_LINE_BREAK = "\0"
_SENTENCE_ENDS = tuple(mark + close for mark in ".!?。" for close in ("", '"', "'", ")", "”"))


@dataclass(frozen=True)
class Shard:
    """The words of some consecutive texts, one array element for each word."""

    size: int  # how many texts
    text: Ints  # which of them the word is in
    word: Ints
    starts_line: Flags
    starts_sentence: Flags
    aside: Flags  # in a quoted reply or the like


@dataclass(frozen=True)
class Tokens:
    words: list[str]
    hashes: NDArray[np.uint64]  # of each word; the same in every process
    shards: list[Shard]


def tokenise(texts: Sequence[str], progress: Progress) -> Tokens:
    splitter = _Splitter()
    shards = []
    for batch in _batches(texts):
        shards.append(splitter.shard(batch))
        progress.advance(len(batch))
    words = list(splitter.word_numbers)
    hashes = np.fromiter((zlib.crc32(w.encode(errors="replace")) for w in words), np.uint64)
    return Tokens(words, hashes, shards)


def _batches(texts: Sequence[str]) -> Iterator[list[str]]:
    batch: list[str] = []
    characters = 0
    for text in texts:
        batch.append(text)
        characters += len(text) + 1
        if characters >= _SHARD_CHARACTERS:
            yield batch
            batch, characters = [], 0
    if batch:
        yield batch


class _Splitter:
    def __init__(self) -> None:
        self.word_numbers: dict[str, int] = defaultdict(count().__next__)
        self._piece_numbers = _Numbering()
        self._piece_numbers[_LINE_BREAK]  # piece 0
        self._piece_numbers[ASIDES_FOLLOW]  # piece 1
        self._words: Ints = np.zeros(0, np.int32)  # of all pieces, end to end
        self._sizes: Ints = np.zeros(0, np.int32)
        self._ends_sentence: Flags = np.zeros(0, bool)

    def shard(self, texts: list[str]) -> Shard:
        numbers: list[int] = []
        lengths = []
        for text in texts:
            parts = f"\n{text}".replace("\n", f" {_LINE_BREAK} ").split()
            numbers += map(self._piece_numbers.__getitem__, parts)
            lengths.append(len(parts))
        self._take_new_pieces_apart()

        pieces = np.array(numbers, np.int32)
        sizes = self._sizes[pieces]
        first_word = offsets(sizes)
        total = int(first_word[-1])
        source = np.repeat(offsets(self._sizes)[pieces] - first_word[:-1], sizes) + np.arange(total)
        text_starts = first_word[offsets(np.array(lengths))]
        line_break = pieces == 0
        text_of_word = np.repeat(np.arange(len(texts), dtype=np.int32), np.diff(text_starts))
        marks = np.flatnonzero(pieces == 1)
        asides_start = np.full(len(texts), total)
        asides_start[np.searchsorted(np.cumsum(lengths), marks, "right")] = first_word[marks]

        def flagged(*places: Ints) -> Flags:
            flags = np.zeros(total + 1, bool)
            flags[np.concatenate(places)] = True
            return flags[:-1]

        return Shard(
            size=len(texts),
            text=text_of_word,
            word=self._words[source],
            starts_line=flagged(first_word[:-1][line_break]),
            starts_sentence=flagged(
                text_starts,
                first_word[1:][self._ends_sentence[pieces]],
                first_word[:-2][line_break[:-1] & line_break[1:]],
            ),
            aside=np.arange(total) >= asides_start[text_of_word],
        )

    def _take_new_pieces_apart(self) -> None:
        pieces, self._piece_numbers.new = self._piece_numbers.new, []
        words: list[int] = []
        sizes = []
        for piece in pieces:
            found = split_words(piece)
            words += map(self.word_numbers.__getitem__, found)
            sizes.append(len(found))
        ends = [piece.endswith(_SENTENCE_ENDS) for piece in pieces]
        self._words = np.concatenate([self._words, np.array(words, np.int32)])
        self._sizes = np.concatenate([self._sizes, np.array(sizes, np.int32)])
        self._ends_sentence = np.concatenate([self._ends_sentence, np.array(ends, bool)])


class _Numbering(dict[str, int]):
    """Numbers its keys as they are first asked for, and lists the new ones."""

    def __init__(self) -> None:
        self.new: list[str] = []

    def __missing__(self, key: str) -> int:
        self.new.append(key)
        self[key] = number = len(self)
        return number
