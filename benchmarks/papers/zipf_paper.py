"""The claims of 'A SOM variant for heavily skewed vectors'."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks.common import only, read, timed
from benchmarks.papers import figures
from benchmarks.papers.runs import SEEDS, Runs, gain, spread, verdict
from somviewer.evaluation.measures import RECALLS, anova
from somviewer.som import significance
from somviewer.som.kernels import kernel


def claims(data: Path) -> Iterator[tuple[str, str, str]]:
    collection = only(read(data / "reuters21578"), lambda d: d.title and d.text and d.split)
    runs = Runs(collection, ["som", "zipf"], preset="zipf")
    splits = [item.split for item in collection.documents]
    groups = int(runs.first("zipf").model.document_map.counts.sum())
    for name, stated, measured in [
        ("training documents", 8762, splits.count("train")),
        ("test documents", 3009, splits.count("test")),
        ("groups", 144, groups),
    ]:
        yield f"{stated:,} {name}", f"{measured:,}", "Yes" if measured == stated else "No"
    figures.groups(runs.first("zipf"))
    figures.recall(
        "zipf", {"ACQ": (runs, "acq"), "EARN": (runs, "earn")}, runs.algorithms, boxes=True
    )

    som, zipf = (runs.curves(name, "acq")[:, RECALLS < 0.21].mean(1) for name in runs.algorithms)
    yield (
        "ACQ: Zipf is 2% ahead of SOM at low recall",
        f"Precision up to recall 0.2: Zipf {spread(zipf)}, SOM {spread(som)}: {gain(zipf, som)}",
        verdict(zipf >= 1.02 * som),
    )
    som, zipf = (runs.curves(name, "earn") for name in runs.algorithms)
    yield (
        "EARN: SOM starts ahead, and the curves cross",
        f"At recall 0.05: SOM {spread(som[:, 0])}, Zipf {spread(zipf[:, 0])}. "
        f"At recall 1: SOM {spread(som[:, -1])}, Zipf {spread(zipf[:, -1])}",
        verdict((som[:, 0] > zipf[:, 0]) & (som < zipf).any(1)),
    )
    for topic, stated, significant in (("acq", 7.42, True), ("earn", 1.22, False)):
        pairs = zip(*(runs.curves(name, topic) for name in runs.algorithms), strict=True)
        tests = [anova(pair) for pair in pairs]
        yield (
            f"{topic.upper()}: F = {stated}, which is {'' if significant else 'not '}significant",
            "F by seed: " + ", ".join(f"{test[0]:.2f}" if test else "no spread" for test in tests),
            verdict(np.array([(test[1] < 0.05) == significant for test in tests if test]))
            if any(tests)
            else "Cannot be tested",
        )
    som, zipf = map(runs.average_precision, runs.algorithms)
    yield (
        "Zipf retrieves better than SOM over all topics",
        f"AP {spread(zipf)} against {spread(som)}",
        verdict(zipf > som),
    )
    yield _cost()
    printed = Runs(collection, ["zipf"], preset="zipf", as_printed=True)
    terms = printed.first("zipf").model.document_map.codebook.shape[1]
    means, deviations = significance.printed_moments(np.array([1.35, 1.55]), terms)
    bar = 2 + 2 * significance.threshold(means[0, 1], deviations[0, 1], 0.05)
    least = printed.each("zipf", _least_similarity)
    yield (
        "The test of Eq. 7 to 21 picks a few winners, fewer as its level rises",
        f"At level 0.05 the threshold for D is {bar:.2f}, and no group and neuron score below "
        f"{spread(least, '.2f')}: all 24 neurons win. As printed: {printed.order('zipf')}. "
        f"Working rule: {runs.order('zipf')}",
        verdict(least < bar),
    )


def _least_similarity(run) -> float:
    index = run.model.index
    return 2 + 2 * (index.points[index.rows.placeable] @ run.model.document_map.codebook.T).min()


@kernel
def _similarities(x, out):
    for i in range(len(x)):
        for j in range(out.shape[1]):
            total = np.float32(0)
            for k in range(x.shape[1]):
                total += x[i, k] * x[j, k]
            out[i, j] = 2 + 2 * total


@kernel
def _distances(x, out):
    for i in range(len(x)):
        for j in range(out.shape[1]):
            total = np.float32(0)
            for k in range(x.shape[1]):
                total += (x[i, k] - x[j, k]) ** 2
            out[i, j] = total


def _cost() -> tuple[str, str, str]:
    out, ratios = np.empty((5000, 24), np.float32), []
    for seed in SEEDS:
        x = np.random.default_rng(seed).random((len(out), 2000), np.float32)
        zipf, euclid = (
            timed(lambda f=f, x=x: f(x, out), 7)[0] for f in (_similarities, _distances)
        )
        ratios.append(zipf / euclid)
    return (
        "The measure costs less than Euclidean distance",
        f"{spread(np.array(ratios), '.2f')} times the time, in like loops over 2,000 terms",
        verdict(np.array(ratios) < 0.95),
    )
