"""Time and memory against the number of documents, and the largest map in use."""

from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks import large
from benchmarks.common import modapte, table, timed
from somviewer import Atlas

SIZES = 10_000, 30_000, 100_000, 300_000, 1_000_000
SEARCHES = [
    '"interest rates" AND (bank OR dollar) NOT oil',
    '"prime minister" OR "general election"',
    '"crude oil" -opec',
    '"national park" AND (hik* OR camp*)',
    '"chief executive officer" AND resign*',
    '"boundary layer" NEAR/5 turbulent',
    '(museum OR gallery) AND "old town"',
]


def main(data: Path) -> None:
    with TemporaryDirectory() as name:
        source, output, rows = Path(name, "large.jsonl"), Path(name, "large.somv"), []
        for size in SIZES:
            large.write(source, data, size, 100)
            seconds, memory = large.process(
                *large.SOMVIEWER, "build", source, "-o", output, "--size", "100x100"
            )
            megabytes = (f"{path.stat().st_size / 1e6:,.0f} MB" for path in (source, output))
            rows.append([f"{size:,}", *megabytes, f"{seconds:.1f} s", f"{memory:.2f} GB"])
        print(table(["Documents", "Text", "Map file", "Build, 100×100", "Peak memory"], rows))
        in_use(output, data)


def in_use(path: Path, data: Path) -> None:
    opening, atlas = timed(partial(Atlas.open, path))
    rows = [
        ["Opening", f"{opening:.2f} s"],
        ["The first query", f"{timed(partial(atlas.query, 'tea'))[0]:.2f} s"],
    ]

    def tag(position):
        atlas.tag([position], "kept")
        atlas.save(path)

    articles = modapte(data).documents[::200]
    for name, jobs in {
        "A few words": [partial(atlas.query, item.title) for item in articles],
        "A pasted article": [partial(atlas.query, item.text) for item in articles],
        "A Boolean search with a phrase": [partial(atlas.find, words) for words in SEARCHES],
        "Listing a cell": [partial(atlas.documents_in, cell) for cell in range(0, 10_000, 200)],
        "One tag, until it is on disk": [partial(tag, at) for at in range(0, 1_000_000, 20_000)],
    }.items():
        times = [1000 * timed(job)[0] for job in jobs]
        rows.append([name, f"{np.median(times):.0f} ms; at worst {max(times):.0f} ms"])
    print(table(["The largest map", "Time"], rows))
