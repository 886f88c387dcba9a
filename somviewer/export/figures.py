"""Maps and plots as PNG, SVG and PDF, drawn as the window draws them but without a display."""

import re
import sys
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from somviewer.drawing.system import needing_qt
from somviewer.errors import SomviewerError
from somviewer.evaluation.label_judge import LabelJudge
from somviewer.export.request import Request
from somviewer.progress import Progress
from somviewer.settings import FIGURES

with needing_qt():
    from PySide6.QtCore import QLoggingCategory, QMarginsF, QPoint, QRect, QRectF, QSize, QSizeF, Qt
    from PySide6.QtGui import (
        QFont,
        QFontMetrics,
        QImage,
        QPageSize,
        QPaintDevice,
        QPainter,
        QPdfWriter,
    )
    from PySide6.QtSvg import QSvgGenerator
    from PySide6.QtWidgets import QApplication

    from somviewer.drawing import curves, map_pictures, scheme
    from somviewer.drawing.chart import Chart
    from somviewer.drawing.figure import Figure, of_charts, of_map
    from somviewer.drawing.picture import Overlay

_MARGIN = 16
_SHARPNESS = 2  # pixels of a PNG for each point


def write(request: Request, path: Path, suffix: str, progress: Progress) -> str:
    """Call it on the GUI thread, if there is one."""
    progress.begin("Drawing")
    if QApplication.instance() is None:
        _start_qt()
    save(request.on_screen or _drawn(request, progress), path, suffix)
    return "the figure" if request.on_screen else FIGURES[request.figure].lower()


def _start_qt() -> None:
    if sys.platform == "win32":  # where `offscreen` has no fonts
        QApplication.setDesktopSettingsAware(False)  # a figure does not follow the desktop's theme
        QApplication(["somviewer", "-platform", "windows"])
        QApplication.setFont(QFont("Segoe UI", 9))
    else:
        QApplication(["somviewer", "-platform", "offscreen"])
    QLoggingCategory.setFilterRules("default.warning=false")  # it warns that it has no windows


def save(figure: Figure, path: Path, suffix: str) -> None:
    {".png": _png, ".svg": _svg, ".pdf": _pdf}[suffix](str(path), *_page(figure))


def image_of(figure: Figure) -> QImage:
    return _image(*_page(figure))


def _page(figure: Figure) -> tuple[QSize, Callable[[QPaintDevice], None]]:
    wrapped = Qt.TextFlag.TextWordWrap
    room = QRect(0, 0, figure.size.width(), 0)
    below = QFontMetrics(scheme.font()).boundingRect(room, wrapped, figure.caption).height() + 12
    size = figure.size + QSize(2 * _MARGIN, 2 * _MARGIN + below * bool(figure.caption))

    def paint(device: QPaintDevice) -> None:
        with scheme.using(scheme.LIGHT), QPainter(device) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.fillRect(QRect(QPoint(), size), scheme.colour("card"))
            area = QRectF(QPoint(_MARGIN, _MARGIN), figure.size)
            figure.draw(painter, area)
            painter.setFont(scheme.font())
            painter.setPen(scheme.colour("ink"))
            painter.drawText(area.translated(0, area.height() + 12), wrapped, figure.caption)

    return size, paint


def png_of(request: Request) -> bytes:
    """The document map, for a report."""
    with TemporaryDirectory() as folder:
        path = Path(folder, "map.png")
        write(replace(request, figure="documents"), path, ".png", Progress())
        return path.read_bytes()


def _drawn(request: Request, progress: Progress) -> Figure:
    model, title = request.annotated.model, FIGURES[request.figure]
    caption = model.caption(request.figure)
    if request.figure == "words":
        model.index.require_words()
        return of_map(map_pictures.word_picture(model), Overlay(), caption)
    if request.figure == "documents":
        picture = replace(map_pictures.document_picture(request.annotated), layer=request.layer)
        return of_map(picture, Overlay(), caption)
    if request.figure == "errors":
        chart = Chart("epoch")
        words = () if model.encoder.measurements else model.word_map.curve
        curves.show_errors(chart, model.document_map.curve, words)
    else:
        chart, trial = curves.recall_chart(), model.index.derived(LabelJudge).trial
        chart.present(curves.averages(trial, model.row_map, model.settings.ranking, progress))
    if not chart.series:
        raise SomviewerError("There is no average curve, because no two documents share a label.")
    return of_charts({title: chart}, caption)


def _image(size: QSize, paint: Callable[[QPaintDevice], None]) -> QImage:
    image = QImage(size * _SHARPNESS, QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(_SHARPNESS)
    image.setText("Software", "somviewer")
    paint(image)
    return image


def _png(path: str, size: QSize, paint: Callable[[QPaintDevice], None]) -> None:
    if not _image(size, paint).save(path, "PNG"):  # type: ignore[call-overload]  # stubs want bytes
        raise OSError("the picture could not be saved")


def _svg(path: str, size: QSize, paint: Callable[[QPaintDevice], None]) -> None:
    svg = QSvgGenerator()
    svg.setFileName(path)
    svg.setSize(size)
    svg.setViewBox(QRect(0, 0, size.width(), size.height()))
    svg.setResolution(_screen_resolution())
    svg.setTitle("Self-organising map")
    svg.setDescription("somviewer")
    paint(svg)
    file = Path(path)  # Qt passes control characters through, which XML forbids
    file.write_bytes(
        re.sub(rb"[\0-\x08\x0b\x0c\x0e-\x1f]|\xef\xbf[\xbe\xbf]", b" ", file.read_bytes())
    )


def _pdf(path: str, size: QSize, paint: Callable[[QPaintDevice], None]) -> None:
    pdf = QPdfWriter(path)
    pdf.setCreator("somviewer")
    pdf.setResolution(_screen_resolution())
    pdf.setPageSize(QPageSize(QSizeF(size) / _screen_resolution(), QPageSize.Unit.Inch))
    pdf.setPageMargins(QMarginsF())
    paint(pdf)


def _screen_resolution() -> int:
    """Text is measured for the screen, so the page must have the same dots per inch."""
    return round(QApplication.primaryScreen().logicalDotsPerInch())
