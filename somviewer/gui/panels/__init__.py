"""The cards of the window. Each shows the shared state, and changes only that."""
