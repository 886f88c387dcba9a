"""Regions with the words and phrases that could name them."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from somviewer.model.passages import RowTexts
from somviewer.model.regions.division import divide
from somviewer.model.regions.salience import Salience
from somviewer.som import TrainedMap
from somviewer.util.arrays import Floats, Ints, Lookup, every_nth, largest

_CANDIDATES, _WORDS_IN_A_NAME = 10, 2
_READ, _CHARACTERS = 30, 2000  # of a region's documents, to find its phrases
_WORD_BEFORE = re.compile(r"(?<![\w'’-])(\w+)[ \n]\Z")
_WORD_AFTER = re.compile(r"[ \n](\w+)(?![\w'’-])")


@dataclass(frozen=True)
class Regions:
    of_cell: Ints
    candidates: list[list[str]]  # for each region, the most telling first
    typical: list[list[int]]  # for each region, the rows nearest its centre


def find(
    trained: TrainedMap,
    count: int,
    texts: RowTexts,
    embeddings: Lookup[Floats],
    salience: Salience,
    check: Callable[[], None] = lambda: None,
    named: Sequence[Ints] = (),
) -> tuple[Regions, Floats]:
    """The regions, and how telling each of salience's terms is for any of them.

    Each group of rows in `named` is kept together, and apart from the rest, if the map allows.
    """
    of_cell = divide(trained, count, check, named)
    groups = np.append(of_cell, -1)[trained.cells]
    candidates, typical, weights = [], [], np.zeros(1, np.float32)
    for region in np.unique(of_cell):
        check()
        members = np.flatnonzero(groups == region)
        scores, some = salience.scores(members), members[every_nth(len(members), 2000)]
        vectors = embeddings[some]
        central = some[largest(vectors @ vectors.sum(0), 3)].tolist()
        read = [
            text[:_CHARACTERS].lower() for text in texts.of(members[every_nth(len(members), _READ)])
        ]
        telling = salience.best(scores, 40)
        candidates.append(
            [_phrase(word, read, set(telling)) for word in telling[:3]] + telling[:_CANDIDATES]
        )
        typical.append(central)
        weights = np.maximum(weights, scores)
    return Regions(of_cell, candidates, typical), weights


def names_from(candidates: list[list[str]], hidden: Collection[str]) -> list[str]:
    """No word stands twice in a name, and no word or phrase in two names."""
    chosen: list[list[str]] = [[] for _ in candidates]
    taken: set[str] = set()
    for _ in range(_WORDS_IN_A_NAME):
        for own, offered in zip(chosen, candidates, strict=True):
            allowed = (c for c in offered if c not in taken and set(c.split()).isdisjoint(hidden))
            own += [c for c in allowed if not _echoes(c, " ".join(own))][:1]
            taken.update(own)
    return [", ".join(own) or f"region {number}" for number, own in enumerate(chosen, 1)]


def _echoes(candidate: str, name: str) -> bool:
    """As 'artistic' does 'art'."""
    pairs = product(candidate.split(), name.split())
    return any(one.startswith(other) or other.startswith(one) for one, other in pairs)


def _phrase(word: str, texts: list[str], partners: set[str]) -> str:
    """The word with the telling word that usually stands beside it, if there is one."""
    pairs: Counter[str] = Counter()
    uses, alone = 0, re.compile(rf"{re.escape(word)}(?!\w)(?<!\w.{{{len(word)}}})", re.DOTALL)
    for text in texts:
        for match in alone.finditer(text):
            uses += 1
            before = _WORD_BEFORE.search(text, max(0, match.start() - 25), match.start())
            if before and before[1] in partners and before[1] != word:
                pairs[f"{before[1]} {word}"] += 1
            if (
                (after := _WORD_AFTER.match(text, match.end()))
                and after[1] in partners
                and after[1] != word
            ):
                pairs[f"{word} {after[1]}"] += 1
    return next(
        (pair for pair, times in pairs.most_common(1) if times >= max(4, 0.35 * uses)), word
    )
