"""Hits in long documents, beside BM25 on windows of words."""

import json
import re
from pathlib import Path

import bm25s
import numpy as np
import Stemmer

from benchmarks.common import JUDGED, judged, read, table
from somviewer import Atlas, Document
from somviewer.evaluation import judgements

READ = 5000  # characters
WINDOWS = 100, 200, 400  # words
PER_VOLUME = 40


def main(data: Path) -> None:
    rows = []
    for name, (documents, queries) in collections(data).items():
        theirs = [score(queries, _bm25(documents, size)) for size in WINDOWS]
        atlas = Atlas.build(documents)
        ours = score(queries, ranking_of(atlas))
        figures = (f"{value:.3f}" for value in [*theirs, ours])
        rows.append(
            [name, f"{atlas.info()['passages']:,}", *figures, f"**{ours / max(theirs):.2f}**"]
        )
    header = ["Collection", "Passages", *(f"BM25, {size} words" for size in WINDOWS)]
    print(table([*header, "somviewer", "÷ the best"], rows))


def collections(data: Path) -> dict:
    """Each as its documents, and its queries with their relevant spans."""
    lines = (data / "meetings" / "queries.jsonl").read_text().splitlines()
    meetings = list(read(data / "meetings" / "documents.jsonl").documents)
    found = {"Meetings": (meetings, [(q["text"], q["relevant"]) for q in map(json.loads, lines)])}
    for name in reversed(JUDGED):
        collection, external = judged(data, name)
        cases = judgements.cases(
            external.relevant, list(external.queries.documents), collection.documents
        )
        asked = [(case.text, np.flatnonzero(case.relevant())) for _, case in cases]
        found[f"{name} volumes"] = _volumes(list(collection.documents.contents()), asked, "\n\n")
    found["CISI volumes, no paragraphs"] = _volumes(
        list(collection.documents.contents()), asked, " "
    )
    cacm = read(data / "cacm" / "cacm.all").documents
    relevant = judgements.parse((data / "cacm" / "qrels.text").read_text())
    cases = judgements.cases(relevant, list(read(data / "cacm" / "query.text").documents), cacm)
    asked = [(case.text, np.flatnonzero(case.relevant())) for _, case in cases]
    found["CACM volumes"] = _volumes(list(cacm.contents()), asked, "\n\n")
    articles = [item.text.partition("\n\n") for item in read(data / "bbc.tar.xz").documents]
    headlines = [(articles[at][0], np.array([at])) for at in range(0, len(articles), 5)]
    found["BBC volumes, by headline"] = _volumes([body for *_, body in articles], headlines, "\n\n")
    return found


def ranking_of(atlas):
    return lambda text: [
        (hit.id, hit.start, hit.end) for hit in atlas.query(text, 25, passages=True)
    ]


def score(queries, ranking) -> float:
    """The mean share of the first characters read that lies in a relevant span."""
    shares = []
    for text, relevant in queries:
        left, good = READ, 0
        for id_, start, stop in ranking(text):
            stop = min(stop, start + left)
            left -= stop - start
            covered = set()
            for own, low, high in relevant:
                covered.update(range(max(start, low), min(stop, high)) if own == id_ else ())
            good += len(covered)
        shares.append(good / READ)
    return float(np.mean(shares))


def _volumes(texts, asked, joiner):
    """Shuffled, and joined into long documents. Each text is one paragraph."""
    order = np.random.default_rng(0).permutation(len(texts)).tolist()
    documents, spans = [], {}
    for first in range(0, len(order), PER_VOLUME):
        text, id_ = "", f"v{first}"
        for at in order[first : first + PER_VOLUME]:
            own = " ".join(texts[at].split())
            spans[at] = id_, len(text), len(text) + len(own)
            text += own + joiner
        documents.append(Document(text, id=id_))
    return documents, [(query, [spans[at] for at in own.tolist()]) for query, own in asked]


def _bm25(documents, size):
    windows = []
    for document in documents:
        words = [word.span() for word in re.finditer(r"\S+", document.text)]
        for at in range(0, len(words), size):
            windows.append((document, words[at][0], words[at : at + size][-1][1]))
    options = {"stopwords": "en", "stemmer": Stemmer.Stemmer("english"), "show_progress": False}
    index = bm25s.BM25()
    index.index(
        bm25s.tokenize([d.text[a:b] for d, a, b in windows], **options), show_progress=False
    )

    def ranking(text):
        found, _ = index.retrieve(bm25s.tokenize([text], **options), k=25, show_progress=False)
        return [(windows[at][0].id, *windows[at][1:]) for at in found[0]]

    return ranking
