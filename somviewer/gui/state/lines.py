"""The list's lines: documents, each followed by its passages, matches or quotations."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import islice

from somviewer.progress import Progress
from somviewer.search.excerpts import Excerpt
from somviewer.util.arrays import Ints


@dataclass(frozen=True, eq=False)
class Lines:
    """Excerpts take reading, so only the first documents have theirs until more are wanted."""

    opened: Sequence[int | Excerpt]
    rest: Ints
    kind: str = ""  # of the excerpts, in the singular
    is_complete: bool = True

    @classmethod
    def of(
        cls,
        documents: Ints,
        kind: str,
        excerpts_of: Callable[[int], Iterable[Excerpt]],
        most: int,
        progress: Progress,
    ) -> "Lines":
        """`excerpts_of` takes a place among the documents."""
        opened: list[int | Excerpt] = []
        for number, position in enumerate(map(int, documents)):
            progress.check()
            opened.append(position)
            opened += islice(excerpts_of(number), max(0, most - len(opened)))
            if len(opened) >= most:
                return cls(opened, documents[number + 1 :], kind, False)
        return cls(opened, documents[:0], kind)

    def __len__(self) -> int:
        return len(self.opened) + len(self.rest)

    def __getitem__(self, line: int) -> int | Excerpt:
        beyond = line - len(self.opened)
        return self.opened[line] if beyond < 0 else int(self.rest[beyond])

    def position(self, line: int) -> int:
        entry = self[line]
        return entry if isinstance(entry, int) else entry.position
