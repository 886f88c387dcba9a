"""Small parts that the panels share. None of them interprets markup in its text."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QMimeData, QSize, Qt
from PySide6.QtGui import QAction, QKeySequence, QPainter, QPaintEvent
from PySide6.QtGui import Qt as GuiQt
from PySide6.QtWidgets import (
    QComboBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QMessageBox,
    QPushButton,
    QSizePolicy,
    QSplitter,
    QVBoxLayout,
    QWidget,
)

GAP = 8


class Line(QLabel):
    """One line of plain text, cut with an ellipsis where there is no room."""

    def __init__(self, text: str = "", style: str = "") -> None:
        super().__init__(text)
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setObjectName(style)

    def minimumSizeHint(self) -> QSize:
        return QSize(0, super().minimumSizeHint().height())

    def paintEvent(self, _: QPaintEvent) -> None:
        shown = self.fontMetrics().elidedText(
            self.text(), Qt.TextElideMode.ElideRight, self.width() + 1
        )
        with QPainter(self) as painter:
            painter.drawText(self.rect(), self.alignment(), shown)


class Hint(QLabel):
    """What to do next, in a panel that has nothing to show."""

    def __init__(self, text: str = "") -> None:
        super().__init__(text, wordWrap=True, alignment=Qt.AlignmentFlag.AlignCenter, margin=GAP)
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setObjectName("muted")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)


class Card(QFrame):
    """A panel: a heading and a caption above either its content or a hint."""

    def __init__(self, title: str) -> None:
        super().__init__()
        self.setObjectName("card")
        self.setAccessibleName(title)
        self.heading, self.caption, self.hint = Line(title, "heading"), Line("", "muted"), Hint()
        self.caption.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.caption.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.heading.setMinimumHeight(self.fontMetrics().height() + 4)  # as tall as a link
        self.header = QHBoxLayout()
        self.header.addWidget(self.heading)
        self.header.addWidget(self.caption, 1)
        self.content = QWidget()
        self.body = QVBoxLayout(self.content)
        self.body.setContentsMargins(0, 0, 0, 0)
        self.body.setSpacing(4)
        self.column = QVBoxLayout(self)
        self.column.setContentsMargins(12, 9, 12, 8)
        self.column.addLayout(self.header)
        self.column.addWidget(self.content, 1)
        self.column.addWidget(self.hint, 1)
        self.setMinimumSize(200, 110)
        self.show_hint("")

    def show_hint(self, text: str) -> None:
        """Show the text in place of the content; with no text, the content again."""
        self.hint.setText(text)
        self.hint.setVisible(bool(text))
        self.content.setVisible(not text)


def button(text: str, pressed: Callable[[], object], style: str = "", tip: str = "") -> QPushButton:
    result = QPushButton(text)
    result.setObjectName(style)
    result.setToolTip(tip)
    result.clicked.connect(lambda: pressed())
    return result


def action(
    parent: QWidget,
    text: str,
    triggered: Callable[[], object],
    shortcut: str | QKeySequence.StandardKey = "",
) -> QAction:
    result = QAction(text, parent)
    result.setShortcut(QKeySequence(shortcut))
    result.triggered.connect(lambda: triggered())
    return result


def choice(options: dict[str, str], name: str) -> QComboBox:
    """A list of the values, with their keys as item data."""
    box = QComboBox()
    box.setAccessibleName(name)
    for key, text in options.items():
        box.addItem(text, key)
    return box


def split(direction: Qt.Orientation, *parts: tuple[QWidget, int]) -> QSplitter:
    splitter = QSplitter(direction, childrenCollapsible=False, handleWidth=GAP)
    for widget, _ in parts:
        widget.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        splitter.addWidget(widget)
        splitter.setStretchFactor(splitter.count() - 1, 1)
    splitter.setSizes([100 * share for _, share in parts])
    return splitter


def message(parent: QWidget, text: str, icon: QMessageBox.Icon) -> QMessageBox:
    box = QMessageBox(icon, "somviewer", text, parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    return box


def local_paths(data: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]


def tooltip(text: str) -> str:
    return GuiQt.convertFromPlainText(text) if text else ""
