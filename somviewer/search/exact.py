"""The documents that hold given words and "quoted phrases", and where in them."""

import re
import unicodedata

import numpy as np
import regex

from somviewer.corpus.collection import Collection
from somviewer.model.encoder import Encoder
from somviewer.model.index import Index
from somviewer.progress import Progress
from somviewer.search.snippets import Highlighter
from somviewer.text.words import LETTER, split_words
from somviewer.util.arrays import Flags, Ints
from somviewer.util.strings import UNSPACED

_QUOTE = re.compile('["“”„«»]')
_PART, _OVERLAP = 200_000, 5000  # characters


def terms_in(encoder: Encoder, text: str) -> list[str]:
    return list(filter(None, encoder.vocabulary.analyser.terms(split_words(text))))


def find(index: Index, text: str, progress: Progress) -> Flags:
    """Every word must be there, in any of its forms; a phrase must stand as it is typed."""
    documents = index.collection.documents
    text, in_columns = _column_conditions(text, index.collection)
    terms = terms_in(index.encoder, text)
    phrases = [pattern for part in _QUOTE.split(text)[1::2] if (pattern := _pattern(part))]
    if not (terms or phrases or in_columns):
        return np.zeros(len(documents), bool)
    found = index.has_words.copy()
    for term in terms:
        found &= index.rows.passages.any(index.holding(term))
    for columns, value in in_columns:
        left = np.flatnonzero(found)
        for at, fields in zip(left.tolist(), documents.take(left).column("fields"), strict=True):
            progress.check()
            found[at] = any(value in _folded(fields.get(name, "")) for name in columns)
    left = np.flatnonzero(found) if phrases else np.zeros(0, int)
    for at, content in zip(left.tolist(), documents.take(left).contents(), strict=True):
        found[at] = _holds_all(content, phrases, progress)
    return found


def _holds_all(text: str, phrases: list[regex.Pattern[str]], progress: Progress) -> bool:
    """A book is searched in overlapping parts, each from one space to another."""

    def space_from(place: int) -> int:
        return max(place, text.find(" ", place, place + _OVERLAP))

    for start in range(0, len(text), _PART):
        progress.check()
        folded = _folded(text[start and space_from(start) : space_from(start + _PART + _OVERLAP)])
        if not (phrases := [pattern for pattern in phrases if not pattern.search(folded)]):
            return True
    return False


def highlighter_for(index: Index, text: str) -> Highlighter:
    """A phrase's words are matches only within it."""
    parts = _QUOTE.split(_column_conditions(text, index.collection)[0])
    return Highlighter(
        index.encoder.vocabulary.analyser,
        frozenset(terms_in(index.encoder, " ".join(parts[::2]))),
        tuple(filter(None, map(_pattern, parts[1::2]))),
    )


def rows_matching(index: Index, text: str, documents: Ints, progress: Progress) -> Ints:
    """Of documents that were found, the rows with one of the words or phrases, in their order."""
    passages, highlighter = index.rows.passages, highlighter_for(index, text)
    rows = passages.rows_of(documents)
    if passages.are_documents or not highlighter:
        return rows
    matching = ~passages.are_cut(passages.documents)
    for term in highlighter.terms:
        matching |= index.holding(term)
    for phrase in _QUOTE.split(text)[1::2]:
        if pattern := _pattern(phrase):
            left = np.sort(rows[~matching[rows]])
            for term in terms_in(index.encoder, phrase):
                left = left[index.holding(term)[left]]
            for row, content in zip(left.tolist(), index.texts.of(left), strict=True):
                progress.check()
                matching[row] = bool(pattern.search(_folded(content)))
    return rows[matching[rows]]


def best_first(index: Index, text: str, documents: Ints) -> Ints:
    if not text.strip():
        return documents
    counts = index.encoder.vocabulary.count([text]).every
    scores = index.rows.passages.best(index.bm25(counts.indices, counts.data))
    return documents[np.argsort(-scores[documents], kind="stable")]


def _column_conditions(
    text: str, collection: Collection
) -> tuple[str, list[tuple[list[str], str]]]:
    """Takes each 'author:smith' out of the text, where some columns' names start like that."""
    names = (
        sorted({name for item in collection.sample for name in item.fields}) if ":" in text else []
    )
    conditions = []
    for match in re.finditer(r"(\w+):(\S+)", text):
        if columns := [name for name in names if _folded(name).startswith(_folded(match[1]))]:
            conditions.append((columns, _folded(match[2])))
            text = text.replace(match[0], "", 1)
    return text, conditions


def _pattern(phrase: str) -> regex.Pattern[str] | None:
    """Its words in their order, with anything but letters and digits between them."""
    words = regex.findall(rf"(?:{LETTER}|[{UNSPACED}\p{{So}}])+", _folded(phrase), regex.V1)
    if not words:
        return None
    start = rf"(?<!{LETTER})" if regex.match(LETTER, words[0][0], regex.V1) else ""
    end = rf"(?!{LETTER})" if regex.match(LETTER, words[-1][-1], regex.V1) else ""
    return regex.compile(start + r"[\W_]+".join(map(_spellings, words)) + end, regex.V1 | regex.I)


def _spellings(word: str) -> str:
    """With accents as parts of their letters, or apart from them as macOS may write them."""
    apart = unicodedata.normalize("NFD", word)
    return (
        regex.escape(word) if apart == word else f"(?:{regex.escape(word)}|{regex.escape(apart)})"
    )


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).lower()
