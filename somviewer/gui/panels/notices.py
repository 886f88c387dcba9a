"""A strip above the maps for the one thing that most needs the user's decision."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import NamedTuple

from PySide6.QtWidgets import QFrame, QHBoxLayout

from somviewer.corpus.findings import NOT_UTF_8
from somviewer.corpus.gather import has_scans
from somviewer.explore.annotated import MISSING
from somviewer.gui.actions.commands import Commands
from somviewer.gui.state import recovery
from somviewer.gui.state.parts import Choice
from somviewer.gui.state.state import State
from somviewer.gui.widgets.basic import Line, button
from somviewer.model.build import meanings_would_help
from somviewer.settings import Form, ReadOptions
from somviewer.text import sentence_model
from somviewer.util.strings import counted

_RECOGNITION = "Reading them takes a few seconds a page, on this computer."


class _Notice(NamedTuple):
    text: str
    offers: Mapping[str, Callable[[], object]]


class Notices(QFrame):
    def __init__(self, state: State, commands: Commands) -> None:
        super().__init__()
        self.setObjectName("notice")
        self._state, self._commands = state, commands
        self._dismissed: set[tuple[int, str]] = set()
        self._offers: list[Callable[[], object]] = []
        self.text = Line()
        self.buttons = [button("", partial(self._take, number), "link") for number in range(2)]
        self.dismiss = button("Not now", self._dismiss, "link")
        row = QHBoxLayout(self)
        row.setContentsMargins(12, 5, 8, 5)
        for widget in (self.text, *self.buttons):
            row.addWidget(widget)
        row.addStretch()
        row.addWidget(self.dismiss)
        state.watch(
            self,
            self._redraw,
            "collection",
            "sources_changed",
            "only_scans",
            "recoverable",
            "is_recovered",
            "kept_in",
            "model",
            "is_busy",
        )
        self.hide()

    def _notices(self) -> Iterator[_Notice]:
        view, files = self._state.view, self._commands.files
        recognise = {"Recognise their text": self._state.mapper.recognise}
        if view.only_scans:
            yield _Notice(f"Those files are scans or pictures. {_RECOGNITION}", recognise)
        if view.is_recovered and view.kept_in:
            yield _Notice(
                "This map was kept from last time, and has no file yet.",
                {"Save…": files.save_as.trigger, "Discard": partial(files.discard, view.kept_in)},
            )
        for path in view.recoverable:
            yield _Notice(
                f"A map of {recovery.name_of(path)} was kept from last time, and has no file yet.",
                {"Open it": partial(files.open, [path]), "Discard": partial(files.discard, path)},
            )
        if view.sources_changed:
            yield _Notice(
                "The files that this map was made from have changed.",
                {"Refresh": files.refresh.trigger},
            )
        if view.collection and len(missing := view.collection.missing):
            yield _Notice(
                f"Gone from the sources, but still here: {counted(len(missing), 'document')}.",
                {
                    "List": lambda: self._state.update(
                        choice=Choice(filters={MISSING: ("missing",)})
                    ),
                    "Remove": partial(self._commands.remove_documents, missing),
                },
            )
        collection = None if view.is_busy else view.collection
        if collection and collection.sources and has_scans(collection):
            yield _Notice(f"Some files are scans or pictures. {_RECOGNITION}", recognise)
        if collection and collection.sources and not view.path:  # until the user has saved it
            if surveys := [
                t for t in collection.tables if t.source >= 0 and t.has_unmapped_answers
            ]:
                forms = {
                    table.name: collection.form_of(table).changed(Form(each_answer=table.questions))
                    for table in surveys
                }
                yield _Notice(
                    f"{surveys[0].name} has {len(surveys[0].questions)} open questions, "
                    "and not all of them are on the map.",
                    {
                        "Map each answer": partial(
                            self._state.mapper.refresh, ReadOptions(per_file=forms)
                        )
                    },
                )
            if any(NOT_UTF_8 in remark for remark in collection.remarks):
                yield _Notice(
                    "Some text is not valid UTF-8, so its encoding was guessed.",
                    {"Check the letters": files.report.trigger},
                )
        if self._could_use_meanings():
            yield _Notice(
                "Short texts get better themes from a sentence model. It is a download of 23 MB "
                "from huggingface.co, and your texts stay here.",
                {"Use it": partial(self._answer, "yes"), "No, thanks": partial(self._answer, "no")},
            )

    def _could_use_meanings(self) -> bool:
        """Whoever has said yes is asked again only for a map that was made without."""
        view = self._state.view
        if not (model := view.model) or view.is_busy or self._state.memory.meanings == "no":
            return False
        own, rows = model.encoder, len(model.row_map.cells)
        helps = meanings_would_help(
            own.settings, own.languages[0], own.smoothing.is_for_short, rows
        )
        return helps and sentence_model.is_installed()

    def _answer(self, answer: str) -> None:
        self._state.memory.meanings = answer
        if answer == "yes" and (model := self._state.view.model):
            self._state.update(settings=model.settings.changed(features="semantic"))
            self._commands.train.trigger()
        self._redraw()

    def _redraw(self) -> None:
        opened = self._state.view.opened
        notice = next((n for n in self._notices() if (opened, n.text) not in self._dismissed), None)
        self.setVisible(bool(notice))
        if notice:
            self.text.setText(notice.text)
            self._offers = list(notice.offers.values())
            for each, name in zip(self.buttons, [*notice.offers, ""], strict=False):
                each.setText(name)
                each.setVisible(bool(name))

    def _take(self, number: int) -> None:
        self._offers[number]()

    def _dismiss(self) -> None:
        if self._state.view.only_scans:
            self._state.update(only_scans=False)
        else:
            self._dismissed.add((self._state.view.opened, self.text.text()))
        self._redraw()
