"""The claims of 'A SOM variant for heavily skewed vectors'."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.common import only, read
from benchmarks.papers import figures
from benchmarks.papers.runs import SEEDS, Runs, processor_seconds, spread
from benchmarks.papers.verdicts import HELD, REFUTED, Claim, Lead, by_every_seed, untestable
from somviewer.evaluation.measures import RECALLS, anova
from somviewer.som import significance
from somviewer.som.kernels import kernel

_TIMING_NOISE = 0.1  # reruns of the same loops have differed by 6%, more than their intervals


def claims(data: Path) -> Iterator[Claim]:
    collection = only(read(data / "reuters21578"), lambda d: d.title and d.text and d.split)
    runs = Runs(collection, ["som", "zipf"], preset="zipf")
    splits = [item.split for item in collection.documents]
    groups = int(runs.first("zipf").model.document_map.counts.sum())
    for name, stated, measured, otherwise in [
        ("training documents", 8762, splits.count("train"), REFUTED),
        ("test documents", 3009, splits.count("test"), REFUTED),
        ("groups", 144, groups, untestable("the paper does not say how it cuts a topic")),
    ]:
        yield f"{stated:,} {name}", f"{measured:,}", HELD if measured == stated else otherwise
    figures.groups(runs.first("zipf"))
    figures.recall(
        "zipf", {"ACQ": (runs, "acq"), "EARN": (runs, "earn")}, runs.algorithms, boxes=True
    )
    yield _low_recall(runs)
    yield _crossing(runs)
    yield _significance(runs, "acq", "ACQ: F = 7.42, so the curves differ")
    yield _significance(runs, "earn", "EARN: F = 1.22, so the curves differ less, but noticeably")
    som, zipf = map(runs.query_averages, runs.algorithms)
    lead = Lead.relative(zipf, som)
    yield (
        "Zipf retrieves better than SOM over all topics",
        f"AP {zipf.mean():.3f} against {som.mean():.3f} on {som.shape[1]} queries: {lead}",
        lead.verdict(),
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
        by_every_seed(least < bar),
    )


def _low_recall(runs: Runs) -> Claim:
    som, zipf = (runs.query_curves(a, "acq")[..., RECALLS < 0.21].mean(2) for a in runs.algorithms)
    lead, room = Lead.relative(zipf, som), 1 / som.mean() - 1
    return (
        "ACQ: Zipf is 2% ahead of SOM at low recall",
        f"Precision up to recall 0.2: {zipf.mean():.3f} against {som.mean():.3f} "
        f"on {som.shape[1]} queries: {lead}",
        untestable(f"a perfect ranking would lead SOM by only {room:.1%}")
        if room < 0.02
        else lead.verdict(0.02),
    )


def _crossing(runs: Runs) -> Claim:
    som, zipf = (runs.curves(name, "earn") for name in runs.algorithms)
    return (
        "EARN: SOM starts ahead, and the curves cross",
        f"At recall 0.05: SOM {spread(som[:, 0])}, Zipf {spread(zipf[:, 0])}. "
        f"At recall 1: SOM {spread(som[:, -1])}, Zipf {spread(zipf[:, -1])}",
        _both_perfect(runs, "earn")
        or by_every_seed((som[:, 0] > zipf[:, 0]) & (som < zipf).any(1)),
    )


def _significance(runs: Runs, topic: str, claim: str) -> Claim:
    """The paper's F takes a curve's points for independent samples. Only the queries are."""
    pairs = zip(*(runs.curves(name, topic) for name in runs.algorithms), strict=True)
    values = (f"{test[0]:.2f}" if test else "none" for test in map(anova, pairs))
    som, zipf = (runs.query_curves(name, topic).mean(2) for name in runs.algorithms)
    lead = Lead.relative(zipf, som)
    few = untestable(f"{som.shape[1]} queries cannot show so small a difference")
    return (
        claim,
        f"F by seed: {', '.join(values)}. Zipf's lead over all recall levels, "
        f"on {som.shape[1]} queries: {lead}",
        _both_perfect(runs, topic) or (HELD if lead.low > 0 or lead.high < 0 else few),
    )


def _both_perfect(runs: Runs, topic: str) -> str | None:
    """The verdict where neither algorithm ever misplaces a group."""
    curves = np.array([runs.query_curves(name, topic) for name in runs.algorithms])
    reason = f"both rank all {curves.shape[2]} queries perfectly"
    return untestable(reason) if np.allclose(curves, 1) else None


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


def _cost() -> Claim:
    out, ratios = np.empty((5000, 24), np.float32), []
    for seed in SEEDS:
        x = np.random.default_rng(seed).random((len(out), 2000), np.float32)
        zipf, euclid = (
            processor_seconds(partial(loop, x, out), 7) for loop in (_similarities, _distances)
        )
        ratios.append(zipf / euclid)
    saving = Lead.of(1 - np.array(ratios))
    return (
        "The measure costs less than Euclidean distance",
        f"Processor time saved, in like loops over 2,000 terms: {saving}",
        untestable(f"timings cannot resolve a difference below {_TIMING_NOISE:.0%}")
        if abs(saving.mean) < _TIMING_NOISE
        else saving.verdict(noise="timings"),
    )
