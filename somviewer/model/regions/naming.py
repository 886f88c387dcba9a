"""What to call a group of rows: phrases that are true of most of it, and of little else."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from itertools import combinations, product
from operator import and_
from typing import NamedTuple

import numpy as np
from xxhash import xxh3_64_intdigest

from somviewer.documents import ASIDES_FOLLOW
from somviewer.model.passages import RowTexts
from somviewer.model.regions.phrases import Key, Phrase, Phrasebook, Text
from somviewer.model.regions.salience import Salience, legibility
from somviewer.text.vocabulary import Vocabulary
from somviewer.text.words import split_words
from somviewer.util.arrays import Floats, Ints, Lookup, Sparse, largest, spread

_CANDIDATES, _HEADS = 24, 20
_READ, _OPENING, _BUDGET = (50, 300), 1200, 30_000  # texts; characters of each, and of all
_COUNTED, _COUNTED_IN_ALL = 1000, 20_000  # rows
# These were set by reading the names of six collections.
_PHRASE_BONUS, _PHRASE_SHARE = 2.4, 0.6
_RAREST = 0.05  # of the texts use a phrase
_FRAGMENT = 0.75  # of its texts have it within one longer phrase, which takes its place
_JOINED = 0.2  # of the second word's rows have both words as one phrase
_ENOUGH_ALONE = 0.4  # of the rows use a phrase that needs no second one
_SECOND = 0.15, 0.65  # of the score of a first word, and of a first phrase
_MOST_KEPT = 2000


@dataclass(frozen=True)
class Description:
    candidates: list[str]  # the most telling first
    typical: list[int]  # the rows nearest the centre
    parts: int = 2  # how many candidates make a name
    strength: float = 0  # of the first; the stronger region has first choice


class _Candidate(NamedTuple):
    text: str
    terms: frozenset[int]
    is_phrase: bool
    coverage: float  # the share of the rows that use it
    score: float


class _Holders:
    """Which of some rows use each term, as the bits of a number."""

    def __init__(self, counts: Sparse) -> None:
        self._columns, self._bits = counts.tocsc(), dict[int, int]()

    def share(self, terms: Collection[int]) -> float:
        """Of the rows that have all of the terms."""
        return int(reduce(and_, map(self._of, terms))).bit_count() / self._columns.shape[0]

    def _of(self, term: int) -> int:
        if term not in self._bits:
            columns, flags = self._columns, np.zeros(self._columns.shape[0], bool)
            flags[columns.indices[columns.indptr[term] : columns.indptr[term + 1]]] = True
            self._bits[term] = int.from_bytes(np.packbits(flags).tobytes())
        return self._bits[term]


class Namer:
    def __init__(
        self,
        texts: RowTexts,
        languages: Ints,
        embeddings: Lookup[Floats],
        salience: Salience,
        vocabulary: Vocabulary,
    ) -> None:
        self._texts, self._embeddings, self._salience = texts, embeddings, salience
        self._languages, self._phrasebook = languages, Phrasebook(vocabulary, salience.terms)
        self._described: dict[int, Description] = {}

    def describe(self, rows: Ints) -> Description:
        """The rows ascend."""
        key = xxh3_64_intdigest(rows.astype(np.int64).tobytes())
        if not (known := self._described.get(key)):
            if len(self._described) > _MOST_KEPT:
                self._described = {}
            known = self._described[key] = (
                self._describe(rows) if len(rows) else Description([], [])
            )
        return known

    def central(self, rows: Ints, count: int) -> Ints:
        some = rows[spread(len(rows), 2 * _COUNTED)]
        vectors = self._embeddings[some]
        return some[largest(vectors @ vectors.sum(0), count)]

    def capitals(self) -> list[str]:
        return self._phrasebook.capitals(self._read(self._salience.rows, 8)[0])

    def _describe(self, rows: Ints) -> Description:
        salience, typical = self._salience, self.central(rows, 3).tolist()
        scores = salience.scores(rows)
        best = largest(scores, _HEADS)
        heads = {int(salience.terms[at]): float(scores[at]) for at in best if scores[at] > 0}
        ranked = sorted(self._candidates(rows, heads), key=lambda each: (-each.score, each.text))
        if not ranked:
            return Description(salience.best(scores, _CANDIDATES), typical)
        first = ranked[0]
        second = next((each for each in ranked if each.terms.isdisjoint(first.terms)), first)
        both = next((each for each in ranked if each.terms == first.terms | second.terms), None)
        if both and both.coverage >= _JOINED * second.coverage:  # 'change my PIN'
            ranked = [both, *ranked]
            first = second = both._replace(score=first.score)
        stands_alone = first.is_phrase and first.coverage >= _ENOUGH_ALONE
        bar = _SECOND[first.is_phrase and first.coverage > _ENOUGH_ALONE / 2] * first.score
        parts = 1 if stands_alone or second is first or second.score < bar else 2
        texts = list(dict.fromkeys(each.text for each in ranked))
        return Description(texts[:_CANDIDATES], typical, parts, first.score)

    def _candidates(self, rows: Ints, heads: dict[int, float]) -> Iterator[_Candidate]:
        """Phrases around the telling terms. Texts give the wording, and counts the precision."""
        (texts, sources), inside = self._read(rows), self._holders(rows, _COUNTED)
        fewest = max(min(4, max(2, len(texts) // 5)), _RAREST * len(texts))
        phrases = {
            key: phrase
            for key, phrase in self._phrasebook.around(texts, heads).items()
            if not phrase.is_light
            and (len(key) == 1 or len(phrase.texts) >= fewest)
            and not _is_one_voice(phrase, sources)
        }
        users: dict[int, set[int]] = {term: set() for term in heads}
        longer: dict[Key, int] = defaultdict(int)  # the most texts of a phrase that holds it
        for key, phrase in phrases.items():
            for term in phrase.terms & heads.keys():
                users[term] |= phrase.texts
            for start, stop in combinations(range(len(key) + 1), 2):
                if stop - start < len(key):
                    longer[key[start:stop]] = max(longer[key[start:stop]], len(phrase.texts))
        for key, phrase in phrases.items():
            own, together = phrase.terms & heads.keys(), inside.share(phrase.terms)
            if longer[key] >= _FRAGMENT * len(phrase.texts) or not together:
                continue
            shares = {term: inside.share([term]) for term in own}
            coverage = min(together, *(shares[t] * len(phrase.texts) / len(users[t]) for t in own))
            everywhere = self._all.share(phrase.terms) * len(self._salience.rows)
            precision = together * len(rows) / max(together * len(rows), everywhere)
            score = max(heads[t] * (coverage / shares[t]) ** _PHRASE_SHARE for t in own)
            score *= precision**0.5 * coverage**0.3 * _wording(phrase, len(key))
            yield _Candidate(phrase.spelling, phrase.terms, len(key) > 1, coverage, score)

    def _read(self, rows: Ints, times: int = 1) -> tuple[list[Text], Ints]:
        """Some of the texts, and which share a document or all of their words."""
        passages = self._texts.passages
        length = np.minimum(passages.stops[rows] - passages.starts[rows], _OPENING).mean()
        count = times * int(np.clip(_BUDGET / (length + 1), *_READ))
        rows = rows[spread(len(rows), count)]
        firsts: dict[str, int] = {}
        texts = [text[:_OPENING].partition(ASIDES_FOLLOW)[0] for text in self._texts.of(rows)]
        owners = map(firsts.setdefault, texts, passages.documents_of(rows).tolist())
        spoken = list(zip(texts, self._languages[rows].tolist(), strict=True))
        return spoken, np.unique(list(owners), return_inverse=True)[1]

    def _holders(self, rows: Ints, most: int) -> _Holders:
        return _Holders(self._salience.counts[rows[spread(len(rows), most)]].own)

    @cached_property
    def _all(self) -> _Holders:
        return self._holders(self._salience.rows, _COUNTED_IN_ALL)


def names_from(descriptions: Sequence[Description], hidden: Collection[str]) -> list[str]:
    """No word stands twice in a name, and no word or phrase in two names."""
    chosen: list[list[str]] = [[] for _ in descriptions]
    taken: set[str] = set()
    order = sorted(range(len(descriptions)), key=lambda at: -descriptions[at].strength)
    for part in range(2):
        for own, description in ((chosen[at], descriptions[at]) for at in order):
            allowed = (c for c in offered(description, hidden) if c.lower() not in taken)
            if part < description.parts or own != description.candidates[:1]:
                own += [c for c in allowed if not _echoes(c, " ".join(own))][:1]
                taken.update(map(str.lower, own))
    return [", ".join(own) or f"region {number}" for number, own in enumerate(chosen, 1)]


def offered(description: Description, hidden: Collection[str]) -> list[str]:
    return [c for c in description.candidates if set(_words_of(c)).isdisjoint(hidden)]


def _is_one_voice(phrase: Phrase, sources: Ints) -> bool:
    """Whether it comes from one document or repeated text, which is not most of the region."""
    uses = np.bincount(sources[list(phrase.texts)])
    return bool(uses.max() > 0.7 * uses.sum() and np.mean(sources == uses.argmax()) < 0.25)


def _wording(phrase: Phrase, words: int) -> float:
    """How well it reads as a name."""
    text, as_noun = phrase.spelling, phrase.as_noun / phrase.spellings.total()
    if words > 1:
        ends = text.lower().split()[:: words - 1]
        clarity = float(min(map(legibility, ends)) ** 0.3)
        return _PHRASE_BONUS * min(1, 0.5 + 1.5 * as_noun) * clarity
    return min(1, 0.2 + 1.8 * as_noun) * (0.5 if text.endswith(("ed", "ly")) else 1)


def _echoes(candidate: str, name: str) -> bool:
    """As 'artistic' does 'art'."""
    pairs = product(_words_of(candidate), _words_of(name))
    return any(
        one == other
        or (min(len(one), len(other)) > 2 and (one.startswith(other) or other.startswith(one)))
        for one, other in pairs
    )


def _words_of(name: str) -> list[str]:
    spaced = name.lower().split()
    return spaced if name.isascii() else [*spaced, *map(str.lower, split_words(name))]
