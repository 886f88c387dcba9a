"""The phrases that stand around given terms in some texts, as they are written there."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice, starmap
from typing import NamedTuple

import regex

from somviewer.text.languages import light_words
from somviewer.text.vocabulary import Vocabulary
from somviewer.text.words import LETTER, MARKER, TAG, lowered
from somviewer.util.arrays import Ints
from somviewer.util.strings import UNSPACED


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


_LONGEST = 4  # words
# A speaker's label, markup, a word, a run without spaces, or what no phrase reaches across.
_TOKEN = regex.compile(
    r" *+([a-z]++(?= )"  # the commonest case, for speed alone
    rf"|(?m:^(?:\p{{Lu}}[\w.]* ){{0,3}}\p{{Lu}}\w*: )|\S*(?:://|@)\S*|{TAG}|{MARKER}"
    rf"|{LETTER}+(?:['’&_.-]{LETTER}+)*|[{UNSPACED}]+|\n(?=\s|\p{{Lu}})|\S)",
    regex.V1,
)
_IS_UNSPACED = regex.compile(f"[{UNSPACED}]").match
_IS_MARKUP = regex.compile(f"{TAG}|{MARKER}").fullmatch
_NO_SPACE = regex.compile(f"(?<=[{UNSPACED}]) (?=[{UNSPACED}])")
_PARTICLES = {"en": ("up", "out", "off", "down", "it")}  # may end a phrase
# Only these stand inside one: 'dividend was declared' names nothing.
_JOINERS = {"en": _set("of to for in on up out off my the a an and with at by")}
_OF = _set("de du des del della di da do van von")  # elsewhere
_BEFORE_VERBS = {"en": _set("to i we you he she they it can will would is was are be")}
_AFTER_VERBS = {"en": _set("the a an my your our their his her it me us them")}

Key = tuple[str, ...]  # stems, and function words as they are
Text = tuple[str, int]  # with its language


class _Word(NamedTuple):
    key: str  # empty for what is no word
    terms: tuple[int, ...]
    is_light: bool
    attached: int  # signs of a particle or a suffix at its end


@dataclass
class Phrase:
    terms: frozenset[int]
    is_light: bool  # in all of its words
    language: str
    texts: set[int] = field(default_factory=set)  # that use it
    spellings: Counter[str] = field(default_factory=Counter)
    as_noun: int = 0  # how often it stands as one does

    @property
    def spelling(self) -> str:
        """The commonest form, with the capitals that it has within a sentence."""
        forms: Counter[str] = Counter()
        for spelling, uses in self.spellings.items():
            forms[lowered(spelling, self.language).lstrip("\0")] += uses
        form = forms.most_common(1)[0][0]
        cased = [
            each for each in self.spellings.most_common() if lowered(each[0], self.language) == form
        ]
        return cased[0][0] if cased and cased[0][1] > 3 * self.spellings[form] else form


class Phrasebook:
    def __init__(self, vocabulary: Vocabulary, shaping: Ints) -> None:
        self._vocabulary, self._analyser = vocabulary, vocabulary.analyser
        self._shaping = frozenset(shaping.tolist())
        self._words: dict[int, dict[str, _Word]] = defaultdict(dict)  # by language

    def around(self, texts: Sequence[Text], terms: Collection[int]) -> dict[Key, Phrase]:
        found: dict[Key, Phrase] = {}
        for number, (text, language) in enumerate(texts):
            tokens, words = self._read(text, language)
            code = self._analyser.languages[language]
            for start, stop in _spans(words, terms, code):
                own = words[start:stop]
                key = tuple(word.key for word in own)
                if not (phrase := found.get(key)):
                    phrase = found[key] = Phrase(
                        frozenset(term for word in own for term in word.terms),
                        all(word.is_light for word in own),
                        code,
                    )
                phrase.texts.add(number)
                phrase.spellings[_written(tokens, start, stop, own[-1].attached)] += 1
                phrase.as_noun += not words[stop].terms and _stands_as_noun(
                    tokens[start - 1], tokens[stop], code
                )
        return found

    def capitals(self, texts: Sequence[Text]) -> list[str]:
        """The words that mostly have capitals within a sentence."""
        found: dict[str, Counter[str]] = defaultdict(Counter)
        for tokens, words in starmap(self._read, texts):
            for at, token in enumerate(tokens[:-1]):
                if words[at].terms and _written(tokens, at, at + 1) == token:
                    found[token.lower()][token] += 1
        usual = (spellings.most_common(1)[0] for spellings in found.values())
        return sorted(word for word, uses in usual if word != word.lower() and uses > 1)

    def _read(self, text: str, language: int) -> tuple[list[str], list[_Word]]:
        """With a stop at each end, and after each run without spaces."""
        tokens, known = ["."], self._words[language]
        for token in _TOKEN.findall(text):
            if token.isascii() or not _IS_UNSPACED(token):
                tokens.append(token)
                continue
            done = 0
            for start, end, word in self._analyser.find(token):
                tokens += [",", word] if start < done else [word]  # pairs of signs overlap
                done = end
            tokens.append(",")
        tokens.append(".")
        self._learn([token for token in set(tokens) if token not in known], language)
        return tokens, [known[token] for token in tokens]

    def _learn(self, tokens: list[str], language: int) -> None:
        analyser, numbers = self._analyser, self._vocabulary.numbers
        parts = [[] if t.endswith(": ") or _IS_MARKUP(t) else analyser.split(t) for t in tokens]
        words = [word for own in parts for word in own]
        read = zip(analyser.spelled(words, language), analyser.terms(words, language), strict=True)
        light = light_words(analyser.languages[language])
        for token, own in zip(tokens, parts, strict=True):
            pairs = [
                (word, "" if self._is_stray(word, stem) else stem)
                for word, stem in islice(read, len(own))
            ]
            is_word = any(map(str.isalpha, token))
            self._words[language][token] = _Word(
                "-".join(stem or word for word, stem in pairs) * is_word,
                tuple(numbers[stem] for _, stem in pairs if stem in numbers and is_word),
                all(word in light or not stem for word, stem in pairs),
                len(own[-1]) - len(pairs[-1][0]) if own and not _IS_UNSPACED(token) else 0,
            )

    def _is_stray(self, word: str, term: str) -> bool:
        return (
            word in self._analyser.function_words
            and self._vocabulary.numbers.get(term) not in self._shaping
        )


def _stands_as_noun(before: str, after: str, language: str) -> bool:
    """It is no unit after a number, and follows no subject."""
    return not (
        after[0].isdigit()
        or before[0].isdigit()
        or before.lower() in _BEFORE_VERBS.get(language, ())
        or after.lower() in _AFTER_VERBS.get(language, ())
    )


def _spans(words: list[_Word], terms: Collection[int], language: str) -> Iterator[tuple[int, int]]:
    """Each starts with a content word, ends with one or a particle, and holds a term."""
    particles, joiners = _PARTICLES.get(language, ()), _JOINERS.get(language, _OF)
    wanted = [any(term in terms for term in word.terms) for word in words]
    near = {
        at - back for at, is_wanted in enumerate(wanted) if is_wanted for back in range(_LONGEST)
    }
    for start in sorted(at for at in near if at > 0 and words[at].terms):
        for last in range(start, start + _LONGEST):
            word = words[last]
            ends_well = word.terms or (word.key in particles and words[last - 1].terms)
            if ends_well and word.key != "like" and any(wanted[start : last + 1]):
                yield start, last + 1
            if not word.key or word.attached or not (word.terms or word.key in joiners):
                break


def _written(tokens: list[str], start: int, stop: int, attached: int = 0) -> str:
    """Marked with a leading NUL where its capitals may be a sentence's or a headline's."""
    text, before, after = " ".join(tokens[start:stop]), tokens[start - 1], tokens[stop]
    text = text[: len(text) - attached]
    text = text if text.isascii() else _NO_SPACE.sub("", text)
    opens = not before[-1].isalnum() and before not in ",(;" and text[1:].islower()
    shouts = text.isupper() and (len(text) > 6 or before.isupper() or after.isupper())
    return f"\0{text}" if opens or shouts else text
