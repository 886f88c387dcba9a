"""Files to documents. The readers load on first use, as a saved map needs none of them."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from somviewer.corpus.collect import Input, read, read_text
    from somviewer.corpus.reading import SUFFIXES
    from somviewer.corpus.sample import read_sample

__all__ = ["SUFFIXES", "Input", "read", "read_sample", "read_text"]


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(name)
    home = {"SUFFIXES": "reading", "read_sample": "sample"}.get(name, "collect")
    return getattr(import_module(f"{__name__}.{home}"), name)
