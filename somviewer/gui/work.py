"""One open collection: its map, where it came from, and what of it is saved."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from somviewer.atlas import Atlas
from somviewer.documents import Collection
from somviewer.explore.annotations import Annotations
from somviewer.model.model import Model


@dataclass
class Work:
    collection: Collection
    atlas: Atlas | None = None
    earlier: Atlas | None = None  # the run before
    sources: Sequence[Path] = ()  # where it can be read from again
    is_sample: bool = False
    path: Path | None = None
    _saved_model: Model | None = None
    _saved_annotations: Annotations = field(default_factory=Annotations)
    _saved_at: int = 0

    @property
    def latest(self) -> Atlas | None:
        """The last map, even while the collection has been read again and not yet trained."""
        return self.atlas or self.earlier

    @property
    def unsaved(self) -> bool:
        if not self.latest:
            return False
        untouched = self.is_sample or self.latest.model is self._saved_model
        return not untouched or self.latest.annotations != self._saved_annotations

    @property
    def own_path(self) -> Path | None:
        """Where Save may write without asking: nothing else has changed that file."""
        unchanged = (
            self.path and self.path.exists() and self.path.stat().st_mtime_ns == self._saved_at
        )
        return self.path if unchanged else None

    def mark_saved(self, atlas: Atlas, path: Path) -> None:
        self.path, self.is_sample, self._saved_at = path, False, path.stat().st_mtime_ns
        self._saved_model, self._saved_annotations = atlas.model, atlas.annotations

    def take(self, model: Model) -> bool:
        """A newly trained model. Says whether its documents are other than the last one's."""
        self.earlier = self.latest
        self.atlas = self.earlier.handing_over(model) if self.earlier else Atlas(model)
        regrouped = bool(
            self.earlier and self.earlier.collection.grouped != self.atlas.collection.grouped
        )
        if regrouped:
            self.path = None
        return regrouped

    def read_again(self, collection: Collection) -> "Work":
        """The same rows under other ids keep their tags and notes."""
        earlier = self.latest
        if earlier and len(earlier.documents) == len(collection.documents):
            ids = {
                old.id: new.id
                for old, new in zip(earlier.documents, collection.documents, strict=True)
            }
            if any(old != new for old, new in ids.items()):
                documents = [replace(item, id=ids[item.id]) for item in earlier.documents]
                vectors = replace(
                    earlier.model.vectors,
                    collection=replace(earlier.collection, documents=documents),
                )
                earlier = Atlas(
                    replace(earlier.model, vectors=vectors), earlier.annotations.under(ids)
                )
        return replace(self, collection=collection, atlas=None, earlier=earlier)
