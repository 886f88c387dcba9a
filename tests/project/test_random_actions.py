"""Thousands of seeded random actions, against an oracle that knows which document is which.

The oracle gives each text that it writes a serial number. The product never sees that.
"""

import copy
import os
import random
from dataclasses import dataclass, field

import pytest

from somviewer import Atlas
from tests.samples import THEMES, write_table

WORDS = " ".join(THEMES.values()).split()
KINDS = "with ids", "without ids", "files"


@dataclass
class Expected:
    texts: dict = field(default_factory=dict)  # of the documents on the map, by serial number
    tags: set = field(default_factory=set)  # pairs of a serial number and a tag
    notes: dict = field(default_factory=dict)
    missing: set = field(default_factory=set)
    removed: set = field(default_factory=set)


class World:
    def __init__(self, folder, seed):
        self.rng, self.folder, self.path = (
            random.Random(seed),
            folder / "sources",
            folder / "m.somv",
        )
        self.serials = iter(range(10**6))
        self.disk = {
            kind: {next(self.serials): self.sentence() for _ in range(8)} for kind in KINDS
        }
        self.names = {}  # of the files
        self.edited = set()  # each is edited once, so that all its versions stay alike
        self.frozen = set()  # a removed document is known by a hash, which an edit would change
        self.write()
        self.atlas = Atlas.build(self.folder, epochs=2)
        self.now, self.past, self.future = Expected(self.on_disk()), [], []
        self.save()

    def sentence(self):
        return " ".join(self.rng.choices(WORDS, k=self.rng.choice([9, 25]))).capitalize() + "."

    def on_disk(self):
        return {serial: text for texts in self.disk.values() for serial, text in texts.items()}

    def write(self):
        self.folder.mkdir(exist_ok=True)
        for old in self.folder.iterdir():
            old.unlink()
        write_table(
            self.folder / "a.csv",
            [["id", "text"], *((f"r{n}", t) for n, t in self.disk["with ids"].items())],
        )
        write_table(
            self.folder / "b.csv",
            [["text"], *([text] for text in self.disk["without ids"].values())],
        )
        for serial, text in self.disk["files"].items():
            (self.folder / f"{self.names.setdefault(serial, serial)}.txt").write_text(text)

    def step(self, atlas, changes):
        """Run `changes` on the oracle. An action that changes nothing is no step for undo."""
        before = copy.deepcopy(self.now)
        changes(self.now)
        if atlas.project.history is not self.history:
            self.past, self.future = [*self.past, before], []
        else:
            assert before == self.now
        self.atlas = atlas

    def pick(self):
        serial = self.rng.choice(sorted(self.now.texts))
        return serial, [d.text for d in self.atlas.documents].index(self.now.texts[serial])

    def pick_on_disk(self):
        texts = self.disk[self.rng.choice(KINDS)]
        return texts, self.rng.choice(list(texts))

    # What the user does to the map

    def tag(self):
        (serial, position), tag, present = (
            self.pick(),
            self.rng.choice("abc"),
            self.rng.random() < 0.7,
        )
        self.atlas.tag([position], tag, present)
        self.step(
            self.atlas, lambda now: (now.tags.add if present else now.tags.discard)((serial, tag))
        )

    def note(self):
        self.tag()  # notes in a row on one document would be one step
        (serial, position), self.history = self.pick(), self.atlas.project.history
        if not (self.history.done and self.history.done[-1].subject):
            self.atlas.note(position, note := f"note {next(self.serials)}")
            self.step(self.atlas, lambda now: now.notes.update({serial: note}))

    def add(self):
        serial, text = -next(self.serials) - 1, self.sentence()
        self.step(self.atlas.add([text]), lambda now: now.texts.update({serial: text}))

    def remove(self):
        def changes(now):
            if serial not in now.missing:
                now.removed.add(serial)
            del now.texts[serial]
            now.missing.discard(serial)
            now.notes.pop(serial, None)
            now.tags = {pair for pair in now.tags if pair[0] != serial}

        serial, position = self.pick()
        if len(self.now.texts) > 15 and self.now.texts[serial] == self.on_disk().get(
            serial, self.now.texts[serial]
        ):
            self.frozen.add(serial)
            self.step(self.atlas.remove([position]), changes)

    def refresh(self):
        def changes(now):
            now.texts |= {n: text for n, text in self.on_disk().items() if n not in now.removed}
            now.missing = {n for n in now.texts if n >= 0 and n not in self.on_disk()}

        self.step(self.atlas.refresh(), changes)

    def train(self):
        self.step(self.atlas.retrain(seed=self.rng.randrange(100)), lambda _: None)

    def undo(self):
        if self.atlas.project.history.done:
            self.atlas.undo()
            self.future.append(self.now)
            self.now = self.past.pop()

    def redo(self):
        assert bool(self.atlas.project.history.undone) == bool(self.future)
        if self.future:
            self.atlas.redo()
            self.past.append(self.now)
            self.now = self.future.pop()

    def save(self):
        self.atlas.save(self.path)
        self.saved = copy.deepcopy(self.now)

    def reopen(self):
        """Whatever was saved is there, and nothing else."""
        if self.rng.random() < 0.8:
            self.save()
        self.atlas, self.now = Atlas.open(self.path), copy.deepcopy(self.saved)
        self.past, self.future = [], []

    # What happens to the sources

    def write_new(self):
        self.disk[self.rng.choice(KINDS)][next(self.serials)] = self.sentence()

    def edit(self):
        texts, serial = self.pick_on_disk()
        if serial not in self.edited | self.frozen:
            self.edited.add(serial)
            texts[serial] += f" {self.rng.choice(WORDS)}"

    def delete(self):
        texts, serial = self.pick_on_disk()
        if len(texts) > 5:
            del texts[serial]

    def sort(self):
        kind = self.rng.choice(KINDS[:2])
        self.disk[kind] = dict(self.rng.sample(list(self.disk[kind].items()), len(self.disk[kind])))

    def rename(self):
        if (serial := self.rng.choice(list(self.disk["files"]))) not in self.frozen:
            self.names[serial] = f"moved {next(self.serials)}"

    def check(self):
        atlas, now = self.atlas, self.now
        documents = dict(zip(atlas.documents.keys.tolist(), atlas.documents, strict=True))
        assert sorted(d.text for d in documents.values()) == sorted(now.texts.values())
        assert (
            len({d.id for d in documents.values()})
            == len(documents)
            == len(atlas.document_map.cells)
        )
        assert {
            (documents[key].text, tag) for tag, keys in atlas.work.tags.items() for key in keys
        } == {(now.texts[serial], tag) for serial, tag in now.tags}
        assert {documents[key].text: atlas.work.note_on(key) for key in atlas.work.notes} == {
            now.texts[serial]: note for serial, note in now.notes.items()
        }
        assert {d.text for d in atlas.missing} == {now.texts[serial] for serial in now.missing}
        if self.rng.random() < 0.1:
            serial, position = self.pick()
            assert atlas.query(now.texts[serial], 1)[0].position == position


ON_THE_MAP = {
    "tag": 20,
    "note": 10,
    "add": 3,
    "remove": 5,
    "refresh": 8,
    "train": 2,
    "undo": 10,
    "redo": 6,
    "save": 5,
    "reopen": 3,
}
ON_DISK = {"write_new": 5, "edit": 6, "delete": 4, "sort": 4, "rename": 3}


@pytest.mark.parametrize("seed", range(int(os.environ.get("SOMVIEWER_SEEDS", 10))))
def test_no_action_is_lost_and_none_lands_on_another_document(tmp_path, seed):
    world, weights = World(tmp_path, seed), ON_THE_MAP | ON_DISK
    for name in world.rng.choices(list(weights), list(weights.values()), k=300):
        world.history = world.atlas.project.history
        getattr(world, name)()
        if name in ON_DISK:
            world.write()
        else:
            world.check()
