"""The document map and the word map."""
