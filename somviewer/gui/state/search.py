"""The query, its hits, and the user's feedback on them."""

from pathlib import Path

import numpy as np

from somviewer import corpus
from somviewer.explore import links
from somviewer.gui.state.session import Session
from somviewer.gui.state.store import Store
from somviewer.gui.state.view import Landing, Reply, ViewState
from somviewer.progress import Progress
from somviewer.search.exact import terms_in
from somviewer.search.snippets import Highlighter
from somviewer.work import feedback
from somviewer.work.work import STARRED

_HITS = 30


class Search:
    def __init__(self, store: Store, session: Session) -> None:
        self._store, self._session = store, session
        self._reading, self._warming = store.new_runner(), store.new_runner(delay=0.12)
        store.derive("reply", _needs, _reply)
        store.watch(store, self._warm, "model")

    def ask(self, text: str) -> None:
        self._reading.cancel()
        self._store.update(query=text)

    def ask_file(self, path: Path) -> None:
        self._reading.run(lambda _: corpus.read_text(path), self.ask)

    def judge(self, position: int, relevant: bool) -> None:
        view = self._store.view
        if view.annotated and view.reply:
            (key,) = view.annotated.keys(position)
            work = feedback.judging(view.work, view.reply.terms, key, relevant)
            self._session.edit("the star" if relevant else "crossing out", work)

    def ask_passage(self, row: int) -> None:
        if model := self._store.view.model:
            self._reading.run(lambda _: next(model.index.texts.of(np.array([row]))), self.ask)

    def open_document(self, position: int, start: int = 0, end: int = 0) -> None:
        if annotated := self._store.view.annotated:
            key, row = annotated.keys(position)[0], annotated.model.passages.row_at(position, start)
            self._store.update(document=key, landing=Landing(start, end), passage=row)

    def _warm(self) -> None:
        """For a quick first answer."""
        if model := self._store.view.model:
            self._warming.run(lambda _: model.index.rarity, lambda _: None)


def _needs(view: ViewState) -> object:
    if not view.model or not view.has_query:
        return None
    return view.model, view.query, view.work.feedback, view.work.tags.get(STARRED)


def _reply(view: ViewState, progress: Progress) -> Reply:
    assert view.annotated
    annotated, text, encoder = view.annotated, view.query, view.annotated.model.encoder
    terms = frozenset(terms_in(encoder, text))
    judged = feedback.judged(view.work, terms)
    liked = annotated.documents.positions_of(key for key in judged if judged[key])
    disliked = annotated.documents.positions_of(key for key in judged if not judged[key])
    answer = annotated.answer(text, _HITS, relevant=liked, irrelevant=disliked, passages=True)
    snippets = []
    for hit in answer.hits:
        progress.check()
        snippets.append(hit.highlighter.runs(hit.snippet))
        _ = hit.place  # so that the window need not read the document
    reasons = frozenset(term for hit in answer.hits for term in hit.highlighter.terms)
    return Reply(
        answer=answer,
        terms=terms,
        starred=liked.tolist(),
        unrefined=annotated.answer(text, 1).scores if judged else answer.scores,
        snippets=snippets,
        highlighter=Highlighter(encoder.vocabulary.analyser, reasons),
        word_cells=links.word_cells_of_query(annotated.model, answer.query),
        trail=annotated.trail(text),
    )
