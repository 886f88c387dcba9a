"""Words to the terms that they are filed under."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import Stemmer

from somviewer.settings import LANGUAGES
from somviewer.text.languages import stop_words
from somviewer.text.words import split_words


@dataclass(frozen=True)
class Analyser:
    language: str = "en"
    added_stop_words: tuple[str, ...] = ()
    porter_without_numbers: bool = False

    def terms(self, words: Sequence[str]) -> list[str]:
        """The stem of each word; an empty string for stop words and single letters."""
        common, added = stop_words(self.language), self._added_stems
        return [
            "" if word in common or stem in added or (len(word) == 1 and word.islower()) else stem
            for word, stem in zip(words, self._stems(words), strict=True)
        ]

    def _stems(self, words: Sequence[str]) -> Sequence[str]:
        if self.porter_without_numbers:
            from nltk.stem.porter import PorterStemmer  # nltk takes a second to load

            porter = PorterStemmer(PorterStemmer.ORIGINAL_ALGORITHM)
            return ["" if any(map(str.isdigit, word)) else porter.stem(word) for word in words]
        name = LANGUAGES[self.language].lower()
        if name not in Stemmer.algorithms():
            return words
        stems: list[str] = Stemmer.Stemmer(name, 0).stemWords(words)  # threads may not share one
        return stems

    @cached_property
    def _added_stems(self) -> frozenset[str]:
        return frozenset(self._stems(split_words(" ".join(self.added_stop_words))))
