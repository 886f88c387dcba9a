"""A model and the user's work in one `.somv` file. `docs/map-file.md` describes it."""
