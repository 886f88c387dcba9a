"""The commands of the Regions menu. They act on the selected regions."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from somviewer.gui.dialogs.regions import MoveDialog, RegionDialog
from somviewer.gui.state.state import State
from somviewer.gui.widgets.basic import action, pop_up
from somviewer.gui.widgets.count_slider import CountSlider
from somviewer.util.arrays import Ints
from somviewer.work import division, tags
from somviewer.work.region_edits import Editor
from somviewer.work.work import Work


class RegionActions(QObject):
    def __init__(self, state: State, window: QWidget) -> None:
        super().__init__(window)
        self._state, self._window = state, window

        def editing(
            text: str, label: str, change: Callable[[Editor, list[int]], Work], tip: str
        ) -> QAction:
            return action(window, text, lambda: self._edit(label, change), tip=tip)

        self.rename = action(window, "&Rename…", self._rename, "F2", "Rename this region")
        self.merge = editing("&Merge", "merging", Editor.merged, "Ctrl-click to select several")
        self.split = editing("&Split", "splitting", lambda own, at: own.split(at[0]), "In two")
        self.colour = action(window, "&Colour…", self._offer_colours)
        self.aside = editing(
            "Set &aside",
            "setting aside",
            lambda own, at: own.changed(at, noise=not own.is_noise(at)),
            "As noise, which the shares and the report leave out",
        )
        self.reset = editing("Rese&t", "resetting", Editor.reset, "Drop your changes to these")
        self.move = action(
            window,
            "Mo&ve the selection to…",
            self._move_listed,
            "Ctrl+Shift+M",
            "Give these cells or documents to another region, or to a new one",
        )
        self.reset_all = action(
            window, "Reset a&ll", lambda: state.editing.edit("resetting", Editor.reset)
        )
        self.of_selected = [
            self.rename,
            self.merge,
            self.split,
            self.colour,
            self.aside,
            self.reset,
        ]
        state.watch(self, self._enable, "choice", "listing", "dividing", "is_busy")
        self._enable()

    def slider(self) -> CountSlider:
        state = self._state
        slider = CountSlider(
            "Number of regions", "Fewer or more regions. Those that you have edited stay"
        )

        def follow() -> None:
            slider.setEnabled(bool(state.view.annotated))
            if own := state.view.annotated:
                slider.present(
                    division.level(own.model, own.work, own.finer), own.model.most_regions
                )

        slider.chosen.connect(state.editing.set_level)
        state.watch(slider, follow, "dividing")
        follow()
        return slider

    def offer(self) -> None:
        """As a context menu."""
        pop_up(
            self._window, {own.text(): own.trigger for own in self.of_selected if own.isEnabled()}
        )

    def move_rows(self, rows: Ints) -> None:
        if annotated := self._state.view.annotated:
            MoveDialog(self._state, annotated, rows, self._window).open()

    def _move_listed(self) -> None:
        if listing := self._state.view.listing:
            self.move_rows(listing.rows)

    def _edit(self, label: str, change: Callable[[Editor, list[int]], Work]) -> None:
        regions = sorted(self._state.view.choice.regions)
        self._state.editing.edit(label, lambda editor: change(editor, regions))

    def _rename(self) -> None:
        if annotated := (view := self._state.view).annotated:
            RegionDialog(self._state, annotated, min(view.choice.regions), self._window).open()

    def _offer_colours(self) -> None:
        def paint(colour: str) -> None:
            self._edit("the colour", lambda own, at: own.changed(at, colour=colour))
            self._state.wanted.emit("colours")

        pop_up(self._window, {name.capitalize(): partial(paint, name) for name in tags.COLOURS})

    def _enable(self) -> None:
        view = self._state.view
        own, regions = view.annotated, [] if view.is_busy else sorted(view.choice.regions)
        for command in (self.rename, self.split):
            command.setEnabled(len(regions) == 1)
        self.merge.setEnabled(len(regions) > 1)
        for command in (self.colour, self.aside):
            command.setEnabled(bool(regions))
        self.aside.setText("Bring b&ack" if own and own.editor.is_noise(regions) else "Set &aside")
        self.reset.setEnabled(bool(own and any(own.division.edits[at] for at in regions)))
        self.reset_all.setEnabled(bool(own and (any(own.division.edits) or own.lost_names)))
        self.move.setEnabled(view.selected is not None and not view.is_busy)
