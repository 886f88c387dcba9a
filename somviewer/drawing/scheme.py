"""Colours. Grey is density, orange marks hits and the selection, and blue marks structure."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from importlib.resources import files
from pathlib import Path
from string import Template

from PySide6.QtGui import QColor, QFont, QFontDatabase, QPalette
from PySide6.QtWidgets import QApplication, QWidget


@dataclass(frozen=True)
class Scheme:
    window: str
    card: str
    line: str
    border: str
    ink: str
    muted: str
    faint: str
    accent: str
    accent_text: str
    selected: str
    structure: str
    empty: str
    full: str
    low: str  # the ends of a scale other than density
    high: str
    least: str  # in place of low, for means


LIGHT = Scheme(
    window="#f2f4f8",
    card="#ffffff",
    line="#e2e6ed",
    border="#ccd2dd",
    ink="#1b2230",
    muted="#5f6a7d",
    faint="#a2aaba",
    accent="#ee6a10",
    accent_text="#b84a00",
    selected="#fde9d8",
    structure="#2563c9",
    empty="#fbfcfe",
    full="#222b3c",
    low="#e3f1ee",
    high="#0b5f66",
    least="#f1d16b",
)
DARK = Scheme(
    window="#12151b",
    card="#1b2029",
    line="#2a313e",
    border="#3c4657",
    ink="#e5e9f0",
    muted="#9ba6b9",
    faint="#606b7e",
    accent="#ff8a3a",
    accent_text="#ffa565",
    selected="#4a3320",
    structure="#6aa5ff",
    empty="#1e242e",
    full="#d5dce9",
    low="#1f3238",
    high="#6fe0d2",
    least="#6d3f8f",
)


# Okabe and Ito's colours, which colour-blind people can tell apart.
CLASSES = "#0f7fc4", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9", "#e0d232"

_in_use = [LIGHT]


def current() -> Scheme:
    return _in_use[-1]


@contextmanager
def using(scheme: Scheme) -> Iterator[None]:
    _in_use.append(scheme)
    try:
        yield
    finally:
        _in_use.pop()


def apply(scheme: Scheme, window: QWidget, larger: int = 0) -> None:
    """With text that is so many points larger than the system's."""
    _in_use[0] = scheme
    wanted = QFontDatabase.systemFont(QFontDatabase.SystemFont.GeneralFont)
    wanted.setPointSizeF(wanted.pointSizeF() + larger)
    if wanted.pointSizeF() != QApplication.font().pointSizeF():
        QApplication.setFont(wanted)
    if QApplication.style().name() != "fusion":
        QApplication.setStyle("Fusion")
    palette, role = QPalette(QColor(scheme.card), QColor(scheme.window)), QPalette.ColorRole
    for shade, roles in [
        (scheme.ink, (role.WindowText, role.Text, role.ButtonText, role.ToolTipText)),
        (scheme.card, (role.Base, role.ToolTipBase, role.HighlightedText)),
        (scheme.structure, (role.Highlight, role.Link, role.Accent)),
        (scheme.muted, (role.PlaceholderText,)),
    ]:
        for each in roles:
            palette.setColor(each, QColor(shade))
    for each in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(scheme.faint))
    QApplication.setPalette(palette)
    sheet = Template(resource("style.qss").read_text("utf-8"))
    icons = {name: resource(f"{name}.svg").as_posix() for name in ("check", "chevron")}
    window.setStyleSheet(sheet.substitute(asdict(scheme) | icons))


def resource(name: str) -> Path:
    return Path(str(files("somviewer.resources").joinpath(name)))


def colour(name: str) -> QColor:
    """One of the scheme's colours by name, or '#rrggbb'."""
    return QColor(getattr(current(), name, name))


def translucent(base: str, opacity: float) -> QColor:
    result = QColor(base)
    result.setAlphaF(opacity)
    return result


def font(scale: float = 1, *, bold: bool = False) -> QFont:
    result = QApplication.font()
    result.setPointSizeF(result.pointSizeF() * scale)
    result.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    return result
