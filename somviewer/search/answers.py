"""A query's hits, and why they are hits."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import starmap

import numpy as np

from somviewer.documents import Document
from somviewer.model.index import Index, Query
from somviewer.model.passages import Passages
from somviewer.search.excerpts import Place
from somviewer.search.ranking import RANKERS, likeness
from somviewer.search.snippets import Highlighter
from somviewer.som import TrainedMap
from somviewer.store.documents import Documents
from somviewer.util.arrays import Floats, Ints, largest, sizes_of

_REASONS = 6


@dataclass(frozen=True)
class Hit:
    id: str
    title: str
    score: float  # 1 for the query's best hit, and down to 0
    cell: int
    position: int  # of the document
    start: int  # of the passage, in the document's text
    end: int
    words: tuple[str, ...]  # that earned its place, the most telling first
    highlighter: Highlighter = field(repr=False)  # finds them in a text
    documents: Documents = field(repr=False, compare=False)
    passages: Passages = field(repr=False, compare=False)
    row: int = field(repr=False)

    @cached_property
    def document(self) -> Document:
        return self.documents[self.position]

    @cached_property
    def snippet(self) -> str:
        return self.highlighter.snippet(self._body)

    @cached_property
    def landing(self) -> int:
        """Where the snippet starts in the document's text."""
        return self.end - len(self._body) + self.highlighter.landing(self._body)[0]

    @cached_property
    def _body(self) -> str:
        """The passage below its heading."""
        text = self.document.running_text(self.start, self.end)
        is_headed = self.passages.headings[self.row] == self.start
        return (is_headed and text.partition("\n")[2].lstrip()) or text

    @cached_property
    def place(self) -> Place:
        return Place.of(self.document, self.passages, self.row, self.landing)


@dataclass(frozen=True, eq=False)
class Answer:
    query: Query
    hits: list[Hit]
    scores: Floats  # of every document
    has_more: bool


def answer(
    index: Index,
    trained: TrainedMap,
    query: Query,
    count: int,
    every_row: bool = False,
    among: Ints | None = None,
    first: Sequence[int] = (),
    ranking: str | None = None,
) -> Answer:
    """Each document comes once, with its best row, unless `every_row` may.

    The hits are `among` some documents, if those are given. The rows in `first` lead in their
    order, whatever they score.
    """
    ranking, passages = ranking or index.encoder.settings.ranking, index.rows.passages
    scores = RANKERS[ranking](index, trained, query)
    eligible = _eligible(index, query, scores, among)
    kept = np.array(first, int)
    eligible[kept], count = -np.inf, max(0, count - len(kept))
    if every_row:
        best = largest(eligible, count)
    else:
        best = passages.best_rows(eligible, largest(passages.best(eligible), count))
    best = best[np.isfinite(eligible[best])]
    related = index.rows.embeddings[best] @ query.embedding > 1e-3
    if ranking == "neurons":
        related[:] = query.point.any()
    is_hit = related | (index.word_cosines(query, best) > 0)
    has_more = len(best) == count and bool(is_hit[-10:].any() or not count)
    best = np.append(kept, best[is_hit])
    hits = _hits(index, trained, query, best, likeness(ranking, scores, best))
    return Answer(query, hits, passages.best(scores), has_more)


def _eligible(index: Index, query: Query, scores: Floats, among: Ints | None) -> Floats:
    """The scores, with -inf for rows that cannot be hits. An original's rises in `scores` too."""
    passages = index.rows.passages
    eligible = scores.copy()
    eligible[index.rows.wordless] = -np.inf
    if copies := index.copies:  # an original ranks as the best of its copies does
        theirs = passages.best_rows(eligible, copies.copies)
        own = passages.best_rows(eligible, copies.originals)
        np.maximum.at(eligible, own, eligible[theirs])
        scores[own] = np.maximum(scores[own], eligible[own])
        eligible[passages.rows_of(copies.copies)] = -np.inf
    eligible[passages.rows_of(np.array(query.disliked, int))] = -np.inf
    if among is not None:
        eligible[sizes_of(passages.rows_of(among), len(eligible)) == 0] = -np.inf
    return eligible


def _hits(index: Index, trained: TrainedMap, query: Query, rows: Ints, shown: Floats) -> list[Hit]:
    vocabulary, documents = index.encoder.vocabulary, index.collection.documents
    passages = index.rows.passages
    counts, positions = index.rows.counts[rows].every, passages.documents_of(rows)
    cells = trained.cells[rows]
    for rank in np.flatnonzero(cells < 0):  # an index is not on the map, but its book is
        cells[rank] = trained.cells[passages.rows_of(positions[rank : rank + 1])].max()

    def hit(rank: int, document: Document) -> Hit:
        row, own = rows[rank], slice(*counts.indptr[rank : rank + 2])
        reasons = _reasons(index, query, counts.indices[own], counts.data[own])
        return Hit(
            id=document.id,
            title=document.heading,
            score=float(shown[rank]),
            cell=int(cells[rank]),
            position=int(positions[rank]),
            start=int(passages.starts[row]),
            end=int(passages.stops[row]),
            words=tuple(vocabulary.words[term] for term in reasons),
            highlighter=Highlighter(
                vocabulary.analyser, frozenset(vocabulary.terms[term] for term in reasons)
            ),
            documents=documents,
            passages=passages,
            row=int(row),
        )

    return list(starmap(hit, enumerate(documents.take(positions).previews())))


def _reasons(index: Index, query: Query, terms: Ints, uses: Floats) -> Ints:
    """Of a row's terms, those shared with the query or else those that share its subject."""
    shared, asked, used = np.intersect1d(query.terms, terms, True, True)
    if shared.size:
        weights = index.rarity[shared] * np.sqrt(query.uses[asked] * uses[used])
        return shared[largest(weights, _REASONS)]
    latent = index.encoder.latent
    places = np.searchsorted(latent.terms, terms) % len(latent.terms)
    pulls = latent.axes[places] @ query.embedding[: latent.axes.shape[1]] * latent.weights[places]
    return terms[largest(pulls * np.log1p(uses) * (latent.terms[places] == terms), _REASONS // 2)]
