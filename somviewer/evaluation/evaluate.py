"""One or several maps of a collection, scored beside the baselines on the same queries."""

import os
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, compress
from pathlib import Path
from typing import Any

from somviewer import corpus
from somviewer.algorithms import ALGORITHMS
from somviewer.corpus.collection import Collection
from somviewer.corpus.groups import by_label
from somviewer.errors import SomviewerError, check_hits
from somviewer.evaluation import judgements, measures
from somviewer.evaluation.baselines import baselines
from somviewer.evaluation.contest import train_each
from somviewer.evaluation.label_judge import LabelJudge, sampled
from somviewer.evaluation.query_set import QuerySet, Scores
from somviewer.evaluation.trial import Trial
from somviewer.model.build import build
from somviewer.model.index import Index
from somviewer.model.model import Model
from somviewer.model.prepare import prepare, to_map
from somviewer.progress import Progress
from somviewer.search import document_scores
from somviewer.settings import RANKINGS, ReadOptions, Settings
from somviewer.store.documents import digest
from somviewer.util.files import read_plain_text
from somviewer.util.parallel import serial_blas
from somviewer.util.strings import counted

_FEW = 20  # queries
_HELD_OUT = 0.2
_MOST_SCORES = 32_000_000  # queries × documents; past this, a sample of the queries is used
# Test documents that serve as queries. A fixed number keeps the time linear in the collection.
_MOST_HELD_OUT, _MOST_COMPARED = 500, 300  # a comparison ranks each one 18 times, not 5
_CANNOT_JUDGE = (
    "There is nothing to score hits against. That takes documents that share labels, "
    "or queries with relevance judgements whose ids match the documents'."
)


@dataclass(frozen=True, eq=False)
class ExternalQueries:
    """Queries from outside the collection. Without judgements, their labels judge the hits."""

    queries: Collection
    relevant: dict[str, set[str]] | None = None

    @classmethod
    def read(
        cls, queries: corpus.Input | None, qrels: str | os.PathLike[str] | None, progress: Progress
    ) -> "ExternalQueries | None":
        if queries is None:
            if qrels:
                raise SomviewerError("Relevance judgements need the queries that they belong to.")
            return None
        relevant = judgements.parse(read_plain_text(Path(qrels))) if qrels else None
        return cls(corpus.read(queries, ReadOptions(), progress), relevant)

    def trial(self, index: Index) -> Trial:
        query_set, _ = query_set_for(index, self)
        if not any(case.relevant().any() for case in query_set.cases):
            raise SomviewerError(_CANNOT_JUDGE)
        return Trial(index, query_set, "judged")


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

    def is_unlike(self, run: Run) -> bool:
        """Whether it maps other vectors than the first run does, so that their errors differ."""
        return run.model.settings.vectors != self.runs[0].model.settings.vectors

    def summary(self) -> dict[str, Any]:
        """The first run and the baselines, as plain values."""
        run, trained = self.runs[0], self.runs[0].model.document_map
        own = run.scores[run.model.settings.ranking]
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
    model: Model, external: ExternalQueries | None, k: int, progress: Progress
) -> Evaluation:
    """Unless queries come from outside, a map of all documents is rebuilt without them."""
    collection, settings = model.collection, model.settings
    model.index.require_words()
    if not (external or collection.labelled):
        raise SomviewerError(_CANNOT_JUDGE)
    if external or (settings.split == "train" and _has_tests(collection)):
        evaluation = assess([model], external, k, progress)
    else:
        copy = build(*_with_queries_held_out(collection, settings), progress)
        most = None if _has_tests(collection) else _MOST_HELD_OUT
        evaluation = assess([copy], None, k, progress, most_tests=most)
        evaluation = replace(
            evaluation, method=f"{evaluation.method}, on a copy of the map trained without them"
        )
    if not evaluation.baselines:
        raise SomviewerError(_CANNOT_JUDGE)
    return evaluation


def compare(
    collection: Collection,
    settings: Settings,
    algorithms: Sequence[str],
    external: ExternalQueries | None,
    k: int,
    progress: Progress,
    watch: Callable[[Evaluation], object] = lambda _: None,
) -> Evaluation:
    """Each algorithm trains at full size, from the same seed and kind of start.

    `watch` gets the results so far, after each.
    """
    if not algorithms:
        raise SomviewerError("Choose at least one algorithm to compare.")
    settings = replace(settings, grow=False)
    collection = to_map(collection, settings)
    if collection.labelled and not external and settings.features != "numbers":
        collection, settings = _with_queries_held_out(collection, settings)
    prepared = prepare(collection, settings, progress)
    with closing(train_each(prepared, algorithms, progress)) as models:
        return assess(models, external, k, progress, list(RANKINGS), watch, _MOST_COMPARED)


@serial_blas()
def assess(
    models: Iterable[Model],
    external: ExternalQueries | None,
    k: int,
    progress: Progress,
    rankings: Sequence[str] = (),
    watch: Callable[[Evaluation], object] = lambda _: None,
    most_tests: int | None = None,
    depth: int = measures.DEPTH,
) -> Evaluation:
    """Score maps of one collection. Without `external`, its test documents are the queries."""
    k, models = check_hits(k), iter(models)
    first = next(models)
    rankings = rankings or list(dict.fromkeys(["blend", "neurons", first.settings.ranking]))
    progress.begin("Scoring the baselines")
    query_set, method = query_set_for(first.index, external, most_tests)
    query_set = replace(query_set, k=k, depth=depth)
    texts = [] if first.encoder.measurements else [case.text for case in query_set.cases]
    queries, others = first.index.queries(texts), baselines(first.index) if texts else {}
    plain = [query_set.run(name, rank, queries, progress.check) for name, rank in others.items()]
    plain = [scores for scores in plain if scores.labels]
    asked = counted(len(plain[0].labels) if plain else 0, "query")
    if plain and len(plain[0].labels) < _FEW:
        method += " (too few to tell the rankings apart)"
    evaluation = Evaluation(f"{asked} {method}", k, [], plain)
    labels = list(first.collection.documents.column("labels"))
    for model in chain([first], models):
        name, trained = ALGORITHMS[model.settings.algorithm].title, model.row_map
        progress.begin("Scoring", len(texts) * len(rankings))
        queries = queries if model is first else model.index.queries(texts)
        scores = {
            ranking: query_set.run(
                name,
                partial(document_scores, ranking, model.index, trained),
                queries,
                progress.advance,
            )
            for ranking in (rankings if plain else ())
        }
        run = Run(name, model, measures.purity(model.document_map.cells, labels), scores)
        watch(evaluation := replace(evaluation, runs=[*evaluation.runs, run]))
    return evaluation


def query_set_for(
    index: Index, external: ExternalQueries | None, most_tests: int | None = None
) -> tuple[QuerySet, str]:
    judge, collection, seed = LabelJudge(index), index.collection, index.encoder.settings.seed
    most = max(100, _MOST_SCORES // len(index.rows.placeable))
    if external is None:
        tests = judge.test_documents
        cases = judge.cases(sampled(tests, min(most, most_tests or most), seed))
        pool = f"the {len(tests):,}" if len(cases) < len(tests) else "the"
        return QuerySet(cases, judge.judged), f"from {pool} test documents"
    source, judged = external.queries, judge.judged
    if external.relevant is not None:
        pairs = judgements.cases(external.relevant, list(source.documents), collection.documents)
        judged = index.has_words
    else:
        if collection.grouped:
            source = by_label(source, seed)
        pairs = [(query, judge.case(query, ())) for query in source.documents if query.labels]
    copies = defaultdict(list)
    for at, content in enumerate(collection.documents.contents()):
        copies[digest(content)].append(at)
    chosen = (pairs[at] for at in sampled(range(len(pairs)), most, seed))
    cases = [replace(case, itself=copies.get(digest(query.content), ())) for query, case in chosen]
    return QuerySet(cases, judged), f"from {external.queries.name}"


def _has_tests(collection: Collection) -> bool:
    return {"train", "test"} <= set(
        compress(collection.documents.column("split"), collection.documents.column("labels"))
    )


def _with_queries_held_out(
    collection: Collection, settings: Settings
) -> tuple[Collection, Settings]:
    """The source's own split or, without one, a seeded fifth of the labelled documents."""
    if not _has_tests(collection):
        labelled = [at for at, own in enumerate(collection.documents.column("labels")) if own]
        held = set(sampled(labelled, round(_HELD_OUT * len(labelled)), settings.seed))
        collection = collection.holding(
            replace(item, split="test" if at in held else "train")
            for at, item in enumerate(collection.documents)
        )
    return collection, replace(settings, split="train")
