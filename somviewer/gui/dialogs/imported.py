"""The import report, and a preview of each table in which its columns' roles can be changed."""

from collections.abc import Iterable
from dataclasses import fields
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QPlainTextEdit, QTableWidget, QTableWidgetItem, QWidget

from somviewer.corpus import recasting
from somviewer.corpus.collection import Collection, TableLayout
from somviewer.gui.state.state import State
from somviewer.gui.widgets.basic import Card, Dialog, choice, plain_table
from somviewer.model.model import Model
from somviewer.settings import Columns
from somviewer.util.arrays import Ints
from somviewer.util.strings import counted

_ROLES = {"": "Keep as a field"} | {role.name: role.name.capitalize() for role in fields(Columns)}
_MOST_LISTED = 2000
_MOST_TABLES = 200


class ImportDialog(Dialog):
    def __init__(self, state: State, parent: QWidget) -> None:
        super().__init__("Import report", parent)
        project = state.session.project
        model = project.whole.model if project else None
        collection = model.collection if model else state.view.collection
        assert collection
        self._session = state.session
        self._tables: list[tuple[TableLayout, list[list[str]]]] = []
        self.report = QPlainTextEdit("\n".join(_report(collection, model)), readOnly=True)
        self.report.setObjectName("reader")
        report = Card("What was read")
        report.body.addWidget(self.report)
        self.column.addWidget(report, 2)
        self.roles: dict[str, QComboBox] = {}
        state.watch(self, self.reject, "opened")
        if not collection.layouts:
            self.resize(720, 380)
            self.add_buttons()
            return
        self.resize(1000, 620)
        self.source = choice({}, "small")
        self.preview = plain_table(QTableWidget())
        self.preview.setSelectionMode(QTableWidget.SelectionMode.NoSelection)
        self.preview.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideRight)
        self.preview.horizontalHeader().setDefaultSectionSize(170)
        columns = Card("Columns")
        columns.caption.setText("Say what each column is. Several can be the text.")
        columns.header.addWidget(self.source)
        columns.body.addWidget(self.preview)
        self.column.addWidget(columns, 3)
        self.add_buttons("Map again", self._read_again)
        self.source.activated.connect(self._show_table)
        self.confirm.setEnabled(False)
        runner = state.new_runner(owner=self)
        runner.run(lambda _: recasting.previews(collection, _MOST_TABLES), self._offer)

    def _offer(self, tables: list[tuple[TableLayout, list[list[str]]]]) -> None:
        self._tables = tables
        self.source.addItems([layout.name for layout, _ in tables])
        if tables:
            self.confirm.setEnabled(True)
            self._show_table()

    def _show_table(self) -> None:
        table, rows = self._tables[self.source.currentIndex()]
        role_of = {name: role for role in _ROLES for name in table.roles.get(role, ())}
        places = sorted(range(len(table.columns)), key=lambda at: table.columns[at] not in role_of)
        self.preview.clear()
        self.preview.setRowCount(1 + len(rows))
        self.preview.setColumnCount(len(places))
        self.preview.setHorizontalHeaderLabels([table.columns[at] for at in places])
        self.preview.setRowHeight(0, self.fontMetrics().height() + 16)
        self.roles = {}
        for column, at in enumerate(places):
            self.roles[table.columns[at]] = box = choice(_ROLES)
            box.setCurrentIndex(max(0, box.findData(role_of.get(table.columns[at], ""))))
            box.activated.connect(lambda _, box=box: self._take_role(box))
            self.preview.setCellWidget(0, column, box)
            for row, cells in enumerate(rows, 1):
                self.preview.setItem(row, column, QTableWidgetItem(" ".join(cells[at].split())))

    def _take_role(self, taker: QComboBox) -> None:
        for box in self.roles.values():
            if box is not taker and box.currentData() == taker.currentData() != "text":
                box.setCurrentIndex(0)

    def _read_again(self) -> None:
        def named(role: str) -> list[str]:
            return [name for name, box in self.roles.items() if box.currentData() == role]

        before = self._tables[self.source.currentIndex()][0].roles
        changed = [
            role for role in _ROLES if role and set(named(role)) != set(before.get(role, ()))
        ]
        roles: dict[str, Any] = {
            role: named(role) if role == "text" else "".join(named(role)) for role in changed
        }
        self.accept()
        self._session.refresh(Columns(**roles))


def _report(collection: Collection, model: Model | None) -> list[str]:
    def listed(title: str, count: int, entries: Iterable[str]) -> list[str]:
        if not count:
            return []
        more = ["  …"] if count > _MOST_LISTED else []
        return ["", f"{title} ({count:,}):", *(f"  {entry}" for entry in entries), *more]

    def documents(title: str, positions: Ints) -> list[str]:
        some = collection.documents.take(positions[:_MOST_LISTED]).previews()
        return listed(title, len(positions), (f"{each.id}: {each.text[:60]!r}" for each in some))

    skipped, sources = collection.skipped, collection.sources
    return [
        f"{counted(len(collection.documents), 'document')} from {collection.name}.",
        *collection.remarks,
        *listed("Sources", len(sources), (str(each.path) for each in sources[:_MOST_LISTED])),
        *listed(
            "Skipped", len(skipped), (f"{s.source}: {s.reason}" for s in skipped[:_MOST_LISTED])
        ),
        *documents("No longer in the sources", collection.missing),
        *(documents("No usable word, so not on the map", model.unplaced) if model else []),
    ]
