"""Texts to flat arrays of word numbers. Only distinct pieces are ever taken apart into words."""

import zlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, count

import numpy as np
from numpy.typing import NDArray

from somviewer.documents import ASIDES_FOLLOW
from somviewer.progress import Progress
from somviewer.store import scratch
from somviewer.store.scratch import ScratchArray
from somviewer.text import whitespace
from somviewer.text.boundaries import SENTENCE_ENDS
from somviewer.util.arrays import Flags, Ints, offsets
from somviewer.util.parallel import runner

Split = Callable[[str], list[str]]  # a text to its words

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


class TokenBlocks:
    """The first are kept in memory, and the rest on disk."""

    def __init__(self, blocks: Iterable[TokenBlock]) -> None:
        self.sizes: list[int] = []  # in texts
        self.words = 0
        self._held: list[TokenBlock] = []
        self._bounds: list[Ints] = []  # of the arrays of each of the others, in the file
        self._file: ScratchArray | None = None
        for block in blocks:
            self.sizes.append(block.size)
            self.words += len(block.word)
            if 4 * self.words <= scratch.HELD:
                self._held.append(block)
                continue
            self._file, arrays = self._file or ScratchArray((0,), np.int32), vars(block).values()
            self._bounds.append(self._file.shape[0] + offsets(np.array(list(map(len, arrays)))))
            self._file.append(np.concatenate(list(arrays), dtype=np.int32))

    def __len__(self) -> int:
        return len(self.sizes)

    def __iter__(self) -> Iterator[TokenBlock]:
        return map(self.__getitem__, range(len(self)))

    def __getitem__(self, number: int) -> TokenBlock:
        if not self._file or number < len(self._held):
            return self._held[number]
        bounds = self._bounds[number - len(self._held)]
        return TokenBlock(*np.split(self._file[bounds[0] : bounds[-1]], bounds[1:-1] - bounds[0]))


@dataclass(frozen=True)
class Tokens:
    words: list[str]
    blocks: TokenBlocks

    @property
    def size(self) -> int:
        return sum(self.blocks.sizes)

    @cached_property
    def hashes(self) -> NDArray[np.uint64]:
        """Of each word; the same in every process."""
        return np.fromiter((zlib.crc32(word.encode()) for word in self.words), np.uint64)

    def uses(self) -> Ints:
        uses = np.zeros(len(self.words), np.int64)
        for block in self.blocks:
            uses += np.bincount(block.word, minlength=len(uses))
        return uses

    def words_by_language(self, languages: Ints) -> list[Ints]:
        """Which words the texts of each language use. `languages` has a number for each text."""
        if not languages.any():
            return [np.arange(len(self.words))]
        used = np.zeros((languages.max() + 1, len(self.words)), bool)
        for block, own in self._with(languages):
            used[own, block.word] = True
        return list(map(np.flatnonzero, used))

    def respelled(
        self, languages: Ints, spell: Callable[[list[str], int], list[str]]
    ) -> tuple["Tokens", list[slice]]:
        """With a word for each spelling in each language, and where each language's words are."""
        used = self.words_by_language(languages)
        numbers = np.zeros((len(used), len(self.words)), np.int32)
        words: list[str] = []
        parts = []
        for language, own in enumerate(used):
            distinct: dict[str, int] = defaultdict(count(len(words)).__next__)
            spelled = spell([self.words[word] for word in own.tolist()], language)
            numbers[language, own] = [distinct[word] for word in spelled]
            parts.append(slice(len(words), len(words) + len(distinct)))
            words += distinct
        blocks = (
            replace(block, word=numbers.take(block.word + spoken * np.int64(len(self.words))))
            for block, spoken in self._with(languages)
        )
        return Tokens(words, TokenBlocks(blocks)), parts

    def _with(self, languages: Ints) -> Iterator[tuple[TokenBlock, Ints | int]]:
        """Each block with the language of each of its words."""
        first = 0
        for block in self.blocks:
            own, first = languages[first : first + block.size], first + block.size
            yield block, np.repeat(own, np.diff(block.text_starts)) if own.any() else 0


def tokenise(texts: Iterable[str], split: Split, progress: Progress) -> Tokens:
    def blocks() -> Iterator[TokenBlock]:
        for pieces in runner().map(whitespace.split, _batches(texts)):
            yield lexicon.block(pieces)
            progress.advance(len(pieces.text_starts) - 1)

    lexicon = _Lexicon(split)
    kept = TokenBlocks(blocks())
    return Tokens(list(lexicon.word_numbers), kept)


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

    def __init__(self, split: Split) -> None:
        self._split = split
        self.word_numbers: dict[str, int] = defaultdict(count().__next__)
        self._hashes = np.full(1, 2**64 - 1, np.uint64)  # ascending, and never empty
        self._numbers = np.zeros(1, np.int32)  # of the piece with each hash
        self._words = np.zeros(0, np.int32)  # of all pieces, end to end
        self._bounds, self._roles = np.zeros(1, int), np.zeros(0, np.int8)

    def block(self, pieces: whitespace.Pieces) -> TokenBlock:
        numbers, sequence = self._numbers_of(pieces), pieces.sequence
        sources = self._bounds[numbers]
        sizes = (self._bounds[numbers + 1] - sources).astype(np.int32).take(sequence)
        first_word = offsets(sizes)
        total = int(first_word[-1])
        shifts = sources.astype(np.int32).take(sequence) - first_word[:-1]
        words = self._words.take(np.repeat(shifts, sizes) + np.arange(total))

        roles, breaks = self._roles[numbers].take(sequence), pieces.line_starts
        marks = np.flatnonzero(roles == _MARKS_ASIDES)
        aside_starts = np.full(len(pieces.text_starts) - 1, total)
        aside_starts[np.searchsorted(pieces.text_starts, marks, "right") - 1] = first_word[marks]
        after_blank_line = breaks[1:][breaks[1:] == breaks[:-1]]
        sentences = [
            pieces.text_starts,
            np.flatnonzero(roles == _ENDS_SENTENCE) + 1,
            after_blank_line,
        ]
        texts, lines, sentence_starts = (
            first_word[each].astype(np.int32)
            for each in (pieces.text_starts, breaks, np.concatenate(sentences))
        )
        return TokenBlock(words, texts, lines, sentence_starts, aside_starts)

    def _numbers_of(self, pieces: whitespace.Pieces) -> Ints:
        places = np.searchsorted(self._hashes, pieces.hashes)
        known = self._hashes.take(places, mode="clip") == pieces.hashes
        numbers, new = np.empty(len(known), int), np.flatnonzero(~known)
        numbers[known] = self._numbers[places[known]]
        numbers[new] = len(self._roles) + np.arange(len(new))
        kept = new[pieces.hashes[new] != 0]
        self._hashes = np.insert(self._hashes, places[kept], pieces.hashes[kept])
        self._numbers = np.insert(self._numbers, places[kept], numbers[kept])
        self._take_apart(pieces.spelled(new))
        return numbers

    def _take_apart(self, new: list[str]) -> None:
        found = list(map(self._split, new))
        words = np.fromiter(
            map(self.word_numbers.__getitem__, chain.from_iterable(found)), np.int32
        )
        roles = [
            _MARKS_ASIDES if piece == ASIDES_FOLLOW else piece.endswith(SENTENCE_ENDS)
            for piece in new
        ]
        self._bounds = np.append(
            self._bounds, len(self._words) + np.cumsum(list(map(len, found)), dtype=int)
        )
        self._words = np.append(self._words, words)
        self._roles = np.append(self._roles, np.array(roles, np.int8))
