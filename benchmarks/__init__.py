"""Measurements. Each module's `main` takes the data folder and prints Markdown."""
