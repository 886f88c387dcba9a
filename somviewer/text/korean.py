"""Korean nouns without their particles.

Many a noun ends as a particle does: 고양이 is a cat, and no 고양. So such an ending only comes off
if it fits the sound before it, and if the texts show that the rest is a noun.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator

from somviewer.text.languages import listed, stop_words

_AFTER_CONSONANT = "이", "은", "을", "과", "으"
_AFTER_VOWEL = "가", "는", "를", "와", "로", "라", "나", "랑", "예", "였"
_DOUBTFUL = frozenset("이가의도로과와만나랑한할")  # nouns end so too
_COPULAS = "이다", "이라", "이나", "이랑", "이고", "이며", "이지", "이었", "이에요"
_RIEUL = 8  # the final consonant after which 로 stands too
# After one syllable, the word is often a verb or a loan.
_DOUBTFUL_IF_SHORT = tuple("들은는하한해했합되된될됩됐")
_LONGEST_ENDING = 6


def nouns_among(words: Iterable[str], known: frozenset[str]) -> frozenset[str]:
    """With the known ones, which stay as they are: whatever the words are filed under."""
    own = {word for word in words if _is_syllable(word[-1])} - stop_words("ko")
    splits = [split for word in own for split in _splits(word) if not _is_copula(word, split[0])]
    forms = Counter([*own, *known, *(base for base, _ in splits)])
    plain = {base for base, is_sure in splits if is_sure}
    likely = plain | {base for base, _ in splits if forms[base] > 1}
    # 학교에 is no noun for standing before 는, but 고양이 is one for standing before 가.
    nouns = {base for base in likely if not any(is_sure for _, is_sure in _splits(base))} | known
    return frozenset(bare(word, nouns) for word in own) | known


def bare(word: str, nouns: Collection[str]) -> str:
    if word in nouns or word in stop_words("ko") or word in listed("korean-nouns"):
        return word
    splits = list(_splits(word))
    bases = [base for base, _ in splits if base in nouns or base in stop_words("ko")]
    return bases[0] if bases else next((base for base, sure in splits[::-1] if sure), word)


def _splits(word: str) -> Iterator[tuple[str, bool]]:
    """Each base that the word could have, the longest first, and whether its ending proves it."""
    if word in listed("korean-nouns"):
        return
    for at in range(len(word) - 1, max(0, len(word) - _LONGEST_ENDING - 1), -1):
        base, ending = word[:at], word[at:]
        if ending in listed("korean-endings") and _fits(base[-1], ending):
            yield base, _proves(base, ending) and not _is_copula(word, base)


def _proves(base: str, ending: str) -> bool:
    if ending in _DOUBTFUL:
        return len(base) > 2 and ending in "이가"
    return len(base) > 1 or not ending.startswith(_DOUBTFUL_IF_SHORT)


def _is_copula(word: str, base: str) -> bool:
    """Whether its 이 could be the noun's or the ending's, as in 고양이라는 and 파일이라는."""
    places = len(base) - 1, len(base)
    return base.endswith("이라") or any(word.startswith(_COPULAS, at) for at in places)


def _fits(sign: str, ending: str) -> bool:
    if not _is_syllable(sign):
        return True
    final = (ord(sign) - ord("가")) % 28
    if ending.startswith(_AFTER_CONSONANT):
        return final > 0
    return not (final and ending.startswith(_AFTER_VOWEL)) or (final, ending[0]) == (_RIEUL, "로")


def _is_syllable(sign: str) -> bool:
    return "가" <= sign <= "힣"
