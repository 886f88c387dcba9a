"""What the page needs to find words as the window does, with no stemmer of its own."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import regex

from somviewer.progress import Progress
from somviewer.search.exact import patterns
from somviewer.text import folding, words
from somviewer.text.analyser import Analyser, stem_of
from somviewer.text.folding import folded
from somviewer.text.tokens import tokenise
from somviewer.util.arrays import Ints

_SCRIPT = regex.compile(r"(?<=\\p\{)(?=[A-Z][a-z]{2})")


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


def stems(texts: Iterable[str], languages: Ints, analyser: Analyser) -> dict[str, list[str]]:
    """The words of these texts, and no others, by their stems. Both are folded."""
    tokens, found = tokenise(texts, analyser.split, Progress()), defaultdict(set)
    for language, numbers in enumerate(tokens.words_by_language(languages)):
        own = [tokens.words[number] for number in numbers.tolist()]
        for word, term in zip(own, analyser.terms(own, language), strict=True):
            if term:
                found[folded(stem_of(term))].add(folded(word))
    return {stem: sorted(forms) for stem, forms in found.items()}
