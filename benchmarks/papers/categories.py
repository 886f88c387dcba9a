"""Word categories from the paper's contexts, from the default ones, and drawn by lot."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

import numpy as np

from benchmarks.common import labelled
from benchmarks.papers.runs import SEEDS
from benchmarks.papers.verdicts import Lead
from somviewer import Progress
from somviewer.evaluation.evaluate import assess
from somviewer.model import build
from somviewer.settings import Settings
from somviewer.text.contexts import average_contexts, reduced_contexts
from somviewer.text.features import KINDS

HEADER = ["AP, neuron by neuron", "Random cells", "The paper's", "Default", "Gain over the paper's"]


def rows(data: Path) -> Iterator[list[str]]:
    for name, collection in labelled(data).items():
        settings = Settings.of(features="categories", split="train")
        prepared = build.prepare(collection, settings, Progress())
        chance, papers, ours = (
            _average_precisions(prepared, vectors)
            for vectors in (_random, average_contexts, reduced_contexts)
        )
        means = (f"{each.mean():.3f}" for each in (chance, papers, ours))
        yield [name, *means, str(Lead.relative(ours, papers))]


def _random(stats, rng: np.random.Generator) -> np.ndarray:
    return rng.standard_normal((len(stats.mapped), 2), np.float32)


def _average_precisions(prepared: build.Prepared, vectors) -> np.ndarray:
    """By seed and query."""
    kind = replace(KINDS["categories"], word_vectors=lambda stats, _, rng: vectors(stats, rng))
    models = []
    for seed in SEEDS:
        stats = replace(prepared.stats, settings=prepared.stats.settings.changed(seed=seed))
        with patch.dict(KINDS, categories=kind):
            models.append(build.train_maps(replace(prepared, stats=stats), Progress()))
    study = assess(models, None, 10, Progress(), rankings=["neurons"])
    return np.array([run.scores["neurons"].average_precisions for run in study.runs])
