"""Find words. One parse of a search serves matching, marking and ranking."""

from somviewer.search.exact.matching import Facts, Search

__all__ = ["Facts", "Search"]
