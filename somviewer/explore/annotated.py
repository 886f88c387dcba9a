"""A model with the user's work on it: all that can be read of a map. It never changes.

Documents are addressed by their position in `documents`.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import TypeAlias

import numpy as np

from somviewer.corpus.collection import Collection
from somviewer.documents import Document
from somviewer.errors import SomviewerError, check_choice, check_hits, check_integer
from somviewer.explore import difference, excerpts, fields, finding, layers, tagged, themes
from somviewer.explore.explanation import Explanation, explain
from somviewer.explore.field import Field
from somviewer.explore.fields import ADDED, MISSING, REGION, TAG, Fields
from somviewer.explore.flow import Flow, flow_of
from somviewer.explore.regions import Region, regions_of
from somviewer.explore.screening import Screening
from somviewer.explore.themes import Theme, ThemeTable
from somviewer.explore.typical import typical_quotations
from somviewer.model.model import Model
from somviewer.progress import Progress
from somviewer.search import Answer, Hit, answer, trail
from somviewer.search.exact import Search
from somviewer.search.excerpts import Excerpt
from somviewer.search.snippets import Highlighter
from somviewer.settings import RANKINGS, THEMES, Settings
from somviewer.som import TrainedMap
from somviewer.store.documents import Documents
from somviewer.util.arrays import Ints, ascending
from somviewer.util.parallel import serial_blas
from somviewer.work.division import Division, division_of
from somviewer.work.region_edits import Editor
from somviewer.work.work import SUGGESTED, Work, tag_name

__all__ = ["ADDED", "MISSING", "REGION", "TAG", "AnnotatedModel", "Positions", "as_names"]

Positions: TypeAlias = int | Iterable[int | Hit] | Ints
Where: TypeAlias = Mapping[str, str | Sequence[str]] | None  # one of these groups of each field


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
        return self.model.index.keywords(self.model.passages.rows_of(self.places(positions)), count)

    # Regions

    @property
    def division(self) -> Division:
        return division_of(self.model, self.work, self.finer)

    @property
    def editor(self) -> Editor:
        return Editor(self.model, self.work, self.finer)

    @property
    def own_names(self) -> dict[int, str]:
        """Those that the user gave, by region."""
        return self.division.names

    @property
    def lost_names(self) -> list[str]:
        """Those that the user gave to documents that are no longer on the map."""
        return self.division.lost

    @property
    def numbered_regions(self) -> list[Region]:
        return regions_of(self.model, self.division, self.work.hidden_from_names)

    @property
    def names(self) -> list[str]:
        return [region.name for region in self.numbered_regions]

    @property
    def regions(self) -> list[Region]:
        """The largest first, and those that were set aside last."""
        return sorted(self.numbered_regions, key=lambda region: (region.noise, -region.passages))

    def region_of(self, cell: int) -> str:
        return self.names[int(self.division.of_cell[cell])]

    def themes(
        self, by: str = "", of: str = "regions", positions: Positions | None = None
    ) -> ThemeTable:
        """The sizes of the 'regions' or the 'tags', their means, and their shares by a field."""
        check_choice("of", of, THEMES)
        model = self.model
        among = themes.countable(model, of, None if positions is None else self.places(positions))
        numbers = {name: self.field(name) for name in model.index.derived(Fields).numeric}
        field = self.field(by) if by else None
        return themes.table_of(model, self.list_themes(of), among, numbers, field)

    def typical_quotations(
        self, theme: Theme | Region, count: int = 3, among: Positions | None = None
    ) -> list[Excerpt]:
        """Sentences that speak for it, from any documents or these. A tag has its own, if any."""
        model, rows = self.model, theme.rows
        own = self.quotations(theme.name) if isinstance(theme, Theme) and not theme.regions else []
        if among is not None:
            chosen = model.index.copies.with_twins(self.places(among))
            rows = rows[np.isin(model.documents_of(rows), chosen)]
            own = [each for each in own if each.position in chosen]
        phrases = theme.phrases or model.index.namer.describe(theme.rows).candidates[:12]
        return own[:count] or typical_quotations(model, rows, phrases, count)

    def list_themes(self, of: str) -> list[Theme]:
        if of == "tags":
            return tagged.themes(self.model, self.work)
        return themes.of_regions(self.regions)

    # Copies

    @property
    def copies(self) -> dict[int, int]:
        """The position of each copy, with that of the document that stands for it."""
        found = self.model.index.copies
        return dict(zip(found.copies.tolist(), found.originals.tolist(), strict=True))

    def tags_of(self, position: int) -> list[str]:
        """Copies share theirs. One that was accepted unread says so."""
        if not self.work.tag_names:
            return []
        work, keys = self.work, self.twin_keys(position)
        own = sorted({tag for key in keys for tag in work.tags_of(key)})
        return [
            tag if work.facts("suggested", tag).isdisjoint(keys) else f"{tag} ({SUGGESTED})"
            for tag in own
        ]

    def twin_keys(self, positions: Positions) -> list[int]:
        """With those of their copies and originals."""
        return self.keys(self.model.index.copies.with_twins(self.places(positions)))

    # Fields and layers

    @property
    def field_names(self) -> list[str]:
        sizes = {
            TAG: len(self.work.tag_names),
            ADDED: len(self.model.added),
            MISSING: len(self.collection.missing),
        }
        return [*self.model.index.derived(Fields).useful, *filter(sizes.get, sizes)]

    def field(self, name: str, copies: bool = False) -> Field:
        """A label, date or column, the source files, the tags or the regions, as groups.

        A copy counts as its original, unless `copies` are wanted as they are.
        """
        model = self.model
        if column := model.index.derived(Fields).get(name, copies):
            return column
        if name == REGION:
            return themes.as_field(model, self.list_themes("regions"), copies)
        if name not in (names := [*self.field_names, REGION]):
            raise SomviewerError(f"There is no field '{name}'. Fields: {', '.join(names)}.")
        if name == TAG:
            return tagged.field(model, self.work, copies)
        return fields.added(model) if name == ADDED else fields.missing(model)

    def layer(self, name: str) -> layers.Layer:
        """'density', 'regions', 'u-matrix', 'fit', a field's name, or 'word:' and a word."""
        model = self.model
        if name.startswith("word:"):
            word = name.removeprefix("word:").strip()
            using = self.rows_found(self.find(word), word) if word else np.zeros(0, int)
            return layers.word_plane(model.row_map, using, word)
        if name == layers.REGIONS:
            return layers.of_regions(model.row_map, self.numbered_regions)
        if name in layers.PLAIN:
            return layers.PLAIN[name][1](model.row_map, model.unit)
        if name == TAG and self.work.tag_names:
            return tagged.layer(model, self.work)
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
        where: Where = None,
        ranking: str | None = None,
    ) -> list[Hit]:
        """The `k` documents most like the text. There are none if no word of it is known.

        The positions of hits that were relevant or not refine the ranking. With `passages`, a
        document comes as often as its passages earn it. A `ranking` replaces the map's own.
        """
        among = self.find(where=where, copies=False) if where else None
        return self.answer(
            text,
            k,
            relevant=relevant,
            irrelevant=irrelevant,
            passages=passages,
            among=among,
            ranking=ranking,
        ).hits

    def more_like(self, position: int, k: int = 10) -> list[Hit]:
        """The other documents most like this one."""
        position = self._position(position)
        hits = self.query(self.documents[position].content, k + 1)
        itself = self.model.index.copies.with_twins(np.array([position]))
        return [hit for hit in hits if hit.position not in itself][:k]

    @serial_blas()
    def answer(
        self,
        text: str,
        k: int = 10,
        *,
        relevant: Positions = (),
        irrelevant: Positions = (),
        passages: bool = False,
        among: Ints | None = None,
        first: Sequence[int] = (),
        ranking: str | None = None,
    ) -> Answer:
        """The hits, with every document's score. See `search.answer`."""
        check_hits(k)
        check_choice("ranking", ranking or self.settings.ranking, RANKINGS)
        query = replace(
            self.model.index.queries([text])[0],
            liked=self.places(relevant).tolist(),
            disliked=self.places(irrelevant).tolist(),
        )
        return answer(
            self.model.index, self.model.row_map, query, k, passages, among, first, ranking
        )

    def find(
        self,
        words: str = "",
        where: Where = None,
        progress: Progress | None = None,
        copies: bool = True,
    ) -> Ints:
        """The documents that a search finds, in one of the groups of each field, the best first.

        Without `copies`, an original is found in their place.
        """
        among, search = np.ones(len(self.documents), bool), self.read_search(words)
        for name, groups in (where or {}).items():
            among &= self.field(name, copies).having(*as_names(groups))
        return finding.documents(self.model, search, among, copies, progress or Progress())

    def read_search(self, words: str) -> Search | None:
        """As it is read; `str` shows how. None if there are no words."""
        return finding.search_for(self.model, self.work, words)

    def highlighter(self, words: str) -> Highlighter:
        """It marks nothing for a search that cannot be read."""
        with suppress(SomviewerError):
            if search := self.read_search(words):
                return search.highlighter
        return Highlighter(self.model.encoder.vocabulary.analyser, frozenset())

    def rows_found(
        self,
        documents: Ints,
        words: str = "",
        tags: Sequence[str] = (),
        progress: Progress | None = None,
    ) -> Ints:
        """Of documents that `find` gave, the rows that are the reason, in their order."""
        return finding.rows(self.model, self.work, documents, words, tags, progress or Progress())

    def concordance(self, words: str, where: Where = None) -> Iterator[Excerpt]:
        """Every match in the documents that `find` gives, with the text around it."""
        rows = self.rows_found(self.find(words, where), words)
        return excerpts.matches(self.model, self.highlighter(words), rows)

    def quotations(self, *tags: str) -> list[Excerpt]:
        """Those with one of these tags, or all, in the order of the documents."""
        return list(excerpts.all_quotations(self.model, self.work, tags))

    @serial_blas()
    def trail(self, text: str) -> list[trail.Stop]:
        """The cell of each paragraph of a long text."""
        return trail.trail(self.model.index, self.model.row_map, text)

    def explain(self, text: str) -> Explanation:
        """The text's stems, its histogram over the word map, and its Zipf law."""
        return explain(self.model, text)

    # Finding the rest

    def screening(self, tag: str, query: str = "") -> Screening:
        """With `found`, `read`, `curve`, `next()` and `advice(recall, confidence)`."""
        self.model.index.require_words()
        return Screening(self.model, self.work, tag_name(tag), query)

    def suggest(self, tag: str, k: int = 10, query: str = "") -> list[int]:
        """Documents that are neither tagged nor rejected, the likeliest first."""
        screening = self.screening(tag, query)
        if not (screening.found or query.strip()):
            raise SomviewerError(f"No document has the tag '{tag}' yet. Tag one, or give a query.")
        positions: list[int] = screening.documents(check_hits(k)).tolist()
        return positions

    def flow(self, tag: str) -> Flow:
        """The counts for a PRISMA diagram."""
        return flow_of(self.model, self.work, tag_name(tag))

    # Addressing documents

    def places(self, positions: Positions) -> Ints:
        """Ascending, from one position, several, or hits."""
        if not (isinstance(positions, np.ndarray) and positions.dtype.kind in "iu"):
            given = positions if isinstance(positions, Iterable) else [positions]
            positions = np.array(
                [at.position if isinstance(at, Hit) else int(at) for at in given], int
            )
        places = ascending(positions)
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

    def _position(self, position: int) -> int:
        """A negative one counts from the end, as in `documents`."""
        count = len(self.documents)
        return check_integer("position", position, -count, count - 1) % count


def as_names(given: str | Sequence[str]) -> Sequence[str]:
    return list(map(str, [given] if isinstance(given, str | int) else given))
