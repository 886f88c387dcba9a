"""The commands of the Edit and Map menus."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QObject
from PySide6.QtGui import QGuiApplication, QKeySequence
from PySide6.QtWidgets import QMessageBox, QWidget

from somviewer.explore.explanation import Explanation
from somviewer.gui.actions.files import FileActions
from somviewer.gui.actions.regions import RegionActions
from somviewer.gui.dialogs.annotating import QuotationDialog, TagDialog
from somviewer.gui.dialogs.vector import VectorDialog
from somviewer.gui.state.state import State
from somviewer.gui.widgets.basic import action, message
from somviewer.search.excerpts import Excerpt
from somviewer.util.arrays import Ints
from somviewer.util.strings import counted
from somviewer.work.quotations import span_in
from somviewer.work.work import Work


class Commands(QObject):
    def __init__(self, state: State, window: QWidget) -> None:
        super().__init__(window)
        self._state, self._window = state, window
        self._taggers: dict[QWidget | None, Callable[[], object]] = {}
        self._explaining = state.new_runner()
        session, key = state.session, QKeySequence.StandardKey
        self.files = FileActions(state, window)
        self.regions = RegionActions(state, window)
        self.undo = action(window, "&Undo", session.undo, key.Undo)
        self.redo = action(window, "&Redo", session.redo, key.Redo)
        self.tag = action(window, "&Tag…", self._tag, "Ctrl+T", "Tag what is selected")
        self.remove = action(
            window,
            "Re&move from the map",
            lambda: self.remove_documents(self._chosen()),
            tip="Take these documents off the map. Their files stay as they are",
        )
        self.clear = action(
            window,
            "&Clear the selection",
            state.selection.clear,
            "Ctrl+D",
            "Back to the list of regions",
        )
        self.train = action(
            window, "&Train", state.mapper.train, "F5", "Make new maps with these settings"
        )
        self.cancel = action(window, "&Cancel", session.cancel, "Ctrl+.")
        self.settings = action(
            window,
            "Training &settings…",
            lambda: state.wanted.emit("training"),
            "Ctrl+,",
            "Features, map sizes, epochs and seed",
        )
        self.compare = action(
            window,
            "&Evaluate and compare…",
            lambda: state.wanted.emit("comparison"),
            "Ctrl+K",
            "Score this map, or all the algorithms",
        )
        self.compare_groups = action(
            window,
            "Compare &groups…",
            lambda: state.wanted.emit("groups"),
            tip="Show on the map where two years, labels or other groups differ",
        )
        self.map_selection = action(
            window,
            "&Map the selection",
            self._map_selection,
            "Ctrl+Return",
            "Open a finer map of these documents",
        )
        self.back = action(
            window,
            "&Back to the whole map",
            state.mapper.go_back,
            "Alt+Left",
            "Leave the map of the selection",
        )
        state.watch(
            self,
            self._enable,
            "collection",
            "model",
            "is_busy",
            "listing",
            "choice",
            "document",
            "undo",
            "redo",
            "depth",
            "work.tag_names",
        )
        self._enable()

    def tagging_in(self, widget: QWidget, tag: Callable[[], object]) -> None:
        """While that widget has the focus, it decides what is tagged."""
        self._taggers[widget] = tag

    def offered_for(self, positions: Ints) -> dict[str, Callable[[], object] | None]:
        """What a context menu can do with these documents."""
        annotated = self._state.view.annotated
        assert annotated
        documents, several = annotated.documents.take(positions), len(positions) > 1

        def copy() -> None:
            titles = "\n".join(document.heading for document in documents.previews())
            QGuiApplication.clipboard().setText(titles)

        return {
            f"&Tag {counted(len(positions), 'document')}…": lambda: self.tag_documents(positions),
            "&Copy the titles" if several else "&Copy the title": copy,
            "&Map these": (lambda: self.map_documents(positions)) if several else None,
            "Mo&ve to a region…": lambda: self.move_documents(positions),
            "&Remove from the map": lambda: self.remove_documents(positions),
        }

    def tag_documents(self, positions: Ints | int | None) -> None:
        if (annotated := self._state.view.annotated) and positions is not None:
            TagDialog(
                self._state, annotated.keys(positions), annotated.twin_keys(positions), self._window
            ).open()

    def map_documents(self, positions: Ints) -> None:
        self._state.mapper.map_selection(positions, self._listed_rows(positions))

    def move_documents(self, positions: Ints) -> None:
        if model := self._state.view.model:
            rows = self._listed_rows(positions)
            self.regions.move_rows(model.passages.rows_of(positions) if rows is None else rows)

    def _listed_rows(self, positions: Ints) -> Ints | None:
        """Of documents that are all in the list, the passages that are."""
        view = self._state.view
        if not (view.model and view.listing and np.isin(positions, view.listing.items).all()):
            return None
        return view.listing.rows[np.isin(view.model.documents_of(view.listing.rows), positions)]

    def edit_quotation(self, shown: Excerpt) -> None:
        if annotated := self._state.view.annotated:
            text, (key,) = annotated.documents[shown.position].text, annotated.keys(shown.position)
            wanted = shown.tag, shown.start, shown.text, shown.note
            for tag, own in annotated.work.quotations_in(key):
                start = (span_in(text, own) or (-1, -1))[0]
                if (tag, start, own.text, own.note) == wanted:
                    QuotationDialog(self._state, own, tag, self._window).open()
                    return

    def remove_documents(self, positions: Ints | int | None) -> None:
        """It can be undone, so it only asks if work or unseen passages would go too."""
        annotated, mapper = self._state.view.annotated, self._state.mapper
        if not annotated or positions is None:
            return
        keys = annotated.twin_keys(positions)
        worked_on = len(set(annotated.work.documents_since(Work())).intersection(keys))
        passages = len(annotated.model.passages.rows_of(annotated.documents.positions_of(keys)))
        if not worked_on and passages == len(keys):
            mapper.remove(keys)
            return
        text = f"Remove {counted(len(keys), 'document')}?"
        if passages > len(keys):
            text += f" All {passages:,} passages go, in every part of the map."
        if worked_on:
            text += f" Your tags and notes on {worked_on:,} of them go too."
        box = message(self._window, text, QMessageBox.Icon.Question)
        box.addButton(QMessageBox.StandardButton.Cancel)
        box.addButton("&Remove", QMessageBox.ButtonRole.DestructiveRole).clicked.connect(
            lambda: mapper.remove(keys)
        )
        box.open()

    def explain(self, subject: str | int) -> None:
        """A text, or the document at a position."""
        if not (annotated := self._state.view.annotated):
            return

        def work(_: object) -> tuple[str, Explanation]:
            text = subject if isinstance(subject, str) else annotated.documents[subject].content
            return text, annotated.explain(text)

        def show(found: tuple[str, Explanation]) -> None:
            dialog = VectorDialog(annotated, *found, self._window)
            self.files.figures["Vector"] = dialog.figure
            dialog.finished.connect(lambda: self.files.figures.pop("Vector", None))
            dialog.show()

        self._explaining.run(work, show)

    def _tag(self) -> None:
        focus = self._window.focusWidget()
        self._taggers.get(focus, lambda: self.tag_documents(self._chosen()))()

    def _chosen(self) -> Ints | int | None:
        """The listed documents or, without a list, the one in the reader."""
        view = self._state.view
        is_listing = view.choice.narrows or (
            view.choice.has_place and view.choice.side == "documents"
        )
        return view.selected if is_listing else view.position

    def _map_selection(self) -> None:
        if (selected := self._state.view.selected) is not None:
            self.map_documents(selected)

    def _enable(self) -> None:
        view = self._state.view
        self.undo.setText(f"&Undo {view.undo}".strip())
        self.redo.setText(f"&Redo {view.redo}".strip())
        self.undo.setEnabled(bool(view.undo))
        self.redo.setEnabled(bool(view.redo))
        self.tag.setEnabled(self._chosen() is not None or view.position is not None)
        self.remove.setEnabled(self._chosen() is not None)
        self.compare_groups.setEnabled(bool(view.field_names))
        for command in (self.train, self.settings):
            command.setEnabled(bool(view.collection) and not view.is_busy)
        self.map_selection.setEnabled(view.selected is not None and not view.is_busy)
        self.compare.setEnabled(bool(view.model))
        self.cancel.setEnabled(view.is_busy)
        self.back.setEnabled(view.depth > 0)
