"""What the cells of the document map can be coloured by."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from somviewer.explore.difference import Difference
from somviewer.explore.field import YEAR, Field
from somviewer.explore.regions import Region
from somviewer.model.model import Model
from somviewer.som import TrainedMap
from somviewer.util.arrays import Floats, Ints, sizes_of, squared_norms, tally
from somviewer.util.strings import counted
from somviewer.work.tags import COLOURS

REGIONS = "regions"

_MOST_CLASSES = len(COLOURS)  # as many as everyone can tell apart
_PLANE_RADIUS = 0.5


@dataclass(frozen=True, eq=False)
class Layer:
    shades: Floats  # by cell, from 0 to 1; NaN where there is nothing to show
    key: Sequence[str]  # the names of the classes, or of the scale's two ends
    describe: Callable[[int], str]  # a cell's value in words
    palette: Literal["greys", "scale", "means", "classes", "regions"] = "scale"
    classes: Ints | None = None  # by cell; -1 is grey
    rest: str = ""  # what grey stands for
    hues: Sequence[int] = range(_MOST_CLASSES)  # each class's place in the palette


def density(counts: Ints, unit: str) -> Layer:
    """The scale ends early if one or two crowded cells would pale all the others."""
    most = int(min(counts.max(), 2 * np.percentile(counts[counts > 0], 97))) if counts.any() else 0
    end = counted(most, unit) + " or more" * bool(most < counts.max())
    return Layer(np.minimum(counts / max(1, most), 1), ("0", end), lambda _: "", "greys")


def u_matrix(trained: TrainedMap) -> Layer:
    """The mean distance from each neuron to its neighbours: ridges lie between clusters."""
    neighbours, codebook = trained.lattice.neighbours, trained.codebook
    gaps = sum(
        np.sqrt(squared_norms(codebook - codebook[side])) * (side >= 0) for side in neighbours.T
    )
    return _scale(
        gaps / np.maximum((neighbours >= 0).sum(1), 1),
        "Gap to its neighbours",
        "{:.2f}".format,
        " apart",
    )


def fit(trained: TrainedMap, unit: str) -> Layer:
    return _scale(
        _cell_means(trained, trained.distances),
        f"Mean distance to its {unit}s",
        "{:.2f}".format,
        " from the cell",
    )


def component(values: Floats, name: str) -> Layer:
    """Each neuron's value in one column of a table."""
    return _scale(
        values, name, lambda value: f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"
    )


def of_distances(distances: Floats) -> Layer:
    """From one vector. The nearest neurons are the darkest."""
    return _scale(-distances, "Distance", lambda value: f"{-value:.2f}", " away")


def word_plane(trained: TrainedMap, using: Ints, word: str) -> Layer:
    """The component that the batch rule gives a word: its neighbourhood's share that uses it."""
    totals = np.column_stack(
        [sizes_of(trained.counted_cells[using], trained.lattice.cells), trained.counts]
    )
    users, documents = trained.lattice.smoothed(totals.astype(np.float32), _PLANE_RADIUS).T
    shares = users / np.where(documents > 1e-3, documents, np.nan)
    return _scale(shares, f"Use '{word}'", "{:.0%}".format, f" use '{word}'", from_zero=True)


def of_field(model: Model, field: Field) -> Layer:
    trained = model.row_map
    if field.values is not None:
        written = (
            _as_month
            if field.kind == "dates"
            else lambda value: f"{value:,.{0 if abs(value) >= 100 else 2}f}"
        )
        values = field.values[model.documents_of(np.arange(len(trained.cells)))]
        layer = _scale(_cell_means(trained, values), f"Mean {field.name}", written, trim=2)
        return replace(layer, palette="means")
    return of_groups(trained, {n: model.passages.rows_of(own) for n, own in field.groups.items()})


def of_regions(trained: TrainedMap, regions: Sequence[Region]) -> Layer:
    """Each in its own colour, and the fuller a cell the stronger. Noise is grey."""
    classes = np.full(trained.lattice.cells, -1)
    for region in regions:
        classes[region.cells] = -1 if region.noise else COLOURS.index(region.colour)
    full = np.percentile(trained.counts[trained.counts > 0], 95)
    shades = np.minimum(trained.counts / full, 1)
    return Layer(shades, ("few", "many"), lambda _: "", "regions", classes)


def of_groups(
    trained: TrainedMap, rows: Mapping[str, Ints], hues: Mapping[str, int] | None = None
) -> Layer:
    """Each cell takes the colour of the group with the most rows in it."""
    names, cells = list(rows), trained.counted_cells[np.concatenate(list(rows.values()))]
    groups = np.repeat(np.arange(len(names)), list(map(len, rows.values())))
    tallies = tally(cells[cells >= 0], groups[cells >= 0], (trained.lattice.cells, len(names)))
    leading, most = tallies.argmax(1), tallies.max(1).toarray().astype(int)
    cells_led = np.bincount(leading[most > 0])
    shown = [c for c in np.argsort(-cells_led, kind="stable")[:_MOST_CLASSES] if cells_led[c]]
    class_of = np.full(len(names), -1)
    class_of[shown] = np.arange(len(shown))
    return Layer(
        np.where(most > 0, most / np.maximum(trained.counts, 1), np.nan),
        [names[c] for c in shown],
        lambda cell: f"{names[leading[cell]]}: {most[cell]:,}" if most[cell] else "",
        "classes",
        class_of[leading],
        "other" if (class_of[leading[most > 0]] < 0).any() else "",
        [hues[names[c]] for c in shown] if hues else range(len(shown)),
    )


def of_difference(difference: Difference) -> Layer:
    leanings, names = difference.leanings, difference.names
    classes = np.select([leanings > 0, leanings < 0], [0, 1], -1)
    tallies = difference.tallies
    return Layer(
        np.where(tallies[0] + tallies[1] > 0, np.abs(leanings), np.nan),
        [f"more {names[0]}", f"more {names[1]}"],
        lambda cell: ", ".join(f"{n}: {t[cell]:,.0f}" for n, t in zip(names, tallies, strict=True)),
        "classes",
        classes,
        "chance",
    )


PLAIN: dict[str, tuple[str, Callable[[TrainedMap, str], Layer]]] = {
    "density": ("Density", lambda trained, unit: density(trained.counts, unit)),
    "u-matrix": ("Gaps (U-matrix)", lambda trained, _: u_matrix(trained)),
    "fit": ("Fit", fit),
}


def _cell_means(trained: TrainedMap, values: Floats) -> Floats:
    known = np.isfinite(values) & (trained.counted_cells >= 0)
    cells, count = trained.cells[known], trained.lattice.cells
    sizes = np.bincount(cells, minlength=count)
    return np.asarray(
        np.bincount(cells, values[known], count) / np.where(sizes, sizes, np.nan), float
    )


def _scale(
    values: Floats,
    name: str,
    written: Callable[[float], str],
    unit: str = "",
    from_zero: bool = False,
    trim: float = 0,
) -> Layer:
    """`trim` per cent of the cells lie beyond each end, so that a few cannot pale the rest."""
    known = values[np.isfinite(values)]
    low, high = np.percentile(known, [trim, 100 - trim]) if known.size else (0, 0)
    low = 0 if from_zero else low
    return Layer(
        np.clip((values - low) / ((high - low) or 1), 0, 1),
        (written(low), written(high) + unit),
        lambda cell: f"{name}: {written(values[cell])}" if np.isfinite(values[cell]) else "",
    )


def _as_month(year: float) -> str:
    return str(np.datetime64(round((year - 1970) * YEAR), "D").astype("datetime64[M]"))
