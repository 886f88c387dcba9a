"""Texts to flat arrays of word numbers. Only distinct pieces are ever taken apart into words."""

import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import count

import numpy as np
from numpy.typing import NDArray

from somviewer.documents import ASIDES_FOLLOW
from somviewer.progress import Progress
from somviewer.text import whitespace
from somviewer.text.boundaries import SENTENCE_ENDS
from somviewer.text.words import split_words
from somviewer.util.arrays import Flags, Ints, offsets
from somviewer.util.parallel import runner

_BLOCK_CHARACTERS = 1_500_000
_ENDS_SENTENCE, _MARKS_ASIDES = 1, 2


@dataclass(frozen=True)
class TokenBlock:
    """The words of some consecutive texts. Places are indices into `word`."""

    word: Ints
    text_starts: Ints  # of each text, then the total
    line_starts: Ints
    sentence_starts: Ints
    aside_starts: Ints  # of each text's quoted replies and the like; the total if it has none

    @property
    def size(self) -> int:
        return len(self.aside_starts)

    def texts(self) -> Ints:
        """Which text each word is in."""
        return np.repeat(np.arange(self.size, dtype=np.int32), np.diff(self.text_starts))

    def flags(self, places: Ints) -> Flags:
        flags = np.zeros(len(self.word) + 1, bool)
        flags[places] = True
        return flags[:-1]


@dataclass(frozen=True)
class Tokens:
    words: list[str]
    hashes: NDArray[np.uint64]  # of each word; the same in every process
    blocks: list[TokenBlock]


def tokenise(texts: Iterable[str], progress: Progress) -> Tokens:
    lexicon, blocks = _Lexicon(), []
    for split in runner().map(whitespace.split, _batches(texts)):
        blocks.append(lexicon.block(split))
        progress.advance(blocks[-1].size)
    words = list(lexicon.word_numbers)
    hashes = np.fromiter((zlib.crc32(word.encode()) for word in words), np.uint64)
    return Tokens(words, hashes, blocks)


def _batches(texts: Iterable[str]) -> Iterator[list[str]]:
    batch, characters = [], 0
    for text in texts:
        batch.append(text)
        characters += len(text) + 2
        if characters >= _BLOCK_CHARACTERS:
            yield batch
            batch, characters = [], 0
    if batch:
        yield batch


class _Lexicon:
    """The pieces met so far, each with its words."""

    def __init__(self) -> None:
        self.word_numbers: dict[str, int] = defaultdict(count().__next__)
        self._hashes, self._numbers = np.zeros(0, np.uint64), np.zeros(0, int)  # sorted by hash
        self._words = np.zeros(0, np.int32)  # of all pieces, end to end
        self._bounds, self._roles = np.zeros(1, int), np.zeros(0, np.int8)

    def block(self, split: whitespace.Pieces) -> TokenBlock:
        numbers, sequence = self._numbers_of(split), split.sequence
        sources = self._bounds[numbers]
        sizes = (self._bounds[numbers + 1] - sources).astype(np.int32)[sequence]
        first_word = offsets(sizes)
        total = int(first_word[-1])
        words = self._words[
            np.repeat(sources[sequence] - first_word[:-1], sizes) + np.arange(total)
        ]

        roles, breaks = self._roles[numbers][sequence], split.line_starts
        marks = np.flatnonzero(roles == _MARKS_ASIDES)
        aside_starts = np.full(len(split.text_starts) - 1, total)
        aside_starts[np.searchsorted(split.text_starts, marks, "right") - 1] = first_word[marks]
        after_blank_line = breaks[1:][breaks[1:] == breaks[:-1]]
        sentences = [
            split.text_starts,
            np.flatnonzero(roles == _ENDS_SENTENCE) + 1,
            after_blank_line,
        ]
        starts = (
            first_word[each].astype(np.int32)
            for each in (split.text_starts, breaks, np.concatenate(sentences))
        )
        texts, lines, sentence_starts = starts
        return TokenBlock(words, texts, lines, sentence_starts, aside_starts)

    def _numbers_of(self, split: whitespace.Pieces) -> Ints:
        places = np.searchsorted(self._hashes, split.hashes)
        known = np.append(self._hashes, np.uint64(1))[places] == split.hashes
        numbers, new = np.empty(len(known), int), np.flatnonzero(~known)
        numbers[known] = self._numbers[places[known]]
        numbers[new] = len(self._roles) + np.arange(len(new))
        kept = new[split.hashes[new] != 0]
        self._hashes = np.insert(self._hashes, places[kept], split.hashes[kept])
        self._numbers = np.insert(self._numbers, places[kept], numbers[kept])
        spelled = split.distinct.decode().split(" ")
        self._take_apart([spelled[at] for at in new.tolist()])
        return numbers

    def _take_apart(self, new: list[str]) -> None:
        found = [split_words(piece) for piece in new]
        words = [self.word_numbers[word] for own in found for word in own]
        roles = [
            _MARKS_ASIDES if piece == ASIDES_FOLLOW else piece.endswith(SENTENCE_ENDS)
            for piece in new
        ]
        self._bounds = np.append(
            self._bounds, len(self._words) + np.cumsum(list(map(len, found)), dtype=int)
        )
        self._words = np.append(self._words, np.array(words, np.int32))
        self._roles = np.append(self._roles, np.array(roles, np.int8))
