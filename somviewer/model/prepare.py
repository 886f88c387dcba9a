"""A collection read, cut and counted: all that comes before the maps are trained."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from somviewer.corpus.collection import Collection
from somviewer.corpus.groups import by_label
from somviewer.errors import SomviewerError
from somviewer.model.copies import Copies
from somviewer.model.encoder import Encoder, detects
from somviewer.model.index import Index
from somviewer.model.measurements import Measurements
from somviewer.model.neighbours import Neighbours
from somviewer.model.passages import Passages, RowTexts
from somviewer.model.rows import Rows
from somviewer.model.smoothing import SHORT
from somviewer.progress import Progress
from somviewer.settings import Settings
from somviewer.store.documents import Documents
from somviewer.text import detection, sentence_model
from somviewer.text.analyser import Analyser
from somviewer.text.term_stats import TermStats
from somviewer.text.vocabulary import TokenStream
from somviewer.util.arrays import every_nth
from somviewer.util.files import check_room
from somviewer.util.parallel import serial_blas

_WORTH_READING = range(50, 200_000)  # short texts; the model reads about a thousand a second
# Equal rows are different specimens. The words of such rows only serve Find words.
_FOR_NUMBERS: dict[str, Any] = {
    "features": "numbers",
    "unit": "document",
    "find_copies": False,
    "find_boilerplate": False,
    "meanings_if_short": False,
}
_WORKING_BYTES = 3, 2500  # on disk, for each character and row; a million texts took 0.6 of it


@dataclass(frozen=True)
class Prepared:
    """A collection, read and counted. Any algorithm can train on it."""

    index: Index
    stats: TermStats

    def with_algorithm(self, algorithm: str) -> "Prepared":
        settings = self.stats.settings.with_algorithm(algorithm)
        index = replace(self.index, encoder=replace(self.index.encoder, settings=settings))
        return Prepared(index, replace(self.stats, settings=settings))


@serial_blas()
def prepare(
    collection: Collection, settings: Settings, progress: Progress, passages: Passages | None = None
) -> Prepared:
    collection = to_map(collection, settings)
    documents, settings = collection.documents, _settled(collection, settings)
    table = Measurements.fit(collection) if settings.features == "numbers" else None
    if settings.features == "semantic":
        sentence_model.load(settings.model, download=progress)
    if passages is None or collection.grouped:
        passages = Passages.of(documents, settings.unit, progress)
    check_room(_WORKING_BYTES[0] * int(documents.lengths.sum()) + _WORKING_BYTES[1] * len(passages))
    texts = texts_to_map(documents, passages, settings, table)
    stats, copies = _counted(collection, texts, settings, progress)
    if settings.meanings_if_short:
        stats = replace(stats, settings=_with_meanings_decided(stats, len(passages)))
    encoder, embeddings = Encoder.fit(texts, stats, passages.are_lists, progress)
    neighbours, arranged = Neighbours.find(
        encoder.vectors(stats.counts, embeddings),
        passages.documents,
        copies.upheld(collection).counted(passages),
        progress,
    )
    rows = Rows(passages, stats.tokens.languages, stats.counts, arranged, neighbours)
    index = Index(collection, replace(encoder, measurements=table), lambda: rows, copies)
    return Prepared(index, stats)


def meanings_would_help(
    settings: Settings, language: str | None, is_short: bool, rows: int
) -> bool:
    """With the default sentence model, which reads English."""
    is_automatic = settings.features is None and not settings.on_distributions
    return is_automatic and is_short and language == "en" and rows in _WORTH_READING


def to_map(collection: Collection, settings: Settings) -> Collection:
    """The documents themselves, or their groups."""
    if settings.group_by_label:
        return by_label(collection, settings.seed)
    return collection.ungrouped or collection


def texts_to_map(
    documents: Documents, passages: Passages, settings: Settings, table: Measurements | None
) -> RowTexts:
    """Documents that are held out, or have no number, count as empty."""
    mapped = None
    if settings.split == "train":
        mapped = np.fromiter((split == "train" for split in documents.column("split")), bool)
    if table:
        is_known = np.isfinite(table.values(documents)).sum(1) > 0
        mapped = is_known if mapped is None else mapped & is_known
    return RowTexts(documents, passages, mapped, bool(table))


def _settled(collection: Collection, settings: Settings) -> Settings:
    """With the choices that the collection makes before its texts are read."""
    if collection.is_of_numbers and (
        settings.on_distributions or settings.features not in (None, "numbers")
    ):
        raise SomviewerError(
            f"{collection.name} has numbers and no prose, and these settings are for words. "
            "Leave the features automatic and take any algorithm but Zipf, or name a text column."
        )
    if settings.features == "numbers" or collection.is_of_numbers:
        settings = replace(settings, **_FOR_NUMBERS)
    if settings.split is None:
        has_split = settings.own_split and "train" in collection.documents.column("split")
        settings = replace(settings, split="train" if has_split else "all")
    elif settings.split == "train" and "train" not in collection.documents.column("split"):
        raise SomviewerError(
            f"{collection.name} marks no document as 'train'. "
            "Give it a column called 'split', or map all documents."
        )
    if settings.features == "semantic" and Path(settings.model).is_dir():
        settings = replace(settings, model=str(Path(settings.model).resolve()))
    return settings


def _with_meanings_decided(stats: TermStats, rows: int) -> Settings:
    settings = replace(stats.settings, meanings_if_short=False)
    language = stats.tokens.vocabulary.analyser.languages[0]
    would_help = meanings_would_help(settings, language, stats.typical_terms <= SHORT, rows)
    if would_help and sentence_model.is_at_hand(settings.model):
        return replace(settings, features="semantic")
    return settings


def _counted(
    collection: Collection, texts: RowTexts, settings: Settings, progress: Progress
) -> tuple[TermStats, Copies]:
    progress.begin("Finding the language")
    passages, language = texts.passages, settings.language or _commonest_language(texts)
    analyser = Analyser((language,), settings.stop_words, settings.porter_without_numbers)
    owners = passages.documents if settings.find_boilerplate else None
    tokens = TokenStream.of(texts, analyser, progress, owners, detects(settings))
    if not tokens.vocabulary.terms:
        raise _wordless(collection)
    counts, copies = tokens.counts(progress), Copies()
    if settings.find_copies:
        copies = Copies.find(collection, passages, counts, progress)
    counted = copies.upheld(collection).counted(passages)
    usable = np.flatnonzero(counts.has_words & ~passages.are_lists & counted)
    if not len(usable):
        raise _wordless(collection)
    teachers = passages.balanced(usable).astype(np.int32)
    return TermStats(tokens.sampled(), counts, teachers, settings), copies


def _commonest_language(texts: RowTexts) -> str:
    passages, mapped = texts.passages, texts.mapped
    rows = np.arange(len(texts)) if mapped is None else passages.rows_of(np.flatnonzero(mapped))
    filled = rows[(passages.stops > passages.starts)[rows]]
    rows = filled if len(filled) else rows  # else they are titles alone
    return detection.commonest(texts.of(rows[every_nth(len(rows), detection.ENOUGH_TEXTS)]))


def _wordless(collection: Collection) -> SomviewerError:
    return SomviewerError(
        f"No document in {collection.name} has a usable word: they are empty, or hold only "
        "punctuation and words such as 'the'."
    )
