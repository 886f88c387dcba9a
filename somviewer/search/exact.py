"""The documents that hold given words and "quoted phrases"."""

import re
import unicodedata

import numpy as np

from somviewer.documents import Collection
from somviewer.model.model import Vectors
from somviewer.progress import Progress
from somviewer.search import Index
from somviewer.text.words import split_words
from somviewer.util.arrays import Flags, Ints

_QUOTE = re.compile('["“”„«»]')


def terms_in(vectors: Vectors, text: str) -> list[str]:
    return list(filter(None, vectors.vocabulary.analyser.terms(split_words(text))))


def find(index: Index, text: str, progress: Progress) -> Flags:
    """Every word must be there, in any of its forms; a phrase must stand as it is typed."""
    vectors, collection = index.vectors, index.vectors.collection
    text, in_columns = _column_conditions(text, collection)
    terms = terms_in(vectors, text)
    phrases = [words for part in _QUOTE.split(text)[1::2] if (words := _words(part))]
    found = np.zeros(len(vectors.topics), bool)
    found[vectors.placeable] = bool(terms or phrases or in_columns)
    for term in terms:
        found &= index.holding(term)
    for columns, value in in_columns:
        for position in np.flatnonzero(found).tolist():
            progress.check()
            fields = collection.documents[position].fields
            found[position] = any(value in _folded(fields.get(name, "")) for name in columns)
    for words in phrases:
        pattern = re.compile(
            _edge(words[0]) + r"\W+".join(map(re.escape, words)) + _edge(words[-1])
        )
        for position in np.flatnonzero(found).tolist():
            progress.check()
            found[position] = bool(
                pattern.search(_folded(vectors.collection.documents[position].content))
            )
    return found


def best_first(index: Index, text: str, documents: Ints) -> Ints:
    if not text.strip():
        return documents
    counts = index.vectors.vocabulary.count([text]).every
    scores = index.bm25(counts.indices, counts.data)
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


def _words(phrase: str) -> list[str]:
    return re.findall(r"[^\s!-/:-@\[-`{-~’]+", _folded(phrase))


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).lower()


def _edge(word: str) -> str:
    """Scripts without spaces have no word boundary to insist on."""
    return r"\b" if word[0].isalnum() and word[-1].isalnum() and max(word) < "\u0900" else ""
