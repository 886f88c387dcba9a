"""Where a query's terms stand in a text, and the sentences that show most of them."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from somviewer.text.analyser import Analyser
from somviewer.text.boundaries import sentence_start
from somviewer.util.strings import one_line

_SNIPPET = 160  # characters
_LEAD, _LONGEST_LEAD = 30, 80  # before the first match: in mid-sentence, and from its start
_SEARCHED = 20_000  # characters; a snippet from deeper in a long text is not worth the wait


@dataclass(frozen=True)
class Highlighter:
    analyser: Analyser
    terms: frozenset[str]
    marks: Callable[[str], Iterable[tuple[int, int]]] | None = None  # finds more than terms

    def __bool__(self) -> bool:
        return bool(self.terms or self.marks)

    def spans(self, text: str) -> list[tuple[int, int]]:
        """Of the marks, and of each form of the terms. They ascend and do not overlap."""
        found = [(start, end) for start, end, _ in self._find(text)]
        found += self.marks(text) if self.marks else ()
        spans: list[tuple[int, int]] = []
        for start, end in sorted(found):
            if spans and start < spans[-1][1]:
                spans[-1] = spans[-1][0], max(end, spans[-1][1])
            else:
                spans.append((start, end))
        return spans

    def runs(self, text: str) -> list[tuple[str, bool]]:
        """The text in pieces, each with whether it is a match."""
        runs, done = [], 0
        for start, end in self.spans(text):
            runs += [(text[done:start], False), (text[start:end], True)]
            done = end
        return [*runs, (text[done:], False)]

    def landing(self, text: str) -> tuple[int, bool]:
        """Where to start reading for the most terms, and whether a sentence starts there."""
        found = self._find(text[:_SEARCHED])

        def variety(index: int) -> int:
            limit = found[index][0] + _SNIPPET - _LEAD
            return len({term for _, end, term in found[index : index + 20] if end <= limit})

        if not found:
            return 0, True
        first = found[max(range(len(found)), key=variety)][0]
        if (start := sentence_start(text, first, _LONGEST_LEAD)) is not None:
            return start, True
        return text.find(" ", first - _LEAD, first) + 1 or first, False

    def snippet(self, text: str) -> str:
        start, is_whole = self.landing(text)
        shown = one_line(text[start : start + 20 * _SNIPPET])
        if len(shown) > _SNIPPET:
            shown = f"{shown[: max(shown.rfind(' ', 0, _SNIPPET), _SNIPPET - _LEAD)]}…"
        return shown if is_whole else f"…{shown}"

    def _find(self, text: str) -> list[tuple[int, int, str]]:
        """The start, end and term of each word in the text that is a form of one of the terms."""
        words = list(self.analyser.find(text)) if self.terms else []
        distinct = list({word for _, _, word in words})
        term_of = {
            word: term
            for reading in self.analyser.likely_readings(distinct)
            for word, term in zip(distinct, reading, strict=True)
            if term in self.terms
        }
        return [(start, end, term_of[word]) for start, end, word in words if word in term_of]
