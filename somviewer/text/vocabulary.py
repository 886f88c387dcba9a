"""Texts to counts of terms."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import vstack

from somviewer.arrays import Ints, Sparse, tally
from somviewer.parallel import chunks, in_order
from somviewer.progress import Progress
from somviewer.text.analyser import Analyser
from somviewer.text.boilerplate import Boilerplate
from somviewer.text.tokens import Shard, Tokens, tokenise


@dataclass(frozen=True)
class Counts:
    """Texts by terms."""

    every: Sparse  # all terms: what the search sees
    own: Sparse  # without boilerplate: what shapes the maps


@dataclass(frozen=True)
class Vocabulary:
    analyser: Analyser
    terms: list[str]  # stems, the commonest first
    words: list[str]  # the commonest word for each term: what people see
    boilerplate: Boilerplate

    @cached_property
    def numbers(self) -> dict[str, int]:
        return {term: number for number, term in enumerate(self.terms)}

    def count(self, texts: Sequence[str]) -> Counts:
        """Count new texts as the collection was counted. Unknown terms are left out."""
        tokens = tokenise(texts, Progress())
        return Reading(self, tokens, self.analyser.terms(tokens.words)).counts(Progress())


class Reading:
    """Texts as sequences of a vocabulary's terms."""

    def __init__(self, vocabulary: Vocabulary, tokens: Tokens, stems: list[str]) -> None:
        self.vocabulary = vocabulary
        self._tokens = tokens
        self._term_of_word = np.array([vocabulary.numbers.get(s, -1) for s in stems], np.int32)

    @classmethod
    def of(cls, texts: Sequence[str], analyser: Analyser, progress: Progress) -> "Reading":
        """Learn a vocabulary from the texts."""
        progress.begin("Finding words", len(texts))
        tokens = tokenise(texts, progress)
        progress.begin("Stemming", len(tokens.words))
        stems = []
        for part in chunks(len(tokens.words), 5000):
            stems += analyser.terms(tokens.words[part])
            progress.advance(part.stop - part.start)
        terms, words = _by_frequency(tokens, stems)
        progress.begin("Finding repeated passages")
        repeated = Boilerplate.none() if analyser.as_in_papers else Boilerplate.find(tokens)
        return cls(Vocabulary(analyser, terms, words, repeated), tokens, stems)

    def counts(self, progress: Progress) -> Counts:
        def of_shard(shard: Shard) -> tuple[Sparse, Sparse]:
            shape = shard.size, len(self.vocabulary.terms)
            every, own = (
                tally(shard.text[kept], self._term_of_word[shard.word[kept]], shape)
                for kept in self._kept(shard)
            )
            return every, own

        progress.begin("Counting words", len(self._tokens.shards))
        parts = []
        for part in in_order(of_shard, self._tokens.shards):
            parts.append(part)
            progress.advance()
        every, own = (vstack(blocks, format="csr") for blocks in zip(*parts, strict=True))
        return Counts(every, own)

    def successions(self, terms: Ints) -> Sparse:
        """How often each of `terms` is followed by each other one, within a sentence."""
        place = np.full(len(self.vocabulary.terms), -1, np.int32)
        place[terms] = np.arange(len(terms))
        shape = len(terms), len(terms)

        def of_shard(shard: Shard) -> Sparse:
            own = self._kept(shard)[1]
            sequence = place[self._term_of_word[shard.word[own]]]
            sentence = np.cumsum(shard.starts_sentence)[own][sequence >= 0]
            sequence = sequence[sequence >= 0]
            pair = (sentence[:-1] == sentence[1:]) & (sequence[:-1] != sequence[1:])
            return tally(sequence[:-1][pair], sequence[1:][pair], shape)

        return sum(in_order(of_shard, self._tokens.shards), tally(terms[:0], terms[:0], shape))

    def _kept(self, shard: Shard) -> tuple[Ints, Ints]:
        """The places of all known terms, and of those outside boilerplate."""
        known = self._term_of_word[shard.word] >= 0
        own = self.vocabulary.boilerplate.own_words(shard, self._tokens.hashes, known)
        return np.flatnonzero(known), np.flatnonzero(own)


def _by_frequency(tokens: Tokens, stems: list[str]) -> tuple[list[str], list[str]]:
    """The distinct stems, the commonest first, and the commonest word of each."""
    uses = np.zeros(len(stems), np.int64)
    for shard in tokens.shards:
        uses += np.bincount(shard.word, minlength=len(stems))
    order = np.argsort(-uses, kind="stable")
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
