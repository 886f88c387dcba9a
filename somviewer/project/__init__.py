"""An open map with its work, its history and its file. Every face works through it."""
