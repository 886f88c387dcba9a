"""The query, its hits, and the user's feedback on them."""

from contextlib import suppress
from pathlib import Path
from textwrap import shorten

import numpy as np

from somviewer import corpus
from somviewer.errors import SomviewerError
from somviewer.evaluation.evaluate import ExternalQueries
from somviewer.evaluation.trial import Trial
from somviewer.explore import links
from somviewer.gui.state.parts import Landing, Reply, Verdicts
from somviewer.gui.state.session import Session
from somviewer.gui.state.store import Store
from somviewer.gui.state.view import FIRST_HITS, ViewState
from somviewer.progress import Progress
from somviewer.search.ranking import examined
from somviewer.search.snippets import Highlighter
from somviewer.util.strings import DistinctNames
from somviewer.work import feedback
from somviewer.work.work import STARRED


class Searcher:
    def __init__(self, store: Store, session: Session) -> None:
        self._store, self._session = store, session
        self._reading, self._warming = store.new_runner(), store.new_runner(delay=0.12)
        store.derive("trial", _trial_needs, _trial)
        store.derive("reply", _needs, _reply)
        store.watch(store, self._warm, "model")

    def ask(self, text: str) -> None:
        self._reading.cancel()
        self._store.update(query=text)

    def ask_file(self, path: Path) -> None:
        self._reading.run(lambda _: corpus.read_text(path), self.ask)

    def open_queries(self, queries: Path, judgements: Path | None) -> None:
        """Without judgements, the queries' labels judge the hits."""
        opened, model = self._store.view.opened, self._store.view.model

        def read(progress: Progress) -> ExternalQueries | None:
            external = ExternalQueries.read(queries, judgements, progress)
            if external and model:
                model.index.derived(external.trial)  # which refuses those of another collection
            return external

        def done(external: ExternalQueries | None) -> None:
            if self._store.view.opened == opened:
                self._store.update(external=external, query="")

        self._session.run(read, done)

    def saw_hits(self, count: int) -> None:
        """Those stay where they are, and more are fetched as the end comes near."""
        view = self._store.view
        if (reply := view.reply) and reply.asked == view.asked and count > view.hits_seen:
            is_near = reply.answer.has_more and count > len(reply.answer.hits) - FIRST_HITS // 2
            wanted = max(view.hits_wanted, count + 2 * FIRST_HITS) if is_near else view.hits_wanted
            self._store.update(hits_seen=count, hits_wanted=wanted)

    def keep(self, table: str, text: str, kept: bool = True) -> None:
        """Among the saved 'searches' or 'queries', under its own opening."""
        work = self._store.view.work
        saved = getattr(work, table)
        names = [name for name, own in saved.items() if text.strip() in own]
        fresh = DistinctNames(saved).take(shorten(text, 70, placeholder="…"))
        for name in names or [fresh]:
            work = work.with_text(table, name, text if kept else "")
        self._session.edit("saving the search" if kept else "forgetting the search", work)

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
        """For a quick first answer, and a quick first click."""

        def warm(progress: Progress) -> None:
            _ = index.rarity, index.encoder.vocabulary.numbers, index.rows.neighbours.order
            progress.check()
            _ = trained.lengths, index.salience

        if model := self._store.view.model:
            index, trained = model.index, model.row_map
            self._warming.run(warm, lambda _: None)


def _trial_needs(view: ViewState) -> object:
    return (view.model, view.external) if view.model and view.external else None


def _trial(view: ViewState, _: Progress) -> Trial:
    assert view.model and view.external
    return view.model.index.derived(view.external.trial)


def _needs(view: ViewState) -> object:
    if not view.model or not view.has_query or view.measurements:
        return None
    marks = view.work.feedback, view.work.tags.get(STARRED), view.work.rejections.get(STARRED)
    return view.asked, view.narrowing, view.hits_wanted, marks, view.trial


def _reply(view: ViewState, progress: Progress) -> Reply:
    assert view.annotated
    annotated, text, encoder = view.annotated, view.query, view.annotated.model.encoder
    terms, choice, among = frozenset(encoder.vocabulary.terms_in(text)), view.choice, None
    judged = feedback.judged(view.work, terms)
    liked = annotated.documents.positions_of(key for key in judged if judged[key])
    disliked = annotated.documents.positions_of(key for key in judged if not judged[key])
    if choice.narrows:
        with suppress(SomviewerError):  # which the list shows
            among = annotated.find(choice.words, choice.filters, progress, copies=False)
    earlier = view.reply if view.reply and view.reply.asked == view.asked else None
    seen = [hit.row for hit in earlier.answer.hits[: view.hits_seen]] if earlier else []
    answer = annotated.answer(
        text,
        view.hits_wanted,
        relevant=liked,
        irrelevant=disliked,
        passages=True,
        among=among,
        first=seen,
        ranking=view.ranking,
    )
    known, snippets = {}, []
    if earlier:
        known = dict(zip((hit.row for hit in earlier.answer.hits), earlier.snippets, strict=True))
    for hit in answer.hits:
        progress.check()
        snippets.append(known.get(hit.row) or hit.highlighter.runs(hit.snippet))
        _ = hit.place, hit.landing  # so that the window need not read the document
    reasons = frozenset(term for hit in answer.hits for term in hit.highlighter.terms)
    starred, crossed_out = liked.tolist(), disliked.tolist()
    is_in_order = not earlier or (
        earlier.is_in_order and (starred, crossed_out) == (earlier.starred, earlier.crossed_out)
    )
    model, verdicts = annotated.model, None
    plain = annotated.answer(text, 1, ranking=view.ranking) if judged else answer
    if view.trial and (case := view.trial.case_for(text)):
        verdicts = Verdicts(case.relevant(), view.trial.query_set.ranks(case, plain.scores))
    same = (hit for hit in answer.hits[:3] if hit.document.content.strip() == text.strip())
    return Reply(
        asked=view.asked,
        answer=answer,
        terms=terms,
        starred=starred,
        crossed_out=crossed_out,
        is_in_order=is_in_order,
        unrefined=plain.scores,
        snippets=snippets,
        highlighter=Highlighter(encoder.vocabulary.analyser, reasons),
        word_cells=links.word_cells_of_query(model, answer.query),
        trail=annotated.trail(text),
        examined=examined(view.ranking, model.index, model.row_map, answer.query, 10),
        itself=next((hit.position for hit in same), None),
        verdicts=verdicts,
    )
