"""A model with the user's work on it: all that can be read of a map. It never changes.

Documents are addressed by their position in `documents`.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TypeAlias

import numpy as np

from somviewer import search
from somviewer.corpus.collection import Collection
from somviewer.documents import Document
from somviewer.errors import SomviewerError
from somviewer.explore import difference, excerpts, explanation, fields, layers
from somviewer.explore.field import Field
from somviewer.explore.fields import Fields
from somviewer.model.model import Model
from somviewer.model.regions import names_from
from somviewer.progress import Progress
from somviewer.search import exact, trail
from somviewer.search.excerpts import Excerpt
from somviewer.settings import Settings
from somviewer.som import TrainedMap
from somviewer.store.documents import Documents
from somviewer.util.arrays import Ints
from somviewer.util.parallel import serial_blas
from somviewer.work import region_names, tags
from somviewer.work.work import Work

Positions: TypeAlias = int | Iterable[int | search.Hit] | Ints

TAG, ADDED, MISSING = "Tag", "Added", "Missing from the sources"


@dataclass(frozen=True)
class Region:
    number: int
    name: str
    cells: Ints
    size: int  # documents with a passage in it
    typical: list[int]  # the positions of a few that lie nearest its centre
    passages: int


class AnnotatedModel:
    def __init__(self, model: Model, work: Work | None = None, finer: bool = False) -> None:
        """`finer` says that it is the map of a selection, whose regions have names of their own."""
        self.model, self.work, self.finer = model, work or Work(), finer

    # The maps

    @property
    def collection(self) -> Collection:
        return self.model.collection

    @property
    def documents(self) -> Documents:
        return self.model.documents

    @property
    def words(self) -> list[str]:
        """The items of the word map."""
        return self.model.words

    @property
    def settings(self) -> Settings:
        return self.model.settings

    @property
    def document_map(self) -> TrainedMap:
        return self.model.document_map

    @property
    def passage_map(self) -> TrainedMap:
        """The same cells with the passages on them, as the window shows it."""
        return self.model.row_map

    @property
    def word_map(self) -> TrainedMap:
        return self.model.word_map

    @property
    def novel(self) -> list[Document]:
        """The added documents that fit nowhere on the map."""
        return list(self.documents.take(self.model.novel))

    @property
    def unplaced(self) -> list[Document]:
        """The documents that have no usable word, and so no cell."""
        return list(self.documents.take(self.model.unplaced))

    @property
    def missing(self) -> list[Document]:
        """The documents that their sources no longer hold."""
        return list(self.documents.take(self.collection.missing))

    def documents_in(self, cell: int) -> list[Document]:
        """The documents with a passage in a cell of the document map, the most typical first."""
        return list(self.documents.take(self.model.documents_in(cell)))

    def passages_in(self, cell: int) -> list[Excerpt]:
        return list(excerpts.passages(self.model, self.passage_map.members(cell)))

    def passages_of(self, position: int) -> list[Excerpt]:
        rows = self.model.passages.rows_of(self.places(position))
        return list(excerpts.passages(self.model, rows))

    def words_in(self, cell: int) -> list[str]:
        """The words in a cell of the word map, the most typical first."""
        return [self.words[at] for at in self.word_map.members(cell)]

    def keywords(self, positions: Positions, count: int = 5) -> list[str]:
        """The words that tell these documents from the others."""
        salience, rows = (
            self.model.index.salience,
            self.model.passages.rows_of(self.places(positions)),
        )
        return salience.best(salience.scores(rows), count)

    # Regions

    @property
    def own_names(self) -> dict[int, str]:
        """Those that the user gave, by region."""
        return region_names.names_on(self.model, self.work, self.finer).by_region

    @property
    def lost_names(self) -> list[str]:
        """Those that the user gave, but that fit no region of this map."""
        return region_names.names_on(self.model, self.work, self.finer).lost

    @property
    def names(self) -> list[str]:
        found, own = (
            names_from(self.model.regions.candidates, self.work.hidden_from_names),
            self.own_names,
        )
        return [own.get(region, name) for region, name in enumerate(found)]

    @property
    def regions(self) -> list[Region]:
        """The largest first."""
        model, regions = self.model, []
        for number, (name, rows) in enumerate(zip(self.names, model.regions.typical, strict=True)):
            cells = np.flatnonzero(model.regions.of_cell == number)
            typical = list(dict.fromkeys(model.documents_of(np.array(rows, int)).tolist()))
            passages = int(model.row_map.counts[cells].sum())
            size = int(model.region_sizes[number])
            regions.append(Region(number, name, cells, size, typical, passages))
        return sorted(regions, key=lambda region: -region.passages)

    def region_of(self, cell: int) -> str:
        return self.names[int(self.model.regions.of_cell[cell])]

    # Fields and layers

    @property
    def field_names(self) -> list[str]:
        sizes = {
            TAG: len(self.work.tag_names),
            ADDED: len(self.model.added),
            MISSING: len(self.collection.missing),
        }
        return [*self.model.derived(Fields).useful, *filter(sizes.get, sizes)]

    def field(self, name: str) -> Field:
        """A label, date or column, the source files, or the tags, as groups of documents."""
        model, columns = self.model, self.model.derived(Fields)
        if columns.own_name(name) in list(columns):
            return columns[name]
        if name == fields.SOURCE_FILE:
            return fields.files(self.documents)
        if name not in self.field_names:
            raise SomviewerError(
                f"There is no field '{name}'. Fields: {', '.join(self.field_names) or 'none'}."
            )
        if name == TAG:
            groups = {
                tag: self.documents.positions_of(self.work.bearers_of(tag))
                for tag in self.work.tag_names
            }
        elif name == ADDED:
            groups = {
                "new: fits nowhere": model.novel,
                "placed": np.setdiff1d(model.added, model.novel),
            }
        else:
            groups = {"missing": self.collection.missing}
        return Field(name, "categories", len(self.documents), groups)

    def layer(self, name: str) -> layers.Layer:
        """'density', 'u-matrix', 'fit', a field's name, or 'word:' and a word."""
        model = self.model
        if name.startswith("word:"):
            found = np.flatnonzero(exact.find(model.index, name[5:], Progress()))
            using = self.rows_found(found, name[5:])
            return layers.word_plane(model.row_map, using, name[5:].strip())
        if name in layers.PLAIN:
            return layers.PLAIN[name][1](model.row_map, model.unit)
        if name == TAG:
            groups = {tag: self._rows_tagged([tag]) for tag in self.field(TAG).groups}
            return layers.of_groups(model.row_map, groups, tags.colours(self.work))
        return layers.of_field(model, self.field(name))

    def difference(
        self, field: str, first: str | Sequence[str], second: str | Sequence[str] = ()
    ) -> difference.Difference:
        """Some of a field's groups against others, or against all the other documents."""
        return difference.between(self.model, self.field(field), as_names(first), as_names(second))

    # Finding

    def query(
        self,
        text: str,
        k: int = 10,
        *,
        relevant: Positions = (),
        irrelevant: Positions = (),
        passages: bool = False,
    ) -> list[search.Hit]:
        """The `k` documents most like the text. There are none if no word of it is known.

        The positions of hits that were relevant or not refine the ranking. With `passages`, a
        document comes as often as its passages earn it.
        """
        return self.answer(
            text, k, relevant=relevant, irrelevant=irrelevant, passages=passages
        ).hits

    def more_like(self, position: int, k: int = 10) -> list[search.Hit]:
        """The other documents most like this one."""
        hits = self.query(self.documents[position].content, k + 1)
        return [hit for hit in hits if hit.position != position][:k]

    @serial_blas()
    def answer(
        self,
        text: str,
        k: int = 10,
        *,
        relevant: Positions = (),
        irrelevant: Positions = (),
        passages: bool = False,
    ) -> search.Answer:
        """The hits, with every document's score."""
        if k < 1:
            raise SomviewerError(f"The number of hits must be at least 1, not {k}.")
        query = replace(
            self.model.index.queries([text])[0],
            liked=self.places(relevant).tolist(),
            disliked=self.places(irrelevant).tolist(),
        )
        return search.answer(self.model.index, self.model.row_map, query, k, passages)

    def find(
        self,
        words: str = "",
        where: Mapping[str, str | Sequence[str]] | None = None,
        progress: Progress | None = None,
    ) -> Ints:
        """The documents with all these words and "phrases", in one of the groups of each field."""
        found = np.ones(len(self.documents), bool)
        if words.strip():
            found = exact.find(self.model.index, words, progress or Progress())
        for name, groups in (where or {}).items():
            found &= self.field(name).having(*as_names(groups))
        return exact.best_first(self.model.index, words, np.flatnonzero(found))

    def rows_found(
        self,
        documents: Ints,
        words: str = "",
        tags: Sequence[str] = (),
        progress: Progress | None = None,
    ) -> Ints:
        """Of documents that `find` gave, the rows that are the reason, in their order."""
        rows = exact.rows_matching(self.model.index, words, documents, progress or Progress())
        if tags and self.model.unit == "passage":
            return rows[np.isin(rows, self._rows_tagged(tags))]
        return rows

    def concordance(
        self, words: str, where: Mapping[str, str | Sequence[str]] | None = None
    ) -> Iterator[Excerpt]:
        """Every match in the documents that `find` gives, with the text around it."""
        rows = self.rows_found(self.find(words, where), words)
        return excerpts.matches(self.model, exact.highlighter_for(self.model.index, words), rows)

    def quotations(self, *tags: str) -> list[Excerpt]:
        """Those with one of these tags, or all, in the order of the documents."""
        quoted = {q.document for own in self.work.quotations.values() for q in own}
        documents = self.documents.positions_of(quoted)
        return list(excerpts.quotations(self.model, self.work, documents, tags))

    def _rows_tagged(self, tags: Sequence[str]) -> Ints:
        """All of a tagged document, and where the quotations stand."""
        passages = self.model.passages
        whole = self.documents.positions_of(key for t in tags for key in self.work.facts("tags", t))
        rows = [passages.rows_of(whole)]
        for found in self.quotations(*tags):
            if found.start >= 0:
                rows.append(
                    np.arange(found.row, passages.row_at(found.position, found.end - 1) + 1)
                )
        return np.unique(np.concatenate(rows))

    @serial_blas()
    def trail(self, text: str) -> list[trail.Stop]:
        """The cell of each paragraph of a long text."""
        return trail.trail(self.model.index, self.model.row_map, text)

    def explain(self, text: str) -> explanation.Explanation:
        """The text's stems, its histogram over the word map, and its Zipf law."""
        return explanation.explain(self.model, text)

    # Addressing documents

    def places(self, positions: Positions) -> Ints:
        """Ascending, from one position, several, or hits."""
        if not (isinstance(positions, np.ndarray) and positions.dtype.kind in "iu"):
            given = positions if isinstance(positions, Iterable) else [positions]
            positions = np.array(
                [at.position if isinstance(at, search.Hit) else int(at) for at in given], int
            )
        places = np.unique(positions)
        if len(places) and not 0 <= places[0] <= places[-1] < len(self.documents):
            raise SomviewerError(
                f"Positions run from 0 to {len(self.documents) - 1}, "
                f"not from {places[0]} to {places[-1]}."
            )
        return places

    def keys(self, positions: Positions) -> list[int]:
        """What the user's work knows these documents by."""
        keys: list[int] = self.documents.keys[self.places(positions)].tolist()
        return keys


def as_names(given: str | Sequence[str]) -> Sequence[str]:
    return list(map(str, [given] if isinstance(given, str | int) else given))
