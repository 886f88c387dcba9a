"""What to export."""

from dataclasses import dataclass

from somviewer.errors import SomviewerError, check_choice
from somviewer.explore.annotated import AnnotatedModel
from somviewer.explore.layers import Layer
from somviewer.settings import FIGURES, PAGE_TEXTS
from somviewer.util.arrays import Ints


@dataclass(frozen=True)
class Request:
    annotated: AnnotatedModel
    positions: Ints  # the documents of a table, a page or a file of vectors
    layer: Layer
    figure: str = "documents"  # of a picture
    text: str = "opening"  # of each document in a page
    force: bool = False

    def __post_init__(self) -> None:
        check_choice("figure", self.figure, FIGURES)
        check_choice("text", self.text, PAGE_TEXTS)
        if not len(self.positions):
            raise SomviewerError("No document is selected, so there is nothing to export.")
