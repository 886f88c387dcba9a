"""The controls for how a file becomes text and rows."""

from collections.abc import Container
from dataclasses import replace
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QHBoxLayout, QLabel, QSpinBox, QWidget

from somviewer.gui.widgets.basic import combo, set_key
from somviewer.settings import DELIMITERS, Form

_ENCODINGS = {
    "": "Automatic", "utf-8": "Unicode (UTF-8)", "utf-16": "Unicode (UTF-16)",
    "cp1252": "Western (Windows)", "mac_roman": "Western (Mac)", "cp850": "Western (DOS)",
    "iso8859-15": "Western (ISO)", "cp1250": "Central European (Windows)",
    "iso8859-2": "Central European (ISO)", "cp852": "Central European (DOS)",
    "cp1257": "Baltic (Windows)", "iso8859-4": "Baltic (ISO)", "cp1251": "Cyrillic (Windows)",
    "koi8-r": "Cyrillic (KOI8)", "iso8859-5": "Cyrillic (ISO)", "cp866": "Cyrillic (DOS)",
    "cp1253": "Greek (Windows)", "iso8859-7": "Greek (ISO)", "cp1254": "Turkish",
    "cp1255": "Hebrew", "cp1256": "Arabic (Windows)", "iso8859-6": "Arabic (ISO)", "cp874": "Thai",
    "cp1258": "Vietnamese", "gb18030": "Chinese, simplified", "big5": "Chinese, traditional",
    "cp932": "Japanese (Shift JIS)", "euc_jp": "Japanese (EUC)", "cp949": "Korean",
}  # fmt: skip


class FormRow(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._before, self._shown = Form(), dict[str, Any]()
        self.encoding = combo(_ENCODINGS)
        self.delimiter = combo({"": "Automatic"} | {name: name.title() for name in DELIMITERS})
        self.header_row = QSpinBox(minimum=-1, maximum=9999)
        self.header_row.setSpecialValueText("Automatic")
        self.header_row.setToolTip("The row that names the columns, from 1. With 0, none does.")
        self.each_answer = QCheckBox("One document for each &answer")
        self._labels = {
            self.encoding: QLabel("&Encoding"),
            self.delimiter: QLabel("&Delimiter"),
            self.header_row: QLabel("&Header row"),
        }
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 4)
        for control, label in self._labels.items():
            label.setBuddy(control)
            row.addWidget(label)
            row.addWidget(control)
            row.addSpacing(12)
        row.addWidget(self.each_answer)
        row.addStretch()
        for signal in (
            self.encoding.activated,
            self.delimiter.activated,
            self.header_row.valueChanged,
            self.each_answer.clicked,
        ):
            signal.connect(lambda: self.changed.emit())

    def present(self, form: Form, adjustable: Container[str], is_survey: bool = False) -> None:
        """Only the controls that apply to the file."""
        self.blockSignals(True)
        if self.encoding.findData(form.encoding or "") < 0:
            self.encoding.addItem(str(form.encoding), form.encoding)
        set_key(self.encoding, form.encoding or "")
        signs = [None, *DELIMITERS.values()]
        self.delimiter.setCurrentIndex(
            signs.index(form.delimiter) if form.delimiter in signs else 0
        )
        self.header_row.setValue(-1 if form.header_row is None else form.header_row)
        self.each_answer.setChecked(bool(form.each_answer))
        self.each_answer.setVisible(is_survey or bool(form.each_answer))
        applies = (name in adjustable for name in ("encoding", "delimiter", "header_row"))
        for (control, label), is_shown in zip(self._labels.items(), applies, strict=True):
            control.setVisible(is_shown)
            label.setVisible(is_shown)
        self.blockSignals(False)
        self._before, self._shown = form, self._values()

    @property
    def form(self) -> Form:
        """What the user has not touched stays as it was."""
        now = self._values()
        return replace(self._before, **{n: v for n, v in now.items() if v != self._shown[n]})

    def _values(self) -> dict[str, Any]:
        return {
            "encoding": self.encoding.currentData() or None,
            "delimiter": self.delimiter.currentData() or None,
            "header_row": None if self.header_row.value() < 0 else self.header_row.value(),
            "each_answer": self.each_answer.isChecked(),
        }
