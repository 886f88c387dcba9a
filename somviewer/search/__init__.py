"""Text to hits."""

from somviewer.search.answers import Answer, Hit, answer
from somviewer.search.ranking import RANKERS, document_scores

__all__ = ["RANKERS", "Answer", "Hit", "answer", "document_scores"]
