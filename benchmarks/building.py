"""`somviewer build`, as a whole process, beside the scikit-learn and XPySom script."""

import json
import os
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks import large, peers
from benchmarks.common import modapte, table


def main(data: Path) -> None:
    with TemporaryDirectory() as name:
        folder, rows = Path(name), []
        lines = [
            json.dumps({"id": d.id, "text": d.content})
            for d in modapte(data).documents
            if d.split == "train"
        ]
        (folder / "reuters.jsonl").write_text("\n".join(lines))
        sources = [
            ("Reuters ModApte, 7,775", folder / "reuters.jsonl", 20),
            ("Recombined, 50,000", large.write(folder / "large.jsonl", data, 50_000, 340), 32),
        ]
        if own := os.environ.get("SOMVIEWER_LONG_TEXTS"):
            sources.append((Path(own).name, Path(own), 32))
        for title, path, side in sources:
            build = [
                *large.SOMVIEWER,
                "build",
                path,
                "-o",
                folder / "m.somv",
                "--size",
                f"{side}x{side}",
                "--unit",
                "document",
            ]
            commands = [sys.executable, peers.__file__, path, side], build
            theirs, ours = np.median(
                [[large.process(*each) for each in commands] for _ in range(3)], 0
            )
            figures = (f"{seconds:.2f} s, {memory:.2f} GB" for seconds, memory in (theirs, ours))
            size = f"{path.stat().st_size / 1e6:.0f} MB"
            rows.append([title, size, f"{side}×{side}", *figures, f"**{theirs[0] / ours[0]:.1f}**"])
    print(table(["Documents", "Size", "Map", "Script", "somviewer", "Speed-up"], rows))
