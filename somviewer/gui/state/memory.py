"""What the window remembers for its next start: recent files, and where the user left off."""

import json
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, QSettings, QTimer

from somviewer.explore.annotated import AnnotatedModel
from somviewer.gui.state.parts import Choice, Landing
from somviewer.gui.state.store import Store
from somviewer.store.documents import digest

_RECENT = 8
_LONGEST_QUERY = 10_000  # characters
_MOST_CELLS = 10_000  # more would stall the window each time that they are written
_GATHERING_MS = 300


class Memory(QObject):
    def __init__(self, store: Store, preferences: QSettings) -> None:
        super().__init__(store)
        self._store, self._preferences = store, preferences
        self._soon = QTimer(self, singleShot=True, interval=_GATHERING_MS)
        self._soon.timeout.connect(self._note)
        store.watch(
            self, self._soon.start, "kept_in", "model", "choice", "query", "document", "passage"
        )
        store.watch(self, lambda: self.remember(store.view.path), "path")

    @property
    def recent(self) -> list[Path]:
        stored = self._preferences.value("recent", [], list)
        return [Path(str(path)) for path in stored] if isinstance(stored, list) else []

    @property
    def meanings(self) -> str:
        """The user's answer to the offer of a sentence model: 'yes', 'no', or none yet."""
        return str(self._preferences.value("meanings", ""))

    @meanings.setter
    def meanings(self, answer: str) -> None:
        self._preferences.setValue("meanings", answer)

    def remember(self, path: Path | None) -> None:
        if path:
            paths = dict.fromkeys([path.resolve(), *self.recent])
            self._preferences.setValue("recent", list(map(str, paths))[:_RECENT])

    def forget(self) -> None:
        self._preferences.remove("recent")

    def close(self) -> None:
        """Call it last: a map that was discarded leaves no query behind."""
        self._note()
        if not self.bookmark():
            self._preferences.remove("place")
            self._preferences.sync()

    def _note(self) -> None:
        """Of a map that is kept nowhere, nothing is."""
        view, place = self._store.view, {}
        if view.kept_in and view.annotated and view.model:
            choice = view.choice
            cells = () if choice.regions or len(choice.cells) > _MOST_CELLS else choice.cells
            place = {
                "path": str(view.kept_in),
                "map": _signature(view.annotated),
                "choice": vars(choice)
                | {"cells": sorted(cells), "regions": sorted(choice.regions)},
                "query": view.query[:_LONGEST_QUERY],
                "document": view.document,
                "at": 0 if view.passage is None else view.model.passages.span(view.passage)[0],
            }
        self._soon.stop()
        self._preferences.setValue("place", json.dumps(place))
        self._preferences.sync()

    def bookmark(self) -> "Bookmark | None":
        with suppress(KeyError, TypeError, ValueError, OSError):
            place = Bookmark(json.loads(str(self._preferences.value("place", "{}"))))
            return place if place.path.is_file() else None
        return None


class Bookmark:
    """A map, with the selection, the query and the document that the user had there."""

    def __init__(self, noted: dict[str, Any]) -> None:
        self.path, self._map, choice = Path(noted["path"]), noted["map"], dict(noted["choice"])
        filters = {name: tuple(groups) for name, groups in dict(choice["filters"]).items()}
        choice |= {name: frozenset(choice[name]) for name in ("cells", "regions")}
        self._choice = replace(Choice(**choice), filters=filters)
        self._rest = {"query": str(noted["query"]), "document": noted["document"]}
        self._rest["landing"] = Landing(int(noted["at"]), int(noted["at"]))

    def asked(self, annotated: AnnotatedModel) -> dict[str, Any]:
        """Cells and groups mean nothing on a map that has changed since."""
        choice = self._choice
        if self._map != _signature(annotated):
            choice = Choice(words=choice.words)
        elif choice.regions:
            cells = annotated.division.cells(*choice.regions)
            choice = replace(choice, cells=frozenset(cells.tolist()))
        return self._rest | {"choice": choice}


def _signature(annotated: AnnotatedModel) -> int:
    model, regions = annotated.model, len(annotated.division)
    sources = [source.fingerprint for source in model.collection.sources]
    facts = model.row_map.curve, len(model.documents), regions, sources, model.collection.layouts
    return digest(str(facts))
