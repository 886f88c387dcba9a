"""The claims of 'Marginal median SOM for document organization and retrieval'."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from sklearn.cluster import KMeans

from benchmarks.common import judged, modapte, only, read
from benchmarks.papers import figures
from benchmarks.papers.runs import SEEDS, Runs, gain, processor_seconds, spread
from benchmarks.papers.verdicts import HELD, REFUTED, Claim, Lead, by_every_seed, untestable
from somviewer import SOM, Atlas, Progress
from somviewer.evaluation.evaluate import query_set_for
from somviewer.evaluation.measures import RECALLS, epochs_to
from somviewer.search import document_scores
from somviewer.text.analyser import Analyser
from somviewer.text.contexts import word_contexts
from somviewer.text.vocabulary import TokenStream
from somviewer.text.words import split_words

PRESET = {"preset": "marginal-median"}
SMALL = {"size": (7, 7), "word_size": (11, 11)}
THREE = ["som", "batch", "mmwq"]
CISI_HITS = 50


def claims(data: Path) -> Iterator[Claim]:
    yield from _table_2(data)
    reuters = Runs(modapte(data), [*THREE, "mmq"], **PRESET)
    travel = Runs(read(data / "travel.jsonl"), THREE, **PRESET, **SMALL)
    figures.maps("reuters", reuters.first("mmwq"), ["bank", "oil", "wheat"])
    figures.maps("travel", travel.first("mmwq"), ["hotel", "museum", "airport"])
    figures.errors({"Travel": travel, "Reuters": reuters}, ["som", "mmwq"])
    panels = {"ACQ": (reuters, "acq"), "EARN": (reuters, "earn"), "Travel": (travel, None)}
    figures.recall("median", panels, THREE)
    printed = Runs(modapte(data), ["mmwq"], as_printed=True, **PRESET)
    printed_travel = Runs(read(data / "travel.jsonl"), ["mmwq"], as_printed=True, **PRESET, **SMALL)
    for name, runs, unscaled in (("Reuters", reuters, printed), ("travel", travel, printed_travel)):
        yield _convergence(name, runs, unscaled)
        yield _speed(name, runs)
    for name, (runs, topic) in panels.items():
        yield from _retrieval(name, runs, topic)
    yield from _cisi(data)
    yield from _quality(reuters)
    yield (
        "Table 1's rule makes an ordered map (Reuters, MMWQ)",
        f"As printed: {printed.order('mmwq')}, "
        f"fullest word cell {spread(_fullest(printed, 'mmwq'), '.0%')}. "
        f"Working rule: {reuters.order('mmwq')}",
        by_every_seed(
            printed.each("mmwq", lambda run: run.model.document_map.topographic_error) < 0.5
        ),
    )
    yield from _outliers(data)


def _table_2(data: Path) -> Iterator[Claim]:
    everything = read(data / "reuters21578")
    texts = [item.content for item in only(everything, lambda d: d.title and d.text).documents]
    counts = (
        TokenStream.of(texts, Analyser(porter_without_numbers=True), Progress())
        .counts(Progress())
        .every
    )
    words = sum(not any(map(str.isdigit, word)) for text in texts for word in split_words(text))
    unpublished = untestable("the paper's tokeniser and stop list are not published")
    for claim, stated, measured, otherwise in [
        ("documents", 21_578, len(everything.documents), REFUTED),
        ("documents with a body", 19_043, len(texts), REFUTED),
        ("word tokens", 2_642_893, words, unpublished),
        ("stem types", 28_670, counts.shape[1], unpublished),
        ("stem types used 20 times or more", 4_671, int((counts.sum(0) >= 20).sum()), unpublished),
    ]:
        name = f"Table 2: {stated:,} {claim}"
        if measured == stated:
            yield name, f"{measured:,}", HELD
        else:
            yield name, f"{measured:,} ({measured / stated - 1:+.0%})", otherwise


def _word_vectors(runs: Runs) -> list[np.ndarray]:
    """What each seed's word map was trained on."""
    return [word_contexts(s, np.random.default_rng(s.settings.seed)) for s in runs.stats]


def _k_means(runs: Runs) -> np.ndarray:
    """Its MSE over the word map's first, with as many centres and no lattice to hold them back."""
    cells = runs.first("mmwq").model.word_map.lattice.cells
    errors = [
        KMeans(cells, random_state=seed).fit(words).inertia_ / len(words)
        for seed, words in zip(SEEDS, _word_vectors(runs), strict=True)
    ]
    return errors / runs.each("mmwq", lambda run: run.model.word_map.curve[0])


def _convergence(name: str, runs: Runs, printed: Runs) -> Claim:
    def measured(measure):
        return [
            runs.each(a, lambda run: measure(run.model.word_map.curve)) for a in ("som", "mmwq")
        ]

    lowest = measured(lambda curve: min(curve) / curve[0])
    reach = measured(lambda curve: epochs_to(curve, curve[0] / math.e) or np.nan)
    gap = measured(lambda curve: epochs_to(curve, curve[-1] + (curve[0] - curve[-1]) / math.e))
    free, unscaled = _k_means(runs), _k_means(printed)
    if np.isfinite(reach).all():
        verdict = Lead.relative(*reach).verdict(0.15, "seeds")
    elif min(free.min(), unscaled.min()) > 1 / math.e:
        verdict = untestable("not even k-means reaches 1/e on these vectors")
    else:
        verdict = untestable("the maps do not reach 1/e")
    return (
        f"SOM needs 15% more iterations than MMWQ to bring the word map's MSE to 1/e ({name})",
        f"The MSE falls to {spread(lowest[0], '.2f')} of its first value with SOM, "
        f"{spread(lowest[1], '.2f')} with MMWQ and {spread(free, '.2f')} with k-means "
        f"({spread(unscaled, '.2f')} on the vectors as printed); 1/e is 0.37. "
        f"To close 1 − 1/e of the gap to its last value, SOM needs {gain(*gap)} epochs",
        verdict,
    )


def _speed(name: str, runs: Runs) -> Claim:
    def seconds(words: np.ndarray, algorithm: str, seed: int) -> float:
        som = SOM(*runs.stats[0].settings.word_size, algorithm, grow=False, seed=seed)
        return processor_seconds(partial(som.fit, words), 1)

    som, mmwq = np.transpose(
        [
            [seconds(words, algorithm, seed) for algorithm in ("som", "mmwq")]
            for seed, words in zip(SEEDS, _word_vectors(runs), strict=True)
        ]
    )
    saving = Lead.of(1 - som / mmwq)
    return (
        f"SOM trains faster than MMWQ, by 22% ({name})",
        f"Processor time for the word map: SOM {spread(som, '.1f')} s, "
        f"MMWQ {spread(mmwq, '.1f')} s. Saved: {saving}",
        saving.verdict(0.22, "timings"),
    )


def _retrieval(name: str, runs: Runs, topic: str | None) -> Iterator[Claim]:
    som, batch, mmwq = (runs.query_curves(algorithm, topic) for algorithm in THREE)
    for rival, curves in (("SOM", som), ("batch", batch)):
        ours, theirs = (each[..., RECALLS < 0.19].mean(2) for each in (mmwq, curves))
        lead = Lead.relative(ours, theirs)
        yield (
            f"{name}: MMWQ is ahead of {rival} at recall below 0.2",
            f"Precision {ours.mean():.3f} against {theirs.mean():.3f} "
            f"on {ours.shape[1]:,} queries: {lead}",
            lead.verdict(),
        )
    leads = [Lead.of(som[..., level] - batch[..., level]) for level in range(len(RECALLS))]
    below, above = sum(lead.low > 0 for lead in leads), sum(lead.high < 0 for lead in leads)
    unclear = untestable(f"at {len(leads) - below} levels the difference is within the noise")
    yield (
        f"{name}: batch is below SOM at every recall",
        f"Of {len(leads)} levels, clearly below at {below} and clearly above at {above}. "
        f"SOM's lead over all levels: {Lead.relative(som.mean(2), batch.mean(2))}",
        REFUTED if above else HELD if below == len(leads) else unclear,
    )


def _cisi(data: Path) -> Iterator[Claim]:
    """A map of latent vectors picks a pool of documents, which their words then rank."""
    collection, questions = judged(data, "CISI")
    runs = Runs(collection, ["som", "mmwq"], questions, CISI_HITS, **PRESET, features="latent")

    def pooled(run, size: int) -> np.ndarray:
        index = run.model.index
        encoder = replace(index.encoder, settings=index.encoder.settings.changed(pool=size))
        index = replace(index, encoder=encoder)
        query_set = replace(query_set_for(index, questions)[0], depth=CISI_HITS)
        queries = index.queries([case.text for case in query_set.cases])
        rank = partial(document_scores, "pool", index, run.model.row_map)
        return query_set.run("", rank, queries, lambda: None).average_precisions

    def with_pool(algorithm: str, size: int) -> np.ndarray:
        return runs.each(algorithm, partial(pooled, size=size))

    default = runs.stats[0].settings.pool
    ours, small, large = (with_pool("mmwq", size) for size in (default, 100, 500))
    for stated, rival, theirs, others in [
        (0.014, "SOM", with_pool("som", default), [with_pool("som", n) for n in (100, 500)]),
        (0.016, "the vector space model", with_pool("mmwq", len(collection.documents)), None),
        (0.032, "LSI", runs.baseline("LSA"), None),
    ]:
        lead = Lead.relative(ours, theirs)
        low, high = map(Lead.relative, (small, large), others or (theirs, theirs))
        yield (
            f"CISI at {CISI_HITS} hits: MMWQ's average precision is {stated:.1%} over {rival}",
            f"With a pool of {default}, {ours.mean():.3f} against {theirs.mean():.3f} "
            f"on {ours.shape[1]} queries: {lead}. "
            f"With 100, {small.mean():.3f}: {low}. With 500, {large.mean():.3f}: {high}",
            _common_verdict([each.verdict(stated) for each in (lead, low, high)]),
        )


def _common_verdict(verdicts: list[str]) -> str:
    if len(set(verdicts)) == 1:
        return verdicts[0]
    return untestable("it depends on the size of the pool, which the paper does not give")


def _fullest(runs: Runs, algorithm: str) -> np.ndarray:
    return runs.each(
        algorithm, lambda run: run.model.word_map.counts.max() / len(run.model.mapped_terms)
    )


def _quality(runs: Runs) -> Iterator[Claim]:
    som = runs.query_averages("som")
    for name in ("mmq", "mmwq"):
        ours = runs.query_averages(name)
        lead = Lead.relative(ours, som)
        yield (
            f"{name.upper()} retrieves better than SOM over all Reuters topics",
            f"AP {ours.mean():.3f} against {som.mean():.3f}: {lead}. "
            f"Fullest word cell {spread(_fullest(runs, name), '.1%')}",
            lead.verdict(),
        )


def _outliers(data: Path) -> Iterator[Claim]:
    training = only(modapte(data), lambda item: item.split == "train")
    clean = Atlas.build(training, epochs=1).model.index.rows.embeddings
    names = {"som": "SOM", "batch": "batch", "mmq": "MMQ", "mmwq": "MMWQ"}

    def errors(algorithm: str, length: int) -> np.ndarray:
        """Of the clean vectors, by seed. Length 0 adds no outliers."""
        found = []
        for seed in SEEDS:
            far = np.random.default_rng(seed).standard_normal((len(clean) // 10, clean.shape[1]))
            far *= length / np.linalg.norm(far, axis=1, keepdims=True)
            shown = np.vstack([clean, far]) if length else clean
            som = SOM(15, 15, algorithm, seed=seed).fit(shown)
            found.append(((clean - som.codebook_[som.predict(clean)]) ** 2).mean())
        return np.array(found)

    before = {algorithm: errors(algorithm, 0) for algorithm in names}
    for length, kind in ((10, "ten times as long as the rest"), (1, "as long as the rest")):
        rises = {a: errors(a, length) / before[a] - 1 for a in names}
        lead = Lead.of(rises["som"] - (rises["mmq"] + rises["mmwq"]) / 2)
        yield (
            f"The medians resist outliers better than SOM: outliers {kind}",
            "With 10% added, the clean vectors' MSE changes by: "
            + ", ".join(f"{names[a]} {spread(rise, '+.1%')}" for a, rise in rises.items())
            + f". SOM's rise less the medians': {lead}",
            lead.verdict(noise="seeds"),
        )
