"""All that the window shows, as one frozen value."""

from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from somviewer.algorithms import ALGORITHMS
from somviewer.corpus.collection import Collection
from somviewer.evaluation.evaluate import ExternalQueries
from somviewer.evaluation.trial import Trial
from somviewer.explore.annotated import AnnotatedModel
from somviewer.explore.difference import Difference
from somviewer.explore.fields import REGION, TAG
from somviewer.explore.layers import REGIONS
from somviewer.gui.state.parts import (
    Choice,
    Colouring,
    Contrast,
    Landing,
    Listing,
    Reply,
    ScreeningStep,
    Side,
)
from somviewer.model.build import Draft
from somviewer.model.index import Index
from somviewer.model.measurements import Measurements
from somviewer.model.model import Model
from somviewer.progress import Status
from somviewer.search.snippets import Highlighter
from somviewer.settings import Settings
from somviewer.som.trained import Frame, TrainedMap
from somviewer.util.arrays import Ints
from somviewer.util.strings import counted
from somviewer.work.work import Work

FIRST_LISTED, FIRST_HITS = 150, 30

_NO_WORK = Work()


@dataclass(frozen=True, eq=False)
class ViewState:
    # What is open
    opened: int = 0  # counts the collections
    collection: Collection | None = None
    annotated: AnnotatedModel | None = None  # None until the collection has been mapped
    depth: int = 0  # of maps of selections
    is_sample: bool = False
    undo: str = ""  # what it would take back
    redo: str = ""
    earlier_run: tuple[str, tuple[float, ...]] = "", ()  # what made it, and its errors
    external: ExternalQueries | None = None
    # Its files
    path: Path | None = None  # the map's own file
    kept_in: Path | None = None  # that, or else its place in the recovery folder
    is_stored: bool = True  # whether all is in there
    is_recovered: bool = False
    recoverable: tuple[Path, ...] = ()  # other maps in the recovery folder
    sources_changed: bool = False
    only_scans: bool = False  # the files that were just given need text recognition
    # What is being done
    job: Status | None = None
    draft: Draft | None = None
    is_paused: bool = False  # a document map in training waits after each epoch
    replayed: int | None = None  # the frame of the last training that is on the screen
    # What the user asks for
    settings: Settings = field(default_factory=Settings)  # of the next training
    choice: Choice = field(default_factory=Choice)
    colour_by: str | Contrast = "density"  # a name that `AnnotatedModel.layer` takes
    themes_of: str = "regions"
    themes_by: str = ""  # a field
    plane: tuple[int, int] | None = None  # the columns that the net is seen in
    query: str = ""
    rank_by: str = ""  # in place of the map's own ranking
    hits_wanted: int = FIRST_HITS
    hits_seen: int = 0
    sortings: int = 0  # counts the times that the user has had the hits sorted again
    sought: str = ""  # the tag whose rest is being found
    target: tuple[float, float] = 0.95, 0.95  # recall and confidence
    listed: int = FIRST_LISTED  # how many passages, matches or quotations the list should hold
    document: int | None = None  # the key of the one in the reader
    landing: Landing | None = None  # where to open it
    passage: int | None = None  # the row that is being read
    # What workers have made of that
    listing: Listing | None = None
    colouring: Colouring | None = None
    trial: Trial | None = None  # of the external queries
    reply: Reply | None = None
    step: ScreeningStep | None = None

    @property
    def model(self) -> Model | None:
        return self.annotated.model if self.annotated else None

    @property
    def work(self) -> Work:
        return self.annotated.work if self.annotated else _NO_WORK

    @property
    def field_names(self) -> list[str]:
        return self.annotated.field_names if self.annotated else []

    @property
    def naming(self) -> object:
        """The regions' names change when this does."""
        return self.dividing, self.work.hidden_words

    @property
    def dividing(self) -> object:
        return self.model, self.work.region_edits, self.work.region_counts

    @property
    def theming(self) -> object:
        """The themes table changes when this does."""
        themes = TAG if self.themes_of == "tags" else REGION
        return self.model, self.needs_of(themes, self.themes_by)

    @property
    def narrowing(self) -> object:
        """What the words and filters find changes when this does."""
        by_tags = [TAG] if "tag" in self.choice.words.lower() else []
        return self.needs_of(*self.choice.filters, *by_tags)

    def needs_of(self, *names: str) -> object:
        """These fields or layers change when this does, while the model stays."""
        return TAG in names and self.tagging, {REGION, REGIONS} & {*names} and self.naming

    @property
    def tagging(self) -> object:
        return self.work.tags, self.work.quotations, self.work.tag_colours, self.work.suggested

    @property
    def shown(self) -> AnnotatedModel | None:
        """The map, unless one in training or a replay has taken its place on the screen."""
        return None if self.draft or self.replayed is not None else self.annotated

    def caption(self, side: Side = "documents") -> str:
        """What made the map on the screen."""
        if (frame := self.frame(side)) and self.index:
            title = ALGORITHMS[self.index.encoder.settings.algorithm].title
            return f"{self.index.collection.name}: {title}, after {counted(frame.epoch, 'epoch')}."
        return self.model.caption(side) if self.model else ""

    def frame(self, side: Side) -> Frame | None:
        """Of the map in training or in a replay."""
        if self.draft:
            snapshot = self.draft.rows if side == "documents" else self.draft.words
            return snapshot.frame if snapshot else None
        if self.model and self.replayed is not None:
            trained = self.model.row_map if side == "documents" else self.model.word_map
            return trained.replay[self.replayed]
        return None

    @property
    def trained(self) -> TrainedMap | Frame | None:
        """The document map's neurons, as they are on the screen."""
        return self.shown.passage_map if self.shown else self.frame("documents")

    @property
    def measurements(self) -> Measurements | None:
        """If the map is of numbers."""
        return self.index.encoder.measurements if self.index else None

    @property
    def index(self) -> Index | None:
        """Of the document map on the screen."""
        return (self.draft and self.draft.index) or (self.model.index if self.model else None)

    @property
    def is_busy(self) -> bool:
        return self.job is not None

    @property
    def has_query(self) -> bool:
        return bool(self.query) and not self.query.isspace()

    @property
    def needs_a_file(self) -> bool:
        is_mere_sample = self.is_sample and self.work == _NO_WORK
        return bool(self.annotated) and not self.path and not is_mere_sample

    @property
    def difference(self) -> Difference | None:
        return self.colouring.difference if self.colouring else None

    @property
    def highlighter(self) -> Highlighter | None:
        source = self.step or self.reply
        return source.highlighter if source else None

    @property
    def asked(self) -> object:
        """What the hits are for."""
        narrowed = self.choice.words, self.choice.filters
        return self.model, self.query, self.ranking, narrowed, self.sortings

    @property
    def ranking(self) -> str:
        return self.rank_by or (self.model.settings if self.model else self.settings).ranking

    @property
    def position(self) -> int | None:
        """Of the document in the reader."""
        if not self.annotated or self.document is None:
            return None
        (position,) = self.annotated.documents.find(np.array([self.document])).tolist()
        return position if position >= 0 else None

    @property
    def selected(self) -> Ints | None:
        """The documents that are listed, unless the list is about to change."""
        listing = self.listing
        if listing and listing.choice == self.choice and listing.side == "documents":
            return listing.items if len(listing.items) else None
        return None


def as_earlier_run(model: Model | None, settings: Settings) -> tuple[str, tuple[float, ...]]:
    """Nothing, unless its errors compare with those of a map with these settings."""
    if model and model.settings.vectors == settings.vectors:
        return model.made_by, model.row_map.curve
    return "", ()


def resolved(old: ViewState, new: ViewState) -> ViewState:
    """Without what the change has made meaningless, so that no panel ever sees a mixture."""
    choice = new.choice
    if new.model is not old.model:
        new = replace(new, listing=None, colouring=None, reply=None, step=None, passage=None)
        new = replace(new, trial=None, replayed=None)
        if new.model and old.model and new.model.settings.ranking != old.model.settings.ranking:
            new = replace(new, rank_by="")
        if choice is old.choice:
            stays = choice.regions or _has_same_neurons(old.model, new.model)  # regions: see below
            choice = replace(choice, cells=choice.cells if stays else frozenset(), filters={})
    is_redivided = new.dividing != old.dividing and new.choice is old.choice
    if choice.regions and is_redivided and not _has_same_regions(old, new):
        choice = replace(choice, cells=frozenset(), regions=frozenset())
    if new.themes_by and new.annotated and new.themes_by not in new.field_names:
        new = replace(new, themes_by="")
    if new.asked != old.asked:
        new = replace(new, hits_wanted=FIRST_HITS, hits_seen=0)
    if choice is not old.choice:
        new = replace(new, listed=FIRST_LISTED)
    tags = tuple(tag for tag in choice.filters.get(TAG, ()) if tag in new.work.tag_names)
    filters = {name: groups for name, groups in {**choice.filters, TAG: tags}.items() if groups}
    return replace(
        new, choice=choice if filters == choice.filters else replace(choice, filters=filters)
    )


def _has_same_neurons(old: Model | None, new: Model | None) -> bool:
    return bool(old and new and old.row_map.codebook is new.row_map.codebook)


def _has_same_regions(old: ViewState, new: ViewState) -> bool:
    if not (old.annotated and new.annotated):
        return False
    before, after = old.annotated.division, new.annotated.division
    return len(before) == len(after) and np.array_equal(before.of_cell, after.of_cell)
