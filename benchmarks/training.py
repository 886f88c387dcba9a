"""The five trainers beside XPySom and NumbaSOM, on the same vectors in one run."""

import os
import subprocess
import sys
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks import peers
from benchmarks.common import labelled, table, timed
from somviewer import SOM, Atlas, Progress, corpus
from somviewer.som import Lattice
from somviewer.som.matching import best_matches
from somviewer.som.rule import rule_for
from somviewer.som.schedule import plan


def main(data: Path) -> None:
    collections = labelled(data)
    documents = {
        "Reuters": [item for item in collections["Reuters"].documents if item.split == "train"],
        "BBC": collections["BBC"].documents,
        "SciPy": corpus.read_sample(Progress()).documents,
    }
    square = np.ones((3000, 3000), np.float32)
    peak = 2 * 3000**3 / timed(lambda: square @ square, 5)[0]
    rows = []
    for name, items in documents.items():
        x = peers.script_vectors([item.content for item in items]).astype(np.float32)
        shares = Atlas.build(items, algorithm="zipf", epochs=1).model.index.points.power(2)
        for side in (20, 40):
            rows += [[f"{name}, {side}×{side}", *row] for row in _race(x, shares, side, peak)]
    header = [
        "Vectors",
        "Trainer",
        "Time",
        "Peer",
        "Its time",
        "Speed-up",
        "MSE ÷ its",
        "TE",
        "Share of peak",
    ]
    print(table(header, rows))
    print(f"Compiling, once, on first use: {', '.join(map(_compilation, ('som', 'mmq', 'zipf')))}.")
    print(f"Peak: {peak / 1e9:.0f} GFLOP/s in a float32 matrix product on all cores.\n")


def _compilation(algorithm):
    script = f"import somviewer; somviewer.SOM(2, 2, '{algorithm}').fit([[1, 2], [3, 1]])"
    with TemporaryDirectory() as cache:
        run = partial(
            subprocess.run,
            [sys.executable, "-c", script],
            env=os.environ | {"NUMBA_CACHE_DIR": cache},
            check=True,
        )
        return f"{algorithm} {timed(run)[0] - timed(run)[0]:.1f} s"


def _race(x, shares, side, peak):
    peers.numbasom(x, side, 0.02)  # compiles
    seconds, som = timed(partial(peers.xpysom, x, side), 3)
    rivals = {
        "XPySom": (seconds, som.get_weights().reshape(side * side, -1)),
        "NumbaSOM": timed(partial(peers.numbasom, x, side)),
    }
    for algorithm in ("batch", "som", "mmq", "mmwq"):
        rival = "XPySom" if algorithm == "batch" else "NumbaSOM"
        (theirs, codebook), (seconds, som) = rivals[rival], _ours(algorithm, x, side)
        errors = som.mse_ / best_matches(x, codebook.astype(np.float32)).mse
        share = _operations(x, side, algorithm) / seconds / peak
        times = f"{seconds:.3f} s", rival, f"{theirs:.2f} s", f"**{theirs / seconds:.1f}**"
        yield algorithm, *times, f"{errors:.2f}", f"{som.topographic_error_:.2f}", f"{share:.0%}"
    (seconds, som), online = _ours("zipf", shares, side), _ours("som", shares, side, 1)[0]
    times = f"{seconds:.3f} s", "our som", f"{online:.2f} s", f"**{online / seconds:.1f}**"
    yield "zipf, on stems", *times, "", f"{som.topographic_error_:.2f}", ""


def _ours(algorithm, x, side, repeats=3):
    SOM(3, 3, algorithm, epochs=2).fit(x[:50])  # compiles
    return timed(lambda: SOM(side, side, algorithm).fit(x), repeats)


def _operations(x, side, algorithm):
    """Of the winner searches: one to open each epoch, and for on-line rules one more within it."""
    rule = rule_for(algorithm)
    searched = sum(
        step.rows * step.lattice.cells
        for step in plan(Lattice(side, side), len(x), 20, True, rule.final_radius, rule.epoch_share)
    )
    return 2 * x.shape[1] * (searched * (1 + (algorithm != "batch")) + len(x) * side**2)
