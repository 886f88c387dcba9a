"""The collections and the table layout that the benchmarks share."""

import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

from somviewer import Progress, corpus
from somviewer.corpus.collection import Collection
from somviewer.evaluation import judgements
from somviewer.evaluation.evaluate import ExternalQueries
from somviewer.settings import ReadOptions

JUDGED = {
    "CISI": ("cisi/CISI.ALL", "cisi/CISI.QRY", "cisi/CISI.REL"),
    "Cranfield": ("cranfield/cran.all.1400", "cranfield/cran.qry", "cranfield/cranqrel"),
    "CACM": ("cacm/cacm.all", "cacm/query.text", "cacm/qrels.text"),
}


@cache
def read(path: Path) -> Collection:
    return corpus.read(path, ReadOptions(), Progress())


def only(collection: Collection, wanted: Callable) -> Collection:
    return collection.holding(filter(wanted, collection.documents))


def modapte(data: Path) -> Collection:
    """The training and test documents that have a topic."""
    return only(read(data / "reuters21578"), lambda item: item.labels and item.split)


def judged(data: Path, name: str) -> tuple[Collection, ExternalQueries]:
    documents, queries, answers = (data / part for part in JUDGED[name])
    return read(documents), ExternalQueries(read(queries), judgements.parse(answers.read_text()))


def labelled(data: Path) -> dict[str, Collection]:
    """Each with a split: its own, or every fifth document as a test query."""

    def every_fifth(collection: Collection) -> Collection:
        documents = [
            replace(item, split="train" if number % 5 else "test")
            for number, item in enumerate(only(collection, lambda item: item.labels).documents)
        ]
        return collection.holding(documents)

    return {
        "Reuters": modapte(data),
        "Travel": read(data / "travel.jsonl"),
        "BBC": every_fifth(read(data / "bbc.tar.xz")),
        "10kGNAD": every_fifth(read(data / "10kgnad/test.csv")),
    }


def timed(work: Callable[[], object], repeats: int = 1) -> tuple[float, object]:
    """The median time in seconds, and the last result."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - start)
    return sorted(times)[repeats // 2], result


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join("| " + " | ".join(map(str, line)) + " |" for line in lines) + "\n"
