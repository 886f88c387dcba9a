"""What counts as a word."""

import re
import unicodedata
from collections.abc import Iterator

import regex

from somviewer.text.folding import UNSEEN
from somviewer.text.segmenting import pairs_in, words_in
from somviewer.util.strings import UNSPACED

LETTER = rf"[[\p{{L}}\p{{M}}\p{{N}}]--[{UNSPACED}]]"
ADDRESS_OR_MARKUP = r"(?:https?://|www\.)\S+|(?<![\w.+-])[\w.+-]++@[\w-]++\.[\w.-]+|</\w+>|&#?\w+;"
_ELEMENT = (
    "(?:a|b|bold|blockquote|br|code|div|em|font|h[1-6]|hr|i|img|inf|italic|li|ol|p|pre|sc|small"
    "|span|strong|sub|sup|t[dhrt]|table|tbody|u|ul|[a-z]{2,5}:[a-z-]+)"
)
# In lower case only, since <B> is a company. Each part stands between spaces by itself.
TAG = (
    rf"</?{_ELEMENT}(?:/?>|(?!\S))"
    r"""|\b(?:class|href|src|style|xmlns(?::\w+)?)="[^\s">]*"""
)
# What a transcript notes besides the speech.
MARKER = (
    r"(?<![\w}])\{[a-z]{3,20}\}|[\[(](?i:applause|coughs?|crosstalk|inaudible|indistinct"
    r"|laugh(?:s|ing|ter)?|pause|sighs?|silence|unintelligible)[\])]|\[(?i:music|noise)\]"
)
MARKED = "]"  # ends a marker's word
_JOINER = rf"['’](?=\p{{L}})|(?<=\d)[.,](?=\d)|[{UNSEEN}]+"
_WORD = regex.compile(
    rf"{ADDRESS_OR_MARKUP}|{TAG}|([{UNSPACED}]+)|({LETTER}+(?:(?:{_JOINER}){LETTER}+)*)|({MARKER})",
    regex.V1,
)
ELIDED = r"(?:[cdjlmnst]|qu|[dn]ell|[ad]ll?|un)'(?=...)"  # l'école, dell'arte
_ELIDED = regex.compile(f"^{ELIDED}")
_WITHOUT_UNSEEN = dict.fromkeys(map(ord, UNSEEN))
_PLAIN_WORD = re.compile(r"[A-Za-z0-9]+(?:(?:'(?=[A-Za-z])|(?<=\d)[.,](?=\d))[A-Za-z0-9]+)*")
_NOT_PLAIN = re.compile(  # the engine skips to a sign of the first set
    r"[:.@<&={\[(](?:(?<=:)//|(?<=www\.)|(?<=[\w.+-]@)|(?<=<)[a-z/]|(?<=&)[#\w]|(?<==)\""
    r"|(?<=\{)[a-z]|(?<=[\[(])[A-Za-z]{5,14}[\])])"
)
_THAI_AM = "\u0e4d\u0e32", "\u0e33"  # one letter, which NFKC takes apart
LONGEST_WORD = 40


def find_words(text: str, in_pairs: bool = False) -> Iterator[tuple[int, int, str]]:
    """Each with its start and end. It is in lower case but for I, which a language must decide."""
    for match in _WORD.finditer(text):
        start, end = match.span()
        if match.lastindex == 2 and end - start <= LONGEST_WORD:
            yield start, end, _normalised(match[2])
        elif match.lastindex == 1:
            for first, stop in (pairs_in if in_pairs else words_in)(run := match[1]):
                word = _normalised(run[first:stop])
                yield start + first, start + stop, word if in_pairs else word.replace(*_THAI_AM)
        elif match.lastindex == 3:
            yield start, end, match[3][1:-1].lower() + ("" if in_pairs else MARKED)


def split_words(text: str, in_pairs: bool = False) -> list[str]:
    """The words of `find_words`. Most texts are plain enough for a far quicker pattern."""
    if not text.isascii() or _NOT_PLAIN.search(text):
        return [word for _, _, word in find_words(text, in_pairs)]
    if "I" in text or "'" in text or len(text) > LONGEST_WORD:
        return [_normalised(w) for w in _PLAIN_WORD.findall(text) if len(w) <= LONGEST_WORD]
    return _PLAIN_WORD.findall(text.lower())


def lowered(text: str, language: str = "") -> str:
    return text.replace("İ", "i").replace("I", "ı" if language == "tr" else "i").lower()


def _lowered_but_i(word: str) -> str:
    return "I".join(map(str.lower, word.split("I"))) if "I" in word else word.lower()


def _normalised(word: str) -> str:
    if not word.isascii():
        word = unicodedata.normalize("NFKC", word).replace("’", "'").replace("İ", "i")
        word = word.translate(_WITHOUT_UNSEEN)
    word = _lowered_but_i(word)
    if word.endswith("n't"):
        return "not"
    return _ELIDED.sub("", word.removesuffix("'s")) if "'" in word else word
