"""Find the rest beside ASReview's default model, and whether its advice to stop is sound."""

import csv
import lzma
import random
from pathlib import Path

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.svm import LinearSVC

from benchmarks.common import table, timed
from somviewer import Atlas, Document
from somviewer.project.project import Project

SEEDS, TAG = range(5), "included"
TARGETS = (0.95, 0.95), (0.9, 0.9), (0.8, 0.8)


def main(data: Path) -> None:
    reading, stopping, accepting, everything = [], [], [], []
    for path in sorted((data / "screening").glob("*.csv.xz")):
        with lzma.open(path, "rt", encoding="utf-8") as file:
            rows = list(csv.DictReader(file))
        documents = [Document(row["abstract"], row["title"]) for row in rows]
        everything += documents
        wanted, name = np.array([row["included"] == "1" for row in rows]), path.name[:-7]
        model = Atlas.build(documents, find_copies=False).model  # both sides read every record
        theirs = np.mean([_read(wanted, seed, _asreview(documents)) for seed in SEEDS])
        ours = np.mean([_read(wanted, seed, _ours(Atlas(Project(model)))) for seed in SEEDS])
        reading.append([name, f"{len(rows):,}, {wanted.sum()}", theirs, ours, ours / theirs])
        for seed in SEEDS[:3]:
            stops, estimate = _followed(Atlas(Project(model)), wanted, seed)
            stopping.append(stops)
            accepting += estimate
    mean = np.exp(np.log([row[-1] for row in reading]).mean())
    rows = [[*row[:2], *(f"{figure:.2f}" for figure in row[2:])] for row in reading]
    header = ["Review", "Records, included", "ASReview's model", "somviewer", "Ratio"]
    print(table(header, [*rows, ["**Geometric mean**", "", "", "", f"**{mean:.2f}**"]]))
    rows = [
        [f"{recall:.0%}", f"{confidence:.0%}", f"{np.sum(own[0] >= recall)} of {own.shape[1]}"]
        + [f"{figure:.0%}" for figure in (own[0].min(), own[1].mean())]
        for (recall, confidence), own in zip(
            TARGETS, np.transpose(stopping, (1, 2, 0)), strict=True
        )
    ]
    print(
        table(
            ["Target", "Confidence", "Runs that reach it", "Lowest recall", "Mean share read"], rows
        )
    )
    counts, estimated, true = np.array(accepting).T
    estimated, true = (counts @ each / counts.sum() for each in (estimated, true))
    print(
        f"Accepting what is at least 30% likely, after 100 decisions: {counts.sum():,.0f} records, "
        f"at a precision estimated as {estimated:.2f} and really {true:.2f}.\n"
    )
    _speed(everything)


def _start(wanted, seed):
    rng = np.random.default_rng(seed)
    return [int(rng.choice(np.flatnonzero(wanted == verdict))) for verdict in (True, False)]


def _read(wanted, seed, suggest) -> float:
    """The share that has been read, ten at a time, when 95% are found."""
    seen, needed = _start(wanted, seed), np.ceil(0.95 * wanted.sum())
    while wanted[seen].sum() < needed:
        seen += suggest(np.array(seen), wanted[seen])
    return (np.searchsorted(np.cumsum(wanted[seen]), needed) + 1) / len(wanted)


def _asreview(documents):
    words = TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True, max_df=0.95)
    x = words.fit_transform(f"{each.title} {each.text}" for each in documents)

    def suggest(seen, verdicts):
        weights = np.where(verdicts, 1, verdicts.sum() / (9.8 * (~verdicts).sum()))
        model = LinearSVC(C=0.11).fit(x[seen], verdicts, weights / weights.mean())
        scores = model.decision_function(x)
        scores[seen] = -np.inf
        return np.argsort(-scores)[: min(10, len(scores) - len(seen))].tolist()

    return suggest


def _ours(atlas):
    def suggest(seen, verdicts):
        atlas.tag(seen[verdicts], TAG)
        atlas.reject(seen[~verdicts], TAG)
        return atlas.suggest(TAG)

    return suggest


def _followed(atlas, wanted, seed):
    """As in the window, one at a time: the recall and the share read when each target is met."""
    yes, no = _start(wanted, seed)
    atlas.tag(yes, TAG)
    atlas.reject(no, TAG)
    stops, estimate = {}, []
    while len(stops) < len(TARGETS):
        screening = atlas.screening(TAG)
        for recall, confidence in set(TARGETS) - set(stops):
            if screening.p_value(recall) < 1 - confidence:
                shares = atlas.flow(TAG).included / wanted.sum(), screening.read / screening.total
                stops[recall, confidence] = shares
        if screening.read == 100 and min(screening.found, 100 - screening.found) >= 5:
            rows, precision = screening.acceptance(0.3)
            if len(rows):
                estimate = [(len(rows), precision, wanted[atlas.model.documents_of(rows)].mean())]
        if suggestion := screening.next():
            atlas.decide(suggestion.position, TAG, "yes" if wanted[suggestion.position] else "no")
    return [stops[target] for target in TARGETS], estimate


def _speed(documents):
    rng = random.Random(0)
    more = [
        Document(" ".join(rng.sample(d.text.split(), len(d.text.split()))), d.title)
        for d in documents
    ]
    atlas, rows = Atlas.build([*documents, *more][:10_000]), []
    order = rng.sample(range(10_000), 5000)
    for count in (10, 1000, 5000):
        atlas.tag(order[:count:10], TAG)
        atlas.reject(list(set(order[:count]) - set(order[:count:10])), TAG)

        def step():
            atlas.decide(atlas.screening(TAG).next().position, TAG, "no")

        rows.append([f"{count:,}", f"{1000 * timed(step, 9)[0]:.0f} ms"])
    print(table(["Read, of 10,000", "From a decision to the next suggestion"], rows))
