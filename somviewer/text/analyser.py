"""Words to the terms that they are filed under.

A language is given by its place in `languages`. The terms of all but the first end in that number,
so that Spanish 'caro' is no form of English 'car'.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import regex
import Stemmer

from somviewer.settings import LANGUAGES
from somviewer.text import korean
from somviewer.text.languages import stop_words
from somviewer.text.segmenting import simplified
from somviewer.text.words import find_words, lowered, split_words

_CLEAR_LEAD = 2  # function words
_KANA_ENDING = regex.compile(r"\p{Hiragana}{1,2}|っ.*").fullmatch
_INFLECTION = regex.compile(r"(?<=\p{Han})\p{Hiragana}+$")
_ADJECTIVE = regex.compile(r"(?<=\p{Han}.*)(?:かっ|けれ|(?<=し)く)$")


@dataclass(frozen=True)
class Analyser:
    languages: tuple[str, ...] = ("en",)  # the commonest first
    added_stop_words: tuple[str, ...] = ()
    porter_without_numbers: bool = False
    shared: Mapping[str, str] = field(default_factory=dict, hash=False)  # filed under others
    nouns: frozenset[str] = frozenset()  # Korean ones
    as_format_1: bool = False  # with pairs of signs for words, and no rules but Snowball's
    spared: frozenset[str] = frozenset()  # function words that are terms there

    def split(self, text: str) -> list[str]:
        return split_words(text, self.as_format_1)

    def find(self, text: str) -> Iterator[tuple[int, int, str]]:
        return find_words(text, self.as_format_1)

    def spelled(self, words: Sequence[str], language: int = 0) -> list[str]:
        """As people see them: in lower case, and without what is only attached to them."""
        code = self._rules(language)
        words = [lowered(word, code) if "I" in word else word for word in words]
        if self.nouns:  # in a text of any language
            words = [word if word.isascii() else korean.bare(word, self.nouns) for word in words]
        if code == "tr":
            return [word.partition("'")[0] for word in words]
        if code == "ja":
            return [_ADJECTIVE.sub("い", word) for word in words]
        return words

    def terms(self, words: Sequence[str], language: int = 0) -> list[str]:
        """The term of each word; an empty string for stop words and single letters."""
        words = self.spelled(words, language)
        common, added = self._stop_words[language], self._added_stems[language]
        stems = [
            "" if word in common or stem in added or (len(word) == 1 and word.islower()) else stem
            for word, stem in zip(words, self._stems(words, language), strict=True)
        ]
        if language:
            stems = [stem and f"{stem}\t{language}" for stem in stems]
        return [self.shared.get(stem, stem) for stem in stems] if self.shared else stems

    def readings(self, words: Sequence[str]) -> list[list[str]]:
        """The words' terms in each language."""
        return [self.terms(words, language) for language in range(len(self.languages))]

    def likely_readings(self, words: Sequence[str]) -> list[list[str]]:
        """Of a text's distinct words: in each language that is not ruled out by function words."""
        readings = self.readings(words)
        most = max(own.count("") for own in readings)
        return [own for own in readings if own.count("") > most - _CLEAR_LEAD]

    @cached_property
    def function_words(self) -> frozenset[str]:
        """Of any of the languages."""
        return frozenset().union(*self._stop_words)

    def _rules(self, language: int) -> str:
        return "" if self.as_format_1 else self.languages[language]

    def _stems(self, words: Sequence[str], language: int) -> Sequence[str]:
        if self.porter_without_numbers:
            from nltk.stem.porter import PorterStemmer  # nltk takes a second to load

            porter = PorterStemmer(PorterStemmer.ORIGINAL_ALGORITHM)
            return ["" if any(map(str.isdigit, word)) else porter.stem(word) for word in words]
        name = LANGUAGES[self.languages[language]].lower()
        if name in Stemmer.algorithms():
            words = Stemmer.Stemmer(name, 0).stemWords(words)  # threads may not share one
        own = _OWN_STEMS.get(self._rules(language))
        return list(map(own, words)) if own else words

    @cached_property
    def _stop_words(self) -> list[frozenset[str]]:
        return [stop_words(code) - self.spared for code in self.languages]

    @cached_property
    def _added_stems(self) -> list[frozenset[str]]:
        words = self.split(" ".join(self.added_stop_words))
        places = range(len(self.languages))
        return [frozenset(self._stems(self.spelled(words, at), at)) for at in places]


def stem_of(term: str) -> str:
    return term.partition("\t")[0]


def language_of(term: str) -> int:
    return int(term.partition("\t")[2] or 0)


def _chinese(word: str) -> str:
    plain = word if word.isascii() else simplified(word)
    return "" if plain in stop_words("zh") else plain


def _japanese(word: str) -> str:
    """読む, 読み and 読ん are one, and so are サーバ and サーバー."""
    return "" if _KANA_ENDING(word) else _INFLECTION.sub("-", word).removesuffix("ー")


def _turkish(stem: str) -> str:
    """A first I is often typed for İ, as in Istanbul."""
    return f"i{stem[1:]}" if stem.startswith("ı") else stem


_OWN_STEMS = {"zh": _chinese, "ja": _japanese, "tr": _turkish}
