"""What a word says of its text's language: by being a function word, and by its letters."""

from functools import cache, reduce
from operator import and_

import numpy as np
import regex

from somviewer.settings import LANGUAGES
from somviewer.text.languages import OTHER, light_words, stop_words
from somviewer.util.arrays import Floats, Ints

CODES = list(LANGUAGES)

_ACCENTED = 0.5  # of a vote, since names and loans have accents too
_ALPHABETS = {  # beyond a to z
    "ar": r"\u0621-\u0652", "hy": r"\p{Armenian}", "eu": "ñ", "ca": "àçèéíïòóúü", "zh": r"\p{Han}",
    "cs": "áčďéěíňóřšťúůýž", "da": "æøåé", "nl": "éëï", "eo": "ĉĝĥĵŝŭ", "et": "äõöüšž", "fi": "äö",
    "fr": "àâçèéêëîïôùûœ", "de": "äöüß", "el": r"\p{Greek}", "hi": r"\p{Devanagari}",
    "hu": "áéíóöőúüű", "ga": "áéíóú", "it": "àèéìòù", "ja": r"\p{Han}\p{Hiragana}\p{Katakana}ー",
    "ko": r"\p{Hangul}", "lt": "ąčęėįšųūž", "ne": r"\p{Devanagari}", "no": "æøåé",
    "fa": r"\u0621-\u0652پچژکگی", "pl": "ąćęłńóśźż", "pt": "áàâãçéêíóôõú", "ro": "ăâîșşțţ",
    "ru": r"\u0430-\u044fё", "sr": r"\u0430-\u0438\u043a-\u0448ђ\u0458љњћџčćđšž", "es": "áéíñóúü",
    "sv": "åäöé", "ta": r"\p{Tamil}", "th": r"\p{Thai}", "tr": "âçğıîöşü", "yi": r"\p{Hebrew}",
    OTHER: r"\p{Arabic}\p{Cyrillic}\p{Devanagari}\p{Hebrew}",  # as Urdu and Ukrainian have
}  # fmt: skip
_IS_LATIN = regex.compile(r"\p{Latin}").search


def votes_of(words: list[str]) -> tuple[Ints, Floats]:
    """Each word's line in a table of votes by `CODES`. Line 0 is empty."""
    lines = {(0, 0, 0.0): 0}
    function_words, found = _function_words(), np.zeros(len(words), np.int32)
    for at, word in enumerate(map(str.lower, words)):
        if word in function_words or not (word.isascii() or _is_letter(word)):
            key = function_words.get(word, 0), *_by_letters(word)
            found[at] = lines.setdefault(key, len(lines))
    bits = 1 << np.arange(len(CODES), dtype=np.int64)
    table = [(listed & bits > 0) + weight * (own & bits > 0) for listed, own, weight in lines]
    return found, np.array(table, np.float32)


def _by_letters(word: str) -> tuple[int, float]:
    if word.isascii():
        return 0, 0
    writers = reduce(and_, map(_writers, word))
    return writers or 1 << CODES.index(OTHER), _ACCENTED if _IS_LATIN(word) else 1


@cache
def _writers(sign: str) -> int:
    """A bit for each language that has it."""
    if sign.isascii() or not sign.isalpha():
        return (1 << len(CODES)) - 1
    own = (code for code, signs in _ALPHABETS.items() if regex.match(f"[{signs}]", sign))
    return sum(1 << CODES.index(code) for code in own)


@cache
def _function_words() -> dict[str, int]:
    found: dict[str, int] = {}
    for bit, code in enumerate(CODES):
        for word in stop_words(code) | light_words(code):
            if not _is_letter(word):
                found[word] = found.get(word, 0) | 1 << bit
    return found


def _is_letter(word: str) -> bool:
    return len(word) == 1 and word.islower()
