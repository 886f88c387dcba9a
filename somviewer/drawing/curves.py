"""The lines of the two plots."""

from collections.abc import Sequence

import numpy as np

from somviewer.drawing.chart import Chart, Series
from somviewer.evaluation.measures import RECALLS
from somviewer.evaluation.trial import Trial
from somviewer.progress import Progress
from somviewer.som import TrainedMap
from somviewer.util.parallel import serial_blas

_NAMES = {"blend": "Blend", "neurons": "Map alone"}
_UNLIKE = 4  # times as high: one curve then flattens another


def show_errors(
    chart: Chart,
    documents: Sequence[float],
    words: Sequence[float],
    earlier: tuple[str, Sequence[float]] = ("", ()),
) -> None:
    """`earlier` is what made the last map, and its curve."""
    lines = [
        ("Documents", documents, "structure", False),
        ("Words", words, "muted", False),
        (f"Last run: {earlier[0]}", earlier[1], "structure", True),
    ]
    tops = [max(y) for _, y, *_ in lines if y and max(y) > 0]
    is_relative = bool(tops) and max(tops) > _UNLIKE * min(tops)
    chart.corner = "each ÷ its highest" * is_relative
    chart.present(
        [
            Series(name, range(len(y)), np.divide(y, (is_relative and max(y)) or 1), ink, dashed)
            for name, y, ink, dashed in lines
            if y
        ]
    )


def recall_chart(key: bool = True) -> Chart:
    chart = Chart("recall", key)
    chart.plot.setRange(xRange=(0, 1), yRange=(0, 1.03), padding=0)
    return chart


@serial_blas()
def averages(
    trial: Trial, trained: TrainedMap, ranking: str, progress: Progress, every: int = 1
) -> list[Series]:
    """Of the ranking in use, beside the map alone or, if it is that, the blend."""
    other = "blend" if ranking == "neurons" else "neurons"
    return [
        Series(name, RECALLS, curve, colour)
        for own, name, colour in ((ranking, "Search", "structure"), (other, _NAMES[other], "muted"))
        if (curve := trial.average_curve(trained, own, progress.check, every)) is not None
    ]
