"""The default ranking and map beside TF-IDF, BM25, LSA, a sentence encoder and XPySom."""

from dataclasses import replace
from functools import partial
from itertools import product
from pathlib import Path
from unittest.mock import patch

import numpy as np

from benchmarks.common import JUDGED, judged, labelled, table, timed
from benchmarks.peers import first_windows, rm3, script_cells
from somviewer import Atlas, Progress
from somviewer.evaluation.evaluate import assess, query_set_for
from somviewer.evaluation.label_judge import sampled
from somviewer.evaluation.measures import purity
from somviewer.search import blend, document_scores
from somviewer.text import sentence_model
from somviewer.util.parallel import serial_blas

SIDES = {"Reuters": 20, "Travel": 10, "BBC": 10, "10kGNAD": 10}
SEEDS = range(5)


def main(data: Path) -> None:
    tasks = {name: (_few_queries(collection), None) for name, collection in labelled(data).items()}
    tasks |= {name: judged(data, name) for name in JUDGED}
    for name in JUDGED:
        collection, questions = tasks[name]
        titles = [replace(item, text="") for item in collection.documents]
        tasks[f"{name}, titles"] = collection.holding(titles), questions
    atlases = {name: _build(*task) for name, task in tasks.items()}
    _default(tasks, atlases)
    _left_out(tasks, atlases)
    _parts(tasks, atlases)
    _purity(tasks)
    atlas = atlases["Reuters"]
    articles = [item.content for item in atlas.documents if item.split == "test"]
    times = [1000 * timed(partial(atlas.query, text))[0] for text in articles]
    print(
        f"A pasted article on Reuters: {np.median(times):.1f} ms, "
        f"and {max(times[1:]):.1f} ms at worst.\n"
    )
    _semantic({name: task for name, task in list(tasks.items())[:6] if name != "10kGNAD"}, atlases)


def _few_queries(collection):
    tests = [at for at, item in enumerate(collection.documents) if item.split == "test"]
    dropped = set(tests) - set(sampled(tests, 500, 0))
    return collection.holding(d for at, d in enumerate(collection.documents) if at not in dropped)


def _build(collection, questions, **options):
    return Atlas.build(collection, split="all" if questions else "train", **options)


def _figures(scores):
    return np.array([scores.precision, scores.average_precision])


def _pair(figures, digits=3):
    return " / ".join(f"{figure:.{digits}f}" for figure in figures)


def _scored(atlas, questions):
    study = assess([atlas.model], questions, 10, Progress(), rankings=["blend"])
    return _figures(study.runs[0].scores["blend"]), np.array(list(map(_figures, study.baselines)))


def _default(tasks, atlases):
    rows, ratios = [], []
    for name, (_, questions) in tasks.items():
        ours, others = _scored(atlases[name], questions)
        fed_back = _ranked(atlases[name], questions)(partial(rm3, atlases[name].model.index))
        ratios.append([ours / best for best in (others.max(0), others[1], fed_back)])
        figures = *map(_pair, [*others, fed_back, ours]), *(_pair(r, 2) for r in ratios[-1])
        rows.append([name, *figures])
    means = (f"**{_pair(mean)}**" for mean in np.mean(ratios[:6], 0))
    rows.insert(6, ["**Mean of the six**", *[""] * 5, *means])
    header = "TF-IDF", "BM25", "LSA", "RM3", "somviewer", "÷ the best of three", "÷ BM25", "÷ RM3"
    print(table(["P@10 / AP", *header], rows))


def _ranked(atlas, questions):
    """What gives the figures of a ranking on the atlas's queries."""
    query_set, _ = query_set_for(atlas.model.index, questions)
    queries = atlas.model.index.queries([case.text for case in query_set.cases])
    return serial_blas()(lambda rank: _figures(query_set.run("", rank, queries, lambda: None)))


def _with_weights(atlas, questions, choices):
    """The figures for each of these changes to the weights, over the best baseline's."""
    best, run, ratios = _scored(atlas, questions)[1].max(0), _ranked(atlas, questions), []
    rank = partial(document_scores, "blend", atlas.model.index, atlas.model.row_map)
    for weights in choices:
        with patch.dict(blend.WEIGHTS, weights):
            ratios.append(run(rank) / best)
    return ratios


def _left_out(tasks, atlases):
    """Each collection, with the weights that are best on the others."""
    names = list(tasks)[:7]
    choices = [
        {
            part: (low * narrow, high * (broad if part in ("topics", "feedback") else spread))
            for part, (low, high) in blend.WEIGHTS.items()
        }
        for narrow, broad, spread in product((0, 1, 2), (0.5, 1, 2), (0.6, 1, 1.2))
    ]
    ratios = np.array([_with_weights(atlases[name], tasks[name][1], choices) for name in names])
    kept = [own[np.delete(ratios, at, 0).mean((0, 2)).argmax()] for at, own in enumerate(ratios)]
    means = (f"**{_pair(np.mean(kept[:count], 0))}**" for count in (6, 7))
    row = ["P@10 / AP ÷ the best of three", *(_pair(own, 2) for own in kept), *means]
    print(table(["Left out of the tuning", *names, "Mean of the six", "Of all seven"], [row]))


def _parts(tasks, atlases):
    names = list(blend.WEIGHTS)
    steps = {"BM25": [], **{f"+ {name}": names[: at + 1] for at, name in enumerate(names)}}
    steps |= {f"All but {name}": set(names) - {name} for name in names[:-1]}
    choices = [dict.fromkeys(set(names) - set(parts), (0, 0)) for parts in steps.values()]
    ratios = [_with_weights(atlases[name], tasks[name][1], choices) for name in list(tasks)[:6]]
    rows = zip(steps, map(_pair, np.mean(ratios, 0)), strict=True)
    print(table(["Ranking", "P@10 / AP ÷ the best baseline, mean of the six"], rows))


def _purity(tasks):
    rows, misplaced = [], []
    for name, side in SIDES.items():
        documents = [item for item in tasks[name][0].documents if item.split == "train"]
        labels = [item.labels for item in documents]
        maps = [Atlas.build(documents, size=(side, side), seed=seed).document_map for seed in SEEDS]
        texts, language = [item.content for item in documents], "de" if name == "10kGNAD" else "en"
        ours = np.mean([purity(trained.cells, labels) for trained in maps])
        theirs = np.mean(
            [purity(script_cells(texts, side, language, seed), labels) for seed in SEEDS]
        )
        misplaced.append((1 - ours) / (1 - theirs) - 1)
        error = np.mean([trained.topographic_error for trained in maps])
        rows.append(
            [
                name,
                f"{side}×{side}",
                f"{theirs:.3f}",
                f"{ours:.3f}",
                f"{misplaced[-1]:+.0%}",
                f"{error:.2f}",
            ]
        )
    rows.append(["**Mean**", "", "", "", f"**{np.mean(misplaced):+.0%}**", ""])
    print(
        table(
            ["Purity", "Map", "XPySom script", "somviewer", "Misplaced", "Topographic error"], rows
        )
    )


def _semantic(tasks, atlases):
    rows, ratios = [], []
    for name, (collection, questions) in tasks.items():
        atlas = _build(collection, questions, features="semantic")
        encoder = sentence_model.load(atlas.settings.model)
        query_set, _ = query_set_for(atlas.model.index, questions)
        documents, queries = (
            first_windows(encoder, texts)
            for texts in (
                [
                    item.content if ranked else ""
                    for item, ranked in zip(atlas.documents, query_set.judged, strict=True)
                ],
                [case.text for case in query_set.cases],
            )
        )
        alone = _figures(query_set.run("", partial(np.matmul, documents), queries, lambda: None))
        default, ours = _scored(atlases[name], questions)[0], _scored(atlas, questions)[0]
        ratios.append([ours / alone, ours / default])
        rows.append([name, *map(_pair, [alone, default, ours]), *(_pair(r, 2) for r in ratios[-1])])
    rows.append(["**Mean**", "", "", "", *(f"**{_pair(r, 2)}**" for r in np.mean(ratios, 0))])
    print(
        table(
            ["P@10 / AP", "Encoder alone", "Default", "Semantic", "÷ the encoder", "÷ the default"],
            rows,
        )
    )
