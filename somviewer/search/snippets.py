"""Where a query's terms stand in a text, and the passage that shows most of them."""

from dataclasses import dataclass

from somviewer.text.analyser import Analyser
from somviewer.text.words import find_words

_SNIPPET = 160  # characters
_LEAD = 30
_SEARCHED = 20_000  # characters; a snippet from deeper in a long text is not worth the wait


@dataclass(frozen=True)
class Highlighter:
    analyser: Analyser
    terms: frozenset[str]

    def _find(self, text: str) -> list[tuple[int, int, str]]:
        """The start, end and term of each word in the text that is a form of one of the terms."""
        words = list(find_words(text))
        distinct = list({word for _, _, word in words})
        term_of = dict(zip(distinct, self.analyser.terms(distinct), strict=True))
        return [
            (start, end, term_of[word]) for start, end, word in words if term_of[word] in self.terms
        ]

    def runs(self, text: str) -> list[tuple[str, bool]]:
        """The text in pieces, each with whether it is a form of one of the terms."""
        runs, done = [], 0
        for start, end, _ in self._find(text) if self.terms else ():
            runs += [(text[done:start], False), (text[max(start, done) : end], True)]
            done = end
        return [*runs, (text[done:], False)]

    def snippet(self, text: str) -> str:
        text = " ".join(text[:_SEARCHED].split())
        found = self._find(text)

        def variety(index: int) -> int:
            limit = found[index][0] + _SNIPPET - _LEAD
            return len({term for _, end, term in found[index : index + 20] if end <= limit})

        first = found[max(range(len(found)), key=variety)][0] if found else 0
        start = 0 if first <= _LEAD else text.find(" ", first - _LEAD, first) + 1 or first
        end = start + _SNIPPET
        if end < len(text):
            end = max(text.rfind(" ", start, end), end - _LEAD)
        return ("…" if start else "") + text[start:end] + ("…" if end < len(text) else "")
