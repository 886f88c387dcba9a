"""`Atlas`: a collection with its two maps. The window and the command line work through it.

Documents are addressed by their position in `documents`.
"""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, fields, replace
from functools import cached_property
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

from somviewer import corpus, export, packing, search, store
from somviewer.algorithms import ALGORITHMS
from somviewer.documents import Collection, Document
from somviewer.errors import SomviewerError
from somviewer.evaluation import evaluate as study
from somviewer.evaluation import judgements
from somviewer.evaluation.label_judge import LabelJudge
from somviewer.explore import difference, explanation, layers
from somviewer.explore.annotations import Annotations, History
from somviewer.explore.fields import Field
from somviewer.explore.view import Region, View
from somviewer.model import build as pipeline
from somviewer.model import extend as adding
from somviewer.model.model import Model
from somviewer.progress import Progress
from somviewer.search import exact as keywords
from somviewer.search import trail
from somviewer.settings import Columns, Settings
from somviewer.som import TrainedMap
from somviewer.util.arrays import Flags, Ints
from somviewer.util.cluster import connected
from somviewer.util.files import read_plain_text
from somviewer.util.parallel import serial_blas

PathLike: TypeAlias = str | os.PathLike[str]
Positions: TypeAlias = int | Iterable[int | search.Hit] | Ints


class Atlas:
    def __init__(self, model: Model, annotations: Annotations | None = None) -> None:
        self.model = model
        self.history = History(annotations or Annotations())
        self._view = View(model, self.history.now)

    # Making, keeping and sharing

    @classmethod
    def build(
        cls,
        source: corpus.Source | Collection,
        *,
        progress: Progress | None = None,
        cluster: str | None = None,
        **options: Any,
    ) -> "Atlas":
        """Map files and folders, or an iterable of texts, dictionaries or `Document`s.

        The options are the fields of `Settings`, such as `algorithm="mmq"` or `size=(10, 12)`,
        and a table's roles, such as `text_column="Answer"`. `cluster` is a Dask address.
        """
        columns, progress = _take_columns(options), progress or Progress()
        settings = Settings.of(**options)
        with connected(cluster):
            return cls(pipeline.build(_collection(source, columns, progress), settings, progress))

    @classmethod
    def sample(cls, *, progress: Progress | None = None, **options: Any) -> "Atlas":
        """Map the reference pages of the installed SciPy."""
        return cls.build(corpus.read_sample(progress or Progress()), progress=progress, **options)

    @classmethod
    def open(cls, path: PathLike, progress: Progress | None = None) -> "Atlas":
        contents = store.read(Path(path), progress or Progress())
        with packing.checked(Path(path)):
            annotations = Annotations.from_json(contents.properties["annotations"])
            return cls(packing.unpack(contents, Path(path)), annotations)

    def add(
        self,
        source: corpus.Source | Collection,
        *,
        progress: Progress | None = None,
        **columns: Any,
    ) -> "Atlas":
        """A new atlas with more documents on the same maps. `novel` has those that fit nowhere."""
        roles, progress = _take_columns(columns), progress or Progress()
        if columns:
            raise SomviewerError(f"There is no option called {min(columns)!r}.")
        more = _collection(source, roles, progress)
        return Atlas(adding.add(self.model, more, progress), self.annotations)

    def retrain(self, *, progress: Progress | None = None, **options: Any) -> "Atlas":
        """A new atlas of the same documents, with the tags, notes and names that still apply."""
        settings = self.settings.changed(**options)
        return self.handing_over(pipeline.build(self.collection, settings, progress or Progress()))

    def subset(self, positions: Positions, *, progress: Progress | None = None) -> "Atlas":
        """A finer map of some of the documents."""
        documents = [self.documents[at] for at in self._places(positions)]
        if not documents:
            raise SomviewerError("No document is selected, so there is nothing to map.")
        part = Collection(
            f"{self.collection.name} (selection)", documents, grouped=self.collection.grouped
        )
        language = self.model.vectors.vocabulary.analyser.language
        settings = replace(self.settings, size=None, word_size=None, split="all", language=language)
        return self.handing_over(pipeline.build(part, settings, progress or Progress()))

    def handing_over(self, model: Model) -> "Atlas":
        """The atlas of another model, with these annotations. Its undo history starts afresh."""
        return Atlas(model, replace(self.annotations, names=self.view.names_for(model)))

    def save(self, path: PathLike, progress: Progress | None = None) -> None:
        """Write one self-contained file. An earlier map of that name stays whole until the end."""
        contents = packing.pack(self.model)
        contents.properties["annotations"] = self.annotations.as_json()
        store.write(Path(path), contents, progress or Progress())

    def export(
        self,
        path: PathLike,
        progress: Progress | None = None,
        *,
        positions: Positions | None = None,
        layer: str | layers.Layer = "density",
        **options: Any,
    ) -> str:
        """Write a file for other programs, and say what it holds. The suffix picks the format.

        The options are the fields of `export.Request`. Unless `force` is set, only an earlier
        export is replaced.
        """
        chosen = (
            np.arange(len(self.documents))
            if positions is None
            else np.array(self._places(positions), int)
        )
        colouring = self.layer(layer) if isinstance(layer, str) else layer
        request = export.Request(self.view, chosen, colouring, lambda: self.topics, **options)
        return export.export(request, Path(path), progress or Progress())

    # Reading the maps

    @property
    def collection(self) -> Collection:
        return self.model.vectors.collection

    @property
    def documents(self) -> Sequence[Document]:
        return self.collection.documents

    @property
    def words(self) -> list[str]:
        """The items of the word map."""
        return self.model.words

    @property
    def settings(self) -> Settings:
        return self.model.vectors.settings

    @property
    def document_map(self) -> TrainedMap:
        return self.model.document_map

    @property
    def word_map(self) -> TrainedMap:
        return self.model.word_map

    @property
    def view(self) -> View:
        if self._view.annotations is not self.annotations:
            self._view = View(self.model, self.annotations)
        return self._view

    @property
    def regions(self) -> list[Region]:
        return self.view.regions

    @property
    def novel(self) -> list[Document]:
        """The added documents that fit nowhere on the map."""
        return [self.documents[at] for at in self.model.novel.tolist()]

    @cached_property
    def unplaced(self) -> list[Document]:
        """The documents that have no usable word, and so no cell."""
        without = (
            self.documents[at] for at in np.flatnonzero(self.document_map.cells < 0).tolist()
        )
        return [item for item in without if self.settings.split in ("all", item.split)]

    def documents_in(self, cell: int) -> list[Document]:
        """The documents in a cell of the document map, the most typical first."""
        return [self.documents[at] for at in self.document_map.members(cell).tolist()]

    def words_in(self, cell: int) -> list[str]:
        """The words in a cell of the word map, the most typical first."""
        return [self.words[at] for at in self.word_map.members(cell)]

    def region_of(self, cell: int) -> str:
        return self.view.names[int(self.model.regions.of_cell[cell])]

    def keywords(self, positions: Positions, count: int = 5) -> list[str]:
        """The words that tell these documents from the others."""
        salience = self.model.vectors.salience
        return salience.best(salience.scores(np.array(self._places(positions), int)), count)

    @property
    def field_names(self) -> list[str]:
        return [
            *self.model.fields,
            *["Tag"] * bool(self.annotations.tags),
            *["Added"] * bool(len(self.model.added)),
        ]

    def field(self, name: str) -> Field:
        """A label, date or column, the tags, or the added documents, as groups of documents."""
        if self.model.fields.own_name(name) not in self.field_names:
            raise SomviewerError(
                f"There is no field '{name}'. Fields: {', '.join(self.field_names) or 'none'}."
            )
        if name == "Tag":
            places = {document.id: at for at, document in enumerate(self.documents)}
            groups = {
                tag: np.array(sorted(places[id_] for id_ in ids if id_ in places), int)
                for tag, ids in self.annotations.tags.items()
            }
        elif name == "Added":
            groups = {
                "new: fits nowhere": self.model.novel,
                "placed": np.setdiff1d(self.model.added, self.model.novel),
            }
        else:
            return self.model.fields[name]
        return Field(name, "categories", len(self.documents), groups)

    def layer(self, name: str) -> layers.Layer:
        """'density', 'u-matrix', 'fit', a field's name, or 'word:' and a word."""
        if name.startswith("word:"):
            return layers.word_plane(self.document_map, self._matching(name[5:]), name[5:].strip())
        if name in layers.PLAIN:
            return layers.PLAIN[name](self.document_map)
        return layers.of_field(self.document_map, self.field(name))

    def difference(
        self, field: str, first: str | Sequence[str], second: str | Sequence[str] = ()
    ) -> difference.Difference:
        """Some of a field's groups against others, or against all the other documents."""
        return difference.between(self.model, self.field(field), _names(first), _names(second))

    def info(self) -> dict[str, Any]:
        trained, mapped = self.document_map, int(self.document_map.counts.sum())
        return {
            "name": self.collection.name,
            "documents": len(self.documents),
            "mapped": mapped,
            "unplaced": len(self.unplaced),
            "held_out": len(self.documents) - mapped - len(self.unplaced),
            "added": len(self.model.added),
            "new": [document.id for document in self.novel],
            "skipped": [asdict(item) for item in self.collection.skipped],
            "notes": list(self.collection.remarks),
            "words": len(self.words),
            "rows": trained.lattice.rows,
            "columns": trained.lattice.columns,
            "word_rows": self.word_map.lattice.rows,
            "word_columns": self.word_map.lattice.columns,
            "features": self.settings.feature_kind,
            "language": self.model.vectors.vocabulary.analyser.language,
            **{
                key: getattr(self.settings, key)
                for key in ("algorithm", "preset", "as_printed", "epochs", "seed")
            },
            "mse": trained.curve[-1],
            "topographic_error": trained.topographic_error,
            "unplaced_ids": [document.id for document in self.unplaced],
            "regions": [region.name for region in self.regions],
        }

    # Finding

    def query(
        self, text: str, k: int = 10, *, relevant: Positions = (), irrelevant: Positions = ()
    ) -> list[search.Hit]:
        """The `k` documents most like the text. There are none if no word of it is known.

        The positions of hits that were relevant or not refine the ranking.
        """
        return self.answer(text, k, relevant=relevant, irrelevant=irrelevant).hits

    def more_like(self, position: int, k: int = 10) -> list[search.Hit]:
        """The other documents most like this one."""
        hits = self.query(self.documents[position].content, k + 1)
        return [hit for hit in hits if hit.position != position][:k]

    @serial_blas()
    def answer(
        self, text: str, k: int = 10, *, relevant: Positions = (), irrelevant: Positions = ()
    ) -> search.Answer:
        """The hits, with every document's score and the cell of the text itself."""
        if k < 1:
            raise SomviewerError(f"The number of hits must be at least 1, not {k}.")
        query = replace(
            self.index.queries([text])[0],
            liked=self._places(relevant),
            disliked=self._places(irrelevant),
        )
        return search.answer(self.index, self.document_map, query, k)

    def find(
        self,
        words: str = "",
        where: Mapping[str, str | Sequence[str]] | None = None,
        progress: Progress | None = None,
    ) -> Ints:
        """The documents with all these words and "phrases", in one of the groups of each field."""
        found = (
            self._matching(words, progress) if words.strip() else np.ones(len(self.documents), bool)
        )
        for name, groups in (where or {}).items():
            found &= self.field(name).having(*_names(groups))
        return keywords.best_first(self.index, words, np.flatnonzero(found))

    @serial_blas()
    def trail(self, text: str) -> list[trail.Stop]:
        """The cell of each paragraph of a long text."""
        return trail.trail(self.index, self.document_map, text)

    def explain(self, text: str) -> explanation.Explanation:
        """The text's stems, its histogram over the word map, and its Zipf law."""
        return explanation.explain(self.model, text)

    # Annotating

    @property
    def annotations(self) -> Annotations:
        return self.history.now

    def tag(self, positions: Positions, tag: str, present: bool = True) -> None:
        ids = (self.documents[at].id for at in self._places(positions))
        self.history.record(self.annotations.tagged(ids, tag, present))

    def note(self, position: int, text: str) -> None:
        self.history.record(
            self.annotations.noted(self.documents[position].id, text), subject=position
        )

    def rename_region(self, number: int, name: str) -> None:
        """By its `Region.number`. An empty name brings back the automatic one."""
        if number not in range(len(self.regions)):
            raise SomviewerError(
                f"Regions are numbered from 0 to {len(self.regions) - 1}, not {number}."
            )
        self.history.record(self.annotations.renamed(number, name))

    def hide_word(self, word: str, hidden: bool = True) -> None:
        """Keep a word out of the automatic names."""
        self.history.record(self.annotations.hiding(word, hidden))

    def undo(self) -> None:
        self.history.step(-1)

    def redo(self) -> None:
        self.history.step(1)

    # Judging

    def evaluate(
        self,
        queries: corpus.Source | None = None,
        qrels: PathLike | None = None,
        k: int = 10,
        progress: Progress | None = None,
    ) -> study.Evaluation:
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
    ) -> study.Evaluation:
        """Train each algorithm on this collection with these settings, and score them all."""
        progress = progress or Progress()
        questions = _questions(queries, qrels, progress)
        return study.compare(
            self.collection, self.settings, _names(algorithms), questions, k, progress
        )

    @cached_property
    def index(self) -> search.Index:
        return search.Index(self.model.vectors)

    @cached_property
    def topics(self) -> LabelJudge:
        return LabelJudge(self.index)

    def _places(self, positions: Positions) -> list[int]:
        """Ascending, from one position, several, or hits."""
        given = positions if isinstance(positions, Iterable) else [positions]
        places = sorted({at.position if isinstance(at, search.Hit) else int(at) for at in given})
        if places and not 0 <= places[0] <= places[-1] < len(self.documents):
            raise SomviewerError(
                f"Positions run from 0 to {len(self.documents) - 1}, "
                f"not from {places[0]} to {places[-1]}."
            )
        return places

    def _matching(self, words: str, progress: Progress | None = None) -> Flags:
        return keywords.find(self.index, words, progress or Progress())


def _names(given: str | Sequence[str]) -> Sequence[str]:
    return list(map(str, [given] if isinstance(given, str | int) else given))


def _take_columns(options: dict[str, Any]) -> Columns:
    return Columns(
        **{role.name: options.pop(f"{role.name}_column", None) for role in fields(Columns)}
    )


def _collection(
    source: corpus.Source | Collection, columns: Columns, progress: Progress
) -> Collection:
    return source if isinstance(source, Collection) else corpus.read(source, columns, progress)


def _questions(
    queries: corpus.Source | None, qrels: PathLike | None, progress: Progress
) -> study.ExternalQueries | None:
    if queries is None:
        if qrels:
            raise SomviewerError("Relevance judgements need the queries that they belong to.")
        return None
    relevant = judgements.parse(read_plain_text(Path(qrels))) if qrels else None
    return study.ExternalQueries(corpus.read(queries, Columns(), progress), relevant)
