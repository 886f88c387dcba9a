"""The import report, and a preview of each table in which the way it is read can be changed."""

from collections.abc import Iterable
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QPlainTextEdit, QTableWidget, QTableWidgetItem, QWidget

from somviewer.corpus import recasting, rereading
from somviewer.corpus.collection import Collection, TableLayout
from somviewer.errors import SomviewerError
from somviewer.gui.state.state import State
from somviewer.gui.widgets.basic import Card, Dialog, combo, plain_table, set_key, tooltip
from somviewer.gui.widgets.form_row import FormRow
from somviewer.model.model import Model
from somviewer.progress import Progress
from somviewer.settings import ROLES, Form, ReadOptions
from somviewer.util.arrays import Ints
from somviewer.util.strings import counted, one_line

Preview = tuple[TableLayout, list[list[str]]]

_ROLES = {"": "Keep as a field"} | {role: role.capitalize() for role in ROLES}
_HINT = "Say what each column is. Several can be the text."
_MOST_LISTED = 2000
_MOST_TABLES = 200


class ImportDialog(Dialog):
    def __init__(self, state: State, parent: QWidget) -> None:
        super().__init__("Import report", parent)
        project = state.session.project
        model = project.whole.model if project else None
        collection = model.collection if model else state.view.collection
        assert collection
        self._mapper, self._collection = state.mapper, collection
        self._tables: list[Preview] = []
        self._shown: TableLayout | None = None
        self._runner = state.new_runner(owner=self)
        self.report = QPlainTextEdit("\n".join(_report(collection, model)), readOnly=True)
        self.report.setObjectName("reader")
        report = Card("What was read")
        report.body.addWidget(self.report)
        self.column.addWidget(report, 2)
        self.roles: dict[str, QComboBox] = {}
        self.texts = FormRow()  # of all files
        state.watch(self, self.reject, "opened")
        self.resize(720, 380)
        self.texts.present(
            collection.sources[0].options if collection.sources else Form(), ["encoding"]
        )
        self._encoding = self.texts.form.encoding
        report.body.addWidget(self.texts)
        has_texts = any(document.file == document.id for document in collection.sample)
        is_adjustable = bool(collection.sources) and (has_texts or not collection.layouts)
        self.texts.setVisible(is_adjustable)
        if collection.layouts:
            self._add_preview()
        elif is_adjustable:
            self.add_buttons("Map again", self._read_again)
        else:
            self.add_buttons()

    def _add_preview(self) -> None:
        self.resize(1000, 640)
        self.source, self.form = combo({}, "small"), FormRow()
        self.preview = plain_table(QTableWidget())
        self.preview.setSelectionMode(QTableWidget.SelectionMode.NoSelection)
        self.preview.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideRight)
        self.preview.horizontalHeader().setDefaultSectionSize(170)
        self.columns = Card("Columns")
        self.columns.header.addWidget(self.source)
        self.columns.body.addWidget(self.form)
        self.columns.body.addWidget(self.preview)
        self.column.addWidget(self.columns, 3)
        self.add_buttons("Map again", self._read_again)
        self.source.activated.connect(self._choose_table)
        self.form.changed.connect(self._try_form)
        self.confirm.setEnabled(False)
        self._runner.run(lambda _: recasting.previews(self._collection, _MOST_TABLES), self._offer)

    @property
    def _table(self) -> TableLayout:
        return self._tables[self.source.currentIndex()][0]

    def _offer(self, tables: list[Preview]) -> None:
        self._tables = tables
        self.source.addItems([layout.name for layout, _ in tables])
        if tables:
            self._choose_table()

    def _choose_table(self) -> None:
        self._runner.cancel()
        table = self._table
        self.form.setVisible(table.source >= 0)
        self.form.present(
            self._collection.form_of(table) if table.source >= 0 else Form(),
            table.adjustable,
            bool(table.questions),
        )
        self._show(self._tables[self.source.currentIndex()])

    def _try_form(self) -> None:
        collection, table, form = self._collection, self._table, self.form.form

        def read(progress: Progress) -> Preview | str:
            try:
                found = recasting.previews(
                    rereading.one_table(collection, table, form, progress), _MOST_TABLES
                )
            except SomviewerError as error:
                return "".join(str(error).splitlines()[1:2]).strip() or str(error)
            return next(
                (each for each in found if each[0].name == table.name), "It holds no table."
            )

        self.confirm.setEnabled(False)
        self.columns.caption.setText("Reading…")
        self._runner.run(read, self._show)

    def _show(self, preview: Preview | str) -> None:
        """Or why there is none."""
        self.preview.clear()
        self.preview.setColumnCount(0)
        self.roles = {}
        self.confirm.setEnabled(not isinstance(preview, str))
        self.columns.caption.setText(preview if isinstance(preview, str) else _HINT)
        if isinstance(preview, str):
            return
        table, rows = preview
        self._shown = table
        role_of = {name: role for role in _ROLES for name in table.roles.get(role, ())}
        places = sorted(range(len(table.columns)), key=lambda at: table.columns[at] not in role_of)
        self.preview.setRowCount(1 + len(rows))
        self.preview.setColumnCount(len(places))
        self.preview.setRowHeight(0, self.fontMetrics().height() + 16)
        for column, at in enumerate(places):
            heading = QTableWidgetItem(name := table.columns[at])
            heading.setToolTip(tooltip(name))
            self.preview.setHorizontalHeaderItem(column, heading)
            self.roles[name] = box = combo(_ROLES)
            set_key(box, role_of.get(name, ""))
            box.activated.connect(lambda _, box=box: self._take_role(box))
            self.preview.setCellWidget(0, column, box)
            for row, cells in enumerate(rows, 1):
                self.preview.setItem(row, column, QTableWidgetItem(one_line(cells[at])))

    def _take_role(self, taker: QComboBox) -> None:
        for box in self.roles.values():
            if box is not taker and box.currentData() == taker.currentData() != "text":
                box.setCurrentIndex(0)

    def _read_again(self) -> None:
        def named(role: str) -> list[str]:
            return [name for name, box in self.roles.items() if box.currentData() == role]

        options: dict[str, Any] = {}
        if self._shown:
            for role in ROLES:
                if set(named(role)) != set(self._shown.roles.get(role, ())):
                    options[role] = named(role) if role == "text" else "".join(named(role))
            if self._table.source >= 0 and self.form.form != self._collection.form_of(self._table):
                options["per_file"] = {self._table.name: self.form.form}
        if self.texts.form.encoding != self._encoding:
            options["encoding"] = self.texts.form.encoding or ""
        self.accept()
        self._mapper.refresh(ReadOptions(**options))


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
