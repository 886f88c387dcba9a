"""What to export."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from somviewer.errors import SomviewerError, check_choice
from somviewer.explore.annotated import AnnotatedModel
from somviewer.explore.layers import Layer
from somviewer.explore.themes import ThemeTable
from somviewer.settings import FIGURES, PAGE_TEXTS, TABLE_ROWS, THEMES
from somviewer.util.arrays import Ints

if TYPE_CHECKING:  # it loads Qt
    from somviewer.drawing.figure import Figure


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
    by: str = ""  # the field whose groups are the columns of a themes table
    themes: str = "regions"  # or the tags
    picture: bytes = b""  # a report's map as PNG, if it has been drawn already
    on_screen: "Figure | None" = None  # a picture as the window shows it

    def __post_init__(self) -> None:
        check_choice("figure", self.figure, FIGURES)
        check_choice("rows", self.rows, TABLE_ROWS)
        check_choice("themes", self.themes, THEMES)
        check_choice("text", self.text, PAGE_TEXTS)
        if not len(self.positions):
            raise SomviewerError("No document is selected, so there is nothing to export.")

    def theme_table(self) -> ThemeTable:
        table = self.annotated.themes(self.by, self.themes, self.positions)
        if not table.counts.any():
            why = "none has a tag" if self.themes == "tags" else "all are set aside or off the map"
            raise SomviewerError(f"There are no themes to list: of these documents, {why}.")
        return table

    @property
    def map_rows(self) -> Ints:
        every = self.annotated.model.passages.rows_of(self.positions)
        return every if self.passages is None else every[np.isin(every, self.passages)]
