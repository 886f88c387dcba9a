"""Finding the rest: the next suggestion after each decision."""

import numpy as np

from somviewer.explore.layers import Layer
from somviewer.gui.state.parts import ScreeningStep
from somviewer.gui.state.search import Searcher
from somviewer.gui.state.session import Session
from somviewer.gui.state.store import Store
from somviewer.gui.state.view import ViewState
from somviewer.progress import Progress
from somviewer.search.snippets import Highlighter
from somviewer.util.arrays import sizes_of
from somviewer.work.work import STARRED, Work

_LIKELY = 20  # rows that light the map, or as many as have been found
_FIRST_TAG = "included"


class Screener:
    def __init__(self, store: Store, session: Session, search: Searcher) -> None:
        self._store, self._session, self._search = store, session, search
        self._last: tuple[int, str] = 0, ""  # a collection, and the tag that was sought in it
        store.derive("step", _needs, _step)
        store.watch(store, self.open_suggestion, "step")

    def seek(self, tag: str = "") -> None:
        """By default the last one, or else the one with the most decisions."""
        view = self._store.view
        decided = max(
            view.work.decisions, key=lambda own: len(view.work.decisions[own]), default=""
        )
        last = self._last[1] if self._last[0] == view.opened else ""
        tag = tag or last or decided or (STARRED if STARRED in view.work.tags else _FIRST_TAG)
        self._last = view.opened, tag
        self._store.update(sought=tag)

    def open_suggestion(self) -> None:
        view = self._store.view
        if view.model and view.step and (own := view.step.suggestion):
            start = view.model.passages.span(own.row)[0]
            self._search.open_document(own.position, start, start)

    def decide(self, verdict: str, row: int) -> None:
        """A key that is pressed before the next suggestion has come is ignored."""
        view = self._store.view
        if view.annotated and view.step and _basis(view.step.screening.work) == _basis(view.work):
            screening = view.annotated.screening(view.sought)
            self._session.edit("the decision", screening.decided(row, verdict))


def _basis(work: Work) -> object:
    return work.tags, work.rejections, work.suggested, work.quotations, work.decisions


def _needs(view: ViewState) -> object:
    if not (view.model and view.sought):
        return None
    return view.model, view.sought, view.query, view.target, _basis(view.work)


def _step(view: ViewState, _: Progress) -> ScreeningStep:
    assert view.annotated
    annotated, trained = view.annotated, view.annotated.passage_map
    screening = annotated.screening(view.sought, view.query)
    vocabulary = annotated.model.encoder.vocabulary
    suggestion, cells = screening.next(), trained.lattice.cells
    terms = frozenset(vocabulary.terms[term] for term in (suggestion.terms if suggestion else ()))
    read = sizes_of(trained.cells[screening.verdicts != 0], cells)
    finds = sizes_of(trained.cells[screening.verdicts > 0], cells)
    likely = screening.likeliest(max(_LIKELY, screening.found) if screening.scores.any() else 0)
    return ScreeningStep(
        screening=screening,
        suggestion=suggestion,
        highlighter=Highlighter(vocabulary.analyser, terms),
        advice=screening.advice(*view.target),
        flow=annotated.flow(view.sought),
        layer=Layer(
            read / np.where(trained.counts, trained.counts, np.nan),
            ("unread", "read"),
            lambda cell: f"{read[cell]:,} read, {finds[cell]:,} found",
        ),
        likely=sizes_of(trained.cells[likely], cells) * 1.0,
        finds={cell: int(finds[cell]) for cell in np.flatnonzero(finds).tolist()},
    )
