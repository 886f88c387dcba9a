"""The phrases that stand around given terms in some texts, as they are written there."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import regex

from somviewer.text.languages import light_words
from somviewer.text.vocabulary import Vocabulary
from somviewer.text.words import LETTER, split_words
from somviewer.util.strings import UNSPACED

_LONGEST = 4  # words
# A speaker's label, a word, a run without spaces, or what no phrase reaches across.
_TOKEN = regex.compile(
    rf"(?m:^(?:\p{{Lu}}[\w.]* ){{0,3}}\p{{Lu}}\w*: )|\S*(?:://|@)\S*|{LETTER}+(?:['’&_.-]{LETTER}+)*|[{UNSPACED}]+|\n(?=\s|\p{{Lu}})|\S",
    regex.V1,
)
_IS_UNSPACED = regex.compile(f"[{UNSPACED}]").match
_PARTICLES = {"en": ("up", "out", "off", "down", "it")}  # may end a phrase
# In English, only these stand inside one: 'dividend was declared' names nothing.
_JOINERS = {
    "en": frozenset(
        [
            "of",
            "to",
            "for",
            "in",
            "on",
            "up",
            "out",
            "off",
            "my",
            "the",
            "a",
            "an",
            "and",
            "with",
            "at",
            "by",
        ]
    )
}
_BEFORE_VERBS = {
    "en": frozenset(
        [
            "to",
            "i",
            "we",
            "you",
            "he",
            "she",
            "they",
            "it",
            "can",
            "will",
            "would",
            "is",
            "was",
            "are",
            "be",
        ]
    )
}
_AFTER_VERBS = {
    "en": frozenset(
        ["the", "a", "an", "my", "your", "our", "their", "his", "her", "it", "me", "us", "them"]
    )
}

Key = tuple[str, ...]  # stems, and function words as they are


class _Word(NamedTuple):
    key: str  # empty for what is no word
    terms: tuple[int, ...]
    is_light: bool


@dataclass
class Phrase:
    terms: frozenset[int]
    is_light: bool  # in all of its words
    texts: set[int] = field(default_factory=set)  # that use it
    spellings: Counter[str] = field(default_factory=Counter)
    as_noun: int = 0  # how often it stands as one does

    @property
    def spelling(self) -> str:
        """The commonest form, with the capitals that it has within a sentence."""
        forms: Counter[str] = Counter()
        for spelling, uses in self.spellings.items():
            forms[spelling.lower().lstrip("\0")] += uses
        form = forms.most_common(1)[0][0]
        cased = [each for each in self.spellings.most_common() if each[0].lower() == form]
        return cased[0][0] if cased and cased[0][1] > 3 * self.spellings[form] else form


class Phrasebook:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary, self._language = vocabulary, vocabulary.analyser.language
        self._words: dict[str, _Word] = {}

    def around(self, texts: Sequence[str], terms: Collection[int]) -> dict[Key, Phrase]:
        found: dict[Key, Phrase] = {}
        for number, text in enumerate(texts):
            tokens = self._tokens(text)
            words = [self._words[token] for token in tokens]
            for start, stop in self._spans(words, terms):
                own = words[start:stop]
                key = tuple(word.key for word in own)
                if not (phrase := found.get(key)):
                    phrase = found[key] = Phrase(
                        frozenset(term for word in own for term in word.terms),
                        all(word.is_light for word in own),
                    )
                phrase.texts.add(number)
                phrase.spellings[_written(tokens, start, stop)] += 1
                phrase.as_noun += self._stands_as_noun(tokens[start - 1], tokens[stop])
        return found

    def capitals(self, texts: Sequence[str]) -> list[str]:
        """The words that mostly have capitals within a sentence."""
        found: dict[str, Counter[str]] = defaultdict(Counter)
        for tokens in map(self._tokens, texts):
            for at, token in enumerate(tokens[:-1]):
                if self._words[token].terms and _written(tokens, at, at + 1) == token:
                    found[token.lower()][token] += 1
        usual = (spellings.most_common(1)[0] for spellings in found.values())
        return sorted(word for word, uses in usual if word != word.lower() and uses > 1)

    def _stands_as_noun(self, before: str, after: str) -> bool:
        """It closes a group of words, is no unit after a number, and follows no subject."""
        return not (
            self._words[after].terms
            or after[0].isdigit()
            or before[0].isdigit()
            or before.lower() in _BEFORE_VERBS.get(self._language, ())
            or after.lower() in _AFTER_VERBS.get(self._language, ())
        )

    def _tokens(self, text: str) -> list[str]:
        """With a stop at each end. Scripts without spaces give the pairs that are their terms."""
        tokens = ["."]
        for token in _TOKEN.findall(text):
            if token.isascii() or not _IS_UNSPACED(token):
                tokens.append(token)
            else:
                tokens += (each for pair in split_words(token) for each in (pair, ","))
        tokens.append(".")
        self._learn([token for token in set(tokens) if token not in self._words])
        return tokens

    def _learn(self, tokens: list[str]) -> None:
        parts = [[] if token.endswith(": ") else split_words(token) for token in tokens]
        stems = iter(self._vocabulary.analyser.terms([word for own in parts for word in own]))
        numbers, light = self._vocabulary.numbers, light_words(self._language)
        for token, own in zip(tokens, parts, strict=True):
            pairs = [(word, next(stems)) for word in own]
            is_word = any(map(str.isalpha, token))
            self._words[token] = _Word(
                "-".join(stem or word for word, stem in pairs) * is_word,
                tuple(numbers[stem] for _, stem in pairs if stem in numbers and is_word),
                all(word in light or not stem for word, stem in pairs),
            )

    def _spans(self, words: list[_Word], terms: Collection[int]) -> Iterator[tuple[int, int]]:
        """Each starts with a content word, ends with one or a particle, and holds a term."""
        particles, joiners = _PARTICLES.get(self._language, ()), _JOINERS.get(self._language)
        wanted = [any(term in terms for term in word.terms) for word in words]
        near = {
            at - back
            for at, is_wanted in enumerate(wanted)
            if is_wanted
            for back in range(_LONGEST)
        }
        for start in sorted(at for at in near if at > 0 and words[at].terms):
            for last in range(start, start + _LONGEST):
                word = words[last]
                ends_well = word.terms or (word.key in particles and words[last - 1].terms)
                if ends_well and word.key != "like" and any(wanted[start : last + 1]):
                    yield start, last + 1
                if not word.key or not (word.terms or joiners is None or word.key in joiners):
                    break


def _written(tokens: list[str], start: int, stop: int) -> str:
    """Marked with a leading NUL where its capitals may be a sentence's or a headline's."""
    text, before, after = " ".join(tokens[start:stop]), tokens[start - 1], tokens[stop]
    opens = not before[-1].isalnum() and before not in ",(;" and text[1:].islower()
    shouts = text.isupper() and (len(text) > 6 or before.isupper() or after.isupper())
    return f"\0{text}" if opens or shouts else text
