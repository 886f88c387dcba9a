"""What to export."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from somviewer.errors import SomviewerError, check_choice
from somviewer.explore.annotated import AnnotatedModel
from somviewer.explore.layers import Layer
from somviewer.settings import FIGURES, PAGE_TEXTS, TABLE_ROWS
from somviewer.util.arrays import Ints


@dataclass(frozen=True)
class Request:
    annotated: AnnotatedModel
    positions: Ints  # the documents of a table, a page or a file of vectors
    layer: Layer
    figure: str = "documents"  # of a picture
    text: str = "opening"  # of each document in a page
    force: bool = False
    rows: str = "documents"  # what each row of a table is
    passages: Ints | None = None  # the map's rows, if not all of those documents'
    tags: Sequence[str] = ()  # of the quotations, if not all

    def __post_init__(self) -> None:
        check_choice("figure", self.figure, FIGURES)
        check_choice("rows", self.rows, TABLE_ROWS)
        check_choice("text", self.text, PAGE_TEXTS)
        if not len(self.positions):
            raise SomviewerError("No document is selected, so there is nothing to export.")

    @property
    def map_rows(self) -> Ints:
        every = self.annotated.model.passages.rows_of(self.positions)
        return every if self.passages is None else every[np.isin(every, self.passages)]
