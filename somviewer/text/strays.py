"""Function words that turn up in texts of other languages, in quotations and names."""

from collections.abc import Mapping
from statistics import median

from somviewer.text.languages import stop_words

_TELLING = 15  # a language's commonest function words show how much of it is quoted
_FEWEST_USES = 3  # of a real word; as many as the word map asks for
_BEYOND_QUOTED = 4  # times as many as quotation explains


def strays_among(uses: Mapping[str, Mapping[str, int]]) -> set[str]:
    """From each language's uses of its words. English 'war' is no stray, if 'und' is far rarer."""

    def abroad(word: str) -> int:
        return sum(own.get(word, 0) for code, own in uses.items() if word not in stop_words(code))

    strays = set()
    for code, own in uses.items():
        commonest = sorted(stop_words(code) & own.keys(), key=lambda word: (-own[word], word))
        quoted = median([abroad(word) / own[word] for word in commonest[:_TELLING]] or [0])
        for word in stop_words(code):
            if abroad(word) < _FEWEST_USES + _BEYOND_QUOTED * quoted * own.get(word, 0):
                strays.add(word)
    return strays
