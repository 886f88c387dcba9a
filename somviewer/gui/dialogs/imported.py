"""The import report, and a preview of each table in which its columns' roles can be changed."""

from dataclasses import fields

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QPlainTextEdit, QTableWidget, QTableWidgetItem, QWidget

from somviewer.gui.session import Session
from somviewer.gui.widgets.basic import Card, Dialog, choice, plain_table
from somviewer.settings import Columns
from somviewer.util.strings import counted

_ROLES = {"": "Keep as a field"} | {role.name: role.name.capitalize() for role in fields(Columns)}
_MOST_LISTED = 2000
_MOST_TABLES = 200


class ImportDialog(Dialog):
    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__("Import report", parent)
        assert session.collection
        self._session, self._tables = session, session.collection.tables[:_MOST_TABLES]
        self.report = QPlainTextEdit("\n".join(_report(session)), readOnly=True)
        self.report.setObjectName("reader")
        report = Card("What was read")
        report.body.addWidget(self.report)
        self.column.addWidget(report, 2)
        self.roles: dict[str, QComboBox] = {}
        if not (self._tables and session.works[-1].sources):
            self.resize(720, 380)
            self.add_buttons()
            return
        self.resize(1000, 620)
        self.source = choice({table.source: table.source for table in self._tables}, "small")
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
        self._show_table()

    def _show_table(self) -> None:
        table = self._tables[self.source.currentIndex()]
        role_of = {name: role for role, names in table.roles.items() for name in names}
        places = sorted(range(len(table.columns)), key=lambda at: table.columns[at] not in role_of)
        self.preview.clear()
        self.preview.setRowCount(1 + len(table.rows))
        self.preview.setColumnCount(len(places))
        self.preview.setHorizontalHeaderLabels([table.columns[at] for at in places])
        self.preview.setRowHeight(0, self.fontMetrics().height() + 16)
        self.roles = {}
        for column, at in enumerate(places):
            self.roles[table.columns[at]] = box = choice(_ROLES)
            box.setCurrentIndex(max(0, box.findData(role_of.get(table.columns[at], ""))))
            box.activated.connect(lambda _, box=box: self._take_role(box))
            self.preview.setCellWidget(0, column, box)
            for row, cells in enumerate(table.rows, 1):
                self.preview.setItem(row, column, QTableWidgetItem(" ".join(cells[at].split())))

    def _take_role(self, taker: QComboBox) -> None:
        for box in self.roles.values():
            if box is not taker and box.currentData() == taker.currentData() != "text":
                box.setCurrentIndex(0)

    def _read_again(self) -> None:
        def named(role: str) -> list[str]:
            return [name for name, box in self.roles.items() if box.currentData() == role]

        single = {role: "".join(named(role)[:1]) for role in _ROLES if role not in ("", "text")}
        self.accept()
        self._session.read_again(Columns(text=named("text") or None, **single))


def _report(session: Session) -> list[str]:
    collection, unplaced = session.collection, session.atlas.unplaced if session.atlas else []
    assert collection
    lines = [
        f"{counted(len(collection.documents), 'document')} from {collection.name}.",
        *collection.remarks,
    ]
    for title, count, entries in [
        (
            "Skipped",
            len(collection.skipped),
            (f"{s.source}: {s.reason}" for s in collection.skipped[:_MOST_LISTED]),
        ),
        (
            "No usable word, so not on the map",
            len(unplaced),
            (f"{d.id}: {d.text[:60]!r}" for d in unplaced[:_MOST_LISTED]),
        ),
    ]:
        if count:
            lines += ["", f"{title} ({count:,}):", *(f"  {entry}" for entry in entries)]
            lines += ["  …"] * (count > _MOST_LISTED)
    return lines
