"""One way of putting the documents into groups."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

import numpy as np

from somviewer.errors import SomviewerError
from somviewer.util.arrays import Flags, Floats, Ints


@dataclass(frozen=True, eq=False)
class Field:
    name: str
    kind: Literal["categories", "numbers", "dates"]
    documents: int
    groups: Mapping[str, Ints]  # categories by size; ranges and calendar bins in order
    values: Floats | None = None  # numbers, or dates as years; NaN where a document has none

    def having(self, *groups: str) -> Flags:
        flags = np.zeros(self.documents, bool)
        for group in groups:
            if group not in self.groups:
                raise SomviewerError(
                    f"{self.name} has no group '{group}'. "
                    f"It has: {', '.join(list(self.groups)[:20])}."
                )
            flags[self.groups[group]] = True
        return flags
