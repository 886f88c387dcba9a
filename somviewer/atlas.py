"""`Atlas`: the Python face of a project. It reads as an `AnnotatedModel` does, and changes."""

import os
import warnings
from collections.abc import Sequence
from dataclasses import fields
from functools import partial
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

from somviewer import corpus, export
from somviewer.algorithms import ALGORITHMS
from somviewer.corpus.collection import Collection
from somviewer.errors import check_options
from somviewer.evaluation.evaluate import Evaluation, ExternalQueries, compare, evaluate
from somviewer.explore.annotated import AnnotatedModel, Positions, as_names
from somviewer.explore.layers import REGIONS, Layer
from somviewer.explore.summary import summary
from somviewer.model.build import build
from somviewer.progress import Progress
from somviewer.project import remapping
from somviewer.project.project import Project
from somviewer.project.remapping import Outcome, Remapping
from somviewer.project.remote import build_on
from somviewer.settings import ReadOptions, Settings
from somviewer.util.cluster import connected
from somviewer.work import tags
from somviewer.work.quotations import quotation_of
from somviewer.work.work import Work

PathLike: TypeAlias = str | os.PathLike[str]


class Atlas(AnnotatedModel):
    def __init__(self, project: Project, outcome: Outcome | None = None) -> None:
        self.project = project
        self.outcome = outcome or Outcome()  # of the call that made it
        self._catch_up()

    # Making

    @classmethod
    def build(
        cls,
        source: corpus.Input | Collection,
        *,
        progress: Progress | None = None,
        cluster: str | None = None,
        **options: Any,
    ) -> "Atlas":
        """Map files and folders, or an iterable of texts, dictionaries or `Document`s.

        The options are the fields of `Settings`, such as `algorithm="mmq"` or `size=(10, 12)`,
        and those for reading, such as `text_column="Answer"` or `encoding="cp1250"`.
        `cluster` is a Dask address.
        """
        reading, progress = ReadOptions.taken_from(options), progress or Progress()
        settings = Settings.of(**options)
        with connected(cluster) as workers:
            if not isinstance(source, Collection):
                source = corpus.read(source, reading, progress)
            mapping = partial(build_on, workers) if workers else build
            return cls(Project(mapping(source, settings, progress)))

    @classmethod
    def sample(cls, *, progress: Progress | None = None, **options: Any) -> "Atlas":
        """Map the reference pages of the installed SciPy."""
        return cls.build(corpus.read_sample(progress or Progress()), progress=progress, **options)

    @classmethod
    def open(cls, path: PathLike, progress: Progress | None = None) -> "Atlas":
        return cls(Project.open(Path(path), progress or Progress()))

    # Each of these gives a new atlas, whose `undo` brings back this one's maps

    def add(
        self, source: corpus.Input, *, progress: Progress | None = None, **options: Any
    ) -> "Atlas":
        """With more documents on the same maps. `novel` has those that fit nowhere."""
        return self._after(
            remapping.added(self, source, _only_for_reading(options), progress or Progress())
        )

    def refresh(self, *, progress: Progress | None = None, **options: Any) -> "Atlas":
        """With what is new, changed or moved in the sources, read with these options."""
        return self._after(
            remapping.refreshed(self, _only_for_reading(options), progress or Progress())
        )

    def remove(self, positions: Positions, *, progress: Progress | None = None) -> "Atlas":
        """Without these documents and the work on them. The later ones move up."""
        return self._after(remapping.removed(self, self.places(positions), progress or Progress()))

    def retrain(self, *, progress: Progress | None = None, **options: Any) -> "Atlas":
        """With new maps of the same documents. Edited regions keep their documents."""
        return self._after(
            remapping.trained(self, self.settings.changed(**options), progress or Progress())
        )

    def keep_apart(self, positions: Positions, apart: bool = True) -> "Atlas":
        """In which these are no copies, whatever they look like."""
        keys = self.keys(positions)
        change = remapping.with_apart(self, keys if apart else (), () if apart else keys)
        return self._after(change)

    def subset(self, positions: Positions, *, progress: Progress | None = None) -> "Atlas":
        """A finer map of some of the documents, with the work on those alone."""
        model = remapping.of_selection(self, self.places(positions), progress or Progress())
        keys, kept = self.documents.keys, model.documents.keys
        heirs = self.model.index.copies.heirs(keys, np.isin(keys, kept))
        own = self.editor.for_a_part(model).handed_on(heirs)
        return Atlas(Project(model, own.only_on(set(kept.tolist()).__contains__)))

    # Keeping and sharing

    def save(self, path: PathLike, progress: Progress | None = None) -> None:
        """Write one self-contained file. Others' work in the file that it came from is merged."""
        stored = self.project.storing(Path(path)).run(progress or Progress())
        self.project.stored(stored)
        self._catch_up()
        if stored.problem:
            warnings.warn(stored.problem, stacklevel=2)

    def export(
        self,
        path: PathLike,
        progress: Progress | None = None,
        *,
        positions: Positions | None = None,
        layer: str | Layer | None = None,
        **options: Any,
    ) -> str:
        """Write a file for other programs, and say what it holds. The suffix picks the format.

        The options are the fields of `export.Request`. Unless `force` is set, only an untouched
        earlier export is replaced.
        """
        check_options(options, (each.name for each in fields(export.Request)))
        chosen = np.arange(len(self.documents)) if positions is None else self.places(positions)
        layer = layer or (REGIONS if Path(path).suffix.lower() == ".docx" else "density")
        colouring = self.layer(layer) if isinstance(layer, str) else layer
        request = export.Request(self.project.now, chosen, colouring, **options)
        return export.export(request, Path(path), progress or Progress())

    def info(self) -> dict[str, Any]:
        return summary(self)

    # Annotating

    def tag(self, positions: Positions, tag: str, present: bool = True) -> None:
        keys = self.keys(positions) if present else self.twin_keys(positions)
        self._edit("tagging", self.work.tagged(keys, tag, present))

    def reject(self, positions: Positions, tag: str) -> None:
        """Say that these documents have been seen, and are not to have the tag."""
        self._edit("rejecting", self.work.rejecting(self.twin_keys(positions), tag))

    def decide(self, position: int, tag: str, verdict: str) -> None:
        """'yes', 'no' or 'skip'. Unlike `tag` and `reject`, it counts towards when to stop."""
        row = int(self.model.passages.first_rows[self.places(position)[0]])
        self._edit("the decision", self.screening(tag).decided(row, verdict, whole=True))

    def accept(self, tag: str, threshold: float = 0.8) -> tuple[int, float]:
        """Tag all that is so likely, as suggested. Gives their number and estimated precision."""
        screening = self.screening(tag)
        rows, precision = screening.acceptance(threshold)
        self._edit("accepting", screening.accepted(rows))
        return len(rows), precision

    def quote(self, position: int, start: int, end: int, tag: str, note: str = "") -> None:
        """Tag a stretch of a document's text."""
        (key,) = self.keys(position)
        quotation = quotation_of(key, self.documents[position].text, start, end, note)
        self._edit("quoting", self.work.quoting(quotation, tag))

    def rename_tag(self, tag: str, name: str) -> None:
        """Under another tag's name, it is merged into that."""
        self._edit("renaming the tag", tags.renamed(self.work, tag, name))

    def delete_tag(self, tag: str) -> None:
        self._edit("deleting the tag", tags.deleted(self.work, tag))

    def colour_tag(self, tag: str, colour: str) -> None:
        self._edit("the colour", tags.coloured(self.work, tag, colour))

    def note(self, position: int, text: str) -> None:
        key = int(self.documents.keys[self._position(position)])
        self._edit("the note", self.work.with_text("notes", key, text), subject=key)

    def save_search(self, name: str, words: str) -> None:
        """Keep what `find` takes, among `searches`. No words forget it."""
        self._edit("saving the search", self.work.with_text("searches", name, words))

    @property
    def searches(self) -> dict[str, str]:
        return {name: max(queries) for name, queries in sorted(self.work.searches.items())}

    def rename_region(self, number: int, name: str) -> None:
        """By its `Region.number`. An empty name brings back the automatic one."""
        self._edit("renaming", self.editor.changed([number], name=name))

    def set_regions(self, count: int) -> None:
        """Fewer or more of them, without training. Edited ones stay, so numbers may change."""
        self._edit("the number of regions", self.editor.at_level(count))

    def merge_regions(self, *numbers: int) -> None:
        self._edit("merging", self.editor.merged(numbers))

    def split_region(self, number: int) -> None:
        self._edit("splitting", self.editor.split(number))

    def move(
        self, positions: Positions = (), to: int | str = "", cells: Sequence[int] = ()
    ) -> None:
        """Documents or cells, to the region with that number or to a new one with that name."""
        rows = self.model.passages.rows_of(self.places(positions))
        rows = np.append(rows, self.passage_map.members(*cells))
        editor = self.editor
        moved = editor.moved(rows, None, name=to) if isinstance(to, str) else editor.moved(rows, to)
        self._edit("moving", moved)

    def set_aside(self, number: int, noise: bool = True) -> None:
        """A region of noise is left out of the themes table and the report."""
        self._edit("setting aside", self.editor.changed([number], noise=noise))

    def colour_region(self, number: int, colour: str) -> None:
        self._edit("the colour", self.editor.changed([number], colour=colour))

    def reset_regions(self, *numbers: int) -> None:
        """Without the edits of these, or of all."""
        self._edit("resetting", self.editor.reset(numbers or None))

    def hide_word(self, word: str, hidden: bool = True) -> None:
        """Keep a word out of the automatic names."""
        self._edit("hiding the word", self.work.hiding(word, hidden))

    def undo(self) -> None:
        self.project.undo()
        self._catch_up()

    def redo(self) -> None:
        self.project.redo()
        self._catch_up()

    # Judging

    def evaluate(
        self,
        queries: corpus.Input | None = None,
        qrels: PathLike | None = None,
        k: int = 10,
        progress: Progress | None = None,
    ) -> Evaluation:
        """Score the map's hits beside TF-IDF, BM25 and LSA."""
        progress = progress or Progress()
        return evaluate(self.model, ExternalQueries.read(queries, qrels, progress), k, progress)

    def compare(
        self,
        algorithms: Sequence[str] = tuple(ALGORITHMS),
        queries: corpus.Input | None = None,
        qrels: PathLike | None = None,
        k: int = 10,
        progress: Progress | None = None,
    ) -> Evaluation:
        """Train each algorithm on this collection with these settings, and score them all."""
        progress = progress or Progress()
        external = ExternalQueries.read(queries, qrels, progress)
        return compare(self.collection, self.settings, as_names(algorithms), external, k, progress)

    def __deepcopy__(self, _: object) -> "Atlas":
        return Atlas(self.project.fork(), self.outcome)

    def _edit(self, label: str, work: Work, subject: object = None) -> None:
        self.project.edit(label, work, subject)
        self._catch_up()

    def _after(self, change: Remapping) -> "Atlas":
        project = self.project.fork()
        project.remap(change)
        return Atlas(project, change.outcome)

    def _catch_up(self) -> None:
        now = self.project.now
        self.model, self.work, self.finer = now.model, now.work, now.finer


def _only_for_reading(keywords: dict[str, Any]) -> ReadOptions:
    options = ReadOptions.taken_from(keywords)
    check_options(keywords)
    return options
