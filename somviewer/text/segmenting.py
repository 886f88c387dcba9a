"""Where words end in the scripts that are written without spaces.

The signs alone decide, so a word is cut in a query as it is in a text of any language.
"""

from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from itertools import accumulate, pairwise
from json import loads
from typing import TYPE_CHECKING

import regex

if TYPE_CHECKING:
    from budoux import Parser
    from opencc_purepy import OpenCC

_KANA = r"\p{Hiragana}\p{Katakana}ーｰﾞﾟ"
_ONE_SCRIPT = regex.compile(
    rf"(?P<cjk>[\p{{Han}}{_KANA}]+)|(?P<thai>\p{{Thai}}+)|[^\p{{Han}}\p{{Thai}}{_KANA}]+"
)
_HAS_KANA = regex.compile(f"[{_KANA}]").search
_HAN = regex.compile(r"\p{Han}+")
_APART = regex.compile(r"を|\p{Katakana}[\p{Katakana}ーｰﾞﾟ]*")  # from the signs around them


def pairs_in(run: str) -> Iterator[tuple[int, int]]:
    return ((at, min(at + 2, len(run))) for at in range(max(1, len(run) - 1)))


def words_in(run: str) -> Iterator[tuple[int, int]]:
    """Lao, Khmer and Burmese, for which we have no model, give overlapping pairs of signs."""
    for part in _ONE_SCRIPT.finditer(run):
        if part.lastgroup:
            ends = _cjk(part[0]) if part.lastgroup == "cjk" else _modelled("th", part[0])
            spans: Iterator[tuple[int, int]] = pairwise(sorted({0, *ends}))
        else:
            spans = pairs_in(part[0])
        yield from ((part.start() + start, part.start() + end) for start, end in spans)


def simplified(text: str) -> str:
    """Traditional and Japanese signs in their simplified Chinese forms, one for one."""
    return "".join(map(_simplified, text))


def _cjk(run: str) -> set[int]:
    """Between two Han signs, jieba's dictionary is more often right than the Japanese model."""
    ends = {len(run)}
    if _HAS_KANA(run):
        ends |= _modelled("ja_word", run)
        ends.update(place for apart in _APART.finditer(run) for place in apart.span())
    for signs in _HAN.finditer(run):
        ends.difference_update(range(signs.start() + 1, signs.end()))
        words = [*_chinese(simplified(signs[0]))][:-1]
        ends.update(signs.start() + end for end in accumulate(map(len, words)))
    return {end for end in ends if not run.startswith("々", end)}  # it repeats the sign before


def _chinese(signs: str) -> Iterator[str]:
    """A compound of two words gives both, so that 学习 finds 机器学习. Names join them again."""
    import rjieba

    for word in rjieba.cut(signs):
        halves = word[:2], word[2:]
        yield from halves if len(word) == 4 and all(map(rjieba.has_word, halves)) else [word]


def _modelled(model: str, run: str) -> set[int]:
    return set(accumulate(map(len, _parser(model).parse(run))))


@cache
def _simplified(sign: str) -> str:
    plain = str(_converter().t2s(sign))
    if not plain.encode("gb2312", "ignore"):  # which has the simplified ones
        plain = _converter().t2s(_converter().jp2t(sign))
    return plain[0]


@cache
def _parser(model: str) -> "Parser":
    from budoux import Parser

    return Parser(loads(files("budoux").joinpath("models", f"{model}.json").read_bytes()))


@cache
def _converter() -> "OpenCC":
    from opencc_purepy import OpenCC

    return OpenCC()
