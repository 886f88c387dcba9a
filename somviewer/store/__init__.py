"""The map file: documents, named values and named arrays in one SQLite database."""

from somviewer.store.layout import Contents, damaged
from somviewer.store.reading import read
from somviewer.store.writing import check_replaceable, write

__all__ = ["Contents", "check_replaceable", "damaged", "read", "write"]
