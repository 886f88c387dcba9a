"""Text without the differences that a search overlooks: case, accents and unseen characters."""

import re
import unicodedata

import numpy as np

from somviewer.util.arrays import Ints

UNSEEN = "\u00ad\u200c\u200d\u2060"  # the soft hyphen, and the joiners

OVERLOOKED = re.compile(f"[\u0300-\u036f\u05b0-\u05bd\u064b-\u0652\ufe0e\ufe0f{UNSEEN}]")
ALIKE = str.maketrans("\u0131øłđ’‘\u2010\u2011", "iold''--")
_NOT_ASCII = re.compile(r"[^\x00-\x7f]+")


class _Folds(dict[int, str]):
    def __missing__(self, code: int) -> str:
        character = chr(code)
        is_symbol = unicodedata.category(character) == "So"  # or 'Java™' would be one word
        apart = character if is_symbol else unicodedata.normalize("NFKD", character)
        self[code] = OVERLOOKED.sub("", apart.casefold()).translate(ALIKE)
        return self[code]


_FOLDS = _Folds()


def folded(text: str) -> str:
    if text.isascii():
        return text.lower()
    return _NOT_ASCII.sub(lambda run: run[0].translate(_FOLDS), text).lower()


def places(text: str) -> Ints | None:
    """For each folded character, and the end, its place in the text. None if nothing shifts."""
    sizes = [
        (at, len(_FOLDS[ord(character)]))
        for run in _NOT_ASCII.finditer(text)
        for at, character in enumerate(run[0], run.start())
    ]
    if not (uneven := [pair for pair in sizes if pair[1] != 1]):
        return None
    repeats = np.ones(len(text) + 1, np.int32)
    at, size = np.array(uneven).T
    repeats[at] = size
    return np.arange(len(repeats), dtype=np.int32).repeat(repeats)
