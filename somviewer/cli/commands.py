"""What each command does. Results go to standard output, everything else to standard error."""

import json
import sys
from argparse import Namespace
from collections import defaultdict
from dataclasses import fields
from pathlib import Path
from typing import Any

from somviewer import corpus, store
from somviewer.algorithms import ALGORITHMS
from somviewer.atlas import Atlas
from somviewer.cli.progress import TerminalProgress
from somviewer.errors import SomviewerError
from somviewer.explore.annotations import Annotations
from somviewer.progress import Progress
from somviewer.search import Hit
from somviewer.settings import LANGUAGES, Columns, Settings
from somviewer.util.files import read_plain_text
from somviewer.util.strings import counted

_LISTED = 10  # skipped files and topics; --json has them all
_COLUMNS = [f"{field.name}_column" for field in fields(Columns)]


def build(arguments: Namespace) -> None:
    if arguments.sample == bool(arguments.sources):
        raise SomviewerError("Name the files or folders to map, or else give --sample.")
    options = _given(arguments, [field.name for field in fields(Settings)] + _COLUMNS + ["cluster"])
    if arguments.stop_words:
        options["stop_words"] = read_plain_text(arguments.stop_words).split()
    store.check_replaceable(arguments.output)
    if _holds_work(arguments.output) and not arguments.force:
        raise SomviewerError(
            f"{arguments.output} has tags, notes, names or added documents, which building it "
            "afresh would lose. Choose another name, or replace it with --force."
        )
    with TerminalProgress() as progress:
        if arguments.sample:
            atlas = Atlas.sample(progress=progress, **options)
        else:
            atlas = Atlas.build(arguments.sources, progress=progress, **options)
        atlas.save(arguments.output, progress)
    _describe_import(atlas)
    _describe(atlas, arguments.json)


def info(arguments: Namespace) -> None:
    _describe(Atlas.open(arguments.map), arguments.json)


def evaluate(arguments: Namespace) -> None:
    with TerminalProgress() as progress:
        study = Atlas.open(arguments.map).evaluate(
            arguments.queries, arguments.qrels, arguments.k, progress
        )
    facts, topic = study.summary(), arguments.topic
    if topic and topic not in study.topics:
        raise SomviewerError(f"No query is about '{topic}'. Topics: {', '.join(study.topics[:30])}")
    if arguments.json:
        print(json.dumps(facts))
        return
    purity = "" if facts["purity"] is None else f", purity {facts['purity']:.3f}"
    print(_printable(facts["method"]))
    print(f"MSE {facts['mse']:.3f}, topographic error {facts['topographic_error']:.3f}{purity}\n")
    recalls = "".join(f"{recall:>6}" for recall in facts["recalls"][1::2])
    print(f"{'':26}precision at a recall of\n{'':10}{f'P@{study.k}':>6}{'AP':>7}  {recalls}")
    for name, overall in facts["rankings"].items():
        row = overall["topics"][topic] if topic else overall
        curve = "".join(f"{precision:6.2f}" for precision in row["curve"][1::2])
        print(f"{name:10}{row['precision']:6.3f}{row['average_precision']:7.3f}  {curve}")
    if study.topics and not topic:
        print(f"\n{'AP by topic':20}queries" + "".join(f"{name:>10}" for name in facts["rankings"]))
        for each in study.topics[:_LISTED]:
            rows = [overall["topics"][each] for overall in facts["rankings"].values()]
            figures = "".join(f"{row['average_precision']:10.3f}" for row in rows)
            print(_printable(f"{each:20.20}{rows[0]['queries']:7}{figures}"))


def add(arguments: Namespace) -> None:
    with TerminalProgress() as progress:
        atlas = Atlas.open(arguments.map).add(
            arguments.sources, progress=progress, **_given(arguments, _COLUMNS)
        )
        atlas.save(arguments.map, progress)
    _describe_import(atlas)
    _describe(atlas, arguments.json)


def export(arguments: Namespace) -> None:
    atlas, where = Atlas.open(arguments.map), defaultdict(list)
    for field, _, group in (condition.partition("=") for condition in arguments.where):
        where[field].append(group)
    positions = atlas.find(arguments.find, where) if arguments.find or where else None
    options = _given(arguments, ["figure", "layer", "text", "force"])
    with TerminalProgress() as progress:
        written = atlas.export(arguments.output, progress, positions=positions, **options)
    _say(written)


def query(arguments: Namespace) -> None:
    if sum(map(bool, (arguments.text, arguments.file, arguments.queries))) != 1:
        raise SomviewerError("Give one of these: a text, --file FILE or --queries SOURCE.")
    atlas = Atlas.open(arguments.map)
    if arguments.queries:
        source = corpus.read(arguments.queries, Columns(), Progress())
        for item in source.skipped:
            _say(f"Skipped {item.source}: {item.reason}.")
        queries = [(item.id, item.content) for item in source.documents]
    elif arguments.file:
        queries = [(str(arguments.file), corpus.read_text(arguments.file))]
    else:
        queries = [(" ".join(arguments.text),) * 2]
    for name, text in queries:
        hits = atlas.query(text, arguments.k)
        if not hits:
            _say(f"No hits for {name!r:.60}: the map knows none of its words.")
        if arguments.json:
            print(json.dumps({"query": name, "hits": list(map(_hit_fields, hits))}))
            continue
        if arguments.queries:
            print(_printable(f"Query {name}"))
        for rank, hit in enumerate(hits, 1):
            print(
                _printable(f"{rank:>3}  {hit.score:.3f}  {hit.title}  [{hit.id}, cell {hit.cell}]")
            )


def _holds_work(path: Path) -> bool:
    """Raises if the file cannot be opened, since nobody can then tell what it holds."""
    if not path.exists() or not path.stat().st_size:
        return False
    try:
        earlier = Atlas.open(path)
    except SomviewerError as error:
        raise SomviewerError(f"{error} It was not replaced: choose another name.") from error
    return earlier.annotations != Annotations() or len(earlier.model.added) > 0


def _given(arguments: Namespace, names: list[str]) -> dict[str, Any]:
    return {name: value for name in names if (value := getattr(arguments, name, None)) is not None}


def _describe_import(atlas: Atlas) -> None:
    for note in atlas.collection.remarks:
        _say(note)


def _hit_fields(hit: Hit) -> dict[str, object]:
    return {
        "id": hit.id,
        "title": hit.title,
        "score": hit.score,
        "cell": hit.cell,
        "words": hit.words,
    }


def _describe(atlas: Atlas, as_json: bool) -> None:
    facts = atlas.info()
    if as_json:
        print(json.dumps(facts))
        return
    documents = [f"{facts['mapped']:,} mapped"]
    if facts["unplaced"]:
        documents.append(f"{facts['unplaced']:,} with no usable word")
    if facts["held_out"]:
        documents.append(f"{facts['held_out']:,} outside the training split")
    lines = [
        f"{facts['name']}: {counted(facts['documents'], 'document')} ({', '.join(documents)})",
        f"Document map  {facts['rows']}×{facts['columns']}, MSE {facts['mse']:.3f}, "
        f"topographic error {facts['topographic_error']:.3f}",
        f"Word map      {facts['word_rows']}×{facts['word_columns']}, "
        f"{counted(facts['words'], 'word')}",
        f"Training      {ALGORITHMS[facts['algorithm']].title}, {facts['features']} features, "
        f"{counted(facts['epochs'], 'epoch')}, seed {facts['seed']}",
        f"Language      {LANGUAGES[facts['language']]}",
        f"Regions       {'; '.join(facts['regions'])}",
        *(
            f"Skipped       {item['source']}: {item['reason']}"
            for item in facts["skipped"][:_LISTED]
        ),
    ]
    if facts["added"]:
        lines.append(
            f"Added         {facts['added']:,} since training; {len(facts['new']):,} fit nowhere"
        )
        lines += [f"New           {item.heading}  [{item.id}]" for item in atlas.novel[:_LISTED]]
    if more := facts["skipped"][_LISTED:]:
        lines.append(f"Skipped       {len(more):,} more; --json lists them all")
    print(*map(_printable, lines), sep="\n")


def _say(message: str) -> None:
    print(_printable(message), file=sys.stderr)


def _printable(text: str) -> str:
    """Users' text may not steer the terminal."""
    return text.translate(dict.fromkeys([*range(32), *range(127, 160)], " "))
