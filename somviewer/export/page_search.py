"""What the page needs to find words as the window does, with no stemmer of its own."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import compress
from typing import Any

import regex

from somviewer.progress import Progress
from somviewer.search.exact import patterns
from somviewer.text import folding, words
from somviewer.text.analyser import Analyser, stem_of
from somviewer.text.folding import folded
from somviewer.text.tokens import tokenise
from somviewer.util.arrays import Ints
from somviewer.util.strings import shared_start

_SCRIPT = regex.compile(r"(?<=\\p\{)(?=[A-Z][a-z]{2})")
_ENDINGS_TRIED = 100  # they make 96% of the unseen forms in English and German news; 50 make 90%
_ALWAYS_TRIED = [(0, own) for own in ("", "e", "s", "es", "ed", "ing", "ly")] + [(1, "y")]

_Ending = tuple[int, str]  # how many letters it takes off a stem, and what it adds


def rules(analyser: Analyser) -> dict[str, Any]:
    """The window's patterns, in JavaScript's dialect."""
    sources = {
        "letter": words.LETTER,
        "word": patterns.JOINED,
        "start": patterns.START,
        "end": patterns.END,
        "between": patterns.BETWEEN,
        "gap": patterns.GAP,
        "address": words.ADDRESS_OR_MARKUP,
        "bareAddress": patterns.BARE_ADDRESS,
        "tag": words.TAG,
        "overlooked": folding.OVERLOOKED.pattern,
    }
    return {
        **{name: _SCRIPT.sub("Script=", own).replace("++", "+") for name, own in sources.items()},
        "alike": {chr(sign): chr(plain) for sign, plain in folding.ALIKE.items()},
        "stopWords": sorted(map(folded, analyser.function_words)),
    }


def forms(
    texts: Iterable[str], languages: Ints, analyser: Analyser, progress: Progress
) -> dict[str, Any]:
    """The texts' words by their stems, and the stems by the endings that they take. All folded."""
    tokens = tokenise(texts, analyser.split, Progress())
    used, takers = defaultdict(set), defaultdict(list)
    for language, numbers in enumerate(tokens.words_by_language(languages)):
        own = [tokens.words[number] for number in numbers.tolist()]
        terms = dict(zip(own, analyser.terms(own, language), strict=True))
        for word, term in terms.items():
            if term:
                used[folded(stem_of(term))].add(folded(word))
        for term, endings in _endings_taken(terms, analyser, language, progress):
            takers[endings].append(folded(stem_of(term)))
    return {
        "stems": {stem: sorted(own) for stem, own in used.items()},
        "endings": [
            ([(cut, folded(added)) for cut, added in endings], stems)
            for endings, stems in takers.items()
            if endings
        ],
    }


def _endings_taken(
    terms: dict[str, str], analyser: Analyser, language: int, progress: Progress
) -> Iterator[tuple[str, tuple[_Ending, ...]]]:
    """Each term, with the common endings that the stemmer takes off it again."""
    terms = {word: term for word, term in terms.items() if term and word.isalpha()}
    seen = Counter(_ending(word.lower(), stem_of(term)) for word, term in terms.items())
    tried = sorted({*_ALWAYS_TRIED, *dict(seen.most_common(_ENDINGS_TRIED))})
    for term in sorted(set(terms.values())):
        progress.check()
        stem = stem_of(term)
        made = analyser.terms([stem[: len(stem) - cut] + added for cut, added in tried], language)
        yield term, tuple(compress(tried, map(term.__eq__, made)))


def _ending(word: str, stem: str) -> _Ending:
    shared = shared_start(word, stem)
    return len(stem) - shared, word[shared:]
