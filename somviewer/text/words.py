"""What counts as a word."""

import re
import unicodedata
from collections.abc import Iterator

import regex

from somviewer.text.folding import UNSEEN
from somviewer.util.strings import UNSPACED

LETTER = rf"[[\p{{L}}\p{{M}}\p{{N}}]--[{UNSPACED}]]"
ADDRESS_OR_MARKUP = r"(?:https?://|www\.)\S+|(?<![\w.+-])[\w.+-]++@[\w-]++\.[\w.-]+|</\w+>|&#?\w+;"
_JOINER = rf"['’](?=\p{{L}})|(?<=\d)[.,](?=\d)|[{UNSEEN}]+"
_WORD = regex.compile(
    rf"{ADDRESS_OR_MARKUP}|([{UNSPACED}]+)|({LETTER}+(?:(?:{_JOINER}){LETTER}+)*)", regex.V1
)
ELIDED = r"(?:[cdjlmnst]|qu|[dn]ell|[ad]ll?|un)'(?=...)"  # l'école, dell'arte
_ELIDED = regex.compile(f"^{ELIDED}")
_WITHOUT_UNSEEN = dict.fromkeys(map(ord, UNSEEN))
_NUMBER = re.compile(r"[0-9]+(?:[.,][0-9]+)+")
LONGEST_WORD = 40


def find_words(text: str) -> Iterator[tuple[int, int, str]]:
    """Each word with its start and end. Scripts written without spaces give pairs of signs."""
    for match in _WORD.finditer(text):
        start, end = match.span()
        if match.lastindex == 2 and end - start <= LONGEST_WORD:
            yield start, end, _normalised(match[2])
        elif match.lastindex == 1:
            for place in range(start, max(start + 1, end - 1)):
                stop = min(place + 2, end)
                yield place, stop, _normalised(text[place:stop])


def split_words(text: str) -> list[str]:
    core = text.strip("\"'(),.:;!?")
    if core.isascii() and len(core) <= LONGEST_WORD and (core.isalnum() or _NUMBER.fullmatch(core)):
        return [core.lower()]
    return [word for _, _, word in find_words(text)]


def _normalised(word: str) -> str:
    if not word.isascii():
        word = unicodedata.normalize("NFKC", word).replace("’", "'").replace("İ", "i")
        word = word.translate(_WITHOUT_UNSEEN)
    word = word.lower()
    if word.endswith("n't"):
        return "not"
    return _ELIDED.sub("", word.removesuffix("'s")) if "'" in word else word
