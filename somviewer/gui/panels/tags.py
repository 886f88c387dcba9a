"""The user's tags, with their colours and counts."""

from functools import partial, reduce

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem, QTableView

from somviewer.drawing import scheme
from somviewer.explore.fields import TAG
from somviewer.gui.dialogs.annotating import TagNameDialog
from somviewer.gui.state.parts import Choice
from somviewer.gui.state.state import State
from somviewer.gui.widgets.basic import Card, button, on_context_menu, pop_up, tool_row
from somviewer.gui.widgets.lazy_table import LazyTable, ModelIndex
from somviewer.work import tags

_SWATCH = 18  # pixels, with its margin


class _Swatches(QStyledItemDelegate):
    def __init__(self, table: LazyTable) -> None:
        super().__init__(table)
        self.hues: dict[str, int] = {}

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: ModelIndex) -> None:
        box = option.rect
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(scheme.colour(scheme.CLASSES[self.hues.get(index.data(), 0)]))
        painter.drawEllipse(QRectF(box.left() + 3, box.center().y() - 4, 10, 10))
        painter.restore()
        option.rect = box.adjusted(_SWATCH, 0, 0, 0)
        super().paint(painter, option, index)


class TagsPanel(Card):
    def __init__(self, state: State) -> None:
        super().__init__("Tags")
        self._state = state
        self.names: list[str] = []
        self.table = LazyTable("Tags")
        self.table.setSelectionMode(QTableView.SelectionMode.ExtendedSelection)
        self._swatches = _Swatches(self.table)
        self.table.setItemDelegateForColumn(0, self._swatches)
        self.rename = button("Rename…", self._rename, "link", "Or merge it into another")
        self.colour = button("Colour", self._offer_colours, "link")
        self.delete = button(
            "Delete", self._delete, "link", "With its quotations. It can be undone"
        )
        self.tools = tool_row(self.rename, self.colour, self.delete)
        self.body.addWidget(self.table)
        self.body.addWidget(self.tools)
        self.table.chosen.connect(self._list)
        self.table.selectionModel().selectionChanged.connect(self._enable)
        on_context_menu(self.table, self._offer)
        state.watch(self, self._redraw, "tagging", "model")
        self._redraw()

    def _chosen(self) -> list[str]:
        return [self.names[row] for row in self.table.selected_rows]

    def _redraw(self) -> None:
        work, chosen = self._state.view.work, self._chosen()
        self.names, self._swatches.hues = work.tag_names, tags.colours(work)
        annotated = self._state.view.annotated
        bearers = annotated.field(TAG).groups if annotated and self.names else {}
        rows = [
            (tag, f"{len(bearers[tag]):,}", f"{len(work.facts('quotations', tag)):,}")
            for tag in self.names
        ]
        self.table.present(["Tag", "Documents", "Quotations"], len(rows), rows.__getitem__)
        if len(chosen) == 1 and chosen[0] in self.names:
            self.table.selectRow(self.names.index(chosen[0]))
        self.caption.setText("Click one to list it" if rows else "")
        self.show_hint("" if rows else "Select some text in the reader and press Tag.")
        self._enable()

    def _enable(self) -> None:
        self.tools.setEnabled(bool(self._chosen()))
        self.rename.setText("Merge…" if len(self._chosen()) > 1 else "Rename…")

    def _list(self) -> None:
        chosen = tuple(self._chosen())
        self._state.update(choice=Choice(filters={TAG: chosen}))

    def _offer(self, _: object) -> None:
        if self._chosen():
            commands = self._list, self._rename, self._offer_colours, self._delete
            names = "&List", self.rename.text(), "&Colour…", "&Delete"
            pop_up(self, dict(zip(names, commands, strict=True)))

    def _offer_colours(self) -> None:
        pop_up(self, {name.capitalize(): partial(self._paint, name) for name in tags.COLOURS})

    def _paint(self, colour: str) -> None:
        work = reduce(partial(tags.coloured, colour=colour), self._chosen(), self._state.view.work)
        self._state.session.edit("the colour", work)

    def _rename(self) -> None:
        TagNameDialog(self._state, self._chosen(), self.window()).open()

    def _delete(self) -> None:
        work = reduce(tags.deleted, self._chosen(), self._state.view.work)
        self._state.session.edit("deleting the tag", work)
        self._state.announced.emit("Deleted. Edit > Undo brings it back")
