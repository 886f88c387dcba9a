"""The commands of the Help menu."""

from PySide6.QtCore import QUrl
from PySide6.QtGui import QAction, QDesktopServices
from PySide6.QtWidgets import QMessageBox, QWidget

from somviewer import __version__
from somviewer.gui.dialogs.manual import ManualDialog
from somviewer.gui.widgets.basic import action, message
from somviewer.util import log

_HELP = """Each tile is a cell. Similar documents share a cell or lie close together, and so do \
words that are used together. The grey shows how full a cell is.

Click a cell to list what it holds. Drag to draw a lasso, and hold Shift to add cells.
The arrow keys move the selection, Ctrl+A takes every cell, and Esc none.
Scroll or press + and − to zoom: the names get finer, down to titles. Then drag to pan, and \
press 0 to see the whole map.
Ctrl+F finds exact words. Ctrl+L finds texts like yours; orange dots show where they lie.
A long document lies in many cells: blue dots mark them, and a line traces its way."""
_ABOUT = f"""somviewer {__version__}
Explore documents on self-organising maps. It implements:

A. Georgakis, C. Kotropoulos, A. Xafopoulos and I. Pitas, “Marginal median SOM for document \
organization and retrieval”, Neural Networks 17 (2004), 365–377.

A. Georgakis and H. Li, “A SOM variant for heavily skewed vectors”."""


def help_actions(window: QWidget) -> list[QAction]:
    def tell(text: str) -> None:
        message(window, text, QMessageBox.Icon.NoIcon).open()

    return [
        action(window, "&Manual", lambda: ManualDialog(window), "F1"),
        action(window, "&Reading the maps", lambda: tell(_HELP)),
        action(window, "Show the &log", _show_log),
        action(window, "&About somviewer", lambda: tell(_ABOUT)),
    ]


def _show_log() -> None:
    log.path().touch()
    QDesktopServices.openUrl(QUrl.fromLocalFile(log.path().parent))
