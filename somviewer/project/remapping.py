"""The long changes: each takes a model and gives another, on whatever thread."""

from collections.abc import Collection as Keys
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from somviewer.corpus import Input, recasting, rereading, revision
from somviewer.corpus.collection import Collection
from somviewer.corpus.revision import Revision
from somviewer.errors import SomviewerError
from somviewer.explore.annotated import AnnotatedModel
from somviewer.explore.excerpts import quotations
from somviewer.model.build import Watch, build
from somviewer.model.extend import overruled, revised
from somviewer.model.model import Model
from somviewer.progress import Progress
from somviewer.settings import ReadOptions, Settings
from somviewer.util.arrays import Ints, ascending
from somviewer.util.strings import counted


@dataclass(frozen=True)
class Outcome:
    """How many documents a change touched, and the user's names that could not follow it."""

    added: int = 0
    new: int = 0  # those of them that fit nowhere
    updated: int = 0
    moved: int = 0
    missing: int = 0  # in all, not only since this change
    removed: int = 0
    skipped: int = 0  # files and records that were not skipped before
    lost_names: tuple[str, ...] = ()
    lost_quotations: int = 0  # whose words an edit has changed

    def __str__(self) -> str:
        """Empty if there is nothing to say."""
        kinds = "added", "updated", "moved", "removed"
        parts = [f"{counted(n, 'document')} {kind}" for kind in kinds if (n := getattr(self, kind))]
        if self.new:
            parts.insert(1, f"{self.new:,} of them unlike anything on the map")
        if self.missing:
            parts.append(f"{counted(self.missing, 'document')} no longer in the sources")
        if self.skipped:
            parts.append(f"{self.skipped:,} more skipped, as the import report explains")
        if self.lost_quotations:
            parts.append(f"{counted(self.lost_quotations, 'quotation')} no longer in the text")
        if self.lost_names:
            parts.append(
                "no document is left of " + ", ".join(f"'{name}'" for name in self.lost_names)
            )
        return "; ".join(parts)


@dataclass(frozen=True)
class Remapping:
    label: str  # completes 'Undo …'
    model: Model
    outcome: Outcome = field(default_factory=Outcome)
    removed: Keys[int] = ()  # the keys of the documents whose work goes with them
    heirs: Mapping[int, int] = field(default_factory=dict)  # the copies that get their tags
    finer: bool = False  # the model takes the place of a selection's map


def trained(
    now: AnnotatedModel, settings: Settings, progress: Progress, watch: Watch = lambda _: None
) -> Remapping:
    model = _trained_on(now.collection, now, settings, progress, watch)
    return Remapping("training", model, _outcome(now, model), finer=now.finer)


def of_selection(
    now: AnnotatedModel,
    positions: Ints,
    progress: Progress,
    watch: Watch = lambda _: None,
    rows: Ints | None = None,
) -> Model:
    """`rows` narrow it to passages."""
    if not len(positions):
        raise SomviewerError("No document is selected, so there is nothing to map.")
    settings = replace(
        now.settings,
        size=None,
        word_size=None,
        regions=None,
        split="all",
        language=now.model.encoder.language,
    )
    passages = None
    if rows is not None and len(rows) and now.model.unit == "passage":
        passages, positions = now.model.passages.only(ascending(rows)), now.model.documents_of(rows)
    part = now.collection.part(ascending(positions))
    return build(part, settings, progress, watch, passages)


def added(now: AnnotatedModel, given: Input, options: ReadOptions, progress: Progress) -> Remapping:
    change = rereading.added(_changeable(now), given, options, progress)
    if now.settings.split == "train":
        change = revision.for_training(change, progress)
    return _revised("adding", now, change, progress)


def refreshed(
    now: AnnotatedModel, options: ReadOptions, progress: Progress, watch: Watch = lambda _: None
) -> Remapping:
    """With other options, if any are given. Another text or form is mapped afresh."""
    collection, recast = _changeable(now), bool(options.roles)
    if not (collection.sources or recast):
        raise SomviewerError(
            "This map does not know of any files to read again. Add its files or folders once: "
            "the documents that it has are recognised."
        )
    change = Revision(collection, np.arange(len(collection.documents)), np.zeros(0, int))
    if reformed := bool(options.given or options.per_file):
        change = rereading.in_other_form(collection, options, now.work.touched, progress)
    other_text = reformed and change.collection.documents is not collection.documents
    if recast:
        own = recasting.recast(change.collection, options, progress)
        change = replace(own, kept=change.kept)
        other_text |= len(own.reworded) > 0
    if collection.sources and not reformed:
        again = rereading.refreshed(change.collection, progress)
        change = replace(
            again,
            reworded=ascending(change.reworded, again.reworded),
            updated=max(change.updated, again.updated),
        )
    label = "reading again" if reformed else "changing the columns" if recast else "refreshing"
    if not other_text:
        return _revised(label, now, change, progress)
    settings = now.settings
    if collection.is_of_numbers != change.collection.is_of_numbers:
        settings = settings.for_another_collection()
    model = _trained_on(change.collection, now, settings, progress, watch)
    if reformed:  # positions have shifted
        change = replace(change, reworded=change.reworded[:0])
    return Remapping(label, model, _outcome(now, model, change))


def removed(now: AnnotatedModel, positions: Ints, progress: Progress) -> Remapping:
    if not len(positions):
        return Remapping("removing", now.model)
    result = _revised("removing", now, revision.without(now.collection, positions), progress)
    keys = now.documents.keys
    heirs = now.model.index.copies.heirs(keys, ~np.isin(keys, keys[positions]))
    return replace(result, removed=frozenset(keys[positions].tolist()), heirs=heirs)


def with_apart(now: AnnotatedModel, apart: Keys[int], together: Keys[int]) -> Remapping:
    """The keys of documents that are no copies, and of those that are after all."""
    keys = {*now.collection.apart.tolist(), *apart} - {*together}
    wanted = np.array(sorted(keys), np.int64)
    is_same = np.array_equal(wanted, now.collection.apart)
    return Remapping("the copies", now.model if is_same else overruled(now.model, wanted))


def _changeable(now: AnnotatedModel) -> Collection:
    if now.collection.grouped:
        raise SomviewerError(
            "This map holds the Zipf preset's groups, so documents cannot be added or refreshed. "
            "Train it without the preset first."
        )
    return now.collection


def _trained_on(
    collection: Collection,
    now: AnnotatedModel,
    settings: Settings,
    progress: Progress,
    watch: Watch,
) -> Model:
    stays_cut = now.finer and now.model.unit == "passage" and settings.unit == now.settings.unit
    passages = now.model.passages if stays_cut and collection is now.collection else None
    return build(collection, settings, progress, watch, passages)


def _revised(label: str, now: AnnotatedModel, change: Revision, progress: Progress) -> Remapping:
    is_same = change.collection.is_like(now.collection)
    model = now.model if is_same else revised(now.model, change, progress)
    return Remapping(label, model, _outcome(now, model, change))


def _outcome(now: AnnotatedModel, model: Model, change: Revision | None = None) -> Outcome:
    before = set(now.lost_names)
    after = AnnotatedModel(model, now.work, now.finer).lost_names
    outcome = Outcome(lost_names=tuple(name for name in after if name not in before))
    if not change:
        return outcome
    return replace(
        outcome,
        added=len(change.added),
        new=int(np.isin(model.novel, change.added).sum()),
        updated=change.updated,
        moved=change.moved,
        missing=len(change.collection.missing),
        skipped=len(set(change.collection.skipped) - set(now.collection.skipped)),
        removed=len(now.documents) - len(change.kept),
        lost_quotations=sum(
            each.start < 0 for each in quotations(model, now.work, change.reworded)
        ),
    )
