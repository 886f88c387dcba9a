"""What a user would run instead. As a program: python peers.py DOCUMENTS.jsonl SIDE."""

import contextlib
import io
import json
import re
import sys
from pathlib import Path

import numpy as np

PASSES = 20


def xpysom(x: np.ndarray, side: int, seed: int = 0):
    with contextlib.redirect_stdout(io.StringIO()):  # it warns that CuPy is missing
        from xpysom import XPySom

    som = XPySom(
        side, side, x.shape[1], sigma=side / 2, topology="hexagonal", random_seed=seed, xp=np
    )
    som.train(x, PASSES)
    return som


def numbasom(x: np.ndarray, side: int, passes: float = PASSES) -> np.ndarray:
    from numbasom import SOM

    with contextlib.redirect_stdout(io.StringIO()):
        return SOM((side, side)).train(x, int(passes * len(x))).reshape(side * side, -1)


def script_weights(texts: list[str], language: str):
    import Stemmer
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, TfidfVectorizer

    stop_words = ENGLISH_STOP_WORDS
    stem = Stemmer.Stemmer(language).stemWords
    word = re.compile(r"[^\W\d_]{2,}")
    if language == "de":
        from bm25s.stopwords import STOPWORDS_GERMAN

        stop_words = frozenset(STOPWORDS_GERMAN)

    def terms(text: str) -> list[str]:
        return stem([each for each in word.findall(text.lower()) if each not in stop_words])

    weights = TfidfVectorizer(analyzer=terms, sublinear_tf=True, min_df=2, dtype=np.float32)
    return weights.fit_transform(texts)


def script_vectors(texts: list[str], language: str = "en", seed: int = 0) -> np.ndarray:
    from sklearn.decomposition import TruncatedSVD
    from sklearn.preprocessing import normalize

    weights = script_weights(texts, language)
    return normalize(TruncatedSVD(128, random_state=seed).fit_transform(weights))


def rm3(index, query) -> np.ndarray:
    """BM25 with a relevance model of the ten best hits: ten terms, which get half the weight."""
    scores = index.bm25(query.terms, query.uses)
    best = np.argsort(-scores)[:10]
    counts = index.rows.counts[best].every
    model = (scores[best] / counts.sum(1).clip(1)) @ counts
    terms = np.argsort(-model)[:10]
    expansion = index.bm25(terms, model[terms] / max(model[terms].sum(), 1e-9))
    return index.rows.passages.best(scores / max(1, query.uses.sum()) + expansion)


def first_windows(encoder, texts: list[str]) -> np.ndarray:
    """As sentence models are mostly used: on the first 256 tokens."""
    from unittest.mock import patch

    from somviewer import Progress

    with patch.object(encoder, "_ids", lambda text, ids=encoder._ids: ids(text)[:254]):
        return encoder.embed(texts, Progress())


def script_cells(texts: list[str], side: int, language: str = "en", seed: int = 0) -> np.ndarray:
    x = script_vectors(texts, language, seed)
    return np.array([row * side + column for row, column in xpysom(x, side, seed).winner(x)])


if __name__ == "__main__":
    with Path(sys.argv[1]).open(encoding="utf-8") as file:
        script_cells([json.loads(line)["text"] for line in file], int(sys.argv[2]))
