"""Small things that are done to strings in several places."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from itertools import takewhile
from operator import eq

# The scripts that are written without spaces, as the inside of a `regex` character class.
CHINESE_AND_JAPANESE = r"\p{Han}\p{Hiragana}\p{Katakana}ー"
UNSPACED = CHINESE_AND_JAPANESE + r"\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"

_ACCENT, _WORD = re.compile("[\u0300-\u036f]"), re.compile(r"[^\W_]+")


def counted(number: int, noun: str) -> str:
    """'1 document', '1,200 documents'."""
    plural = f"{noun[:-1]}ies" if noun.endswith(("ry", "py")) else f"{noun}s"
    plural = f"{noun}es" if noun.endswith("tch") else plural
    return f"{number:,} {noun if number == 1 else plural}"


def values_in(cell: str) -> tuple[str, ...]:
    """The distinct values of a cell such as 'oil; gas'."""
    return tuple(dict.fromkeys(filter(None, map(str.strip, cell.split(";")))))


def one_line(text: str) -> str:
    return " ".join(text.split())


def plain_words(text: str) -> list[str]:
    """Without case, accents and punctuation."""
    return _WORD.findall(_ACCENT.sub("", unicodedata.normalize("NFKD", text.casefold())))


class DistinctNames:
    """Gives out each name once. A repeat becomes 'name (2)'."""

    def __init__(self, taken: Iterable[str] = ()) -> None:
        self.taken = set(taken)
        self._repeats: Counter[str] = Counter()

    def take(self, wanted: str) -> str:
        name = wanted
        while name in self.taken:
            self._repeats[wanted] += 1
            name = f"{wanted} ({self._repeats[wanted] + 1})"
        self.taken.add(name)
        return name


def storable(text: str) -> str:
    """Without the lone surrogates that JSON escapes and file names can hold."""
    return text if text.isascii() else text.encode(errors="replace").decode()


def shared_start(first: str, second: str) -> int:
    """How many characters they start with in common."""
    return sum(takewhile(bool, map(eq, first, second)))
