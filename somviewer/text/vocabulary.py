"""Texts to counts of terms."""

import unicodedata
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, count
from typing import Protocol

import numpy as np

from somviewer.progress import Progress
from somviewer.text import korean
from somviewer.text.analyser import Analyser, language_of, stem_of
from somviewer.text.boilerplate import Boilerplate
from somviewer.text.counts import AllCounts, Counts, collected
from somviewer.text.detection import languages_of
from somviewer.text.folding import folded
from somviewer.text.segmenting import simplified
from somviewer.text.strays import strays_among
from somviewer.text.tokens import TokenBlock, TokenBlocks, Tokens, tokenise
from somviewer.text.words import MARKED
from somviewer.util.arrays import Flags, Ints, Sparse, every_nth, tally
from somviewer.util.parallel import chunks, in_order
from somviewer.util.strings import shared_start

_BLOCKS_FOR_CONTEXT = 40


class Texts(Protocol):
    """They may be read from disk each time that they are gone through."""

    def __iter__(self) -> Iterator[str]: ...
    def __len__(self) -> int: ...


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
        for reading in self.analyser.readings(self.accented):
            for word, term in zip(self.accented, reading, strict=True):
                if term in self.numbers:
                    for spelling in (word, stem_of(term)):
                        found[folded(spelling)].add(self.numbers[term])
        return dict(found)

    @cached_property
    def _stems(self) -> list[tuple[str, int]]:
        """In order, each with its term."""
        shared = ((term, self.numbers[own]) for term, own in self.analyser.shared.items())
        return sorted((stem_of(term), at) for term, at in chain(self.numbers.items(), shared))

    def terms_in(self, text: str) -> list[str]:
        """In the text's order. An unknown word has a term too."""
        words = self.analyser.split(text)
        return list(chain.from_iterable(self._likeliest(self.analyser.readings(words))))

    def forms_of(self, word: str) -> set[int]:
        """The terms of a word in any language, however its accents are written."""
        plain = folded(word)
        spellings = [word, word + MARKED, *self.analyser.split(plain)[:1]]
        terms = [term for own in self.analyser.readings(spellings) for term in own if term]
        found = {self.numbers[term] for term in terms if term in self.numbers}
        keys = plain, *(folded(stem_of(term)) for term in terms)
        return found.union(*(self._by_folded.get(key, ()) for key in keys))

    def close_forms_of(self, word: str) -> set[int]:
        """In the languages that have the most similar word: 'care' is no form of Spanish 'caro'."""
        forms, plain = self.forms_of(word), folded(word)
        if len(self.analyser.languages) == 1:
            return forms

        def likeness(term: int) -> int:
            return shared_start(f"{plain} ", f"{folded(self.words[term])} ")

        closest = max(forms, key=likeness, default=0)
        return {
            term
            for term in forms
            if likeness(term) == likeness(closest)
            or language_of(self.terms[term]) == language_of(self.terms[closest])
        }

    def starting_with(self, start: str) -> set[int]:
        """The terms that a word could have if, folded, it starts so. A stem may end otherwise."""
        stems, start = self._stems, unicodedata.normalize("NFC", start)

        def under(prefix: str) -> list[tuple[str, int]]:
            first, stop = (bisect_left(stems, (own, 0)) for own in (prefix, f"{prefix}\U0010ffff"))
            return stems[first:stop]

        shorter = (t for s, t in under(start[:1]) if start.startswith(s[: max(1, len(s) - 2)]))
        plain = folded(start)
        accented = (own for key, own in self._by_folded.items() if key.startswith(plain))
        return {term for _, term in under(start)}.union(shorter, *accented)

    def holding(self, sign: str) -> set[int]:
        """The terms of the words that could hold a Han sign."""
        plain = simplified(sign)
        return {term for stem, term in self._stems if sign in stem or plain in stem}

    def extended(self, texts: Texts, detect: bool, progress: Progress) -> tuple["Vocabulary", Ints]:
        """With the terms of these texts that it lacks, at the end; and each text's language."""
        stream = TokenStream.of(texts, self.analyser, progress, detect=detect, known=self)
        theirs = stream.vocabulary
        new = [at for at, term in enumerate(theirs.terms) if term not in self.numbers]
        terms, words = [theirs.terms[at] for at in new], [theirs.words[at] for at in new]
        accented = sorted({*self.accented, *theirs.accented})
        vocabulary = Vocabulary(
            theirs.analyser, self.terms + terms, self.words + words, self.boilerplate, accented
        )
        return vocabulary, stream.languages

    def count(self, texts: Texts, languages: Ints | None = None) -> AllCounts:
        """Count new texts as the collection was counted. Unknown terms are left out.

        Without their languages they are queries, which may be in any or in several.
        """
        if languages is None and len(self.analyser.languages) > 1:
            own = [[self.numbers.get(term, -1) for term in self.terms_in(text)] for text in texts]
            rows = np.repeat(np.arange(len(own)), list(map(len, own)))
            terms, shape = np.fromiter(chain(*own), int), (len(own), len(self.terms))
            every = tally(rows[terms >= 0], terms[terms >= 0], shape)
            return Counts(every, tally(rows[:0], terms[:0], shape))
        languages = np.zeros(len(texts), np.int8) if languages is None else languages
        tokens = tokenise(texts, self.analyser.split, Progress())
        tokens, parts = tokens.respelled(languages, self.analyser.spelled)
        stems = _terms(tokens, parts, self.analyser, Progress())
        return TokenStream(self, tokens, stems, languages).counts(Progress())

    def _likeliest(self, readings: list[list[str]]) -> Iterator[list[str]]:
        """Each word's terms: of the languages that know it, in those that know most of the text."""
        known = [[not term or term in self.numbers for term in own] for own in readings]
        scores = list(map(sum, known))
        for terms, flags in zip(zip(*readings, strict=True), zip(*known, strict=True), strict=True):
            ranks = list(zip(flags, scores, strict=True))
            best = (term for term, rank in zip(terms, ranks, strict=True) if rank == max(ranks))
            yield [term for term in dict.fromkeys(best) if term]


class TokenStream:
    """Texts as sequences of a vocabulary's terms."""

    def __init__(
        self, vocabulary: Vocabulary, tokens: Tokens, stems: list[str], languages: Ints
    ) -> None:
        self.vocabulary = vocabulary
        self.languages = languages  # each text's place among the analyser's
        self.strays: set[str] = set()  # function words, from texts in other languages
        self._tokens = tokens
        self._term_of_word = np.array([vocabulary.numbers.get(s, -1) for s in stems], np.int32)

    @classmethod
    def of(
        cls,
        texts: Texts,
        analyser: Analyser,
        progress: Progress,
        owners: Ints | None = None,
        detect: bool = False,
        known: Vocabulary | None = None,
    ) -> "TokenStream":
        """Learn a vocabulary from the texts and, if each one's document is given, boilerplate.

        `detect` looks for more languages than the analyser's. The terms agree with `known` ones.
        """
        progress.begin("Finding words", len(texts))
        tokens = tokenise(texts, analyser.split, progress)
        languages: Ints = np.zeros(len(texts), np.int8)
        if detect:
            codes, languages = languages_of(tokens, analyser.languages, bool(known), progress)
            analyser = replace(analyser, languages=codes)
        if not analyser.as_format_1:
            words = [word.lower() for word in tokens.words if not word.isascii()]
            analyser = replace(analyser, nouns=korean.nouns_among(words, analyser.nouns))
        tokens, parts = tokens.respelled(languages, analyser.spelled)
        stems, uses = _terms(tokens, parts, analyser, progress), tokens.uses()
        terms, words = _by_frequency(tokens.words, stems, uses)
        if len(analyser.languages) > 1:
            shared = _shown_alike(terms, words, known)
            analyser = replace(analyser, shared={**analyser.shared, **shared})
            stems = [shared.get(stem, stem) for stem in stems]
            terms, words = _by_frequency(tokens.words, stems, uses)
        progress.begin("Finding boilerplate")
        repeated = Boilerplate.none() if owners is None else Boilerplate.find(tokens, owners)
        vocabulary = Vocabulary(analyser, terms, words, repeated, accented_among(tokens.words))
        stream = cls(vocabulary, tokens, stems, languages)
        if len(parts) > 1:
            spoken = [dict(zip(tokens.words[at], uses[at].tolist(), strict=True)) for at in parts]
            stream.strays = strays_among(dict(zip(analyser.languages, spoken, strict=False)))
        return stream

    def counts(self, progress: Progress) -> AllCounts:
        def of_block(block: TokenBlock) -> Counts:
            shape = block.size, len(self.vocabulary.terms)
            terms = self._term_of_word.take(block.word)
            (known, own), texts = self._kept(block), block.texts()
            places = map(np.flatnonzero, (known, known & ~own))
            return Counts(*(tally(texts.take(at), terms.take(at), shape) for at in places))

        progress.begin("Counting words", len(self._tokens.blocks))
        return collected(progress.counting(in_order(of_block, self._tokens.blocks)))

    def sampled(self) -> "TokenStream":
        """Of a large collection, only enough for `successions`."""
        blocks, sample = self._tokens.blocks, copy(self)
        chosen = range(len(blocks))[every_nth(len(blocks), _BLOCKS_FOR_CONTEXT)]
        sample._tokens = replace(self._tokens, blocks=TokenBlocks(blocks[n] for n in chosen))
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
        known = self._term_of_word.take(block.word) >= 0
        own = self.vocabulary.boilerplate.own_words(block, self._tokens.hashes, known)
        return known, own


def accented_among(words: list[str]) -> list[str]:
    return [w for w in words if not w.isascii() and unicodedata.normalize("NFC", folded(w)) != w]


def _terms(tokens: Tokens, parts: list[slice], analyser: Analyser, progress: Progress) -> list[str]:
    """Of each word. `parts` holds each language's."""
    progress.begin("Stemming", len(tokens.words))
    terms = []
    for language, words in enumerate(tokens.words[part] for part in parts):
        for some in chunks(len(words), 5000):
            terms += analyser.terms(words[some], language)
            progress.advance(some.stop - some.start)
    return terms


def _shown_alike(terms: list[str], words: list[str], known: Vocabulary | None) -> dict[str, str]:
    """A name or a loan is one term in all languages. For each later one, the first."""
    firsts = dict(zip(known.words, known.terms, strict=True)) if known else {}
    return {
        term: firsts[word]
        for term, word in zip(terms, words, strict=True)
        if not (known and term in known.numbers) and firsts.setdefault(word, term) != term
    }


def _by_frequency(words: list[str], stems: list[str], uses: Ints) -> tuple[list[str], list[str]]:
    """The distinct stems, the commonest first, and the commonest word of each."""
    numbers: dict[str, int] = defaultdict(count().__next__)
    own = np.fromiter(map(numbers.__getitem__, stems), int, len(stems))
    order = np.lexsort((np.fromiter(map(len, words), int), -uses))
    firsts = np.full(len(numbers), len(order))  # each stem's place in that order
    np.minimum.at(firsts, own[order], np.arange(len(order)))
    shown = order[firsts[np.lexsort((firsts, -np.bincount(own, uses)))]]
    shown = shown[own[shown] != numbers.get("", -1)].tolist()
    return [stems[word] for word in shown], [words[word] for word in shown]
