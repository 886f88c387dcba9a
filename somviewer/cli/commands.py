"""What each command but `query` does."""

import json
from argparse import Namespace
from collections import defaultdict
from collections.abc import Callable
from dataclasses import asdict, fields
from pathlib import Path
from typing import Any

from somviewer.algorithms import ALGORITHMS
from somviewer.atlas import Atlas
from somviewer.cli.printing import printable, say
from somviewer.cli.progress import TerminalProgress
from somviewer.errors import Conflict, SomviewerError
from somviewer.explore.fields import TAG
from somviewer.mapfile.opening import Saved
from somviewer.mapfile.saving import check_replaceable, replace_with
from somviewer.model.model import Model
from somviewer.progress import Progress
from somviewer.project.project import Project
from somviewer.settings import LANGUAGES, READ_KEYWORDS, Settings
from somviewer.util.files import read_plain_text
from somviewer.util.strings import counted
from somviewer.work.work import Work

_LISTED = 10  # skipped files and topics; --json has them all
_TRIES = 10


def build(arguments: Namespace) -> None:
    if arguments.sample == bool(arguments.sources):
        raise SomviewerError("Name the files or folders to map, or else give --sample.")
    if arguments.pool is not None and arguments.ranking != "pool":
        raise SomviewerError("--pool has no effect without --ranking pool.")
    options = _given(
        arguments, [field.name for field in fields(Settings)] + READ_KEYWORDS + ["cluster"]
    )
    if arguments.stop_words:
        options["stop_words"] = read_plain_text(arguments.stop_words).split()
    earlier = check_replaceable(arguments.output)
    if earlier and not arguments.force and _holds_work(*earlier):
        raise SomviewerError(
            f"{arguments.output} has tags, notes, names, or added or removed documents, which "
            "building it afresh would lose. Choose another name, or replace it with --force."
        )
    expected = earlier[1].head if earlier and not arguments.force else None
    del earlier
    with TerminalProgress() as progress:
        if arguments.sample:
            atlas = Atlas.sample(progress=progress, **options)
        else:
            atlas = Atlas.build(arguments.sources, progress=progress, **options)
        replace_with(arguments.output, atlas.model, atlas.work, progress, expected)
    _describe_import(atlas)
    _describe(atlas, arguments.json)


def info(arguments: Namespace) -> None:
    _describe(_open(arguments.map), arguments.json)


def evaluate(arguments: Namespace) -> None:
    with TerminalProgress() as progress:
        evaluation = _open(arguments.map).evaluate(
            arguments.queries, arguments.qrels, arguments.k, progress
        )
    facts, topic = evaluation.summary(), arguments.topic
    if topic and topic not in evaluation.topics:
        raise SomviewerError(
            f"No query is about '{topic}'. Topics: {', '.join(evaluation.topics[:30])}"
        )
    if arguments.json:
        print(json.dumps(facts))
        return
    purity = "" if facts["purity"] is None else f", purity {facts['purity']:.3f}"
    print(printable(facts["method"]))
    print(f"MSE {facts['mse']:.3f}, topographic error {facts['topographic_error']:.3f}{purity}\n")
    recalls = "".join(f"{recall:>6}" for recall in facts["recalls"][1::2])
    print(f"{'':26}precision at a recall of\n{'':10}{f'P@{evaluation.k}':>6}{'AP':>7}  {recalls}")
    for name, overall in facts["rankings"].items():
        row = overall["topics"][topic] if topic else overall
        curve = "".join(f"{precision:6.2f}" for precision in row["curve"][1::2])
        print(f"{name:10}{row['precision']:6.3f}{row['average_precision']:7.3f}  {curve}")
    if evaluation.topics and not topic:
        print(f"\n{'AP by topic':20}queries" + "".join(f"{name:>10}" for name in facts["rankings"]))
        for each in evaluation.topics[:_LISTED]:
            rows = [overall["topics"][each] for overall in facts["rankings"].values()]
            figures = "".join(f"{row['average_precision']:10.3f}" for row in rows)
            print(printable(f"{each:20.20}{rows[0]['queries']:7}{figures}"))


def add(arguments: Namespace) -> None:
    options = _given(arguments, READ_KEYWORDS)
    _change(
        arguments,
        lambda atlas, progress: atlas.add(arguments.sources, progress=progress, **options),
    )


def refresh(arguments: Namespace) -> None:
    options = _given(arguments, READ_KEYWORDS)
    _change(arguments, lambda atlas, progress: atlas.refresh(progress=progress, **options))


def remove(arguments: Namespace) -> None:
    def without(atlas: Atlas, progress: Progress) -> Atlas:
        wanted = set(arguments.ids)
        found = {id_: at for at, id_ in enumerate(atlas.documents.column("id")) if id_ in wanted}
        if unknown := sorted(wanted - found.keys()):
            raise SomviewerError(f"No document has the id {unknown[0]!r}, so none was removed.")
        missing = atlas.collection.missing.tolist() if arguments.missing else []
        return atlas.remove([*found.values(), *missing], progress=progress)

    if not (arguments.ids or arguments.missing):
        raise SomviewerError("Give the ids of the documents to remove, or --missing.")
    _change(arguments, without)


def export(arguments: Namespace) -> None:
    atlas, where = _open(arguments.map), defaultdict(list)
    for field, _, group in (condition.partition("=") for condition in arguments.where):
        where[field].append(group)
    positions = atlas.find(arguments.find, where) if arguments.find or where else None
    if search := atlas.read_search(arguments.find):
        say(f"Read as: {search}")
    options = _given(arguments, ["figure", "layer", "text", "force", "rows", "by", "themes"])
    if positions is not None:
        options["tags"] = tags = where.get(TAG, ())
        options["passages"] = atlas.rows_found(positions, arguments.find, tags)
    with TerminalProgress() as progress:
        written = atlas.export(arguments.output, progress, positions=positions, **options)
    say(written)


def _open(path: Path) -> Atlas:
    return Atlas(Project.open(path, Progress(), briefly=True))


def _change(arguments: Namespace, change: Callable[[Atlas, Progress], Atlas]) -> None:
    """If another program changes the documents meanwhile, start again from its map."""
    with TerminalProgress() as progress:
        for tries_left in reversed(range(_TRIES)):
            atlas = change(_open(arguments.map), progress)
            try:
                atlas.save(arguments.map, progress)
                break
            except Conflict:
                if not tries_left:
                    raise
    _describe_import(atlas)
    say(f"{str(atlas.outcome) or 'Nothing has changed'}.")
    _describe(atlas, arguments.json, changes=asdict(atlas.outcome))


def _holds_work(model: Model, saved: Saved) -> bool:
    changes = model.added, model.collection.removed, model.collection.apart
    return saved.work != Work() or any(map(len, changes))


def _given(arguments: Namespace, names: list[str]) -> dict[str, Any]:
    return {name: value for name in names if (value := getattr(arguments, name, None)) is not None}


def _describe_import(atlas: Atlas) -> None:
    for note in atlas.collection.remarks:
        say(note)


def _describe(atlas: Atlas, as_json: bool, **more: Any) -> None:
    facts = atlas.info() | more
    if as_json:
        print(json.dumps(facts))
        return
    documents = [f"{facts['mapped']:,} mapped"]
    if facts["copies"]:
        documents.append(f"{counted(facts['copies'], 'copy')} among them counted once")
    if facts["unplaced"]:
        documents.append(f"{facts['unplaced']:,} with no usable word")
    if facts["held_out"]:
        documents.append(f"{facts['held_out']:,} outside the training split")
    passages = f"{counted(facts['passages'], 'passage')}, " if atlas.model.unit == "passage" else ""
    lines = [
        f"{facts['name']}: {counted(facts['documents'], 'document')} ({', '.join(documents)})",
        f"Document map  {facts['rows']}×{facts['columns']}, {passages}MSE {facts['mse']:.3f}, "
        f"topographic error {facts['topographic_error']:.3f}",
        f"Word map      {facts['word_rows']}×{facts['word_columns']}, "
        f"{counted(facts['words'], 'word')}",
        f"Training      {ALGORITHMS[facts['algorithm']].title}, {facts['features']} features, "
        f"{counted(facts['epochs'], 'epoch')}, seed {facts['seed']}",
        f"Language      {', '.join(LANGUAGES[code] for code in facts['languages'])}",
        f"Regions       {'; '.join(facts['regions'])}",
        *(
            f"Skipped       {item['source']}: {item['reason']}"
            for item in facts["skipped"][:_LISTED]
        ),
    ]
    if facts["features"] == "numbers":
        lines = [line for line in lines if not line.startswith(("Word map", "Language"))]
    if facts["added"]:
        lines.append(
            f"Added         {facts['added']:,} since training; {len(facts['new']):,} fit nowhere"
        )
        lines += [
            f"New           {item.heading}  [{item.id}]"
            for item in atlas.documents.take(atlas.model.novel[:_LISTED]).previews()
        ]
    lines += [f"Missing       {id_}" for id_ in facts["missing"][:_LISTED]]
    lines += [f"Lost name     {name}" for name in facts["lost_names"]]
    for kind in ("skipped", "missing"):
        if unlisted := len(facts[kind][_LISTED:]):
            lines.append(f"{kind.capitalize():14}{unlisted:,} more; --json lists them all")
    print(*map(printable, lines), sep="\n")
