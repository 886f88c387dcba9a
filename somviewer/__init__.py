"""Explore a collection of documents on self-organising maps."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from somviewer.atlas import Atlas
    from somviewer.documents import Document
    from somviewer.errors import Cancelled, SomviewerError
    from somviewer.progress import Progress
    from somviewer.som import SOM

__version__ = "0.1.0"
__all__ = ["SOM", "Atlas", "Cancelled", "Document", "Progress", "SomviewerError"]

_HOMES = {
    "Atlas": "atlas",
    "Cancelled": "errors",
    "Document": "documents",
    "Progress": "progress",
    "SOM": "som",
    "SomviewerError": "errors",
}


def __getattr__(name: str) -> Any:
    """Load public names on first use, so that `somviewer --help` answers at once."""
    if name not in _HOMES:
        raise AttributeError(f"module 'somviewer' has no attribute {name!r}")
    return getattr(import_module(f"somviewer.{_HOMES[name]}"), name)
