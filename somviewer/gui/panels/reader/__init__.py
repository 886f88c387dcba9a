"""One document, open where the user landed in it."""
