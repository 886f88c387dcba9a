"""Choosing what colours the document map. A word or a difference asks for more, in a row."""

from PySide6.QtWidgets import QComboBox, QHBoxLayout, QLabel, QLineEdit, QWidget

from somviewer.explore import layers
from somviewer.explore.field import Field
from somviewer.explore.fields import MOST_GROUPS
from somviewer.gui.state.parts import Contrast
from somviewer.gui.state.state import State
from somviewer.gui.widgets.basic import combo, packed, refill, set_key

_TITLES = {name: title for name, (title, _) in layers.PLAIN.items()}
_PLAIN = {"density": _TITLES["density"], layers.REGIONS: "Regions", **_TITLES, "word:": "A word…"}
DIFFERENCE = "difference:"


class LayerPicker(QWidget):
    def __init__(self, state: State) -> None:
        super().__init__()
        self._state = state
        self.box, self.field, self.first, self.first_end, self.second, self.second_end = (
            combo({}, "small") for _ in range(6)
        )
        self.box.setToolTip("What the colours show")
        self.word = QLineEdit(placeholderText="Type a word to see where it is used")
        self.word.setObjectName("small")
        self._against, self._tos = QLabel("against"), [QLabel("to") for _ in range(2)]
        self._comparing = [self.field, self.first, self._tos[0], self.first_end, self._against]
        self._comparing += [self.second, self._tos[1], self.second_end]
        row = packed(QHBoxLayout(self))
        for widget in (self.word, *self._comparing):
            row.addWidget(widget, 0 if isinstance(widget, QLabel) else 1)
        self._field: Field | None = None
        self._runner = state.new_runner()

        self.box.activated.connect(self._chosen)
        self.word.textEdited.connect(self._apply)
        self.field.activated.connect(self._load_groups)
        for start, end in ((self.first, self.first_end), (self.second, self.second_end)):
            start.activated.connect(
                lambda _, start=start, end=end: end.setCurrentText(start.currentText())
            )
            start.activated.connect(self._apply)
            end.activated.connect(self._apply)
        state.watch(self, self._offer, "model", "tagging", "sought")
        self._offer()

    def choose(self, layer: str) -> None:
        set_key(self.box, layer)
        self._chosen()

    def _offer(self) -> None:
        self._runner.cancel()
        view = self._state.view
        fields, before = {name: name for name in view.field_names}, self.box.currentData()
        plain = _PLAIN | ({"density": "Read so far"} if view.sought else {})
        refill(self.box, plain | fields | ({DIFFERENCE: "Compare groups…"} if fields else {}))
        refill(self.field, fields)
        if not view.model or (before and self.box.currentData() != before):
            self.box.setCurrentIndex(0)
            self._apply()
        elif before == DIFFERENCE:
            self._load_groups()
        self._arrange()

    def _chosen(self) -> None:
        if self.box.currentData() == DIFFERENCE:
            self._load_groups()
            return
        self._apply()
        if self.box.currentData() == "word:":
            self.word.setFocus()

    def _load_groups(self) -> None:
        if annotated := self._state.view.annotated:
            name = self.field.currentData()
            self._runner.run(lambda _: annotated.field(name), self._offer_groups)

    def _offer_groups(self, field: Field) -> None:
        self._field = field
        groups = {
            name: name for name, members in list(field.groups.items())[:MOST_GROUPS] if len(members)
        }
        is_new = self.first.findData(next(iter(groups), None)) < 0
        for box in (self.first, self.first_end, self.second_end):
            refill(box, groups)
        if is_new:  # the earlier half against the later
            self.first_end.setCurrentIndex((len(groups) - 1) // 2)
        refill(self.second, {"": "all others", **groups})
        self._apply()

    def _apply(self) -> None:
        self._arrange()
        wanted = self.box.currentData()
        if wanted == DIFFERENCE and self._field:
            spans = self._span(self.first, self.first_end), self._span(self.second, self.second_end)
            wanted = Contrast(self._field.name, *spans)
        elif wanted == "word:":
            wanted = f"word:{self.word.text()}" if self.word.text().strip() else "density"
        self._state.update(colour_by=wanted)

    def _span(self, start: QComboBox, end: QComboBox) -> tuple[str, ...]:
        if not self._field or not start.currentData():
            return ()
        if self._field.kind == "categories":
            return (start.currentData(),)
        names = list(self._field.groups)
        low, high = sorted(names.index(box.currentData()) for box in (start, end))
        return tuple(names[low : high + 1])

    def _arrange(self) -> None:
        wanted = self.box.currentData()
        self.setVisible(wanted in ("word:", DIFFERENCE))
        self.word.setVisible(wanted == "word:")
        ordered = bool(self._field and self._field.kind != "categories")
        ranges = dict.fromkeys((self._tos[0], self.first_end), ordered)
        ranges |= dict.fromkeys(
            (self._tos[1], self.second_end), ordered and bool(self.second.currentData())
        )
        for widget in self._comparing:
            widget.setVisible(wanted == DIFFERENCE and ranges.get(widget, True))
