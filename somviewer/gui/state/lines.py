"""The list's lines: documents, each followed by its passages, matches or quotations."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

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

    def positions(self, lines: Sequence[int]) -> Ints:
        """For lines in ascending order."""
        count = bisect_left(lines, len(self.opened))
        opened = np.array([self.position(line) for line in lines[:count]], int)
        return np.append(opened, self.rest[np.array(lines[count:], int) - len(self.opened)])
