"""What the user is asking and reading: the query, its marked hits and the open document."""

from dataclasses import dataclass
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from somviewer import corpus
from somviewer.atlas import Atlas
from somviewer.explore import links
from somviewer.gui.session import Session
from somviewer.search import Answer
from somviewer.search.snippets import Highlighter
from somviewer.search.trail import Stop
from somviewer.util.arrays import Floats

_HITS = 30


@dataclass(frozen=True)
class Reply:
    answer: Answer
    unrefined: Floats  # the scores without the user's marks, which those can then judge
    snippets: list[list[tuple[str, bool]]]
    highlighter: Highlighter
    word_cells: Floats  # how much of the query falls in each
    trail: list[Stop]


class Focus(QObject):
    query_set = Signal(str)  # by something other than typing
    reply_changed = Signal()
    document_changed = Signal()
    explained = Signal(str, object)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.session = session
        self.query = ""
        self.reply: Reply | None = None
        self.marks: dict[int, bool] = {}  # whether the user calls a hit relevant
        self.document: int | None = None
        self._queries, self._explanations = session.new_lane(), session.new_lane()
        self._warming = session.new_lane(delay=0.12)
        session.collection_changed.connect(self._forget)
        session.atlas_changed.connect(self._ask_again)

    def ask(self, text: str) -> None:
        if text != self.query:
            self.marks = {}
        self.query, atlas = text, self.session.atlas
        if atlas and text.strip():
            marks = self.marks
            self._queries.run(lambda _: _reply(atlas, text, marks), self._replied)
        else:
            self._queries.cancel()
            self._replied(None)

    def set_query(self, text: str) -> None:
        self.marks = {}
        self.query_set.emit(text)
        self.ask(text)

    def ask_file(self, path: Path) -> None:
        self._queries.run(lambda _: corpus.read_text(path), self.set_query)

    def mark(self, position: int, relevant: bool) -> None:
        """The same mark twice takes it back."""
        others = {at: mark for at, mark in self.marks.items() if at != position}
        self.marks = (
            others if self.marks.get(position) == relevant else others | {position: relevant}
        )
        self.ask(self.query)

    def explain(self, text: str) -> None:
        if atlas := self.session.atlas:
            self._explanations.run(
                lambda _: atlas.explain(text), lambda way: self.explained.emit(text, way)
            )

    def read(self, position: int | None) -> None:
        self.document = position
        self.document_changed.emit()

    def _replied(self, reply: Reply | None) -> None:
        self.reply = reply
        self.reply_changed.emit()

    def _forget(self) -> None:
        self.document = self.reply = None
        self.query, self.marks = "", {}
        self.query_set.emit("")

    def _ask_again(self) -> None:
        atlas = self.session.atlas
        self._explanations.cancel()
        self._replied(None)
        self.read(self.document)
        self.ask(self.query)
        if atlas:
            self._warming.run(lambda _: atlas.index, lambda _: None)  # for a quick first answer


def _reply(atlas: Atlas, text: str, marks: dict[int, bool]) -> Reply:
    relevant, irrelevant = (
        [at for at, mark in marks.items() if mark is kind] for kind in (True, False)
    )
    answer = atlas.answer(text, _HITS, relevant=relevant, irrelevant=irrelevant)
    terms = frozenset(term for hit in answer.hits for term in hit.highlighter.terms)
    return Reply(
        answer,
        atlas.answer(text, 1).scores if marks else answer.scores,
        [hit.highlighter.runs(hit.snippet) for hit in answer.hits],
        Highlighter(atlas.model.vectors.vocabulary.analyser, terms),
        links.word_cells_of_query(atlas.model, atlas.index, answer.query),
        atlas.trail(text),
    )
