"""The command `query`. Scripts run it many times, so it loads only what an answer needs."""

import json
from argparse import Namespace
from dataclasses import asdict

from somviewer import corpus
from somviewer.cli.printing import printable, say
from somviewer.errors import SomviewerError
from somviewer.explore.annotated import AnnotatedModel
from somviewer.mapfile.opening import open_map
from somviewer.progress import Progress
from somviewer.search import Hit
from somviewer.settings import ReadOptions


def query(arguments: Namespace) -> None:
    if sum(map(bool, (arguments.text, arguments.file, arguments.queries))) != 1:
        raise SomviewerError("Give one of these: a text, --file FILE or --queries SOURCE.")
    atlas = AnnotatedModel(open_map(arguments.map, Progress(), briefly=True)[0])
    if arguments.queries:
        source = corpus.read(arguments.queries, ReadOptions(), Progress())
        for item in source.skipped:
            say(f"Skipped {item.source}: {item.reason}.")
        queries = [(item.id, item.content) for item in source.documents]
    elif arguments.file:
        queries = [(str(arguments.file), corpus.read_text(arguments.file))]
    else:
        typed = " ".join(arguments.text)
        queries = [(typed, typed)]
    for name, text in queries:
        hits = atlas.query(
            text, arguments.k, passages=arguments.passages, ranking=arguments.ranking
        )
        if not hits:
            say(f"No hits for {name!r:.60}: the map knows none of its words.")
        if arguments.json:
            print(json.dumps({"query": name, "hits": list(map(_hit_fields, hits))}))
            continue
        if arguments.queries:
            print(printable(f"Query {name}"))
        for rank, hit in enumerate(hits, 1):
            where = ", ".join(filter(None, [hit.id, str(hit.place), f"cell {hit.cell}"]))
            print(printable(f"{rank:>3}  {hit.score:.3f}  {hit.title}  [{where}]"))


def _hit_fields(hit: Hit) -> dict[str, object]:
    return {
        "id": hit.id,
        "title": hit.title,
        "score": hit.score,
        "cell": hit.cell,
        "words": hit.words,
        "start": hit.start,
        "end": hit.end,
        **asdict(hit.place),
        "snippet": hit.snippet,
    }
