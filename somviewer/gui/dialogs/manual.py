"""The manual, from the pages that are installed with the program."""

from importlib.resources import files
from pathlib import Path
from typing import Any

from PySide6.QtCore import QSize, Qt, QUrl
from PySide6.QtGui import QImage, QTextCursor, QTextDocument
from PySide6.QtWidgets import QListWidget, QTextBrowser, QWidget

from somviewer.gui.widgets.basic import ACROSS, Dialog, split

_PAGES = {
    "guide": "Guide",
    "window": "The window",
    "lesson": "Lesson",
    "search": "Search",
    "formats": "Formats",
    "reference": "Reference",
    "methods": "Methods",
    "papers": "Papers",
    "benchmarks": "Benchmarks",
}


class _Page(QTextBrowser):
    def loadResource(self, kind: int, name: QUrl | str) -> Any:
        """Pictures are cut down to the page's width."""
        found = super().loadResource(kind, name)
        if kind != QTextDocument.ResourceType.ImageResource.value or not found:
            return found
        image, ratio = QImage.fromData(found), self.devicePixelRatioF()
        width = min(image.width(), round((self.width() - 70) * ratio))
        image = image.scaledToWidth(width, Qt.TransformationMode.SmoothTransformation)
        image.setDevicePixelRatio(ratio)
        return image


class ManualDialog(Dialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__("Manual", parent)
        self.resize(parent.size().boundedTo(QSize(1050, 760)))
        self._folder = Path(str(files("somviewer.docs")))
        self.pages, self.page = QListWidget(), _Page(openExternalLinks=True)
        self.pages.setAccessibleName("Pages")
        self.pages.addItems(list(_PAGES.values()))
        self.page.setObjectName("reader")
        self.page.document().setDocumentMargin(16)
        self.column.addWidget(split(ACROSS, (self.pages, 14), (self.page, 86)))
        self.pages.itemClicked.connect(self._turn)
        self.pages.currentRowChanged.connect(self._turn)
        self.page.sourceChanged.connect(self._anchor_headings)
        self.show()
        self.pages.setCurrentRow(0)

    def _turn(self) -> None:
        name = list(_PAGES)[self.pages.currentRow()]
        self.page.setSource(QUrl.fromLocalFile(self._folder / f"{name}.md"))

    def _anchor_headings(self, source: QUrl) -> None:
        """Qt gives Markdown's headings no anchors, and no room above them."""
        block = self.page.document().begin()
        while block.isValid():
            if (shape := block.blockFormat()).headingLevel():
                shape.setTopMargin(16)
                shape.setBottomMargin(4)
                (cursor := QTextCursor(block)).setBlockFormat(shape)
                if block.text().lower().replace(" ", "-") == source.fragment():
                    self.page.moveCursor(QTextCursor.MoveOperation.End)
                    self.page.setTextCursor(cursor)
            block = block.next()
