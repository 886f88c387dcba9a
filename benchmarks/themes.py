"""Regions beside k-means, NMF and BERTopic, against the collections' own classes."""

import csv
import lzma
from collections import Counter
from dataclasses import replace
from itertools import combinations
from pathlib import Path

import numpy as np
from sklearn.cluster import KMeans
from sklearn.decomposition import NMF
from sklearn.metrics import adjusted_mutual_info_score as agreement

from benchmarks import peers
from benchmarks.common import labelled, read, table
from somviewer import Atlas, Document, Progress, corpus
from somviewer.settings import Settings
from somviewer.text import sentence_model

SEEDS = range(3)


def main(data: Path) -> None:
    header = ["k-means on LSA", "NMF", "k-means on MiniLM", "BERTopic", "Best peer"]
    header += ["somviewer", "Semantic", "Across seeds", "With 5% more"]
    for collections in (tuned_on(data), others(data)):
        rows = {}
        for name, documents in collections.items():
            classes = [document.labels[0] for document in documents]
            count = len(set(classes))
            theirs = [agreement(classes, found) for found in _peers(documents, count, name)]
            ours = [score(documents), score(documents, features="semantic")]
            rows[f"{name}, {count}"] = [*theirs, max(theirs), *ours, *steadiness(documents)]
        rows["**Mean**"] = np.mean(list(rows.values()), 0)
        lines = [[name, *(f"{figure:.3f}" for figure in row)] for name, row in rows.items()]
        print(table(["Collection, classes", *header], lines), flush=True)


def tuned_on(data: Path) -> dict[str, list[Document]]:
    long = labelled(data)
    return {
        name: [document for document in long[name].documents if document.split == "train"]
        for name in ("BBC", "Travel", "10kGNAD")
    } | {
        name: list(read(data / "short" / f"{name}.csv").documents)
        for name in ("banking77", "clinc150")
    }


def others(data: Path) -> dict[str, list[Document]]:
    long = labelled(data)
    news = [d for d in long["Reuters"].documents if len(d.labels) == 1 and d.title]
    topics = [labels for labels, _ in Counter(d.labels for d in news).most_common(20)]
    news = [d for labels in topics for d in [d for d in news if d.labels == labels][:120]]
    papers = []
    for path in sorted((data / "screening").glob("*.csv.xz")):
        with lzma.open(path, "rt", encoding="utf-8") as file:
            titles = [row["title"] for row in csv.DictReader(file) if row["title"]]
        papers += [Document(title, labels=(path.name,)) for title in titles[:350]]
    return {
        "Reuters": news,
        "Reuters headlines": [Document(d.title.lower(), labels=d.labels) for d in news],
        "BBC headlines": [
            Document(d.content.partition("\n")[0], labels=d.labels) for d in long["BBC"].documents
        ],
        "Titles of reviews": papers,
        "SciPy": list(corpus.read_sample(Progress()).documents),
    }


def score(documents: list[Document], **options) -> float:
    classes = [document.labels[0] for document in documents]
    return agreement(classes, _regions(documents, regions=len(set(classes)), **options))


def steadiness(documents: list[Document]) -> tuple[float, float]:
    """At the default level: between seeds, and after training without every twentieth text."""
    found = [_regions(documents, seed=seed) for seed in SEEDS]
    kept = np.flatnonzero(np.arange(len(documents)) % 20)
    fewer = _regions([documents[at] for at in kept])
    seeds = np.mean([agreement(*pair) for pair in combinations(found, 2)])
    return seeds, agreement(found[0][kept], fewer)


def _regions(documents: list[Document], **options) -> np.ndarray:
    atlas = Atlas.build([replace(document, labels=()) for document in documents], **options)
    return np.append(atlas.division.of_cell, -1)[atlas.document_map.cells]


def _peers(documents: list[Document], count: int, name: str) -> list[np.ndarray]:
    from bertopic import BERTopic
    from umap import UMAP

    texts, language = [d.content for d in documents], "de" if name == "10kGNAD" else "en"
    meanings = peers.first_windows(sentence_model.load(Settings.model, Progress()), texts)
    k_means = KMeans(count, n_init=10, random_state=0).fit_predict
    reduction = UMAP(n_components=5, min_dist=0, metric="cosine", random_state=0)
    model = BERTopic(umap_model=reduction, nr_topics=count + 1)  # one is for the outliers
    topics = model.fit_transform(texts, meanings)[0]
    if -1 in topics:
        topics = model.reduce_outliers(texts, topics, strategy="embeddings", embeddings=meanings)
    return [
        k_means(peers.script_vectors(texts, language)),
        NMF(count, init="nndsvda", max_iter=400, random_state=0)
        .fit_transform(peers.script_weights(texts, language))
        .argmax(1),
        k_means(meanings),
        np.array(topics),
    ]
