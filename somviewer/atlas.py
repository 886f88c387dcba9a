"""`Atlas`: a collection with its two maps. The window and the command line work through it."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import asdict, fields, replace
from functools import cached_property
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

from somviewer import corpus, explanation, export, packing, pipeline, search, store
from somviewer.arrays import Floats, Ints, sums_by
from somviewer.documents import Collection, Document
from somviewer.errors import SomviewerError
from somviewer.evaluation import judgements, study
from somviewer.evaluation.topics import Topics
from somviewer.files import read_plain_text
from somviewer.model import Model
from somviewer.parallel import serial_blas
from somviewer.progress import Progress
from somviewer.settings import ALGORITHMS, Columns, Settings
from somviewer.som import TrainedMap

PathLike: TypeAlias = str | os.PathLike[str]


class Atlas:
    def __init__(self, model: Model) -> None:
        self.model = model

    @classmethod
    def build(
        cls,
        source: corpus.Source | Collection,
        *,
        progress: Progress | None = None,
        **options: Any,
    ) -> "Atlas":
        """Map files and folders, or an iterable of texts, dictionaries or `Document`s.

        The options are the fields of `Settings`, such as `algorithm="mmq"` or `size=(10, 12)`,
        and a table's roles, such as `text_column="Answer"`.
        """
        roles = {role.name: options.pop(f"{role.name}_column", None) for role in fields(Columns)}
        settings, progress = Settings.of(**options), progress or Progress()
        if not isinstance(source, Collection):
            source = corpus.read(source, Columns(**roles), progress)
        return cls(pipeline.build(source, settings, progress))

    @classmethod
    def sample(cls, *, progress: Progress | None = None, **options: Any) -> "Atlas":
        """Map the reference pages of the installed SciPy."""
        return cls.build(corpus.read_sample(progress or Progress()), progress=progress, **options)

    @classmethod
    def open(cls, path: PathLike, progress: Progress | None = None) -> "Atlas":
        contents = store.read(Path(path), progress or Progress())
        try:
            return cls(packing.unpack(contents))
        except (KeyError, TypeError, ValueError) as error:
            raise store.damaged(Path(path)) from error

    def save(self, path: PathLike, progress: Progress | None = None) -> None:
        """Write one self-contained file. An earlier map of that name stays whole until the end."""
        store.write(Path(path), packing.pack(self.model), progress or Progress())

    def export(
        self, path: PathLike, progress: Progress | None = None, *, force: bool = False
    ) -> None:
        """Write a file for other programs. The suffix picks the format.

        Only an earlier export is replaced, unless `force` is set.
        """
        export.export(self.model, Path(path), progress or Progress(), force)

    @property
    def collection(self) -> Collection:
        return self.model.vectors.collection

    @property
    def documents(self) -> Sequence[Document]:
        return self.collection.documents

    @property
    def settings(self) -> Settings:
        return self.model.vectors.settings

    @property
    def document_map(self) -> TrainedMap:
        return self.model.document_map

    @property
    def word_map(self) -> TrainedMap:
        return self.model.word_map

    @cached_property
    def words(self) -> list[str]:
        """The items of the word map."""
        return [self.model.vectors.vocabulary.words[term] for term in self.model.mapped_terms]

    def documents_in(self, cell: int) -> list[Document]:
        """The documents in a cell of the document map, the most typical first."""
        return [self.documents[at] for at in self.document_map.members(cell)]

    def words_in(self, cell: int) -> list[str]:
        """The words in a cell of the word map, the most typical first."""
        return [self.words[at] for at in self.word_map.members(cell)]

    def keywords(self, positions: Ints, count: int = 5) -> list[str]:
        """The words that tell the documents at these positions from the others."""
        salience = self.model.vectors.salience
        return salience.best(salience.scores(positions), count)

    def word_cell_use(self, positions: Ints) -> Floats:
        """For each word cell, how much its words set these documents apart."""
        vectors = self.model.vectors
        places = np.searchsorted(vectors.latent.terms, self.model.mapped_terms)
        scores = np.maximum(vectors.salience.scores(positions)[places], 0)
        return sums_by(self.word_map.cells, scores, self.word_map.lattice.cells)

    def document_cell_use(self, words: Ints) -> Floats:
        """For each document cell, the share of its text that these items of `words` make up."""
        counts, trained = self.model.vectors.counts.every, self.document_map
        chosen = np.zeros(counts.shape[1], np.float32)
        chosen[self.model.mapped_terms[words]] = 1
        shares = counts @ chosen / np.maximum(counts.sum(1), 1)
        return sums_by(trained.cells, shares, trained.lattice.cells) / (trained.counts + 1)

    def region_of(self, cell: int) -> str:
        return self.model.regions.names[int(self.model.regions.of_cell[cell])]

    def query(
        self,
        text: str,
        k: int = 10,
        *,
        relevant: Iterable[int] = (),
        irrelevant: Iterable[int] = (),
    ) -> list[search.Hit]:
        """The `k` documents most like the text. There are none if no word of it is known.

        The positions of hits that were relevant or not refine the ranking.
        """
        return self.answer(text, k, relevant=relevant, irrelevant=irrelevant).hits

    def more_like(self, position: int, k: int = 10) -> list[search.Hit]:
        """The other documents most like the one at this position."""
        hits = self.query(self.documents[position].content, k + 1)
        return [hit for hit in hits if hit.position != position][:k]

    @serial_blas()
    def answer(
        self,
        text: str,
        k: int = 10,
        *,
        relevant: Iterable[int] = (),
        irrelevant: Iterable[int] = (),
    ) -> search.Answer:
        """The hits, with every document's score and the cell of the text itself."""
        if k < 1:
            raise SomviewerError(f"The number of hits must be at least 1, not {k}.")
        query = replace(
            self.index.queries([text])[0], liked=sorted(relevant), disliked=sorted(irrelevant)
        )
        return search.answer(self.index, self.document_map, query, k)

    def explain(self, text: str) -> explanation.Explanation:
        """The text's stems, its histogram over the word map, and its Zipf law."""
        return explanation.explain(self.model, text)

    def evaluate(
        self,
        queries: corpus.Source | None = None,
        qrels: PathLike | None = None,
        k: int = 10,
        progress: Progress | None = None,
    ) -> study.Study:
        """Score the map's hits beside TF-IDF, BM25 and LSA."""
        progress = progress or Progress()
        return study.evaluate(self.model, _questions(queries, qrels, progress), k, progress)

    def compare(
        self,
        algorithms: Sequence[str] = tuple(ALGORITHMS),
        queries: corpus.Source | None = None,
        qrels: PathLike | None = None,
        k: int = 10,
        progress: Progress | None = None,
    ) -> study.Study:
        """Train each algorithm on this collection with these settings, and score them all."""
        progress = progress or Progress()
        questions = _questions(queries, qrels, progress)
        return study.compare(self.collection, self.settings, algorithms, questions, k, progress)

    @cached_property
    def index(self) -> search.Index:
        return search.Index(self.model.vectors)

    @cached_property
    def topics(self) -> Topics:
        return Topics(self.index)

    @cached_property
    def unplaced(self) -> list[Document]:
        """The documents that have no usable word, and so no cell."""
        without = (
            self.documents[at] for at in np.flatnonzero(self.document_map.cells < 0).tolist()
        )
        return [item for item in without if self.settings.split in ("all", item.split)]

    def info(self) -> dict[str, Any]:
        trained, mapped = self.document_map, int(self.document_map.counts.sum())
        return {
            "name": self.collection.name,
            "documents": len(self.documents),
            "mapped": mapped,
            "unplaced": len(self.unplaced),
            "held_out": len(self.documents) - mapped - len(self.unplaced),
            "skipped": [asdict(item) for item in self.collection.skipped],
            "words": len(self.words),
            "rows": trained.lattice.rows,
            "columns": trained.lattice.columns,
            "word_rows": self.word_map.lattice.rows,
            "word_columns": self.word_map.lattice.columns,
            "algorithm": self.settings.algorithm,
            "features": self.settings.feature_kind,
            "language": self.model.vectors.vocabulary.analyser.language,
            "preset": self.settings.preset,
            "as_printed": self.settings.as_printed,
            "epochs": self.settings.epochs,
            "seed": self.settings.seed,
            "mse": trained.curve[-1],
            "topographic_error": trained.topographic_error,
            "regions": self.model.regions.names,
        }


def _questions(
    queries: corpus.Source | None, qrels: PathLike | None, progress: Progress
) -> study.Questions | None:
    if queries is None:
        if qrels:
            raise SomviewerError("Relevance judgements need the queries that they belong to.")
        return None
    relevant = judgements.parse(read_plain_text(Path(qrels))) if qrels else None
    return study.Questions(corpus.read(queries, Columns(), progress), relevant)
