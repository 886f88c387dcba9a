"""One or several maps of a collection, scored beside the baselines on the same queries."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from somviewer.algorithms import ALGORITHMS
from somviewer.corpus.groups import by_label
from somviewer.documents import Collection, Document
from somviewer.errors import SomviewerError
from somviewer.evaluation import judgements, measures
from somviewer.evaluation.baselines import baselines
from somviewer.evaluation.label_judge import LabelJudge, sampled
from somviewer.evaluation.query_set import QuerySet, Scores
from somviewer.model import build as pipeline
from somviewer.model.model import Model
from somviewer.progress import Progress
from somviewer.search import RANKERS, Index
from somviewer.settings import Settings
from somviewer.som import SOM
from somviewer.util.parallel import serial_blas
from somviewer.util.strings import counted

_FEW = 20  # queries
_HELD_OUT = 0.2
_MOST_SCORES = 32_000_000  # queries × documents; past this, a sample of the queries is used
_CANNOT_JUDGE = (
    "There is nothing to score hits against. That takes documents that share labels, "
    "or queries with relevance judgements whose ids match the documents'."
)


@dataclass(frozen=True)
class ExternalQueries:
    """Queries from outside the collection. Without judgements, their labels judge the hits."""

    queries: Collection
    relevant: dict[str, set[str]] | None = None


@dataclass(frozen=True)
class Run:
    name: str
    model: Model
    purity: float | None
    scores: dict[str, Scores]  # for each ranking; empty where nothing can be judged


@dataclass(frozen=True)
class Evaluation:
    method: str  # where the queries came from, in words
    k: int
    runs: list[Run]
    baselines: list[Scores]

    @property
    def topics(self) -> list[str]:
        """Those of the queries, the commonest first."""
        asked = self.baselines[0].labels if self.baselines else []
        return [topic for topic, _ in Counter(t for labels in asked for t in labels).most_common()]

    def summary(self) -> dict[str, Any]:
        """The first run and the baselines, as plain values."""
        run, trained = self.runs[0], self.runs[0].model.document_map
        own = run.scores[run.model.vectors.settings.ranking]
        methods = {"Map": own, "Map alone": run.scores["neurons"]}
        methods |= {scores.name: scores for scores in self.baselines}

        def figures(scores: Scores) -> dict[str, Any]:
            return {
                "queries": len(scores.labels),
                "precision": scores.precision,
                "average_precision": scores.average_precision,
                "curve": scores.curve.tolist(),
            }

        return {
            "method": self.method,
            "queries": len(own.labels),
            "k": self.k,
            "mse": trained.curve[-1],
            "topographic_error": trained.topographic_error,
            "purity": run.purity,
            "recalls": measures.RECALLS.round(2).tolist(),
            "rankings": {
                name: figures(scores)
                | {"topics": {t: figures(scores.about(t)) for t in self.topics}}
                for name, scores in methods.items()
            },
        }


def evaluate(
    model: Model, questions: ExternalQueries | None, k: int, progress: Progress
) -> Evaluation:
    """Unless queries come from outside, a map of all documents is rebuilt without them."""
    collection, settings = model.vectors.collection, model.vectors.settings
    if not (questions or collection.labelled):
        raise SomviewerError(_CANNOT_JUDGE)
    if questions or (settings.split == "train" and _has_tests(collection)):
        study = assess([model], questions, k, progress)
    else:
        training = _with_queries_held_out(collection, settings)
        study = assess([pipeline.build(*training, progress)], None, k, progress)
        study = replace(study, method=f"{study.method}, on a copy of the map trained without them")
    if not study.baselines:
        raise SomviewerError(_CANNOT_JUDGE)
    return study


def compare(
    collection: Collection,
    settings: Settings,
    algorithms: Sequence[str],
    questions: ExternalQueries | None,
    k: int,
    progress: Progress,
) -> Evaluation:
    """Each algorithm trains at full size, from the same seed and kind of start."""
    if not algorithms:
        raise SomviewerError("Choose at least one algorithm to compare.")
    settings = replace(settings, grow=False)
    if settings.group_by_label:
        collection = by_label(collection, settings.seed)
    if collection.labelled and not questions:
        collection, settings = _with_queries_held_out(collection, settings)
    prepared = pipeline.prepare(collection, settings, progress)
    return assess(train_each(prepared, algorithms, progress), questions, k, progress)


def train_each(
    prepared: pipeline.Prepared, algorithms: Sequence[str], progress: Progress
) -> list[Model]:
    models = []
    for algorithm in algorithms:
        settings = prepared.stats.settings.with_algorithm(algorithm)
        progress.subject = ALGORITHMS[settings.algorithm].title
        _compile(settings, progress)
        models.append(pipeline.train_maps(prepared.with_algorithm(algorithm), progress))
    progress.subject = ""
    return models


@serial_blas()
def assess(
    models: Sequence[Model],
    questions: ExternalQueries | None,
    k: int,
    progress: Progress,
    depth: int = measures.DEPTH,
    rankings: Sequence[str] = tuple(RANKERS),
) -> Evaluation:
    """Score maps of one collection. Without `questions`, its test documents are the queries."""
    if k < 1:
        raise SomviewerError(f"The number of hits must be at least 1, not {k}.")
    progress.begin("Scoring the baselines")
    indexes = [Index(model.vectors) for model in models]
    query_set, method = query_set_for(indexes[0], questions)
    query_set = replace(query_set, k=k, depth=depth)
    texts = [case.text for case in query_set.cases]
    queries, others = indexes[0].queries(texts), baselines(indexes[0]) if texts else {}
    progress.begin("Scoring", len(texts) * (len(others) + len(models) * len(rankings)))
    plain = [query_set.run(name, rank, queries, progress.advance) for name, rank in others.items()]
    plain = [scores for scores in plain if scores.labels]
    labels = [document.labels for document in models[0].vectors.collection.documents]
    runs = []
    for model, index in zip(models, indexes, strict=True):
        name, trained = ALGORITHMS[model.vectors.settings.algorithm].title, model.document_map
        queries = queries if index is indexes[0] else index.queries(texts)
        scores = {
            ranking: query_set.run(
                name, partial(RANKERS[ranking], index, trained), queries, progress.advance
            )
            for ranking in (rankings if plain else ())
        }
        runs.append(Run(name, model, measures.purity(trained.cells, labels), scores))
    asked = counted(len(plain[0].labels) if plain else 0, "query")
    caveat = " (too few to tell the rankings apart)" * bool(plain and len(plain[0].labels) < _FEW)
    return Evaluation(f"{asked} {method}{caveat}", k, runs, plain)


def query_set_for(index: Index, questions: ExternalQueries | None) -> tuple[QuerySet, str]:
    topics, vectors = LabelJudge(index), index.vectors
    documents, judged = vectors.collection.documents, topics.judged
    if questions is None:
        cases = [topics.case(documents[at], [at]) for at in topics.test_documents]
        method = "from the test documents"
    else:
        source, method = questions.queries, f"from {questions.queries.name}"
        if questions.relevant is not None:
            pairs = judgements.cases(questions.relevant, source.documents, documents)
            judged = np.diff(vectors.counts.every.indptr) > 0
        else:
            if vectors.collection.grouped:
                source = by_label(source, vectors.settings.seed)
            pairs = [(query, topics.case(query, ())) for query in source.documents if query.labels]
        copies = defaultdict(list)
        for at, document in enumerate(documents):
            copies[document.content].append(at)
        cases = [replace(case, itself=copies.get(query.content, ())) for query, case in pairs]
    chosen = sampled(
        range(len(cases)), max(100, _MOST_SCORES // len(vectors.placeable)), vectors.settings.seed
    )
    return QuerySet([cases[at] for at in chosen], judged), method


def _compile(settings: Settings, progress: Progress) -> None:
    """Run the kernels once, so that compiling them does not count as training time."""
    progress.begin("Preparing")
    SOM(2, 2, settings.algorithm, epochs=2, as_printed=settings.as_printed).fit(np.eye(3))


def _has_tests(collection: Collection) -> bool:
    return {"train", "test"} <= {item.split for item in collection.documents if item.labels}


def _with_queries_held_out(
    collection: Collection, settings: Settings
) -> tuple[Collection, Settings]:
    """The source's own split or, without one, a seeded fifth of the labelled documents."""
    if not _has_tests(collection):
        labelled = [at for at, item in enumerate(collection.documents) if item.labels]
        held = set(sampled(labelled, round(_HELD_OUT * len(labelled)), settings.seed))
        documents: list[Document] = [
            replace(item, split="test" if at in held else "train")
            for at, item in enumerate(collection.documents)
        ]
        collection = replace(collection, documents=documents)
    return collection, replace(settings, split="train")
