"""As many documents and neurons as WEBSOM had (Kohonen and others, 2000). Needs a display."""

from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import large, scale, window
from benchmarks.common import table
from somviewer import Atlas
from somviewer.som.matching import best_matches
from somviewer.util.arrays import every_nth

DOCUMENTS, SIZE = 6_840_568, "1044x960"


def main(data: Path) -> None:
    with TemporaryDirectory() as name:
        source, output = (
            large.write(Path(name, "in.jsonl"), data, DOCUMENTS, 100),
            Path(name, "m.somv"),
        )
        seconds, memory = large.process(
            *large.SOMVIEWER, "build", source, "-o", output, "--size", SIZE
        )
        rows = {
            "Text; map file": "; ".join(
                f"{p.stat().st_size / 1e9:.1f} GB" for p in (source, output)
            ),
            "`somviewer build`": f"{seconds / 60:.1f} minutes, {memory:.2f} GB",
            "MSE of a sample ÷ that of the exact search": f"{_loss(output):.4f}",
        }
        rows |= scale.in_use(output, data) | window.with_map(output)
    print(table([f"{DOCUMENTS:,} documents on {SIZE}", "Measured"], rows.items()))


def _loss(path: Path) -> float:
    model = Atlas.open(path).model
    index, rows = model.index, model.index.counted_rows
    rows, every, neighbours = (
        rows[every_nth(len(rows), 2000)],
        index.rows.embeddings,
        index.rows.neighbours,
    )
    points = index.encoder.smoothing.of_others(every[rows], neighbours.of(rows), every, neighbours)
    exact = best_matches(index.encoder.gathered(points), model.row_map.codebook)
    return float((model.row_map.distances[rows] ** 2).mean()) / exact.mse
