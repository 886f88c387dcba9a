"""The themes with their shares, means and groups."""

from PySide6.QtCore import QModelIndex
from PySide6.QtWidgets import QHBoxLayout

from somviewer.explore.annotated import TAG
from somviewer.explore.fields import Fields
from somviewer.explore.themes import ThemeTable
from somviewer.gui.actions.commands import Commands
from somviewer.gui.state.parts import Choice
from somviewer.gui.state.state import State
from somviewer.gui.state.view import ViewState
from somviewer.gui.widgets.basic import (
    Card,
    Line,
    button_for,
    combo,
    on_context_menu,
    refill,
    set_key,
    tool_row,
)
from somviewer.gui.widgets.heat_table import HeatTable
from somviewer.settings import THEMES
from somviewer.util.strings import counted


class ThemesPanel(Card):
    def __init__(self, state: State, commands: Commands) -> None:
        super().__init__("Themes")
        self._state, self._regions, self._shown_for = state, commands.regions, object()
        self.of, self.by = combo(THEMES, "small"), combo({}, "small")
        self.of.setAccessibleName("Themes are")
        self.by.setAccessibleName("Compare by")
        self.by.setMinimumContentsLength(13)
        self.count, self.table, self.key = commands.regions.slider(), HeatTable(), Line("", "muted")
        self.report = button_for(commands.files.themes_report, "Report…", "primary")
        self.export = button_for(commands.files.themes_table, "Table…", "link")
        self.edits = {own: button_for(own, style="link") for own in commands.regions.of_selected}
        self.tools = tool_row(*self.edits.values())
        for widget in (self.of, self.count, self.by):
            self.header.addWidget(widget)
        bottom = QHBoxLayout()
        bottom.addWidget(self.tools)
        bottom.addStretch()
        for each in (self.export, self.report):
            bottom.addWidget(each)
        self.body.addWidget(self.table)
        self.body.addWidget(self.key)
        self.body.addLayout(bottom)
        self.of.activated.connect(lambda: state.update(themes_of=self.of.currentData()))
        self.by.activated.connect(lambda: state.update(themes_by=self.by.currentData()))
        self.table.clicked.connect(self._select)
        self.table.keyed.connect(self._select)
        self.table.doubleClicked.connect(self._regions.rename.trigger)
        on_context_menu(self.table, self._offer_edits)
        state.watch(self, self._offer, "model", "work.tag_names", "themes_of", "themes_by")
        state.watch(self, self._follow, "choice")
        state.supply(self, self.appeared, _needs, _table, self._present)
        self._offer()
        self._present(None)

    def _offer(self) -> None:
        view = self._state.view
        names = view.field_names
        title = view.model.index.derived(Fields).title if view.model else str
        refill(self.by, {"": "Compare by…"} | {name: f"by {title(name)}" for name in names})
        set_key(self.by, view.themes_by)
        set_key(self.of, view.themes_of)
        self.by.setVisible(bool(names))
        self.of.setVisible(bool(view.work.tag_names) or view.themes_of == "tags")
        for widget in (self.count, self.tools):
            widget.setVisible(view.themes_of == "regions")

    def _present(self, result: tuple[object, ThemeTable] | None) -> None:
        if not result:
            self.caption.clear()
            self.show_hint("Once the maps are ready, their themes are listed here.")
            return
        self._shown_for, table = result
        self.table.present(table)
        self.show_hint(
            "" if table.themes or table.noise else "Tag some documents to count them here."
        )
        self.caption.setText(f"{len(table.themes):,} in {counted(table.total, 'document')}")
        key = []
        if table.counts.sum() > table.total:
            key.append("A document counts for each theme that it has.")
        if crosstab := table.crosstab:
            key.append("Shares of each column; ▲ ▼ differ from the rest beyond chance.")
            if crosstab.left_out:
                key.append(f"{counted(crosstab.left_out, 'smaller group')} not shown.")
        self.key.setText(" ".join(key))
        self.key.setVisible(bool(key))
        self._follow()

    def _follow(self) -> None:
        if cells := self.table.cells:
            chosen = self._state.view.choice
            self.table.select_rows([at for at, own in enumerate(cells.themes) if chosen.holds(own)])

    def _select(self, index: QModelIndex | None = None) -> None:
        """A click on a group's share lists just the documents behind it."""
        view, cells, filters = self._state.view, self.table.cells, {}
        if not cells or self._shown_for != _needs(view):
            return
        themes = [cells.themes[row] for row in self.table.selected_rows]
        if index and (crosstab := cells.table.crosstab) and index.column() >= cells.first_group:
            group = crosstab.groups[index.column() - cells.first_group]
            filters[view.themes_by] = crosstab.field.parts.get(group, (group,))
        if view.themes_of == "tags":
            self._state.update(
                choice=Choice(filters=filters | {TAG: tuple(t.name for t in themes)})
            )
        else:
            regions = (number for own in themes for number in own.regions)
            self._state.selection.select_regions(regions, words="", filters=filters)

    def _offer_edits(self, _: object) -> None:
        self._select()
        if self._state.view.choice.regions:
            self._regions.offer()


def _needs(view: ViewState) -> object:
    return view.model and (view.themes_of, view.themes_by, view.theming)


def _table(view: ViewState) -> tuple[object, ThemeTable]:
    assert view.annotated
    return _needs(view), view.annotated.themes(view.themes_by, view.themes_of)
