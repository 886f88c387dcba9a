"""Text to hits."""

from somviewer.search.answers import Answer, Hit, answer
from somviewer.search.index import Index, Query
from somviewer.search.ranking import RANKERS

__all__ = ["RANKERS", "Answer", "Hit", "Index", "Query", "answer"]
