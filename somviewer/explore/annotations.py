"""What the user adds to a map. Documents are known by id, so this outlives any one training."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from somviewer.errors import SomviewerError


@dataclass(frozen=True)
class Annotations:
    tags: Mapping[str, frozenset[str]] = field(default_factory=dict)  # the ids that have each tag
    notes: Mapping[str, str] = field(default_factory=dict)  # by id
    names: Mapping[int, str] = field(default_factory=dict)  # by region
    hidden_words: frozenset[str] = frozenset()  # kept out of the regions' names

    def tags_of(self, id_: str) -> list[str]:
        return [tag for tag, ids in self.tags.items() if id_ in ids]

    def tagged(self, ids: Iterable[str], tag: str, present: bool) -> "Annotations":
        if not (tag := " ".join(tag.split())):
            raise SomviewerError("A tag needs a name.")
        before = self.tags.get(tag, frozenset())
        tags = {**self.tags, tag: before.union(ids) if present else before.difference(ids)}
        return replace(self, tags={name: tags[name] for name in sorted(tags) if tags[name]})

    def noted(self, id_: str, note: str) -> "Annotations":
        notes = {**self.notes, id_: note.strip()}
        return replace(self, notes={key: text for key, text in notes.items() if text})

    def renamed(self, region: int, name: str) -> "Annotations":
        names = {**self.names, region: " ".join(name.split())}
        return replace(self, names={key: text for key, text in names.items() if text})

    def hiding(self, word: str, hidden: bool) -> "Annotations":
        words = {word.strip().lower()}
        return replace(
            self, hidden_words=self.hidden_words | words if hidden else self.hidden_words - words
        )

    def under(self, ids: Mapping[str, str]) -> "Annotations":
        """After the documents have been given these other ids."""
        tags = {tag: frozenset(ids.get(id_, id_) for id_ in own) for tag, own in self.tags.items()}
        return replace(
            self, tags=tags, notes={ids.get(id_, id_): text for id_, text in self.notes.items()}
        )

    def as_json(self) -> dict[str, Any]:
        return {
            "tags": {tag: sorted(ids) for tag, ids in self.tags.items()},
            "notes": dict(self.notes),
            "names": sorted(self.names.items()),
            "hidden_words": sorted(self.hidden_words),
        }

    @classmethod
    def from_json(cls, values: Mapping[str, Any]) -> "Annotations":
        return cls(
            {tag: frozenset(ids) for tag, ids in dict(values["tags"]).items()},
            {id_: str(note) for id_, note in dict(values["notes"]).items()},
            {int(region): str(name) for region, name in values["names"]},
            frozenset(map(str, values["hidden_words"])),
        )


class History:
    """The annotations now, with undo and redo."""

    def __init__(self, start: Annotations) -> None:
        self._states, self._at = [start], 0
        self._subject: object = None

    @property
    def now(self) -> Annotations:
        return self._states[self._at]

    def record(self, state: Annotations, subject: object = None) -> None:
        """Changes in a row to one subject, such as the typing of a note, are one step."""
        if state != self.now:
            self._at += subject is None or subject != self._subject
            self._subject = subject
            self._states[self._at :] = [state]

    def can_step(self, steps: int) -> bool:
        return 0 <= self._at + steps < len(self._states)

    def step(self, steps: int) -> None:
        """-1 undoes a change, and 1 redoes one."""
        self._subject = None
        self._at += steps * self.can_step(steps)
