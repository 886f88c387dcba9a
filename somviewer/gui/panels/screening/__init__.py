"""Finding the rest of a tag: the decisions, and how far they have come."""
