"""Small parts that the panels share. None of them interprets markup in its text."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QMimeData, QPoint, QSize, Qt, Signal
from PySide6.QtGui import QAction, QCursor, QKeySequence, QPainter, QPaintEvent, QShowEvent
from PySide6.QtGui import Qt as GuiQt
from PySide6.QtWidgets import (
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QMenu,
    QMessageBox,
    QPushButton,
    QSizePolicy,
    QSplitter,
    QTableView,
    QVBoxLayout,
    QWidget,
)

Layout = TypeVar("Layout", bound=QLayout)
Table = TypeVar("Table", bound=QTableView)

GAP = 8
ACROSS, DOWN = Qt.Orientation.Horizontal, Qt.Orientation.Vertical
ADDING = Qt.KeyboardModifier.ShiftModifier | Qt.KeyboardModifier.ControlModifier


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


class Paragraph(QLabel):
    """Plain text that wraps, and takes the room that it is given."""

    def __init__(self) -> None:
        super().__init__(wordWrap=True, alignment=Qt.AlignmentFlag.AlignTop)
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)


class Card(QFrame):
    """A panel: a heading and a caption above either its content or a hint."""

    appeared = Signal()

    def __init__(self, title: str) -> None:
        super().__init__()
        self.setObjectName("card")
        self.setAccessibleName(title)
        self.heading, self.caption, self.hint = Line(title, "heading"), Line("", "muted"), Hint()
        self.caption.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.caption.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.heading.setMinimumHeight(self.fontMetrics().height() + 6)  # as tall as a link
        self.header = QHBoxLayout()
        self.header.setSpacing(6)
        self.header.addWidget(self.heading)
        self.header.addWidget(self.caption, 1)
        self.content = QWidget()
        self.body = packed(QVBoxLayout(self.content))
        self.body.setSpacing(4)
        self.column = QVBoxLayout(self)
        self.column.setContentsMargins(12, 8, 12, 7)
        self.column.setSpacing(4)
        self.title_bar = QHBoxLayout()  # the window adds its own control after the header
        self.title_bar.setSpacing(2)
        self.title_bar.addLayout(self.header, 1)
        self.column.addLayout(self.title_bar)
        self.column.addWidget(self.content, 1)
        self.column.addWidget(self.hint, 1)
        self.setMinimumSize(200, 110)
        self.show_hint("")

    def show_hint(self, text: str) -> None:
        """Show the text in place of the content; with no text, the content again."""
        self.hint.setText(text)
        self.hint.setVisible(bool(text))
        self.content.setVisible(not text)

    def showEvent(self, _: QShowEvent) -> None:
        self.appeared.emit()


class Deferred(QWidget):
    """Stands for a panel that is slow to make, until it is first shown."""

    made = Signal(QWidget)

    def __init__(self, make: Callable[[], QWidget]) -> None:
        super().__init__()
        self._make, self._column = make, packed(QVBoxLayout(self))

    def showEvent(self, _: QShowEvent) -> None:
        if not self._column.count():
            self._column.addWidget(panel := self._make())
            self.made.emit(panel)
            panel.show()


class Dialog(QDialog):
    def __init__(self, title: str, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.column = QVBoxLayout(self)
        self.column.setSpacing(GAP)

    def add_buttons(self, verb: str = "", confirmed: Callable[[], object] = lambda: None) -> None:
        standard = QDialogButtonBox.StandardButton
        buttons = QDialogButtonBox(standard.Cancel if verb else standard.Close)
        if verb:
            self.confirm = buttons.addButton(verb, QDialogButtonBox.ButtonRole.AcceptRole)
            self.confirm.setObjectName("primary")
        buttons.accepted.connect(confirmed)
        buttons.rejected.connect(self.reject)
        self.column.addWidget(buttons)


def button(text: str, pressed: Callable[[], object], style: str = "", tip: str = "") -> QPushButton:
    result = QPushButton(text)
    result.setObjectName(style)
    result.setToolTip(tip)
    result.setAutoDefault(False)
    result.clicked.connect(lambda: pressed())
    return result


def action(
    parent: QWidget,
    text: str,
    triggered: Callable[[], object],
    shortcut: str | QKeySequence.StandardKey = "",
    tip: str = "",
) -> QAction:
    result = QAction(text, parent)
    result.setShortcut(QKeySequence(shortcut))
    keys = result.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
    result.setToolTip(f"{tip} ({keys})" if tip and keys else tip)
    result.triggered.connect(lambda: triggered())
    return result


def button_for(command: QAction, text: str = "", style: str = "") -> QPushButton:
    """It does what the command does, and only when that can be done."""
    result = button(
        text or command.text().replace("&", ""), command.trigger, style, command.toolTip()
    )
    result.setEnabled(command.isEnabled())
    command.enabledChanged.connect(result.setEnabled)
    if not text:
        command.changed.connect(lambda: result.setText(command.text().replace("&", "")))
    return result


def combo(options: dict[str, str], style: str = "") -> QComboBox:
    """A list of the values, with their keys as item data."""
    box = QComboBox(maxVisibleItems=16)
    box.setObjectName(style)
    if style:  # in a panel, where long items must not widen it
        box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        box.setMinimumContentsLength(7)
        box.view().setMinimumWidth(170)
    refill(box, options)
    return box


def refill(box: QComboBox, options: dict[str, str]) -> None:
    """The chosen item stays chosen if it is still there."""
    if list(options.items()) != [(box.itemData(at), box.itemText(at)) for at in range(box.count())]:
        before = box.currentData()
        box.clear()
        for key, text in options.items():
            box.addItem(text, key)
        set_key(box, before)


def set_key(box: QComboBox, key: object) -> None:
    """Choose the item with that key, or else the first."""
    box.setCurrentIndex(max(0, box.findData(key)))


def plain_table(table: Table) -> Table:
    table.setShowGrid(False)
    table.setWordWrap(False)
    table.setTabKeyNavigation(False)
    table.setEditTriggers(QTableView.EditTrigger.NoEditTriggers)
    table.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
    table.setSelectionMode(QTableView.SelectionMode.SingleSelection)
    table.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
    table.verticalHeader().hide()
    table.verticalHeader().setDefaultSectionSize(table.fontMetrics().height() + 8)
    table.horizontalHeader().setHighlightSections(False)
    table.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
    return table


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


def pop_up(parent: QWidget, commands: Mapping[str, Callable[[], object] | None]) -> None:
    """A context menu at the pointer, of those commands that are not None."""
    if not any(commands.values()):
        return  # an empty menu never opens, and so is never deleted
    menu = QMenu(parent)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    menu.addActions([action(menu, text, run) for text, run in commands.items() if run])
    menu.popup(QCursor.pos())


def on_context_menu(widget: QWidget, call: Callable[[QPoint], object]) -> None:
    widget.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
    widget.customContextMenuRequested.connect(call)


def packed(layout: Layout, *widgets: QWidget) -> Layout:
    """The layout without margins, and with these in it."""
    layout.setContentsMargins(0, 0, 0, 0)
    for widget in widgets:
        layout.addWidget(widget)
    return layout


def tool_row(*widgets: QWidget) -> QWidget:
    row = packed(QHBoxLayout(tools := QWidget()), *widgets)
    row.setSpacing(0)
    row.addStretch()
    return tools


def local_paths(data: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]


def tooltip(text: str) -> str:
    return GuiQt.convertFromPlainText(text) if text else ""
