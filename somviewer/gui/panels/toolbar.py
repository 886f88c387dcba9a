"""Open, choose an algorithm, train, follow the running job, and switch layouts."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QIcon
from PySide6.QtWidgets import (
    QHBoxLayout,
    QLineEdit,
    QMenu,
    QMessageBox,
    QPushButton,
    QSizePolicy,
    QToolBar,
    QWidget,
)

from somviewer.algorithms import ALGORITHMS
from somviewer.drawing import scheme
from somviewer.gui.actions.commands import Commands
from somviewer.gui.state.state import State
from somviewer.gui.widgets.basic import button_for, combo, message, packed, pop_up, set_key
from somviewer.gui.widgets.job_bar import JobBar

_SYNTAX = """ferry bus      both, in any of their forms
ferry OR bus      either
ferry -bus      one without the other
"night ferry"      exactly so
ferr*      any ending
ferry NEAR/3 bus      at most three words apart
author:smith   tag:good   date:2019..2021   rating>3
A search from PubMed, Scopus or Web of Science can be pasted as it is."""


class Toolbar(QToolBar):
    def __init__(self, state: State, commands: Commands, layouts: Sequence[QAction]) -> None:
        super().__init__(movable=False)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        self._state, files = state, commands.files
        self.back = button_for(commands.back, style="primary")
        self.open = QPushButton("Open")
        self.open.setObjectName("menu")
        self.open.setMenu(QMenu(self.open))
        self.open.menu().addActions([files.open_folder, files.open_files])
        self.save = button_for(files.save_as, "Save…")
        self.refresh = button_for(files.refresh, "Refresh")
        self.export = button_for(files.export)
        self.algorithm = combo({key: each.title for key, each in ALGORITHMS.items()})
        self.algorithm.setToolTip("The algorithm")
        self.algorithm.setMaximumWidth(11 * self.fontMetrics().height())
        self.algorithm.view().setMinimumWidth(self.algorithm.sizeHint().width())
        self.algorithm.setAccessibleName("Algorithm")
        for index, each in enumerate(ALGORITHMS.values()):
            self.algorithm.setItemData(index, each.tip, Qt.ItemDataRole.ToolTipRole)
        self.more = button_for(commands.settings, "More…")
        self.train = button_for(commands.train, style="primary")
        self.groups = button_for(commands.compare_groups)
        self.search = QLineEdit(placeholderText="Find words", clearButtonEnabled=True)
        self.search.setToolTip(_SYNTAX)
        self.search.setAccessibleName("Find words")
        self.search.setMinimumWidth(120)
        self.search.setMaximumWidth(210)
        self.saved = self.search.addAction(
            QIcon(str(scheme.resource("chevron.svg"))), QLineEdit.ActionPosition.LeadingPosition
        )
        self.saved.setToolTip("Saved searches")
        self.saved.triggered.connect(self._offer_searches)
        self.job = JobBar(state.session.cancel)

        status = QWidget()
        status.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        packed(QHBoxLayout(status), self.job).insertStretch(0)
        self._places = {
            widget: self.addWidget(widget)
            for widget in (self.back, self.open, self.save, self.refresh, self.export, self.groups)
        }
        self.addWidget(self.search)
        training = [
            self.addSeparator(),
            *map(self.addWidget, (self.algorithm, self.more, self.train)),
        ]
        for place in training:  # the first layout's; the last has a panel for it
            place.setVisible(layouts[0].isChecked())
            layouts[0].toggled.connect(place.setVisible)
        self.addWidget(status)
        self.layouts = {each.data(): button_for(each, style="tab") for each in layouts}
        for item, shown in zip(layouts, self.layouts.values(), strict=True):
            shown.setCheckable(True)
            shown.setAutoExclusive(True)
            shown.setChecked(item.isChecked())
            item.toggled.connect(shown.setChecked)
            self.addWidget(shown)

        self.search.textEdited.connect(lambda text: state.selection.update(words=text))
        state.watch(self, self._show_words, "choice.words")
        self.algorithm.activated.connect(self._choose_algorithm)
        state.watch(self, self._redraw, "job", "settings", "depth", "path", "collection")
        self._redraw()

    def _choose_algorithm(self) -> None:
        self._state.update(
            settings=self._state.view.settings.with_algorithm(self.algorithm.currentData())
        )

    def _offer_searches(self) -> None:
        state, words = self._state, self._state.view.choice.words.strip()
        saved = {name: max(own) for name, own in sorted(state.view.work.searches.items())}
        offers: dict[str, Callable[[], object] | None] = {
            name.replace("&", "&&"): partial(state.selection.update, words=text)
            for name, text in saved.items()
        }
        if words and state.view.model:
            is_new = words not in saved.values()
            keep = partial(state.search.keep, "searches", words, is_new)
            offers["&Save this search" if is_new else "&Forget this search"] = keep
        offers["&How to search"] = self._explain
        pop_up(self, offers)

    def _explain(self) -> None:
        message(self, _SYNTAX, QMessageBox.Icon.NoIcon).open()

    def _show_words(self) -> None:
        if self.search.text() != (words := self._state.view.choice.words):
            self.search.setText(words)

    def _redraw(self) -> None:
        view = self._state.view
        set_key(self.algorithm, view.settings.algorithm)
        self.algorithm.setEnabled(not view.is_busy)
        self.back.setText("← Back" if view.depth > 1 else "← Whole map")
        self._places[self.back].setVisible(view.depth > 0)
        self._places[self.save].setVisible(not view.path)
        self._places[self.refresh].setVisible(bool(view.collection and view.collection.sources))
        self.job.present(view.job)
