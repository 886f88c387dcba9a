"""Maps and plots as PNG, SVG and PDF, drawn as the window draws them but without a display."""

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
    from PySide6.QtCore import QLoggingCategory, QMarginsF, QRect, QRectF, QSize, QSizeF
    from PySide6.QtGui import QColor, QImage, QPageSize, QPaintDevice, QPainter, QPdfWriter
    from PySide6.QtSvg import QSvgGenerator
    from PySide6.QtWidgets import QApplication

    from somviewer.drawing import curves, map_pictures, theme
    from somviewer.drawing.chart import Chart
    from somviewer.drawing.painting import paint_picture
    from somviewer.drawing.picture import Overlay

_MARGIN = 16
_SHARPNESS = 2  # pixels of a PNG for each point


def write(request: Request, path: Path, suffix: str, progress: Progress) -> str:
    """Call it on the GUI thread, if there is one."""
    progress.begin("Drawing")
    if QApplication.instance() is None:
        QApplication(["somviewer", "-platform", "offscreen"])
        QLoggingCategory.setFilterRules("default.warning=false")  # it warns that it has no windows
    with theme.using(theme.LIGHT):
        size, draw = (
            _map(request) if request.figure in ("documents", "words") else _plot(request, progress)
        )

        def paint(device: QPaintDevice) -> None:
            with QPainter(device) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                whole = QRectF(0, 0, size.width(), size.height())
                painter.fillRect(whole, QColor(theme.LIGHT.card))
                draw(painter, whole.adjusted(_MARGIN, _MARGIN, -_MARGIN, -_MARGIN))

        {".png": _png, ".svg": _svg, ".pdf": _pdf}[suffix](str(path), size, paint)
    return FIGURES[request.figure].lower()


def png_of(request: Request) -> bytes:
    """The document map, for a report."""
    with TemporaryDirectory() as folder:
        path = Path(folder, "map.png")
        write(replace(request, figure="documents"), path, ".png", Progress())
        return path.read_bytes()


Drawing = tuple[QSize, Callable[[QPainter, QRectF], None]]


def _map(request: Request) -> Drawing:
    if request.figure == "words":
        picture = map_pictures.word_picture(request.annotated.model)
    else:
        picture = replace(map_pictures.document_picture(request.annotated), layer=request.layer)
    width, height = (picture.lattice.positions.max(0) + 1.3).tolist()
    scale = 860 / max(width, height)
    size = QSize(
        max(500, round(width * scale)) + 2 * _MARGIN, round(height * scale) + 2 * _MARGIN + 40
    )
    return size, lambda painter, area: paint_picture(painter, picture, Overlay(), area, exact=True)


def _plot(request: Request, progress: Progress) -> Drawing:
    model = request.annotated.model
    if request.figure == "errors":
        chart = Chart("epoch")
        series = curves.errors(model.document_map.curve, model.word_map.curve)
    else:
        chart = curves.recall_chart()
        series = curves.averages(model.index.derived(LabelJudge), model.row_map, progress)
    if not series:
        raise SomviewerError("There is no average curve, because no two documents share a label.")
    chart.present(series)
    return QSize(640, 420), lambda painter, area: chart.draw(painter, area, FIGURES[request.figure])


def _png(path: str, size: QSize, paint: Callable[[QPaintDevice], None]) -> None:
    image = QImage(size * _SHARPNESS, QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(_SHARPNESS)
    image.setText("Software", "somviewer")
    paint(image)
    if not image.save(path, "PNG"):  # type: ignore[call-overload]  # the stubs ask for bytes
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
