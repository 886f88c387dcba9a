"""Where the words of a search stand in a text, and which terms a text must have to hold them."""

import unicodedata
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import takewhile

import numpy as np
import regex

from somviewer.errors import SomviewerError
from somviewer.search.exact.expression import Words
from somviewer.text import folding
from somviewer.text.analyser import Analyser, stem_of
from somviewer.text.folding import folded
from somviewer.text.segmenting import simplified
from somviewer.text.vocabulary import Vocabulary
from somviewer.text.words import ADDRESS_OR_MARKUP, ELIDED, LETTER, LONGEST_WORD, TAG
from somviewer.util.arrays import Ints
from somviewer.util.strings import UNSPACED

Span = tuple[int, int]

APART = "\0"  # between a title and its text; no phrase reaches across it

_ADDRESS = regex.compile(ADDRESS_OR_MARKUP, regex.V1)
_TAG, _HAN = regex.compile(TAG), regex.compile(r"\p{Han}")
JOINED = rf"{LETTER}+(?:(?:'(?=\p{{L}})|(?<=\d)[.,](?=\d)){LETTER}+)*"
_ANY_WORD = regex.compile(rf"{JOINED}|[{UNSPACED}]\p{{M}}*", regex.V1)
# Words start and end where they do for the index.
START = (
    rf"(?<!{LETTER})(?:(?<!{LETTER}')|(?!\p{{L}})|(?<=(?<!{LETTER}'?){ELIDED}))"
    r"(?:(?<!\d[.,])|(?!\d))"
)
END = rf"(?!{LETTER}|'(?!s(?!{LETTER}|'\p{{L}}))\p{{L}}|(?<=\d)[.,]\d)"
BETWEEN = rf"(?!(?<={LETTER})'\p{{L}}|(?<=\d)[.,]\d)[^\p{{L}}\p{{M}}\p{{N}}{APART}]"
GAP = r"[\s,.;:!?'\-–—\/\(\)\[\]_\u3001\u3002]+"  # between the words of a search
BARE_ADDRESS = r"@[\w.-]+|[\w-]{2,}(?:\.[\w-]+)*\.[a-z]{2,}(?:/\S*)?"
# A word with its wildcards, a run of a script without spaces, a symbol, or punctuation.
_PART = regex.compile(
    rf"(?P<word>\*?{JOINED}(?:(?:\*|\$\d?|\?|#(?={LETTER}))(?:{JOINED})?)*)"
    rf"|(?P<unspaced>[{UNSPACED}][{UNSPACED}\p{{M}}]*)"
    rf"|(?P<gap>{GAP})|(?P<symbol>.)",
    regex.V1 | regex.DOTALL,
)
_WILDCARD = regex.compile(r"(\*|\$\d?|[?#])")
_ENOUGH_SIGNS = 3  # to narrow a search down; each is looked for in all terms
_STRIPS_PREFIXES = {"ar", "id", "ga", "yi"}  # languages whose stems need not start their words


class Text:
    """Folded once for all the patterns. Spans are places in the folded text."""

    def __init__(self, text: str) -> None:
        self.text, self.whole = text, folded(text)

    @cached_property
    def prose(self) -> str:
        """Without its tags and addresses, whose parts are no words."""
        whole = self.whole
        if "<" in whole:
            whole = _TAG.sub(self._without_tag, whole)
        if "@" in whole or "&" in whole or "://" in whole or "www." in whole or "</" in whole:
            return _ADDRESS.sub(lambda found: APART * len(found[0]), whole)
        return whole

    def original(self, span: Span) -> Span:
        if self._places is None:
            return span
        places, (start, end) = self._places, span
        return int(places[start]), max(int(places[end]), int(places[end - 1]) + 1)

    def numbers(self, spans: list[Span]) -> Ints:
        """For each span, the number of its first word and of the one after its last."""
        found: Ints = np.searchsorted(self._word_starts, np.array(spans, int).reshape(-1, 2))
        return found

    def _without_tag(self, found: regex.Match[str]) -> str:
        is_tag = self.text[slice(*self.original(found.span()))].islower()
        return " " * len(found[0]) if is_tag else found[0]

    @cached_property
    def _places(self) -> Ints | None:
        return None if self.text.isascii() else folding.places(self.text)

    @cached_property
    def _word_starts(self) -> Ints:
        return np.fromiter((word.start() for word in _ANY_WORD.finditer(self.prose)), int)


@dataclass(frozen=True, eq=False)
class Pattern:
    spans: Callable[[Text], Iterable[Span]]
    needs: list[set[int]]  # a text with a match has one of the terms of each
    forms: set[int]  # a text with one of these terms has a match
    telling: set[int]  # the terms that rank the matches
    needle: str = ""  # that stands in its folded text

    @property
    def is_indexed(self) -> bool:
        """Whether the terms say it all."""
        return self.needs == [self.forms]

    def is_in(self, text: str) -> bool:
        own = Text(text)
        return self.needle in own.whole and any(self.spans(own))


def pattern_for(words: Words, vocabulary: Vocabulary) -> Pattern:
    text = folded(words.text)
    if _ADDRESS.fullmatch(text) or regex.fullmatch(BARE_ADDRESS, text):
        address = _compiled(rf"(?<!\w(?=\w)){regex.escape(text)}(?![\w-]|\.\w)")
        return Pattern(lambda own: _found(address, own.whole), [], set(), set(), text)
    parts = [(match.lastgroup or "", match[0]) for match in _PART.finditer(text)]
    if any(kind != "gap" for kind, _ in parts):
        parts = parts[parts[0][0] == "gap" : len(parts) - (parts[-1][0] == "gap")]
    else:
        parts = [("symbol", text)]
    needs = [own for kind, part in parts if kind == "word" for own in _needs(part, vocabulary)]
    telling = set().union(*needs)
    for run in (unicodedata.normalize("NFC", part) for kind, part in parts if kind == "unspaced"):
        needs += _needs_of_signs(run, vocabulary)
        telling.update(vocabulary.count([run])[:].every.indices.tolist())
    literal = _compiled(_expression(parts))
    needle = max(
        (piece for kind, part in parts if kind != "gap" for piece in _WILDCARD.split(part)[::2]),
        key=len,
    )
    typed = vocabulary.analyser.split(words.text)
    is_one_word = (
        len(parts) == len(typed) == 1 and folded(typed[0]) == parts[0][1] and parts[0][0] == "word"
    )
    is_filed = any(term for own in vocabulary.analyser.readings(typed) for term in own)
    if words.quoted or not is_one_word or not is_filed:
        return Pattern(lambda own: _found(literal, own.prose), needs, set(), telling, needle)
    forms = vocabulary.close_forms_of(typed[0])
    in_any_form = _forms(forms, vocabulary)
    return Pattern(
        lambda own: sorted({*_found(literal, own.prose), *in_any_form(own)}),
        [vocabulary.forms_of(typed[0])] * bool(needs),
        forms,
        forms,
    )


def _expression(parts: list[tuple[str, str]]) -> str:
    pieces = []
    for at, (kind, part) in enumerate(parts):
        before, after = (parts[n][0] if 0 <= n < len(parts) else "" for n in (at - 1, at + 1))
        if kind == "gap":
            pieces.append(f"(?:{BETWEEN})" + ("+" if before == after == "word" else "*?"))
        elif kind == "word":
            own = "".join(map(_wild, _WILDCARD.split(part)))
            if len(_WILDCARD.findall(part)) > 6:
                raise SomviewerError(f"'{part}' has too many wildcards. A word can have six.")
            lead = "".join(takewhile(str.isalnum, own))  # the engine finds plain letters fastest
            pieces.append(f"{lead}(?<={START}.{{{len(lead)}}}){own[len(lead) :]}{END}")
        else:
            pieces.append(regex.escape(part) + r"(?!\p{M})" * (kind == "unspaced"))
    return "".join(pieces)


def _wild(piece: str) -> str:
    if not _WILDCARD.fullmatch(piece):
        return regex.escape(piece)
    return f"{LETTER}{{0,{1 if piece in '?#' else piece[1:] or LONGEST_WORD}}}"


def _needs(part: str, vocabulary: Vocabulary) -> Iterator[set[int]]:
    """Only where the index is sure to know of a match."""
    analyser, (start, *wild) = vocabulary.analyser, _WILDCARD.split(part)
    if analyser.added_stop_words and (wild or not part.isascii()):
        return
    unfiled = _folded(analyser.function_words)
    if wild:
        if (
            len(start) > 2
            and start.isalpha()
            and not any(word.startswith(start) for word in unfiled)
            and _is_always_filed(unicodedata.normalize("NFC", start), analyser)
            and not analyser.porter_without_numbers
            and _STRIPS_PREFIXES.isdisjoint(analyser.languages)
        ):
            yield vocabulary.starting_with(start)
        return
    for word in analyser.split(unicodedata.normalize("NFC", part)):
        if _is_always_filed(word, analyser) and folded(word) not in unfiled:
            forms = vocabulary.forms_of(word)
            if forms or not analyser.as_format_1:  # which had other stop words
                yield forms


def _needs_of_signs(run: str, vocabulary: Vocabulary) -> list[set[int]]:
    """A match may start and end within words, but each Han sign of it is in some word."""
    analyser = vocabulary.analyser
    if analyser.added_stop_words or analyser.as_format_1:
        return []
    unfiled = simplified("".join(_HAN.findall("".join(analyser.function_words))))
    signs = [sign for sign in _HAN.findall(run) if simplified(sign) not in unfiled]
    return list(map(vocabulary.holding, signs[:_ENOUGH_SIGNS]))


def _is_always_filed(word: str, analyser: Analyser) -> bool:
    return all(term for (term,) in analyser.readings([word]))


def _forms(terms: set[int], vocabulary: Vocabulary) -> Callable[[Text], Iterator[Span]]:
    analyser, stems = vocabulary.analyser, {vocabulary.terms[term] for term in terms}
    own = map(stem_of, [*stems, *(term for term, to in analyser.shared.items() if to in stems)])
    starts = {folded(stem)[: max(1, len(stem) - 2)] for stem in own}
    keeps_starts = _STRIPS_PREFIXES.isdisjoint(analyser.languages)
    either = ("|".join(map(regex.escape, starts)) if keeps_starts else "") if stems else "(?!)"
    likely = _compiled(rf"(?={either}){START}{JOINED}")

    @lru_cache(1000)
    def is_a_form(word: str) -> bool:
        return not all(map(stems.isdisjoint, analyser.readings(analyser.split(word))))

    def spans(text: Text) -> Iterator[Span]:
        for start, end in _found(likely, text.prose):
            if is_a_form(text.text[slice(*text.original((start, end)))]):
                yield start, end

    return spans


def _found(pattern: regex.Pattern[str], text: str) -> Iterator[Span]:
    return (match.span() for match in pattern.finditer(text, concurrent=len(text) > 100_000))


def _compiled(expression: str) -> regex.Pattern[str]:
    return regex.compile(expression, regex.V1 | regex.DOTALL)


@lru_cache(8)
def _folded(words: frozenset[str]) -> frozenset[str]:
    return frozenset(map(folded, words))
