"""What counts as a word, and the term that a word is filed under."""

import threading
import unicodedata
from collections.abc import Iterator, Sequence
from functools import cache
from importlib.resources import files

import regex
import Stemmer

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}ー"
_LETTER = rf"[[\p{{L}}\p{{M}}\p{{N}}]--[{_UNSPACED}]]"
_ADDRESS_OR_MARKUP = r"(?:https?://|www\.)\S+|(?<![\w.+-])[\w.+-]++@[\w-]++\.[\w.-]+|</\w+>|&#?\w+;"
_JOINER = r"['’](?=\p{L})|(?<=\d)[.,](?=\d)"
_WORD = regex.compile(
    rf"{_ADDRESS_OR_MARKUP}|([{_UNSPACED}]+)|({_LETTER}+(?:(?:{_JOINER}){_LETTER}+)*)", regex.V1
)
_LONGEST_WORD = 40
_local = threading.local()


def find_words(text: str) -> Iterator[tuple[int, int, str]]:
    """Each word with its start and end. Scripts written without spaces give pairs of signs."""
    for match in _WORD.finditer(text):
        start, end = match.span()
        if match.lastindex == 2 and end - start <= _LONGEST_WORD:
            yield start, end, _normalised(match[2])
        elif match.lastindex == 1:
            for place in range(start, max(start + 1, end - 1)):
                stop = min(place + 2, end)
                yield place, stop, text[place:stop]


def split_words(text: str) -> list[str]:
    if text.isascii() and text.isalnum() and len(text) <= _LONGEST_WORD:
        return [text.lower()]
    return [word for _, _, word in find_words(text)]


def terms_of(words: Sequence[str]) -> list[str]:
    """The stem of each word; an empty string for stop words and single letters."""
    if not hasattr(_local, "stemmer"):  # a stemmer may not be shared between threads
        _local.stemmer = Stemmer.Stemmer("english", 0)
    stop_words = _stop_words()
    return [
        "" if word in stop_words or (len(word) == 1 and word.islower()) else stem
        for word, stem in zip(words, _local.stemmer.stemWords(words), strict=True)
    ]


def _normalised(word: str) -> str:
    if not word.isascii():
        word = unicodedata.normalize("NFKC", word).replace("’", "'")
    return word.lower().removesuffix("'s")


@cache
def _stop_words() -> frozenset[str]:
    listing = files("somviewer.resources").joinpath("stopwords-english.txt")
    return frozenset(listing.read_text("utf-8").split())
