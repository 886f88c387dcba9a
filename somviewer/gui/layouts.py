"""Where the panels stand in each layout, and folding one away or letting it fill the window."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QByteArray, QSettings, Qt, Signal
from PySide6.QtGui import QActionGroup
from PySide6.QtWidgets import QHBoxLayout, QMenu, QSplitter, QTabWidget, QVBoxLayout, QWidget

from somviewer.gui.widgets.basic import (
    ACROSS,
    DOWN,
    GAP,
    Card,
    Deferred,
    action,
    button,
    packed,
    pop_up,
    split,
)


@dataclass(frozen=True)
class Split:
    direction: Qt.Orientation
    parts: tuple[tuple["Part", int], ...]  # with their shares


Part = str | Split | dict[str, "Part"]  # a panel's name, several side by side, or tabs


def _across(*parts: tuple[Part, int]) -> Split:
    return Split(ACROSS, parts)


def _down(*parts: tuple[Part, int]) -> Split:
    return Split(DOWN, parts)


_MAPS = _across(("documents", 62), (_down(("words", 46), ("profile", 56), ("list", 54)), 38))
_PLOTS = _across(("filters", 32), ("errors", 31), ("recall", 37))
_BESIDE: Part = {"Word map": "words", "Planes": "planes", "Net": "net"}
_LAB = _down(
    (_across(("documents", 52), (_BESIDE, 48)), 64), (_across(("errors", 1), ("recall", 1)), 36)
)
LAYOUTS: dict[str, Part] = {
    "Explore": _across(
        (_down((_MAPS, 77), (_PLOTS, 23)), 72),
        (_down(("query", 52), ("planes", 110), ("reader", 48)), 28),
    ),
    "Read": _across(
        ({"List": "list", "Find similar": "query"}, 33),
        ("reader", 41),
        (_down(("documents", 60), ("tags", 40)), 26),
    ),
    "Screen": _across(
        (_down(("deciding", 20), ({"Progress": "course", "Find similar": "query"}, 80)), 29),
        ("reader", 43),
        (_down(("documents", 56), ("flow", 44)), 28),
    ),
    "Themes": _across(
        (_down(("documents", 62), ("list", 38)), 37),
        (
            _down(
                ("themes", 65),
                (_across(({"Theme": "about", "Reader": "reader"}, 58), ("trend", 42)), 35),
            ),
            63,
        ),
    ),
    "Lab": _across(
        (_down(("training", 80), ("transport", 20)), 26),
        ({"This map": _LAB, "Outliers": "outliers", "Compare and replay": "comparison"}, 74),
    ),
}
_TITLES = {
    "documents": "Document map",
    "words": "Word map",
    "list": "List",
    "query": "Find similar",
    "reader": "Reader",
    "tags": "Tags",
    "filters": "Filter",
    "errors": "Mean squared error",
    "recall": "Precision by recall",
    "deciding": "Find the rest",
    "course": "Found against read",
    "flow": "PRISMA counts",
    "themes": "Themes",
    "about": "Theme",
    "trend": "Share over time",
    "planes": "Component planes",
    "profile": "Profile",
    "net": "Net",
    "outliers": "Outliers",
    "transport": "Epochs",
    "training": "Training",
    "comparison": "Compare and replay",
}


def names_in(part: Part) -> Iterator[str]:
    if isinstance(part, str):
        yield part
    else:
        for own in part.values() if isinstance(part, dict) else (own for own, _ in part.parts):
            yield from names_in(own)


class Layouts(QWidget):
    """There is one of each panel. It moves to its place in the chosen layout."""

    chosen = Signal()

    def __init__(self, panels: Mapping[str, QWidget], preferences: QSettings) -> None:
        super().__init__()
        self._panels, self._preferences = panels, preferences
        self._boxes: list[tuple[QWidget, Part]] = []  # the outermost last
        self._idle: set[str] = set()  # panels with nothing to show
        self.filling: str | None = None
        self.name = name if (name := str(preferences.value("layout"))) in LAYOUTS else "Explore"
        self._column = QVBoxLayout(self)
        self._column.setContentsMargins(GAP, GAP, GAP, 0)
        self.choices, self.menu, self.ways_back = (
            QActionGroup(self),
            QMenu("&Panels", self),
            QWidget(),
        )
        self.unfold = {
            name: button(f"+ {title}", partial(self.reveal, name), "link", "Bring this panel back")
            for name, title in _TITLES.items()
        }
        packed(QHBoxLayout(self.ways_back), *self.unfold.values())
        for number, name in enumerate(LAYOUTS, 1):
            tip = f"The {name} layout"
            item = action(self, name, partial(self.choose, name), f"Ctrl+{number}", tip)
            item.setCheckable(True)
            item.setChecked(name == self.name)
            item.setData(name)
            self.choices.addAction(item)
        self.controls: dict[QWidget, QWidget] = {}
        for name, panel in panels.items():
            if isinstance(panel, Deferred):
                panel.made.connect(partial(self._add_control, name))
            for part in (panel, *panel.findChildren(Card)):
                self._add_control(name, part)
        self.menu.aboutToShow.connect(self._fill_menu)
        self._build()

    @property
    def folded(self) -> set[str]:
        return set(str(self._preferences.value(f"{self.name}/folded", "")).split()) & set(_TITLES)

    def choose(self, name: str) -> None:
        self.filling = None
        if name != self.name:
            self.remember()
            self.name = name
            self._preferences.setValue("layout", name)
            self.choices.actions()[list(LAYOUTS).index(name)].setChecked(True)
            self._build()
            self.chosen.emit()
        self._show()

    def reveal(self, name: str) -> None:
        """In this layout if it has that panel, and otherwise in the first that does."""
        if name not in names_in(LAYOUTS[self.name]):
            self.choose(next(key for key, part in LAYOUTS.items() if name in names_in(part)))
        self.filling = name if self.filling == name else None
        self.fold(name, False)
        self.turn_to(name)

    def turn_to(self, name: str) -> None:
        """If the panel is on a tab."""
        for box, part in self._boxes:
            if isinstance(box, QTabWidget) and isinstance(part, dict):
                for number, own in enumerate(part.values()):
                    if name in names_in(own) and box.isTabVisible(number):
                        box.setCurrentIndex(number)

    def fold(self, name: str, folded: bool = True) -> None:
        names = self.folded | {name} if folded else self.folded - {name}
        if not names.issuperset(names_in(LAYOUTS[self.name])):
            self._preferences.setValue(f"{self.name}/folded", " ".join(sorted(names)))
        self.filling = None if folded else self.filling
        self._show()

    def fill(self, name: str | None) -> None:
        self.filling = name
        self._show()

    def fill_with_focus(self) -> None:
        """Or, if a panel fills the window, bring the others back."""
        focus = self.focusWidget()
        holders = (n for n, panel in self._panels.items() if focus and panel.isAncestorOf(focus))
        self.fill(None if self.filling else next(holders, None))

    def set_idle(self, names: set[str]) -> None:
        if names != self._idle:
            self._idle = names
            self._show()

    def remember(self) -> None:
        for number, (box, _) in enumerate(self._boxes):
            if isinstance(box, QSplitter):
                self._preferences.setValue(f"{self.name}/{number}", box.saveState())

    def reset(self) -> None:
        self._preferences.remove(self.name)
        self.filling = None
        self._build()

    def _build(self) -> None:
        focus, earlier, self._boxes = self.focusWidget(), self._boxes, []
        for panel in self._panels.values():
            panel.setParent(self)
            panel.hide()
        for box, _ in earlier[-1:]:
            box.hide()
            box.deleteLater()
        self._column.addWidget(whole := self._made(LAYOUTS[self.name]))
        whole.show()
        for number, (box, _) in enumerate(self._boxes):
            sizes = self._preferences.value(f"{self.name}/{number}")
            if isinstance(box, QSplitter) and isinstance(sizes, QByteArray):
                box.restoreState(sizes)
        self._show()
        (focus if focus and focus.isVisibleTo(self) else self).setFocus()

    def _made(self, part: Part) -> QWidget:
        box: QWidget
        if isinstance(part, str):
            return self._panels[part]
        if isinstance(part, dict):
            box = QTabWidget(documentMode=True)
            box.tabBar().setDrawBase(False)
            for title, own in part.items():
                box.addTab(self._made(own), title)
        else:
            box = split(part.direction, *((self._made(own), share) for own, share in part.parts))
        self._boxes.append((box, part))
        return box

    def _show(self) -> None:
        own = set(names_in(LAYOUTS[self.name]))
        shown = {self.filling} if self.filling else own - self.folded - self._idle
        for box, part in self._boxes:
            if isinstance(box, QTabWidget) and isinstance(part, dict):
                for number, each in enumerate(part.values()):
                    box.setTabVisible(number, not shown.isdisjoint(names_in(each)))
                box.tabBar().setVisible(not self.filling)
            elif isinstance(box, QSplitter) and isinstance(part, Split):
                for number, (each, _) in enumerate(part.parts):
                    if widget := box.widget(number):
                        widget.setVisible(not shown.isdisjoint(names_in(each)))
        for name, way_back in self.unfold.items():
            way_back.setVisible(name in self.folded and not self.filling)

    def _add_control(self, name: str, part: QWidget) -> None:
        if isinstance(part, Card):
            tip = "Fill the window, or fold away"
            self.controls[part] = control = button("⋮", partial(self._offer, name), "corner", tip)
            control.setAccessibleName(f"Arrange {_TITLES[name]}")
            part.title_bar.addWidget(control)

    def _offer(self, name: str) -> None:
        filling = "Show &all panels" if self.filling else "Fill the &window"
        fill = partial(self.fill, None if self.filling else name)
        pop_up(self, {filling: fill, "&Fold away": partial(self.fold, name)})

    def _fill_menu(self) -> None:
        self.menu.clear()
        for name in (own for own in names_in(LAYOUTS[self.name]) if own not in self._idle):
            is_folded = name in self.folded
            item = action(self.menu, _TITLES[name], partial(self.fold, name, not is_folded))
            item.setCheckable(True)
            item.setChecked(not is_folded)
            self.menu.addAction(item)
