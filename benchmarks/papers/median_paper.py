"""The claims of 'Marginal median SOM for document organization and retrieval'."""

import math
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks.common import judged, modapte, only, read
from benchmarks.papers import figures
from benchmarks.papers.runs import SEEDS, Runs, gain, spread, verdict
from somviewer import SOM, Atlas, Progress
from somviewer.evaluation.measures import RECALLS, epochs_to
from somviewer.text.analyser import Analyser
from somviewer.text.vocabulary import TokenStream
from somviewer.text.words import split_words

PRESET = {"preset": "marginal-median"}
SMALL = {"size": (7, 7), "word_size": (11, 11)}
THREE = ["som", "batch", "mmwq"]
Claim = tuple[str, str, str]


def claims(data: Path) -> Iterator[Claim]:
    yield from _table_2(data)
    reuters = Runs(modapte(data), [*THREE, "mmq"], **PRESET)
    travel = Runs(read(data / "travel.jsonl"), THREE, **PRESET, **SMALL)
    figures.maps("reuters", reuters.first("mmwq"), ["bank", "oil", "wheat"])
    figures.maps("travel", travel.first("mmwq"), ["hotel", "museum", "airport"])
    figures.errors({"Travel": travel, "Reuters": reuters}, ["som", "mmwq"])
    panels = {"ACQ": (reuters, "acq"), "EARN": (reuters, "earn"), "Travel": (travel, None)}
    figures.recall("median", panels, THREE)
    for name, runs in (("Reuters", reuters), ("travel", travel)):
        yield from _convergence(name, runs)
    for name, (runs, topic) in panels.items():
        yield from _retrieval(name, runs, topic)
    yield from _cisi(data)
    yield _quality(reuters)
    printed = Runs(modapte(data), ["mmwq"], as_printed=True, **PRESET)
    yield (
        "Table 1's rule makes an ordered map (Reuters, MMWQ)",
        f"As printed: {printed.order('mmwq')}, "
        f"fullest word cell {spread(_fullest(printed, 'mmwq'), '.0%')}. "
        f"Working rule: {reuters.order('mmwq')}",
        verdict(printed.each("mmwq", lambda run: run.model.document_map.topographic_error) < 0.5),
    )
    yield _outliers(data)


def _table_2(data: Path) -> Iterator[Claim]:
    everything = read(data / "reuters21578")
    texts = [item.content for item in only(everything, lambda d: d.title and d.text).documents]
    counts = (
        TokenStream.of(texts, Analyser(porter_without_numbers=True), Progress())
        .counts(Progress())
        .every
    )
    words = sum(not any(map(str.isdigit, word)) for text in texts for word in split_words(text))
    for claim, stated, measured in [
        ("documents", 21_578, len(everything.documents)),
        ("documents with a body", 19_043, len(texts)),
        ("word tokens", 2_642_893, words),
        ("stem types", 28_670, counts.shape[1]),
        ("stem types used 20 times or more", 4_671, int((counts.sum(0) >= 20).sum())),
    ]:
        held = "Yes" if measured == stated else f"No: {measured / stated - 1:+.0%}"
        yield f"Table 2: {stated:,} {claim}", f"{measured:,}", held


def _convergence(name: str, runs: Runs) -> Iterator[Claim]:
    def measured(measure):
        return [
            runs.each(a, lambda run: measure(run.model.word_map.curve)) for a in ("som", "mmwq")
        ]

    lowest = measured(lambda curve: min(curve) / curve[0])
    reach = measured(lambda curve: epochs_to(curve, curve[0] / math.e) or np.nan)
    gap = measured(lambda curve: epochs_to(curve, curve[-1] + (curve[0] - curve[-1]) / math.e))
    yield (
        f"SOM needs 15% more iterations than MMWQ to bring the word map's MSE to 1/e ({name})",
        f"{np.isfinite(reach).sum()} of {np.size(reach)} runs reach 1/e. The MSE falls to "
        f"{spread(lowest[0], '.2f')} of its first value (SOM) "
        f"and {spread(lowest[1], '.2f')} (MMWQ). "
        f"To close 1 − 1/e of the gap to its last value, SOM needs {gain(*gap)} epochs",
        verdict(reach[0] >= 1.15 * reach[1]),
    )
    som, mmwq = (
        runs.each(a, lambda run: run.model.word_map.seconds + run.model.document_map.seconds)
        for a in ("som", "mmwq")
    )
    yield (
        f"SOM trains 22% faster than MMWQ ({name})",
        f"SOM {spread(som, '.1f')} s, MMWQ {spread(mmwq, '.1f')} s: "
        f"{spread(1 - som / mmwq, '.0%')} less",
        "Faster, but by far more" if (1 - som / mmwq).min() > 0.33 else verdict(som < mmwq),
    )


def _retrieval(name: str, runs: Runs, topic: str | None) -> Iterator[Claim]:
    som, batch, mmwq = (runs.curves(algorithm, topic) for algorithm in THREE)
    early = [curves[:, RECALLS < 0.19].mean(1) for curves in (som, batch, mmwq)]
    yield (
        f"{name}: MMWQ is ahead of SOM and batch at recall below 0.2",
        f"Precision: MMWQ {spread(early[2])}, SOM {spread(early[0])}, batch {spread(early[1])}",
        verdict(early[2] > np.maximum(early[0], early[1])),
    )
    yield (
        f"{name}: batch is below SOM at every recall",
        f"Below at {spread((batch < som).sum(1), '.0f')} of {len(RECALLS)} levels",
        verdict((batch < som).all(1)),
    )


def _cisi(data: Path) -> Iterator[Claim]:
    collection, questions = judged(data, "CISI")
    paper, latent = (
        Runs(collection, ["som", "mmwq"], questions, 50, **PRESET, features=features)
        for features in ("categories", "latent")
    )
    for margin, rival, scores in [
        (0.014, "SOM", lambda runs: runs.average_precision("som")),
        (0.016, "the vector space model", lambda runs: runs.baseline("TF-IDF")),
        (0.032, "LSI", lambda runs: runs.baseline("LSA")),
    ]:
        ours = paper.average_precision("mmwq")
        yield (
            f"CISI at 50 hits: MMWQ's average precision is {margin:.1%} over {rival}",
            f"{spread(ours)} against {spread(scores(paper))}: {gain(ours, scores(paper))}. "
            f"With latent features: {gain(latent.average_precision('mmwq'), scores(latent))}",
            verdict(ours >= (1 + margin) * scores(paper)),
        )


def _fullest(runs: Runs, algorithm: str) -> np.ndarray:
    return runs.each(
        algorithm, lambda run: run.model.word_map.counts.max() / len(run.model.mapped_terms)
    )


def _quality(runs: Runs) -> Claim:
    som = runs.average_precision("som")
    precision = runs.each("som", lambda run: run.scores["neurons"].precision)
    medians = {name: runs.average_precision(name) for name in ("mmq", "mmwq")}
    return (
        "The medians retrieve better than SOM over all Reuters topics",
        f"SOM: P@10 {spread(precision)}, AP {spread(som)}. "
        + " ".join(
            f"{name.upper()}: AP {gain(scores, som)}, "
            f"fullest word cell {spread(_fullest(runs, name), '.1%')}."
            for name, scores in medians.items()
        ),
        verdict(np.minimum(*medians.values()) > som),
    )


def _outliers(data: Path) -> Claim:
    training = only(modapte(data), lambda item: item.split == "train")
    clean = Atlas.build(training, epochs=1).model.index.rows.embeddings

    def rise(algorithm: str, seed: int) -> float:
        far = np.random.default_rng(seed).standard_normal((len(clean) // 10, clean.shape[1]))
        spoiled = np.vstack([clean, 10 * far / np.linalg.norm(far, axis=1, keepdims=True)])
        soms = (SOM(15, 15, algorithm, seed=seed).fit(x) for x in (clean, spoiled))
        before, after = (((clean - som.codebook_[som.predict(clean)]) ** 2).mean() for som in soms)
        return after / before - 1

    rises = {
        a: np.array([rise(a, seed) for seed in SEEDS]) for a in ("som", "batch", "mmq", "mmwq")
    }
    return (
        "The median resists outliers",
        "With 10% of outliers at ten times the length, the clean vectors' MSE changes by: "
        + ", ".join(
            f"{name.upper().replace('BATCH', 'batch')} {spread(values, '+.1%')}"
            for name, values in rises.items()
        ),
        verdict(np.maximum(rises["mmq"], rises["mmwq"]) < np.minimum(rises["som"], rises["batch"])),
    )
