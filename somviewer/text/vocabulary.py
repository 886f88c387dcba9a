"""Texts to counts of terms."""

import unicodedata
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Protocol

import numpy as np
from scipy.sparse import csr_array, vstack

from somviewer.progress import Progress
from somviewer.text.analyser import Analyser
from somviewer.text.boilerplate import Boilerplate
from somviewer.text.folding import folded
from somviewer.text.tokens import TokenBlock, Tokens, tokenise
from somviewer.text.words import split_words
from somviewer.util.arrays import Flags, Ints, Sparse, every_nth, tally
from somviewer.util.parallel import chunks, in_order

_BLOCKS_FOR_CONTEXT = 40


class Texts(Protocol):
    """They may be read from disk each time that they are gone through."""

    def __iter__(self) -> Iterator[str]: ...
    def __len__(self) -> int: ...


@dataclass(frozen=True)
class Counts:
    """Texts by terms."""

    every: Sparse  # all terms: what the search sees
    repeated: Sparse  # those of them that stand in boilerplate or asides

    @cached_property
    def own(self) -> Sparse:
        """What shapes the maps."""
        return self.every - self.repeated if self.repeated.nnz else self.every

    @property
    def has_words(self) -> Flags:
        return np.diff(self.every.indptr) > 0

    def __getitem__(self, rows: slice | Ints) -> "Counts":
        if isinstance(rows, slice) and rows == slice(None):
            return self
        return Counts(self.every[rows], self.repeated[rows])

    def widened(self, terms: int) -> "Counts":
        parts = self.every, self.repeated
        return Counts(
            *(csr_array((m.data, m.indices, m.indptr), (m.shape[0], terms)) for m in parts)
        )

    @classmethod
    def joined(cls, parts: Sequence["Counts"]) -> "Counts":
        every, repeated = [part.every for part in parts], [part.repeated for part in parts]
        return cls(vstack(every, format="csr"), vstack(repeated, format="csr"))


@dataclass(frozen=True)
class Vocabulary:
    analyser: Analyser
    terms: list[str]  # stems, the commonest first
    words: list[str]  # the commonest word for each term: what people see
    boilerplate: Boilerplate
    accented: list[str]  # every word that is not the same when it is folded

    @cached_property
    def numbers(self) -> dict[str, int]:
        return {term: number for number, term in enumerate(self.terms)}

    @cached_property
    def _by_folded(self) -> dict[str, set[int]]:
        found = defaultdict(set)
        for word, stem in zip(self.accented, self.analyser.terms(self.accented), strict=True):
            if stem in self.numbers:
                for spelling in (word, stem):
                    found[folded(spelling)].add(self.numbers[stem])
        return dict(found)

    @cached_property
    def _sorted_terms(self) -> list[str]:
        return sorted(self.terms)

    def terms_in(self, text: str) -> list[str]:
        return list(filter(None, self.analyser.terms(split_words(text))))

    def forms_of(self, word: str) -> set[int]:
        """The terms of a word, however its accents are written."""
        plain = folded(word)
        stems = [s for s in self.analyser.terms([word, *split_words(plain)[:1]]) if s]
        found = {self.numbers[stem] for stem in stems if stem in self.numbers}
        return found.union(*(self._by_folded.get(key, ()) for key in (plain, *map(folded, stems))))

    def starting_with(self, start: str) -> set[int]:
        """The terms that a word could have if, folded, it starts so. A stem may end otherwise."""
        terms, start = self._sorted_terms, unicodedata.normalize("NFC", start)

        def under(prefix: str) -> list[str]:
            return terms[bisect_left(terms, prefix) : bisect_left(terms, f"{prefix}\U0010ffff")]

        shorter = (t for t in under(start[:1]) if start.startswith(t[: max(1, len(t) - 2)]))
        plain = folded(start)
        accented = (own for key, own in self._by_folded.items() if key.startswith(plain))
        return {self.numbers[term] for term in (*under(start), *shorter)}.union(*accented)

    def extended(self, texts: Texts, progress: Progress) -> "Vocabulary":
        """With the terms of these texts that it lacks, at the end."""
        theirs = TokenStream.of(texts, self.analyser, progress).vocabulary
        new = [at for at, term in enumerate(theirs.terms) if term not in self.numbers]
        terms, words = [theirs.terms[at] for at in new], [theirs.words[at] for at in new]
        return replace(
            self,
            terms=self.terms + terms,
            words=self.words + words,
            accented=sorted({*self.accented, *theirs.accented}),
        )

    def count(self, texts: Texts) -> Counts:
        """Count new texts as the collection was counted. Unknown terms are left out."""
        tokens = tokenise(texts, Progress())
        return TokenStream(self, tokens, self.analyser.terms(tokens.words)).counts(Progress())


class TokenStream:
    """Texts as sequences of a vocabulary's terms."""

    def __init__(self, vocabulary: Vocabulary, tokens: Tokens, stems: list[str]) -> None:
        self.vocabulary = vocabulary
        self._tokens = tokens
        self._term_of_word = np.array([vocabulary.numbers.get(s, -1) for s in stems], np.int32)

    @classmethod
    def of(
        cls, texts: Texts, analyser: Analyser, progress: Progress, owners: Ints | None = None
    ) -> "TokenStream":
        """Learn a vocabulary from the texts and, if each one's document is given, boilerplate."""
        progress.begin("Finding words", len(texts))
        tokens = tokenise(texts, progress)
        progress.begin("Stemming", len(tokens.words))
        stems = []
        for part in chunks(len(tokens.words), 5000):
            stems += analyser.terms(tokens.words[part])
            progress.advance(part.stop - part.start)
        terms, words = _by_frequency(tokens, stems)
        progress.begin("Finding boilerplate")
        repeated = Boilerplate.none() if owners is None else Boilerplate.find(tokens, owners)
        vocabulary = Vocabulary(analyser, terms, words, repeated, accented_among(tokens.words))
        return cls(vocabulary, tokens, stems)

    def counts(self, progress: Progress) -> Counts:
        def of_block(block: TokenBlock) -> Counts:
            shape, terms = (block.size, len(self.vocabulary.terms)), self._term_of_word[block.word]
            (known, own), texts = self._kept(block), block.texts()
            return Counts(*(tally(texts[at], terms[at], shape) for at in (known, known & ~own)))

        progress.begin("Counting words", len(self._tokens.blocks))
        parts = []
        for part in in_order(of_block, self._tokens.blocks):
            parts.append(part)
            progress.advance()
        return Counts.joined(parts)

    def sampled(self) -> "TokenStream":
        """Of a large collection, only enough for `successions`."""
        blocks, sample = self._tokens.blocks, copy(self)
        sample._tokens = replace(
            self._tokens, blocks=blocks[every_nth(len(blocks), _BLOCKS_FOR_CONTEXT)]
        )
        return sample

    def successions(self, terms: Ints) -> Sparse:
        """How often each of `terms` is followed by each other one, within a sentence."""
        place = np.full(len(self.vocabulary.terms), -1, np.int32)
        place[terms] = np.arange(len(terms))
        shape = len(terms), len(terms)

        def of_block(block: TokenBlock) -> Sparse:
            own = self._kept(block)[1]
            sequence = place[self._term_of_word[block.word[own]]]
            sentence = np.cumsum(block.flags(block.sentence_starts))[own][sequence >= 0]
            sequence = sequence[sequence >= 0]
            pair = (sentence[:-1] == sentence[1:]) & (sequence[:-1] != sequence[1:])
            return tally(sequence[:-1][pair], sequence[1:][pair], shape)

        return sum(in_order(of_block, self._tokens.blocks), tally(terms[:0], terms[:0], shape))

    def _kept(self, block: TokenBlock) -> tuple[Flags, Flags]:
        """Which words are known terms, and which of those lie outside boilerplate."""
        known = self._term_of_word[block.word] >= 0
        own = self.vocabulary.boilerplate.own_words(block, self._tokens.hashes, known)
        return known, own


def accented_among(words: list[str]) -> list[str]:
    return [w for w in words if not w.isascii() and unicodedata.normalize("NFC", folded(w)) != w]


def _by_frequency(tokens: Tokens, stems: list[str]) -> tuple[list[str], list[str]]:
    """The distinct stems, the commonest first, and the commonest word of each."""
    uses = np.zeros(len(stems), np.int64)
    for block in tokens.blocks:
        uses += np.bincount(block.word, minlength=len(stems))
    order = np.lexsort((np.fromiter(map(len, tokens.words), int), -uses))
    totals: dict[str, int] = {}
    shown: dict[str, str] = {}
    for word, number in zip(order.tolist(), uses[order].tolist(), strict=True):
        if stem := stems[word]:
            totals[stem] = totals.get(stem, 0) + number
            shown.setdefault(stem, tokens.words[word])
    found = list(totals)
    ranks = np.argsort(-np.fromiter(totals.values(), np.int64), kind="stable")
    terms = [found[rank] for rank in ranks.tolist()]
    return terms, [shown[term] for term in terms]
