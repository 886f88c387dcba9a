"""The commands that choose light or dark, and the size of the text."""

from functools import partial

from PySide6.QtCore import QObject, QSettings, Qt
from PySide6.QtGui import QActionGroup, QGuiApplication, QKeySequence
from PySide6.QtWidgets import QWidget

from somviewer.drawing import scheme
from somviewer.gui.widgets.basic import action

_SCHEMES = {"system": "Follow the &system", "light": "&Light", "dark": "&Dark"}


class Appearance(QObject):
    def __init__(self, window: QWidget, preferences: QSettings) -> None:
        super().__init__(window)
        self._window, self._preferences = window, preferences
        self.schemes, key = QActionGroup(self), QKeySequence.StandardKey
        for name, text in _SCHEMES.items():
            item = self.schemes.addAction(action(window, text, partial(self._set, "theme", name)))
            item.setCheckable(True)
            item.setChecked(name == preferences.value("theme", "system"))
        self.text_sizes = [
            action(window, "&Larger", partial(self._resize_text, 1), key.ZoomIn),
            action(window, "&Smaller", partial(self._resize_text, -1), key.ZoomOut),
            action(window, "&Normal", partial(self._set, "text_size", 0), "Ctrl+0"),
        ]
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._apply)
        self._apply()

    def _text_size(self) -> int:
        """In points more than the system's."""
        size = self._preferences.value("text_size", 0, int)
        return size if isinstance(size, int) else 0

    def _resize_text(self, step: int) -> None:
        self._set("text_size", min(max(self._text_size() + step, -2), 8))

    def _set(self, name: str, value: str | int) -> None:
        self._preferences.setValue(name, value)
        self._apply()

    def _apply(self) -> None:
        name = self._preferences.value("theme", "system")
        system_is_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
        dark = name == "dark" or (name == "system" and system_is_dark)
        scheme.apply(scheme.DARK if dark else scheme.LIGHT, self._window, self._text_size())
