"""The map file: documents, named values and named arrays in one SQLite database."""

from somviewer.store.mapfile import Contents, check_replaceable, damaged, read, write

__all__ = ["Contents", "check_replaceable", "damaged", "read", "write"]
