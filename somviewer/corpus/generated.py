"""Small tables of numbers whose shapes are known, for teaching."""

from colorsys import rgb_to_hsv
from dataclasses import replace

import numpy as np

from somviewer.corpus.collect import read
from somviewer.corpus.collection import Collection
from somviewer.progress import Progress
from somviewer.settings import ReadOptions

_HUES = "red", "yellow", "green", "cyan", "blue", "magenta"


def colours(progress: Progress) -> Collection:
    """Three dimensions, which a map has to fold into two."""
    rows = []
    for red, green, blue in np.random.default_rng(0).integers(0, 256, (600, 3)).tolist():
        hue = _HUES[round(6 * rgb_to_hsv(red, green, blue)[0]) % 6]
        name = f"#{red:02x}{green:02x}{blue:02x}"
        rows.append({"id": name, "label": hue, "red": red, "green": green, "blue": blue})
    return replace(read(rows, ReadOptions(), progress), name="Colours")


def ring_and_blobs(progress: Progress) -> Collection:
    """Two dimensions, so that the net is seen as it is."""
    rng = np.random.default_rng(0)
    angles = rng.uniform(0, 2 * np.pi, 400)
    shapes = {
        "ring": np.column_stack([np.cos(angles), np.sin(angles)]) * rng.normal(3, 0.2, (400, 1)),
        "upper blob": rng.normal((7, 2.5), 0.5, (100, 2)),
        "lower blob": rng.normal((7, -2.5), 0.5, (100, 2)),
    }
    rows = [
        {"label": name, "x": x, "y": y}
        for name, points in shapes.items()
        for x, y in points.round(2).tolist()
    ]
    return replace(read(rows, ReadOptions(), progress), name="Ring and blobs")
