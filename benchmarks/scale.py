"""Time and memory against the number of documents, and the largest map in use. Needs a display."""

import subprocess
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks import large, window
from benchmarks.common import modapte, table, timed
from somviewer import Atlas

SIZES = 2_000, 50_000, 1_000_000
RELEASED = "b191161"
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
        folder, builds, uses = Path(name), [], []
        released = _checked_out(RELEASED, folder / "released")
        for cwd in released, None:  # which leaves each compiled
            large.process(
                *large.SOMVIEWER, "build", "--sample", "-o", folder / "warm.somv", cwd=cwd
            )
            (folder / "warm.somv").unlink()
        for size in SIZES:
            source, output = large.write(folder / "in.jsonl", data, size, 100), folder / "m.somv"
            side = ["--size", "100x100"] if size == SIZES[-1] else []
            build = [*large.SOMVIEWER, "build", source, *side, "-o"]
            theirs = large.process(*build, folder / f"{size}.somv", cwd=released)
            ours = large.process(*build, output)
            builds.append(
                [
                    f"{size:,}",
                    *(f"{path.stat().st_size / 1e6:,.0f} MB" for path in (source, output)),
                    *(f"{seconds:.1f} s, {memory:.2f} GB" for seconds, memory in (theirs, ours)),
                    f"{theirs[0] / ours[0]:.2f}",
                ]
            )
            uses.append(in_use(output, data) | window.with_map(output))
            output.unlink()
    print(table(["Documents", "Text", "Map file", "0.1.0", "somviewer", "Speed-up"], builds))
    rows = [[name, *(each[name] for each in uses)] for name in uses[0]]
    print(table(["Documents", *(f"{size:,}" for size in SIZES)], rows))


def in_use(path: Path, data: Path) -> dict[str, str]:
    def command(*words):
        return [partial(large.process, *large.SOMVIEWER, words[0], path, *words[1:])] * 3

    def tag(position):
        atlas.tag([position], "kept")
        atlas.save(path)

    found = _timings(
        {
            "`somviewer query`, the whole process": command("query", "oil", "prices"),
            "`somviewer info`": command("info"),
            "`Atlas.open`": [partial(Atlas.open, path)],
        }
    )
    atlas, articles = Atlas.open(path), modapte(data).documents[::200]
    cells, count = atlas.document_map.lattice.cells, len(atlas.documents)
    return found | _timings(
        {
            "The first query": [partial(atlas.query, "tea")],
            "A few words": [partial(atlas.query, item.title) for item in articles],
            "A pasted article": [partial(atlas.query, item.text) for item in articles],
            "A Boolean search with a phrase": [partial(atlas.find, words) for words in SEARCHES],
            "Listing a cell": [
                partial(atlas.documents_in, cell) for cell in range(0, cells, cells // 50)
            ],
            "One tag, until it is on disk": [
                partial(tag, at) for at in range(0, count, count // 50)
            ],
            "The table of themes": [atlas.themes],
            "Exporting the themes as CSV": [
                partial(atlas.export, path.with_suffix(".csv"), rows="regions", force=True)
            ],
        }
    )


def _timings(jobs: dict) -> dict[str, str]:
    """The median, and in brackets the worst."""
    times = {name: [1000 * timed(job)[0] for job in own] for name, own in jobs.items()}
    return {
        name: f"{np.median(own):,.0f} ms" + f" ({max(own):,.0f})" * (len(own) > 3)
        for name, own in times.items()
    }


def _checked_out(commit: str, folder: Path) -> Path:
    folder.mkdir()
    subprocess.run(f"git archive {commit} | tar -x -C {folder}", shell=True, check=True)
    (folder / "somviewer" / "resources").symlink_to(folder / "resources")
    return folder
