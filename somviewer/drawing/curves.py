"""The lines of the two plots."""

from collections.abc import Sequence

from somviewer.drawing.chart import Chart, Series
from somviewer.evaluation.label_judge import LabelJudge
from somviewer.evaluation.measures import RECALLS
from somviewer.progress import Progress
from somviewer.som import TrainedMap
from somviewer.util.parallel import serial_blas

_RANKINGS = {"blend": ("Search", "structure"), "neurons": ("Map alone", "muted")}


def errors(
    documents: Sequence[float], words: Sequence[float], earlier: Sequence[float] = ()
) -> list[Series]:
    lines = [
        ("Documents", documents, "structure"),
        ("Words", words, "muted"),
        ("Last run", earlier, "structure"),
    ]
    return [Series(name, range(len(y)), y, ink, name == "Last run") for name, y, ink in lines if y]


def recall_chart(key: bool = True) -> Chart:
    chart = Chart("recall", key)
    chart.plot.setRange(xRange=(0, 1), yRange=(0, 1.03), padding=0)
    return chart


@serial_blas()
def averages(
    judge: LabelJudge, trained: TrainedMap, progress: Progress, every: int = 1
) -> list[Series]:
    return [
        Series(name, RECALLS, curve, colour)
        for ranking, (name, colour) in _RANKINGS.items()
        if (curve := judge.average_curve(trained, ranking, progress.check, every)) is not None
    ]
