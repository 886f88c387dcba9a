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
    """`earlier` is what made the last map of the same vectors, and its curve."""
    tops = [max([*documents, *earlier[1], 0]), max([*words, 0])]
    is_relative = max(tops) > _UNLIKE * min(tops) > 0
    of_documents, of_words = tops if is_relative else (1, 1)
    lines = [
        ("Documents", np.divide(documents, of_documents), "structure", False),
        ("Words", np.divide(words, of_words), "muted", False),
        (f"Last run: {earlier[0]}", np.divide(earlier[1], of_documents), "structure", True),
    ]
    chart.corner = "each map's ÷ its highest" * is_relative
    chart.present(
        [Series(name, range(len(y)), y, ink, dashed) for name, y, ink, dashed in lines if len(y)]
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
